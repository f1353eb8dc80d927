//! Rewrites the start of a path that begins at the root of a crate.

use super::names::Linker;
use crate::index::{ScopeId, Target};
use crate::project::CrateId;
use crate::reach::Anchor;
use crate::syntax::*;

impl Linker<'_> {
    pub(super) fn rewrite_path(&self, anchor: &Anchor, edits: &mut Edits) {
        let tree = &self.graph.program.tree;
        let Some(first_name) = anchor.path.names.first() else { return };
        let leaf = tree.node(first_name.id);

        let Some(mut new_start) = self.new_start(anchor, leaf) else { return };
        if new_start.trim_start_matches("::") == first_name.token.text {
            return;
        }

        // A restriction to a longer path needs `pub(in path)`. Plain `pub` will not do, as it could
        // change what a glob brings in or which method a call picks.
        if new_start.contains("::")
            && let Some(parent) = outermost_path(leaf).and_then(Node::parent)
            && parent.kind() == VISIBILITY
            && !parent.has(IN_KW)
        {
            new_start.insert_str(0, "in ");
        }

        let mut old_start: Vec<Node> =
            anchor.path.colons.iter().map(|&colon| tree.node(colon)).collect();
        old_start.push(leaf);
        edits.replace(&old_start, new_start);
    }

    /// The text that replaces the first name of a path, which is at `leaf`, and any `::` before it.
    fn new_start(&self, anchor: &Anchor, leaf: Node) -> Option<String> {
        let Anchor { path, head, scope } = anchor;
        let index = &self.graph.program.index;
        let token = &path.names[0].token;
        let current_crate = index.crate_of(*scope);

        // `self` and `super` cannot be imported under a name, as `crate` can.
        let is_imported = is_first_name_imported(path, leaf);
        let path_to = |krate| {
            if is_imported {
                self.absolute_path(krate)
            } else {
                self.shortest_path(krate, *scope, leaf)
            }
        };

        match *head {
            Some(Target::Item(root)) => Some(path_to(index[root].krate)),
            // Outside an import, a lone name that leads to a crate is one of that crate's macros.
            Some(Target::Foreign(krate)) if path.names.len() == 1 && !is_imported => {
                Some(format!("{}::{}", self.absolute_path(krate), token.text))
            }
            Some(Target::Foreign(krate)) => Some(self.absolute_path(krate)),
            Some(Target::Standard) => {
                Some(self.standard_crate_path(current_crate, token.name()).to_owned())
            }
            // In edition 2015, the path starts at the root of its own crate without saying so.
            None if path.start == Start::Root && token.kind == IDENT => {
                Some(format!("{}::{}", path_to(current_crate), token.text))
            }
            None => None,
        }
    }

    /// The shortest path to a crate's root from `scope`. Code in a macro gets the one that works
    /// everywhere, so that all calls of the macro agree.
    fn shortest_path(&self, krate: CrateId, scope: ScopeId, at: Node) -> String {
        let index = &self.graph.program.index;
        if at.is_in_expansion() || krate == CrateId::BINARY || index.root(krate).is_none() {
            return self.absolute_path(krate);
        }

        let current_crate = index.crate_of(scope);
        let depth = index.modules(scope).count() - 1;
        match depth {
            0 if current_crate == CrateId::BINARY => {
                format!("{}::{}", self.libraries_module, index.project[krate].module)
            }
            0 if current_crate == krate => "self".to_owned(),
            1 if current_crate == krate => "super".to_owned(),
            2 if current_crate == krate => "super::super".to_owned(),
            _ => self.absolute_path(krate),
        }
    }

    /// What replaces the name of a standard crate. Unlike `alloc` or an alias, `core` and `std` can
    /// be named anywhere in the bundle, and `std` has all that `alloc` has, at the same paths.
    fn standard_crate_path(&self, current_crate: CrateId, name: &str) -> &'static str {
        match self.graph.program.index.real_crate_name(current_crate, name) {
            "core" => "::core",
            _ => "::std",
        }
    }
}

/// The outermost `PATH` around a leaf, within any import or visibility that the leaf is in.
fn outermost_path(leaf: Node<'_>) -> Option<Node<'_>> {
    leaf.ancestors()
        .take_while(|node| !matches!(node.kind(), USE_TREE | VISIBILITY))
        .filter(|node| node.kind() == PATH)
        .last()
}

/// Whether an import binds the first name of its path, as `use name;` and `use name::{self}` do.
fn is_first_name_imported(path: &Path, leaf: Node) -> bool {
    let Some(written) = outermost_path(leaf) else { return false };
    let Some(tree) = written.parent() else { return false };
    if tree.kind() != USE_TREE || written.has(PATH) {
        return false;
    }
    if path.names.len() == 1 {
        return true;
    }
    let Some(list) = tree.child(USE_TREE_LIST) else { return false };
    list.parts().any(|entry| entry.first_token().kind == SELF_KW)
}
