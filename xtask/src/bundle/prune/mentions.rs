//! The names that each node's own code uses.

use super::evidence::Evidence;
use crate::bundle::is_std_macro;
use crate::bundle::syntax::{Class, Kind, Outline, Tokens};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// A value, type or trait.
    Plain,
    Macro,
    /// Followed by `::`.
    Prefix,
    /// In the module of the libraries.
    Crate,
}

pub struct Mention<'a> {
    pub name: &'a str,
    pub role: Role,
    /// Whether rustc may have missed this use.
    pub is_unseen: bool,
}

/// For each node, the mentions outside its children. Of an import, only the crate counts.
pub fn by_node<'a>(
    tokens: &Tokens<'a>,
    outline: &Outline,
    evidence: &Evidence,
) -> Vec<Vec<Mention<'a>>> {
    let libraries = outline.libraries.map(|id| outline.nodes[id].name.as_str());
    let mut mentions: Vec<Vec<Mention>> = outline.nodes.iter().map(|_| Vec::new()).collect();
    for index in
        tokens.indices().filter(|&it| tokens.is(it, Class::Name) || tokens.is(it, Class::Literal))
    {
        let (name, offset) = (tokens.name(index), tokens.range(index).start);
        let id = outline.node_at(offset);
        let is_unseen = evidence.is_unseen[index] || evidence.is_handed_out[index];
        let mut add = |name, role| mentions[id].push(Mention { name, role, is_unseen });
        if offset == outline.nodes[id].anchor
            || matches!(outline.nodes[id].kind, Kind::Import(_) | Kind::Group)
        {
            continue;
        } else if tokens.is(index, Class::Literal) {
            format_captures(tokens.at(index)).for_each(|name| add(name, Role::Plain));
        } else if tokens.before(index) == "::" && Some(tokens.before(index - 1)) == libraries {
            add(name, Role::Crate);
            add(name, Role::Prefix);
        } else if tokens.called_macro(index + 2).is_some() {
            add(name, Role::Macro);
        } else if tokens.at(index + 1) == "::" {
            if Some(tokens.at(index + 2)) != libraries {
                add(name, Role::Prefix);
                add(name, Role::Plain);
            }
        } else {
            add(name, Role::Plain);
            // A macro can make anything of a name that it is given, and so can an attribute.
            let takes_names = |open| {
                tokens.before(open) == "#"
                    || tokens.called_macro(open).is_some_and(|it| !is_std_macro(it))
            };
            if matches!(tokens.before(index), "use" | "::")
                || tokens.ancestors(index).any(takes_names)
            {
                add(name, Role::Macro);
                add(name, Role::Prefix);
            }
        }
    }
    mentions
}

/// The words in the braces of what may be a format string, as in `"{LIMIT:>WIDTH$}"`.
fn format_captures(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let words =
        placeholders.flat_map(|inside| inside.split(|it: char| !it.is_alphanumeric() && it != '_'));
    words.map(|word| word.trim_start_matches('0'))
}
