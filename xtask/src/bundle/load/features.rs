//! Features that a macro names by a variable, as in `#[cfg(feature = $name)]`.

use anyhow::Result;

use super::expand;
use crate::bundle::cfg::{FALSE, TRUE};
use crate::bundle::crates::Crate;
use crate::bundle::syntax::{Class, Edits, Sources, Text, Tokens};

/// Settles them if all the features that the crate hands to its macros are on, or all are off.
pub fn settle_variables(text: &Text, of: &Crate, sources: &mut Sources) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let is_argument =
        |index| tokens.ancestors(index).any(|open| tokens.called_macro(open).is_some());
    let literals = tokens.indices().filter(|&it| tokens.is(it, Class::Literal) && is_argument(it));
    let features = literals
        .filter_map(|it| expand::string(tokens.at(it)))
        .filter(|it| of.package.features.contains_key(it));
    let are_on: Vec<bool> =
        features.map(|name| of.cfgs.contains(&format!("feature={name:?}"))).collect();

    let mut edits = Edits::default();
    let is_cfg = |open| {
        matches!(tokens.called_macro(open).unwrap_or(tokens.before(open)), "cfg" | "cfg_attr")
    };
    for index in tokens
        .find(&["feature", "="])
        .filter(|&it| tokens.is(it + 2, Class::Marked) && tokens.ancestors(it).any(is_cfg))
    {
        // The variable stays, since a repetition around it may have no other.
        let range = tokens.span(index, index + 2);
        match (are_on.contains(&true), are_on.contains(&false)) {
            (true, false) => edits.replace(range.clone(), format!("any({TRUE}, {})", &text[range])),
            (false, _) => edits.replace(range.clone(), format!("all({FALSE}, {})", &text[range])),
            (true, true) => {
                let message = "cannot settle a feature that a macro variable names; write it out";
                sources.add_hazard(text.origin(range.start), message.to_owned());
            }
        }
    }
    Ok(text.edited(edits))
}
