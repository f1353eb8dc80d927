//! Leads from the original's code back to the items that it was compiled from.

use std::cell::RefCell;
use std::iter;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::bound::Bound;
use super::context::Context;
use crate::expand::Program;
use crate::index::{ItemId, ItemKind};
use crate::oracle::{Place, Symbol, words_in};
use crate::reach::Live;
use crate::syntax::{MACRO_CALL, Node};

/// The items that have code on each line of one file.
type ItemsByLine = FxHashMap<u32, Vec<ItemId>>;

#[derive(Debug)]
pub struct Places<'a> {
    context: Context<'a>,
    /// It has every file that has been read, by its canonical path.
    files: FxHashMap<&'a Path, ItemsByLine>,
    /// The canonical path for each of rustc's names of a file that has been looked up.
    canonical_paths: RefCell<FxHashMap<PathBuf, PathBuf>>,
}

impl<'a> Places<'a> {
    pub fn new(context: &Context<'a>, live: &Live) -> Self {
        let program = context.program;
        let mut files: FxHashMap<&Path, ItemsByLine> = FxHashMap::default();
        for path in program.sources.canonical_paths() {
            files.insert(path, ItemsByLine::default());
        }

        for id in context.graph.items(live) {
            for (file, line) in lines_of(program, id) {
                let on_line = files.entry(file).or_default().entry(line).or_default();
                if on_line.last() != Some(&id) {
                    on_line.push(id);
                }
            }
        }
        Self { context: *context, files, canonical_paths: RefCell::default() }
    }

    /// The items that a function may be from, or `None` if it is from a crate that is not inlined.
    pub fn items_of(&self, function: Symbol) -> Option<Vec<ItemId>> {
        let place = function.place()?;
        let lines = self.files.get(self.canonical_path(&place).as_path())?;
        let mut items = lines.get(&place.line).cloned().unwrap_or_default();
        if items.len() <= 1 {
            return Some(items);
        }

        // A line can hold many items, and one in a macro stands for one of each call.
        let name = function.name();
        prefer(&mut items, |id| self.is_named_in(id, &name));
        if let Some(bound) = Bound::in_function_name(&name) {
            prefer(&mut items, |id| self.is_in_impl_of(id, &bound));
        }
        Some(items)
    }

    /// Whether an item can have code, and has its name in that of a function.
    fn is_named_in(&self, id: ItemId, function_name: &str) -> bool {
        let item = &self.context.index[id];
        matches!(item.kind, ItemKind::Function | ItemKind::Constant | ItemKind::Derive)
            && words_in(function_name).any(|word| word == item.name)
    }

    /// Whether the innermost impl of a trait around an item may be one for `bound`.
    fn is_in_impl_of(&self, id: ItemId, bound: &Bound) -> bool {
        let Context { index, program, .. } = self.context;
        let provided = index.ancestors(id).find_map(|holder| Bound::provided_by(holder, program));
        provided.is_some_and(|provided| provided.fits(bound))
    }

    /// The first leaf of `item` whose code rustc says is at `place`.
    pub fn leaf_at<'n>(&self, place: &Place, item: Node<'n>) -> Option<Node<'n>> {
        let mut leaves = item.descendants().into_iter().filter(|node| node.token().is_some());
        leaves.find(|&leaf| self.is_at(leaf, place))
    }

    /// Whether rustc may say that the code of a leaf is at `place`.
    pub fn is_at(&self, leaf: Node, place: &Place) -> bool {
        let sources = &self.context.program.sources;
        let file = self.canonical_path(place);
        with_macro_calls(leaf).any(|node| {
            let origin = node.first_token().origin;
            if sources.line_of(origin) != (&file, place.line) {
                return false;
            }
            let is_whole_line = place.column == 0;
            is_whole_line || place.column == sources.byte_in_line(origin) + 1
        })
    }

    /// It is empty for a file that is not found.
    fn canonical_path(&self, place: &Place) -> PathBuf {
        let mut known = self.canonical_paths.borrow_mut();
        let path = known
            .entry(place.file.clone())
            .or_insert_with(|| self.context.project.source_named(&place.file).unwrap_or_default());
        path.clone()
    }
}

/// A node and the macro calls around it. rustc places a macro's code in its rules, or at one of the
/// calls that led to it.
fn with_macro_calls(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let calls = node.ancestors().filter(|ancestor| ancestor.kind() == MACRO_CALL);
    iter::once(node).chain(calls)
}

/// The files and lines at which rustc may place the code of an item.
fn lines_of<'a>(program: &'a Program, id: ItemId) -> Vec<(&'a Path, u32)> {
    let mut lines = Vec::new();
    for node in with_macro_calls(program.node(id)) {
        lines.push(program.sources.line_of(node.first_token().origin));
    }
    program.walk_own(id, &mut |node| {
        if let Some(token) = node.token() {
            lines.push(program.sources.line_of(token.origin));
        }
    });
    // Paths are much quicker to compare as text than by their components.
    lines.dedup_by_key(|(file, line)| (file.as_os_str(), *line));
    lines
}

/// Keeps only the items that are preferred, unless none is.
fn prefer(items: &mut Vec<ItemId>, is_preferred: impl Fn(ItemId) -> bool) {
    if items.iter().any(|&id| is_preferred(id)) {
        items.retain(|&id| is_preferred(id));
    }
}
