//! Makes a `use` or an `extern crate` bind the same name in the bundle as in its own crate.

use super::names::Linker;
use crate::index::{ImportForm, ItemId, Namespace, Target};
use crate::project::CrateId;
use crate::syntax::*;

impl Linker<'_> {
    /// Adds `as name` to an import whose rewritten path would bind a different name. That happens
    /// to `use name;` and `use name::{self}` when the crate or exported macro `name` is renamed.
    pub(super) fn keep_imported_name(&self, id: ItemId, edits: &mut Edits) {
        let program = self.graph.program;
        let import = &program.index.imports[&id];
        let Some((first, later_names)) = import.path.names.split_first() else { return };

        if let Some(&definition) = import.macros_in_text.first()
            && let Some(export_name) = self.export_name(definition)
        {
            edits.replace(&[program.tree.node(first.id)], format!("crate::{export_name}"));
        }

        let node = program.node(id);
        let binds_first_name = import.form != ImportForm::Glob
            && later_names.iter().all(|name| name.token.kind == SELF_KW)
            && !node.has(RENAME);
        if !binds_first_name {
            return;
        }

        let mut new_start = String::new();
        for &leaf in import.path.colons.iter().chain([&first.id]) {
            if let Some(replacement) = edits.replacement(leaf) {
                new_start += &replacement.text;
            }
        }
        let name = first.token.text;
        if !new_start.is_empty() && !new_start.ends_with(&format!("::{name}")) {
            edits.wrap(node.id, "", &format!(" as {name}"));
        }
    }

    /// Turns an `extern crate` into a `use`, unless it still means the same in the bundle.
    pub(super) fn rewrite_extern_crate(&self, id: ItemId, edits: &mut Edits) {
        let index = &self.graph.program.index;
        let node = self.graph.program.node(id);
        let new_path = self.path_for_extern_crate(id);

        // Only an `extern crate` at the root of the bundle can have `#[macro_use]`.
        if (index[id].krate != CrateId::BINARY || new_path.is_some())
            && let Some(attribute) = node.attribute("macro_use")
        {
            edits.replace(&attribute.leaves(), "");
        }

        let Some(new_path) = new_path else { return };
        let mut new_text = format!("use {new_path}");
        if !node.has(RENAME) {
            new_text += &format!(" as {}", index[id].name);
        }
        let old_leaves: Vec<Node> = node
            .children()
            .filter(|child| matches!(child.kind(), EXTERN_KW | CRATE_KW | NAME_REF))
            .flat_map(Node::leaves)
            .collect();
        edits.replace(&old_leaves, new_text);
    }

    /// The path to import in place of an `extern crate`, or `None` if that can stay.
    fn path_for_extern_crate(&self, id: ItemId) -> Option<String> {
        let program = self.graph.program;
        let index = &program.index;
        match index.imported(id, Namespace::Types).targets[..] {
            [Target::Item(root)] => Some(self.absolute_path(index[root].krate)),
            [Target::Foreign(krate)] => {
                let can_stay = index[id].krate == CrateId::BINARY
                    && program.node(id).name() == Some(index.project[krate].module.as_str());
                if can_stay { None } else { Some(self.absolute_path(krate)) }
            }
            _ => None,
        }
    }
}
