//! The names that hold throughout a crate: its dependencies, and the macros of `#[macro_use]`.

use super::search::{Search, Wanted};
use crate::index::found::{Found, Namespace, Target};
use crate::index::item::{ImportForm, MacroUse};
use crate::index::table::Index;
use crate::project::CrateId;
use crate::syntax::standard;

impl Index<'_> {
    /// The crate that `extern crate name` means in `krate`.
    pub fn dependency(&self, krate: CrateId, name: &str) -> Option<Target> {
        if name == "self" {
            Some(self.crate_target(krate))
        } else if let Some(&dependency) = self.project[krate].dependencies.get(name) {
            Some(self.crate_target(dependency))
        } else if standard::is_crate(name) {
            Some(Target::Standard)
        } else {
            None
        }
    }

    /// The root module of a crate that has been read, or else the crate as a foreign one.
    pub(super) fn crate_target(&self, krate: CrateId) -> Target {
        match self.root(krate) {
            Some(root) => Target::Item(self[root].item),
            None => Target::Foreign(krate),
        }
    }

    /// `name`, or `other` if the root of `krate` has `extern crate other as name`.
    pub fn real_crate_name<'n>(&self, krate: CrateId, name: &'n str) -> &'n str {
        let Some(root) = self.root(krate) else { return name };
        for id in self.declared(root, name) {
            if let Some(import) = self.imports.get(id)
                && import.form == ImportForm::ExternCrate
            {
                return import.path.last_name();
            }
        }
        name
    }

    /// The macro that a `#[macro_use] extern crate` in `krate` gives this name.
    pub fn macro_use(&self, krate: CrateId, name: &str) -> Found {
        let mut found = Found::default();
        let Some(crate_names) = self.crates.get(&krate) else { return found };
        for macro_use in &crate_names.macro_uses {
            if macro_use.names.is_empty() || macro_use.names.contains(&name) {
                found.add(&self.exported_macro(macro_use, name));
            }
        }
        if found.has_items() {
            found.targets.retain(|target| matches!(target, Target::Item(_)));
        }
        // The bundle names such a macro by its full path, so nothing on the way has to stay.
        found.via.clear();
        found
    }

    /// The macro `name` of the crate that `macro_use` imports. A crate that we do not read is taken
    /// to have any macro but the standard ones.
    fn exported_macro(&self, macro_use: &MacroUse, name: &str) -> Found {
        let mut source = Found::clone(&self.imported(macro_use.import, Namespace::Types));
        source.targets.retain(|target| match target {
            Target::Item(_) => true,
            Target::Foreign(_) => !standard::is_builtin(name),
            Target::Standard => false,
        });
        let wanted = Wanted { name, namespace: Namespace::Macros };
        self.look_up_member(&source, None, wanted, &mut Search::default())
    }
}
