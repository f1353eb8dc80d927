//! Tells from names alone whether an item may handle the types for which a site matters. It serves
//! for code that rustc cannot be asked about.

use rustc_hash::FxHashSet;

use super::construct::{Construct, Site};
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

/// The types for which an edition changes what a site does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Affected {
    Arrays,
    Destructors,
}

impl Affected {
    fn standard_names(self) -> &'static [&'static str] {
        match self {
            Self::Arrays => &WITH_ARRAY,
            Self::Destructors => &WITH_DESTRUCTOR,
        }
    }
}

/// The names of types, functions and fields through which code can get an affected type.
#[derive(Debug)]
struct Suspects {
    affected: Affected,
    names: FxHashSet<&'static str>,
}

impl Suspects {
    /// Starts from the standard names. A live item whose signature shows one of the names is a way
    /// to get such a type too, and so are its fields.
    fn find(affected: Affected, graph: &Graph, live: &Live) -> Self {
        let program = graph.program;
        let names = affected.standard_names().iter().copied().collect();
        let mut suspects = Self { affected, names };

        let mut remaining: Vec<ItemId> = graph.items(live).collect();
        loop {
            let found: Vec<ItemId> = remaining
                .extract_if(.., |&mut id| suspects.occur_in_signature(program.node(id)))
                .collect();
            if found.is_empty() {
                return suspects;
            }
            for id in found {
                suspects.names.extend(names_given_by(program.node(id)));
            }
        }
    }

    fn occur_in(&self, code: Node) -> bool {
        code.descendants().into_iter().any(|node| match node.kind() {
            ARRAY_EXPR | ARRAY_TYPE => self.affected == Affected::Arrays,
            IDENT => self.names.contains(node.first_token().name()),
            _ => false,
        })
    }

    fn occur_in_signature(&self, item: Node) -> bool {
        signature_of(item).into_iter().any(|part| self.occur_in(part))
    }

    fn include_own_names(&self) -> bool {
        self.names.len() > self.affected.standard_names().len()
    }
}

/// Whether the item around a site may handle a type for which the edition matters there.
pub fn may_have_types_for(site: &Site, graph: &Graph, live: &Live) -> bool {
    let affected = match site.construct {
        Construct::Iteration => Affected::Arrays,
        _ => Affected::Destructors,
    };
    let suspects = Suspects::find(affected, graph, live);

    let item = graph.program.node(site.owner);
    let mut impls_around = item.ancestors().filter_map(Header::of);
    if suspects.occur_in(item) || impls_around.any(|header| suspects.occur_in(header.self_type)) {
        return true;
    }

    // A generic item gets its types from its callers.
    affected == Affected::Destructors
        && suspects.include_own_names()
        && graph.is_generic(site.owner)
}

/// The parts of an item that tell which types it hands out.
fn signature_of(item: Node) -> Vec<Node> {
    match item.kind() {
        FN => {
            let mut parts: Vec<Node> = item.children_of(RET_TYPE).collect();
            if let Some(header) = item.parent().and_then(Node::parent).and_then(Header::of) {
                parts.push(header.self_type);
            }
            parts
        }
        IMPL => match Header::of(item).and_then(|header| header.of_trait) {
            Some(of_trait) => vec![of_trait],
            None => Vec::new(),
        },
        CONST | ENUM | STATIC | STRUCT | TYPE_ALIAS | UNION | USE_TREE | VARIANT => vec![item],
        _ => Vec::new(),
    }
}

/// The names through which code can get at an item: those in the self type of an impl, the name of
/// a function, or else all that the item declares.
fn names_given_by(item: Node) -> Vec<&'static str> {
    let nodes = if let Some(header) = Header::of(item) {
        header.self_type.find_all(IDENT)
    } else if item.kind() == FN {
        item.name_leaf().into_iter().collect()
    } else {
        item.find_all(NAME)
    };
    nodes.iter().map(|node| node.first_token().name()).collect()
}
