//! Makes up for the traits that editions have added to the prelude.
//!
//! Newer code in an older bundle has to import them. Older code in a newer bundle may have methods
//! of its own that now collide with theirs.

use xtask_support::judges::Edition;

use crate::index::{ItemId, ItemKind, Namespace};
use crate::reach::{Choices, Graph, Mention, Qualifier};
use crate::syntax::*;

/// A trait that an edition added to the prelude.
#[derive(Debug)]
struct NewTrait {
    since: Edition,
    name: &'static str,
    /// The module of `std` that it is in.
    module: &'static str,
    /// The method that shows its use.
    method: &'static str,
}

const NEW_IN_PRELUDE: [NewTrait; 5] = [
    NewTrait { since: Edition::E2021, name: "TryFrom", module: "convert", method: "try_from" },
    NewTrait { since: Edition::E2021, name: "TryInto", module: "convert", method: "try_into" },
    NewTrait { since: Edition::E2021, name: "FromIterator", module: "iter", method: "from_iter" },
    NewTrait { since: Edition::E2024, name: "Future", module: "future", method: "poll" },
    NewTrait { since: Edition::E2024, name: "IntoFuture", module: "future", method: "into_future" },
];

impl NewTrait {
    /// Whether the prelude of `newer` has the trait, and that of `older` does not.
    fn was_added_between(&self, older: Edition, newer: Edition) -> bool {
        older < self.since && self.since <= newer
    }

    fn may_be_used_by(&self, id: ItemId, graph: &Graph) -> bool {
        if graph.references(id).mentions.iter().any(|mention| mention.name == self.method) {
            return true;
        }
        let mut is_named = false;
        graph.program.walk_own(id, &mut |node| {
            is_named |= node.kind() == NAME_REF && node.first_token().text == self.name;
        });
        is_named
    }
}

/// The `use` declarations that an item's module needs for it in the older edition `target`.
pub fn missing_imports(id: ItemId, graph: &Graph, target: Edition) -> Vec<String> {
    let index = &graph.program.index;
    let item = &index[id];
    if item.kind == ItemKind::Import {
        return Vec::new();
    }

    let own_edition = index.project[item.krate].edition;
    let module = index[item.scope].module;
    let mut imports = Vec::new();
    for new_trait in &NEW_IN_PRELUDE {
        if new_trait.was_added_between(target, own_edition)
            && new_trait.may_be_used_by(id, graph)
            && !index.resolve_name(module, new_trait.name, Namespace::Types).is_certain
        {
            imports.push(format!("use ::std::{}::{};", new_trait.module, new_trait.name));
        }
    }
    imports
}

/// An older crate's trait may have a method that a trait of the newer prelude has too. Calls would
/// then be ambiguous or go to the standard one, so the crate's method gets an underscore. So do all
/// our members of that name, so that each call still picks the same one.
///
/// This makes the edits within the item `id`: to its own name, and to its calls.
pub fn rename_colliding_methods(
    id: ItemId,
    graph: &Graph,
    choices: &Choices,
    target: Edition,
    edits: &mut Edits,
) {
    let program = graph.program;
    let name = program.index[id].name;
    if collides_with_prelude(name, graph, target)
        && (graph.is_declared_member(id) || !graph.implemented(id).is_empty())
        && let Some(leaf) = program.node(id).name_leaf()
    {
        edits.replace(&[leaf], format!("{name}_"));
    }

    for mention in &graph.references(id).mentions {
        if collides_with_prelude(mention.name, graph, target)
            && may_mean_own_member(mention, id, graph, choices)
        {
            edits.replace(&[program.tree.node(mention.leaf)], format!("{}_", mention.name));
        }
    }
}

/// Whether a trait of ours has a member `name`, and was written before the prelude of `target` got
/// a method of that name.
fn collides_with_prelude(name: &str, graph: &Graph, target: Edition) -> bool {
    let Some(new_trait) = NEW_IN_PRELUDE.iter().find(|new_trait| new_trait.method == name) else {
        return false;
    };
    let index = &graph.program.index;
    for &member in graph.members_named(name) {
        if let Some(holder) = index.trait_or_impl_of(member)
            && index[holder].kind == ItemKind::Trait
            && new_trait.was_added_between(index.project[index[member].krate].edition, target)
        {
            return true;
        }
    }
    false
}

fn may_mean_own_member(
    mention: &Mention,
    caller: ItemId,
    graph: &Graph,
    choices: &Choices,
) -> bool {
    let program = graph.program;
    // A path such as `TryFrom::try_from` says which trait it means.
    if mention.qualifier == Qualifier::Other
        && let Some(qualifier) = name_before(program.tree.node(mention.leaf))
        && NEW_IN_PRELUDE.iter().any(|new_trait| new_trait.name == qualifier)
    {
        return false;
    }
    match choices.calls.get(&caller) {
        Some(callees) => callees.iter().any(|&callee| program.index[callee].name == mention.name),
        None => true,
    }
}

/// The name that comes before a leaf in its path.
fn name_before(leaf: Node) -> Option<&'static str> {
    let path = leaf.ancestors().find(|node| node.kind() == PATH)?;
    let qualifier = path.child(PATH)?;
    Some(Path::of(qualifier).last_name())
}
