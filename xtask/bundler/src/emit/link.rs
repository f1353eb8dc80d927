//! Rewrites paths, so that a crate's code means the same as a module of the bundle as it did alone.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::expand::{Lookup, Program};
use crate::index::{ImportForm, ItemId, ItemKind, Namespace, ScopeId, Target};
use crate::project::CrateId;
use crate::reach::{Graph, Live};
use crate::syntax::*;

pub struct Linker<'a> {
    pub graph: &'a Graph<'a>,
    /// The name of the module that holds the inlined crates.
    pub libraries: String,
    /// What the names of the macros that choose by a `cfg` start with.
    pub chooser: String,
    /// `#[macro_export]` puts a macro at the root of the bundle, so each library's gets a name
    /// there that nothing else has.
    exports: FxHashMap<(CrateId, &'static str), String>,
    /// The binary comes first in the file, so these macros of its are in scope in the libraries too.
    leaking: FxHashSet<&'static str>,
}

impl<'a> Linker<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let (program, index) = (graph.program, &graph.program.index);
        let mut taken: FxHashSet<String> =
            index.ids().map(|id| index[id].name.to_owned()).collect();
        let mut fresh = |mut name: String| {
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            name
        };
        let libraries = fresh("libs".to_owned());
        let chooser = fresh("by_cfg".to_owned());
        let (mut exports, mut leaking) = (FxHashMap::default(), FxHashSet::default());
        for id in index.ids().filter(|&id| index[id].kind == ItemKind::Macro) {
            let item = &index[id];
            if item.krate == CrateId::BINARY {
                leaking.insert(item.name);
            } else if program.node(id).attribute("macro_export").is_some() {
                exports
                    .entry((item.krate, item.name))
                    .or_insert_with(|| fresh(item.name.to_owned()));
            }
        }
        Self { graph, libraries, chooser, exports, leaking }
    }

    fn program(&self) -> &'a Program<'a> {
        self.graph.program
    }

    /// The name that a library's exported macro has at the root of the bundle.
    pub fn export_name(&self, id: ItemId) -> Option<&str> {
        let item = &self.program().index[id];
        self.program().node(id).attribute("macro_export")?;
        self.exports.get(&(item.krate, item.name)).map(String::as_str)
    }

    /// The path of a crate's root from anywhere in the bundle.
    pub fn home(&self, id: CrateId) -> String {
        let of = &self.program().index.project[id];
        match id {
            CrateId::BINARY => "crate".to_owned(),
            _ if of.can_be_inlined() => format!("crate::{}::{}", self.libraries, of.module),
            _ => format!("::{}", of.module),
        }
    }

    /// The shortest path to a crate's root from `scope`. Code in a macro gets the one that works
    /// everywhere, so that all calls of the macro agree.
    fn path_to(&self, id: CrateId, scope: ScopeId, at: Node) -> String {
        let index = &self.program().index;
        let depth = index.modules(scope).count() - 1;
        match (index.crate_of(scope), depth) {
            _ if at.is_expanded() || id == CrateId::BINARY || index.root(id).is_none() => {
                self.home(id)
            }
            (CrateId::BINARY, 0) => format!("{}::{}", self.libraries, index.project[id].module),
            (here, 0) if here == id => "self".to_owned(),
            (here, 1..=2) if here == id => vec!["super"; depth].join("::"),
            _ => self.home(id),
        }
    }

    pub fn edits(&self, live: &Live) -> Edits {
        let mut edits = Edits::default();
        for id in self.graph.items(live) {
            let node = self.program().node(id);
            for (path, head, scope) in &self.graph.references(id).anchors {
                match node.kind() {
                    EXTERN_CRATE if path.start == Start::Crates => {
                        self.extern_crate(id, &mut edits)
                    }
                    _ => self.anchor(path, *head, *scope, &mut edits),
                }
            }
            if node.kind() == USE_TREE {
                self.keep_imported_name(id, &mut edits);
            }
        }
        for &call in self.program().calls.keys() {
            self.macro_name(self.program().tree.node(call), &mut edits);
        }
        edits.merge(&self.program().edits);
        edits
    }

    /// The new text for a token in a macro's rules or arguments of which there is no expansion to go
    /// by, if it looks like the start of a path into a crate or like the call of an exported macro.
    pub fn guess_path(&self, leaf: Node) -> Option<String> {
        let (token, next) = (leaf.first(), leaf.next()?.first());
        let owner = self.program().sources.owner(token.origin);
        let dependencies = &self.program().index.project[owner].dependencies;
        let before =
            leaf.parent()?.children().find(|it| it.next().is_some_and(|it| it.id == leaf.id))?;
        match (before.kind(), next.kind) {
            (DOLLAR | DOT, _) => None,
            (COLON, _) if before.first().gap.is_empty() && token.gap.is_empty() => None,
            (_, COLON) if token.text == "crate" => Some(self.home(owner)),
            (_, COLON) if next.is_joint => dependencies.get(token.text).map(|&it| self.home(it)),
            (_, BANG) => {
                let mut crates = [&owner].into_iter().chain(dependencies.values());
                crates
                    .find_map(|&it| self.exports.get(&(it, token.text)))
                    .map(|it| format!("crate::{it}"))
            }
            _ => None,
        }
    }

    /// The crate, `core` or `std`, that replaces the standard crate `name` in a path. Unlike
    /// `alloc` or an alias, these two can be named anywhere in the bundle.
    fn standard_home(&self, krate: CrateId, name: &str) -> &'static str {
        // std has all that alloc has, at the same paths.
        if self.program().index.real_crate_name(krate, name) == "core" { "core" } else { "std" }
    }

    fn anchor(&self, path: &Path, head: Option<Target>, scope: ScopeId, edits: &mut Edits) {
        let (tree, index) = (&self.program().tree, &self.program().index);
        let Some(&Leaf { id: first, token }) = path.names.first() else { return };
        let (first, here) = (tree.node(first), index.crate_of(scope));
        let whole = first
            .ancestors()
            .take_while(|it| !matches!(it.kind(), USE_TREE | VISIBILITY))
            .filter(|it| it.kind() == PATH)
            .last();
        let is_visibility = whole.is_some_and(|it| it.is_in(VISIBILITY));
        // `self` and `super` cannot be imported under a name, as `crate` can.
        let is_self = |entry: Node| entry.first().kind == SELF_KW;
        let has_self =
            |tree: Node| tree.child(USE_TREE_LIST).is_some_and(|it| it.parts().any(is_self));
        let is_imported = whole
            .filter(|it| !it.has(PATH))
            .and_then(Node::parent)
            .is_some_and(|it| it.kind() == USE_TREE && (path.names.len() == 1 || has_self(it)));
        let path_to = |id| if is_imported { self.home(id) } else { self.path_to(id, scope, first) };
        let mut new = match head {
            Some(Target::Item(root)) => path_to(index[root].krate),
            // Outside an import, a lone name that leads to a crate is one of that crate's macros.
            Some(Target::Foreign(id)) if path.names.len() == 1 && !is_imported => {
                format!("{}::{}", self.home(id), token.text)
            }
            Some(Target::Foreign(id)) => self.home(id),
            Some(Target::Standard) => format!("::{}", self.standard_home(here, token.name())),
            None if path.start == Start::Root && token.kind == IDENT => {
                format!("{}::{}", path_to(here), token.text)
            }
            None => return,
        };
        if new.trim_start_matches("::") == token.text {
            return;
        }
        // A restriction to a longer path needs `pub(in path)`. Plain `pub` will not do, as it could
        // change what a glob brings in or which method a call picks.
        if is_visibility
            && new.contains("::")
            && whole.and_then(Node::parent).is_some_and(|it| !it.has(IN_KW))
        {
            new.insert_str(0, "in ");
        }
        let colons = path.colons.iter().map(|&colon| tree.node(colon));
        edits.replace(&colons.chain([first]).collect::<Vec<_>>(), new);
    }

    /// Adds `as name` to an import whose rewritten path would bind a different name. That happens
    /// to `use name;` and `use name::{self}` when the crate or exported macro `name` is renamed.
    fn keep_imported_name(&self, id: ItemId, edits: &mut Edits) {
        let (program, import) = (self.program(), &self.program().index.imports[&id]);
        let Some(&Leaf { id: first, token }) = import.path.names.first() else { return };
        if let Some(name) = import.macros_in_text.first().and_then(|&it| self.export_name(it)) {
            edits.replace(&[program.tree.node(first)], format!("crate::{name}"));
        }
        let binds_first = import.path.names[1..].iter().all(|it| it.token.kind == SELF_KW)
            && import.form != ImportForm::Glob;
        let leaves = import.path.colons.iter().chain([&first]);
        let new: String =
            leaves.filter_map(|&leaf| Some(edits.replacement(leaf)?.text.as_str())).collect();
        if binds_first
            && !new.is_empty()
            && !new.ends_with(&format!("::{}", token.text))
            && !program.node(id).has(RENAME)
        {
            edits.wrap(program.node(id).id, "", &format!(" as {}", token.text));
        }
    }

    fn extern_crate(&self, id: ItemId, edits: &mut Edits) {
        let (index, node) = (&self.program().index, self.program().node(id));
        // Only the root of the bundle can have `#[macro_use]` on a crate.
        if let Some(attribute) =
            node.attribute("macro_use").filter(|_| index[id].krate != CrateId::BINARY)
        {
            edits.replace(&attribute.leaves(), "");
        }
        let new = match index.imported(id, Namespace::Types).targets[..] {
            [Target::Item(root)] => self.home(index[root].krate),
            [Target::Foreign(of)]
                if index[id].krate != CrateId::BINARY
                    || Some(&*index.project[of].module) != node.name() =>
            {
                self.home(of)
            }
            _ => return,
        };
        let alias =
            if node.has(RENAME) { String::new() } else { format!(" as {}", index[id].name) };
        let written =
            node.children().filter(|it| matches!(it.kind(), EXTERN_KW | CRATE_KW | NAME_REF));
        edits.replace(
            &written.flat_map(Node::leaves).collect::<Vec<_>>(),
            format!("use {new}{alias}"),
        );
        if let Some(attribute) = node.attribute("macro_use") {
            edits.replace(&attribute.leaves(), "");
        }
    }

    /// Gives a path to a call whose bare name would no longer find its macro.
    fn macro_name(&self, node: Node, edits: &mut Edits) {
        let (program, call) = (self.program(), &self.program().calls[&node.id]);
        let Some(path) = node.child(PATH).map(Path::of) else { return };
        let (leaves, name) = (
            Vec::from_iter(path.names.iter().map(|it| program.tree.node(it.id))),
            path.last_name(),
        );
        let exports: Vec<Option<&str>> =
            call.found.items().map(|it| self.export_name(it)).collect();
        if let ([root, last], [Some(export)]) = (&leaves[..], &exports[..])
            && root.first().text == "$crate"
        {
            edits.replace(&[*root], "crate");
            return edits.replace(&[*last], *export);
        }
        let ([leaf], Some(_)) = (&leaves[..], path.bare_name()) else { return };
        let is_shadowed = call.krate != CrateId::BINARY
            && call.lookup != Lookup::Text
            && self.leaking.contains(name);
        let is_imported = call.lookup == Lookup::Path && !call.found.via.is_empty();
        let new = match (&exports[..], &call.found.targets[..]) {
            ([], [Target::Foreign(id), ..]) if is_shadowed || call.lookup == Lookup::Prelude => {
                format!("{}::{name}", self.home(*id))
            }
            ([], _) if is_shadowed && standard::is_macro(name) => {
                format!("::std::{}", leaf.first().text)
            }
            _ if exports.is_empty()
                || (!is_shadowed && (is_imported || exports.iter().all(Option::is_none))) =>
            {
                return;
            }
            ([Some(first), others @ ..], _)
                if others.iter().all(|it| it == &Some(*first)) && !call.may_be_external =>
            {
                format!("crate::{first}")
            }
            // No single path names all of these macros.
            _ => return edits.force_expansion(node.id),
        };
        edits.replace(&[*leaf], new);
    }
}
