//! Writes `pub` for `pub(crate)` and its like, wherever that cannot change what a name means.
//!
//! Wider visibility could change what a glob brings in, or which method a call picks. But it can
//! only matter to code that has the name and could not see the item before.

use rustc_hash::FxHashMap;

use crate::index::{Index, ItemId, ItemKind, Namespace, ScopeId};
use crate::project::CrateId;
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// A visibility that was written in a library, with the module that it stands in.
#[derive(Clone, Copy, Debug)]
struct Visibility<'a> {
    node: Node<'a>,
    module: ScopeId,
}

/// For each name, the innermost module that contains all of its occurrences, or `None` if the name
/// occurs in several crates.
#[derive(Debug, Default)]
struct Occurrences(FxHashMap<&'static str, Option<ScopeId>>);

impl Occurrences {
    fn add(&mut self, name: &'static str, module: ScopeId, index: &Index) {
        self.0
            .entry(name)
            .and_modify(|common| *common = common_module(*common, module, index))
            .or_insert(Some(module));
    }

    fn are_all_within(&self, name: &str, module: ItemId, index: &Index) -> bool {
        let Some(&Some(common)) = self.0.get(name) else { return false };
        index.modules(common).any(|around| index[around].item == module)
    }
}

fn common_module(one: Option<ScopeId>, other: ScopeId, index: &Index) -> Option<ScopeId> {
    index.modules(one?).find(|&around| index.modules(other).any(|module| module == around))
}

pub fn widen(graph: &Graph, live: &Live, edits: &mut Edits) {
    let index = &graph.program.index;
    let (occurrences, visibilities) = scan_live_code(graph, live);
    let must_stay_restricted = types_with_restricted_associated_types(graph, live);

    for Visibility { node, module } in visibilities {
        let Some(declaration) = node.parent() else { continue };
        if !may_be_widened(declaration) || must_stay_restricted.contains(&declaration.id) {
            continue;
        }
        // A plain `pub` has no path.
        let Some(path) = node.child(PATH) else { continue };
        let found = index.resolve(module, &Path::of(path), Namespace::Types).found;
        if let Some(visible_in) = found.items().next()
            && let Some(name) = declaration.name()
            && occurrences.are_all_within(name, visible_in, index)
        {
            edits.replace(&node.leaves()[1..], "");
        }
    }
}

/// Traits are not widened: a trait affects method calls just by being in scope, even in code that
/// never names it.
fn may_be_widened(declaration: Node) -> bool {
    matches!(declaration.kind(), CONST | ENUM | FN | RECORD_FIELD | STATIC | STRUCT | TYPE_ALIAS)
}

/// Finds where each name occurs, and the libraries' visibilities that no macro wrote.
fn scan_live_code<'a>(graph: &Graph<'a>, live: &Live) -> (Occurrences, Vec<Visibility<'a>>) {
    let program = graph.program;
    let index = &program.index;
    let mut occurrences = Occurrences::default();
    let mut visibilities = Vec::new();

    for id in graph.items(live) {
        let module = index[index[id].scope].module;
        let is_in_library = index[id].krate != CrateId::BINARY;
        if let Some(import) = index.imports.get(&id) {
            for name in &import.path.names {
                occurrences.add(name.token.name(), module, index);
            }
        }
        program.walk_own(id, &mut |node| match (node.kind(), node.token()) {
            (IDENT, Some(token)) => occurrences.add(token.name(), module, index),
            (STRING, Some(token)) => {
                for range in format_names(token.text) {
                    occurrences.add(&token.text[range], module, index);
                }
            }
            (VISIBILITY, _) if is_in_library && !node.is_in_expansion() => {
                visibilities.push(Visibility { node, module });
            }
            _ => {}
        });
    }
    (occurrences, visibilities)
}

/// The declarations of the types in the headers of impls whose associated types are less than
/// public. rustc does not allow such an impl for a public type.
fn types_with_restricted_associated_types(graph: &Graph, live: &Live) -> Vec<NodeId> {
    let index = &graph.program.index;
    let mut declarations = Vec::new();
    for id in graph.items(live) {
        if index[id].kind == ItemKind::Alias
            && names_restricted_type(id, graph)
            && let Some(header) = graph.impl_around(id)
        {
            declarations.extend(header.types.iter().flatten().map(|&ty| index[ty].node));
        }
    }
    declarations
}

/// Whether an alias names a type that is less than public, directly or through one more item.
fn names_restricted_type(alias: ItemId, graph: &Graph) -> bool {
    let index = &graph.program.index;
    let is_restricted =
        |id: ItemId| index[id].kind == ItemKind::Type && index[id].visible_in.is_some();
    graph.signature(alias).any(|id| graph.signature(id).any(is_restricted) || is_restricted(id))
}
