//! What an outline says of its nodes before any is marked: the roots, and what impls hang on.

use crate::bundle::syntax::{Kind, NodeId, Outline, Tokens};

/// Attributes that make an item matter though nothing names it.
const ROOT_ATTRIBUTES: [&str; 5] =
    ["global_allocator", "no_mangle", "export_name", "used", "link_section"];

/// For each node, whether it stays whatever else does.
pub fn roots(tokens: &Tokens, outline: &Outline) -> Vec<bool> {
    let mut roots = outline.resolve(0, &["main".to_owned()]);
    for attribute in tokens.attributes() {
        let mut words = attribute.index..tokens.last_of(attribute.index - 1);
        if words.any(|it| ROOT_ATTRIBUTES.contains(&tokens.at(it))) {
            let id = outline.node_at(attribute.range.start);
            if outline.nodes[id].kind == Kind::Rule {
                // It may end up in any call.
                roots.extend(
                    (0..outline.nodes.len()).filter(|&it| outline.nodes[it].kind == Kind::Call),
                );
            } else {
                roots.extend([id, outline.crate_of(id)]);
            }
        }
    }
    (0..outline.nodes.len()).map(|id| id == 0 || roots.contains(&id)).collect()
}

/// What an impl cannot be used without: one node of each list. Its trait, if known, comes first.
pub fn requirements(outline: &Outline, id: NodeId) -> Vec<Vec<NodeId>> {
    let Kind::Impl { of_trait, needs } = &outline.nodes[id].kind else { return Vec::new() };
    of_trait.iter().chain(needs).filter_map(|path| definitions(outline, id, path, 8)).collect()
}

/// The types or traits that a path may mean, through at most `aliases` aliases, if all are known.
fn definitions(
    outline: &Outline,
    at: NodeId,
    path: &[String],
    aliases: usize,
) -> Option<Vec<NodeId>> {
    let mut found = Vec::new();
    for id in outline.resolve(at, path) {
        match &outline.nodes[id].kind {
            Kind::Type(_) | Kind::Trait => found.push(id),
            Kind::Alias(target) => {
                found.extend(definitions(outline, id, target.as_ref()?, aliases.checked_sub(1)?)?)
            }
            Kind::Value | Kind::Macro => {}
            _ => return None,
        }
    }
    (!found.is_empty()).then_some(found)
}
