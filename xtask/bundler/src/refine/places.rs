//! Leads from the original's code back to the items that it was compiled from.

use std::cell::RefCell;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::terms::Bound;
use crate::expand::Program;
use crate::index::{ItemId, ItemKind};
use crate::oracle::{Place, Symbol, words_in};
use crate::reach::{Graph, Live};
use crate::syntax::*;

pub struct Places<'a> {
    program: &'a Program<'a>,
    /// For each file, the items that have code on each line.
    items: FxHashMap<PathBuf, FxHashMap<u32, Vec<ItemId>>>,
    canonical: RefCell<FxHashMap<PathBuf, PathBuf>>,
}

/// rustc places a macro's code in its rules or at one of the calls that led to it.
fn with_calls(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    [node].into_iter().chain(node.ancestors().filter(|it| it.kind() == MACRO_CALL))
}

impl<'a> Places<'a> {
    pub fn new(graph: &Graph<'a>, live: &Live) -> Self {
        let (program, mut items) = (graph.program, FxHashMap::<_, FxHashMap<_, Vec<_>>>::default());
        items.extend(program.sources.canonical_paths().map(|it| (it, FxHashMap::default())));
        for id in graph.items(live) {
            let mut lines = Vec::from_iter(
                with_calls(program.node(id)).map(|it| program.sources.line_of(it.first().origin)),
            );
            program.walk_own(id, &mut |node| {
                lines.extend(node.token().map(|it| program.sources.line_of(it.origin)))
            });
            lines.dedup_by_key(|(file, line)| (file.as_os_str(), *line));
            for (file, line) in lines {
                let on_line = items.entry(file).or_default().entry(line).or_default();
                on_line.extend((on_line.last() != Some(&id)).then_some(id));
            }
        }
        let items = items.into_iter().map(|(file, lines)| (file.to_owned(), lines)).collect();
        Self { program, items, canonical: RefCell::default() }
    }

    fn file_of(&self, place: &Place) -> PathBuf {
        let mut known = self.canonical.borrow_mut();
        let find =
            |name: &PathBuf| self.program.index.project.source_named(name).unwrap_or_default();
        known.entry(place.file.clone()).or_insert_with_key(find).clone()
    }

    /// The items that a function may be from, or `None` if it is from a crate that is not inlined.
    pub fn items_of(&self, function: Symbol) -> Option<Vec<ItemId>> {
        let (place, index) = (function.place()?, &self.program.index);
        let mut items =
            self.items.get(&self.file_of(&place))?.get(&place.line).cloned().unwrap_or_default();
        // A line can hold many items, and one in a macro stands for one of each call.
        let name = function.name();
        let bound = (items.len() > 1).then(|| Bound::in_name(&name)).flatten();
        let is_named = |&id: &ItemId| {
            words_in(&name).any(|it| it == index[id].name)
                && matches!(
                    index[id].kind,
                    ItemKind::Function | ItemKind::Constant | ItemKind::Derive
                )
        };
        let fits = |&id: &ItemId| {
            let own = index.ancestors(id).find_map(|it| Bound::of(it, self.program));
            own.zip(bound.as_ref()).is_some_and(|(own, bound)| own.fits(bound))
        };
        for narrows in [&is_named as &dyn Fn(&ItemId) -> bool, &fits] {
            if items.iter().any(narrows) {
                items.retain(narrows);
            }
        }
        Some(items)
    }

    /// Whether the code of a leaf is said to be at `place`.
    pub fn is_at(&self, leaf: Node, place: &Place) -> bool {
        let (sources, file) = (&self.program.sources, self.file_of(place));
        with_calls(leaf).map(|it| it.first().origin).any(|it| {
            sources.line_of(it) == (&file, place.line)
                && [0, sources.byte_in_line(it) + 1].contains(&place.column)
        })
    }
}
