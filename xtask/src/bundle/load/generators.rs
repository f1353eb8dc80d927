//! Macros that declare file modules or export other macros, which later steps have to see.

use anyhow::Result;
use syn::spanned::Spanned;

use crate::bundle::syntax::{Class, Edits, Macros, Text, Tokens};

/// Expands the calls of such macros that are in the same file as the macro.
pub fn spell_out(text: Text) -> Result<Text> {
    let tokens = Tokens::of(&text)?;
    let modules = tokens
        .find(&["mod"])
        .filter(|&it| tokens.is(it + 1, Class::Marked) && tokens.at(it + 2) == ";");
    let signs = modules.chain(tokens.find(&["macro_export"]));
    let names: Vec<&str> =
        signs.filter_map(|it| tokens.defined_macro(tokens.enclosing_macro(it)?)).collect();
    if names.is_empty() {
        return Ok(text);
    }
    let (file, mut edits) = (text.tree()?, Edits::default());
    let (macros, mut items) = (Macros::of(&file), Vec::from_iter(&file.items));
    while let Some(item) = items.pop() {
        match item {
            syn::Item::Mod(module) => items.extend(module.content.iter().flat_map(|it| &it.1)),
            syn::Item::Macro(call)
                if call.attrs.is_empty() && names.iter().any(|it| call.mac.path.is_ident(it)) =>
            {
                let expansion = macros.expand(&call.mac).into_iter();
                expansion.for_each(|it| edits.replace(item.span().byte_range(), it.to_string()));
            }
            _ => {}
        }
    }
    Ok(text.edited(edits))
}
