//! What an attribute or a derive refers to. Either may be a procedural macro.

use super::state::Walker;
use crate::index::{Found, ItemKind, Namespace, Resolution, Target};
use crate::project::CrateId;
use crate::syntax::*;

impl Walker<'_> {
    pub(super) fn walk_attribute(&mut self, attribute: Node) {
        let Some(meta) = attribute.child(META) else { return };
        if let Some(path) = meta.child(PATH) {
            self.walk_attribute_path(path);
        }
        for value in meta.parts().filter(|part| part.is_expression()) {
            self.walk(value);
        }
        if let Some(arguments) = meta.child(TOKEN_TREE)
            && !standard::is_known_attribute(meta.first_token().text)
        {
            self.walk_macro_arguments(arguments, None);
        }
    }

    /// Records the path of an attribute or a derive, if its macro is not one that we inline.
    pub(super) fn walk_attribute_path(&mut self, node: Node) {
        let index = &self.program.index;
        let path = Path::of(node);
        let Resolution { mut found, mut head, .. } =
            index.resolve(self.scope, &path, Namespace::Macros);

        if found.targets.is_empty()
            && let Some(name) = path.bare_name()
        {
            let item = &index[self.item];
            found = index.macro_use(item.krate, name.name());
            // A library's `#[macro_use]` is lost in the bundle, so the macro needs a path. Only
            // derives and attributes on functions get one: on a type, the name may be a derive's
            // helper attribute.
            if item.krate != CrateId::BINARY
                && matches!(item.kind, ItemKind::Derive | ItemKind::Function)
            {
                head = self.likeliest_macro_crate(&found);
            }
        }

        if found.items().next().is_some() {
            return;
        }
        // We do not know what an outside crate exports, but it is unlikely to export a built-in
        // name.
        let is_builtin = path.bare_name().is_some_and(|name| standard::is_builtin(name.name()));
        if is_builtin && found.targets.iter().any(|&target| target != Target::Standard) {
            return;
        }
        self.record_uses(&found, node);
        self.record_anchor(&path, head);
    }

    /// The first crate of procedural macros among the targets, or else the first target.
    fn likeliest_macro_crate(&self, found: &Found) -> Option<Target> {
        for &target in &found.targets {
            if let Target::Foreign(krate) = target
                && self.program.index.project[krate].is_procedural()
            {
                return Some(target);
            }
        }
        found.targets.first().copied()
    }
}
