//! Tells from names alone whether an item may handle the types for which a site matters. It serves
//! for code that rustc cannot be asked about.

use rustc_hash::FxHashSet;

use super::{Construct, Site};
use crate::index::{Header, ItemId};
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// The standard names that give a value whose drop can be seen, or a pointer that may outlive one.
const WITH_DESTRUCTOR: [&str; 24] = [
    "Arc",
    "BufWriter",
    "Child",
    "Drop",
    "File",
    "LineWriter",
    "MutexGuard",
    "Rc",
    "Ref",
    "RefMut",
    "as_mut_ptr",
    "as_ptr",
    "borrow",
    "borrow_mut",
    "channel",
    "drain",
    "lock",
    "peek_mut",
    "read",
    "splice",
    "try_borrow",
    "try_borrow_mut",
    "try_lock",
    "write",
];

/// The standard names that give an array or a boxed slice.
const WITH_ARRAY: [&str; 7] =
    ["Box", "from_fn", "into_boxed_slice", "to_be_bytes", "to_le_bytes", "to_ne_bytes", "try_into"];

pub fn may_have_types_for(site: &Site, graph: &Graph, live: &Live) -> bool {
    let program = graph.program;
    let iterates = site.construct == Construct::Iteration;
    let standard: &[&str] = if iterates { &WITH_ARRAY } else { &WITH_DESTRUCTOR };
    let mut names = FxHashSet::from_iter(standard.iter().copied());
    let shows_one = |code: Node, names: &FxHashSet<&str>| {
        code.descendants().into_iter().any(|node| match node.kind() {
            ARRAY_EXPR | ARRAY_TYPE => iterates,
            IDENT => names.contains(node.first().name()),
            _ => false,
        })
    };

    // An item whose signature shows such a type is a way to get one, and so are its fields.
    let mut others: Vec<ItemId> = graph.items(live).collect();
    loop {
        let found = Vec::from_iter(others.extract_if(.., |&mut id| {
            signature_of(program.node(id)).into_iter().any(|part| shows_one(part, &names))
        }));
        if found.is_empty() {
            break;
        }
        for id in found {
            names.extend(names_given_by(program.node(id)));
        }
    }

    // A generic item gets its types from its callers.
    let has_own_types = names.len() > standard.len();
    let item = program.node(site.owner);
    shows_one(item, &names)
        || item.ancestors().filter_map(Header::of).any(|header| shows_one(header.self_type, &names))
        || (!iterates && has_own_types && graph.is_generic(site.owner))
}

/// The parts of an item that tell which types it hands out.
fn signature_of(item: Node) -> Vec<Node> {
    let impl_around = item.parent().and_then(Node::parent).and_then(Header::of);
    match item.kind() {
        FN => {
            item.children_of(RET_TYPE).chain(impl_around.map(|header| header.self_type)).collect()
        }
        IMPL => Header::of(item).and_then(|header| header.of_trait).into_iter().collect(),
        CONST | ENUM | STATIC | STRUCT | TYPE_ALIAS | UNION | USE_TREE | VARIANT => vec![item],
        _ => Vec::new(),
    }
}

fn names_given_by(item: Node) -> Vec<&'static str> {
    match Header::of(item) {
        Some(header) => {
            header.self_type.find_all(IDENT).iter().map(|leaf| leaf.first().name()).collect()
        }
        None if item.kind() == FN => item.name().into_iter().collect(),
        None => item.find_all(NAME).iter().map(|name| name.first().name()).collect(),
    }
}
