//! Follows an import to what it means, and remembers the answer.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Found, ImportForm, Index, ItemId, Namespace, Resolution, Target};
use crate::syntax::standard;

/// The lookups that are under way or done, so that a cycle of imports ends.
#[derive(Debug, Default)]
pub(super) struct Search {
    imports: Vec<(ItemId, Namespace)>,
    met_cycle: bool,
    /// The answers that a cycle cut short. They may be incomplete, so only this search reuses them.
    /// Without them it would try the globs of a module in every order.
    provisional: FxHashMap<(ItemId, Namespace), Rc<Found>>,
}

impl Search {
    pub fn is_in_import(&self) -> bool {
        !self.imports.is_empty()
    }
}

impl Index<'_> {
    /// What an import brings in, or for a glob the modules and enums that it reads.
    pub fn imported(&self, id: ItemId, namespace: Namespace) -> Rc<Found> {
        self.import(id, namespace, &mut Search::default())
    }

    /// The crate that an import's path starts at, if any. The import itself is left out of the
    /// search, so that `use name;` finds the crate `name`.
    pub fn head_of_import(&self, id: ItemId) -> Option<Target> {
        let mut search = Search { imports: vec![(id, Namespace::Types)], ..Search::default() };
        self.resolve_path(self[id].scope, &self.imports[&id].path, Namespace::Types, &mut search)
            .head
    }

    /// The name that something has where it is defined, if the imports on its way renamed it.
    pub fn original_name(&self, name: &'static str, found: &Found) -> &'static str {
        let imports =
            found.via.iter().rev().filter_map(|id| Some((&self[*id], self.imports.get(id)?)));
        imports.fold(name, |name, (item, import)| match import.form {
            ImportForm::Name if item.name == name => import.path.last_name(),
            _ => name,
        })
    }

    pub(super) fn import(
        &self,
        id: ItemId,
        namespace: Namespace,
        search: &mut Search,
    ) -> Rc<Found> {
        let key = (id, namespace);
        if search.imports.contains(&key) {
            // An import cannot resolve to itself, so running straight into itself loses nothing.
            // Only a longer cycle can leave an answer incomplete.
            search.met_cycle |= search.imports.last() != Some(&key);
            return Rc::default();
        } else if let Some(found) = self.resolved_imports.borrow().get(&key) {
            return found.clone();
        } else if let Some(found) = search.provisional.get(&key) {
            search.met_cycle = true;
            return found.clone();
        }
        let met_cycle_before = std::mem::take(&mut search.met_cycle);
        search.imports.push(key);
        let found = Rc::new(self.follow(id, namespace, search));
        search.imports.pop();
        // An answer that was cut short may be missing a target, unless one was found for certain.
        if !search.met_cycle || search.imports.is_empty() || found.is_certain {
            self.resolved_imports.borrow_mut().insert(key, found.clone());
        } else {
            search.provisional.insert(key, found.clone());
        }
        search.met_cycle |= met_cycle_before;
        found
    }

    fn follow(&self, id: ItemId, namespace: Namespace, search: &mut Search) -> Found {
        let (item, import) = (&self[id], &self.imports[&id]);
        match (import.form, namespace) {
            (ImportForm::ExternCrate, Namespace::Types) => {
                return self
                    .dependency(item.krate, import.path.last_name())
                    .map(Found::one)
                    .unwrap_or_default();
            }
            (ImportForm::Name, Namespace::Macros) if !import.macros_in_text.is_empty() => {
                let targets = import.macros_in_text.iter().copied().map(Target::Item).collect();
                return Found { targets, via: Vec::new(), is_certain: true };
            }
            (ImportForm::Name, _) | (_, Namespace::Types) => {}
            _ => return Found::default(),
        }
        let Resolution { mut found, len, .. } =
            self.resolve_path(item.scope, &import.path, namespace, search);
        if len < import.path.names.len() {
            return Found::default();
        }
        // We do not know the namespace of most names from crates that we do not read. Such an
        // import is taken to shadow only types, including a crate of the same name, since a wrong
        // guess in another namespace would hide one of our items.
        let is_function = found.targets == [Target::Standard]
            && import.form == ImportForm::Name
            && len > 2
            && standard::is_function(import.path.last_name());
        let likely = if is_function { Namespace::Values } else { Namespace::Types };
        found.is_certain &= namespace == likely || found.items().next().is_some();
        found
    }
}
