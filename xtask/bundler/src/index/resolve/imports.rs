//! Follows an import to what it means, and remembers the answer.

use std::rc::Rc;

use super::search::Search;
use crate::index::found::{Found, Namespace, Target};
use crate::index::item::{ImportForm, ItemId};
use crate::index::table::Index;
use crate::syntax::standard;

impl Index<'_> {
    /// What an import brings in, or for a glob the modules and enums that it reads.
    pub fn imported(&self, id: ItemId, namespace: Namespace) -> Rc<Found> {
        self.resolve_import(id, namespace, &mut Search::default())
    }

    /// The crate that an import's path starts at, if any. The import itself is left out of the
    /// search, so that `use name;` finds the crate `name`.
    pub fn head_of_import(&self, id: ItemId) -> Option<Target> {
        let mut search = Search { import_stack: vec![(id, Namespace::Types)], ..Search::default() };
        let path = &self.imports[&id].path;
        self.resolve_path(self[id].scope, path, Namespace::Types, &mut search).head
    }

    /// The name that something has where it is defined, if the imports on its way renamed it.
    pub fn original_name(&self, mut name: &'static str, found: &Found) -> &'static str {
        for &id in found.via.iter().rev() {
            if let Some(import) = self.imports.get(&id)
                && import.form == ImportForm::Name
                && self[id].name == name
            {
                name = import.path.last_name();
            }
        }
        name
    }

    /// `imported`, as a step of a larger search.
    pub(super) fn resolve_import(
        &self,
        id: ItemId,
        namespace: Namespace,
        search: &mut Search,
    ) -> Rc<Found> {
        let key = (id, namespace);
        if search.import_stack.contains(&key) {
            // An import cannot resolve to itself, so running straight into itself loses nothing.
            // Only a longer cycle can leave an answer incomplete.
            search.met_cycle |= search.import_stack.last() != Some(&key);
            return Rc::default();
        }
        if let Some(found) = self.import_cache.borrow().get(&key) {
            return Rc::clone(found);
        }
        if let Some(found) = search.provisional.get(&key) {
            search.met_cycle = true;
            return Rc::clone(found);
        }

        let met_cycle_before = std::mem::take(&mut search.met_cycle);
        search.import_stack.push(key);
        let found = Rc::new(self.follow_import(id, namespace, search));
        search.import_stack.pop();

        // An answer that was cut short may be missing a target, unless one was found for certain.
        let is_final = !search.met_cycle || !search.is_in_import() || found.is_certain;
        if is_final {
            self.import_cache.borrow_mut().insert(key, Rc::clone(&found));
        } else {
            search.provisional.insert(key, Rc::clone(&found));
        }
        search.met_cycle |= met_cycle_before;
        found
    }

    fn follow_import(&self, id: ItemId, namespace: Namespace, search: &mut Search) -> Found {
        let import = &self.imports[&id];
        match (import.form, namespace) {
            (ImportForm::ExternCrate, Namespace::Types) => {
                let dependency = self.dependency(self[id].krate, import.path.last_name());
                dependency.map(Found::certain).unwrap_or_default()
            }
            (ImportForm::Name, Namespace::Macros) if !import.macros_in_text.is_empty() => {
                let targets = import.macros_in_text.iter().copied().map(Target::Item).collect();
                Found { targets, via: Vec::new(), is_certain: true }
            }
            (ImportForm::Name, _) | (_, Namespace::Types) => {
                self.follow_path_of_import(id, namespace, search)
            }
            _ => Found::default(),
        }
    }

    fn follow_path_of_import(
        &self,
        id: ItemId,
        namespace: Namespace,
        search: &mut Search,
    ) -> Found {
        let import = &self.imports[&id];
        let resolution = self.resolve_path(self[id].scope, &import.path, namespace, search);
        if resolution.len < import.path.names.len() {
            return Found::default();
        }
        let mut found = resolution.found;

        // We do not know the namespace of most names from crates that we do not read. Such an
        // import is taken to shadow only types, including a crate of the same name, since a wrong
        // guess in another namespace would hide one of our items.
        let is_standard_function = found.targets == [Target::Standard]
            && import.form == ImportForm::Name
            && resolution.len > 2
            && standard::is_function(import.path.last_name());
        let likely_namespace =
            if is_standard_function { Namespace::Values } else { Namespace::Types };
        if namespace != likely_namespace && !found.has_items() {
            found.is_certain = false;
        }
        found
    }
}
