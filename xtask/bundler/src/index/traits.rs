//! The traits whose methods a scope can call, each with the imports that bring it there.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::found::{Namespace, Target, TraitInScope};
use super::item::{Import, ImportForm, ItemId, ItemKind, ScopeId};
use super::table::Index;

impl Index<'_> {
    /// The traits that `scope` itself declares or imports, without those of the scopes around it.
    pub fn traits_in(&self, scope: ScopeId) -> Rc<[TraitInScope]> {
        if let Some(traits) = self.trait_cache.borrow().get(&scope) {
            return Rc::clone(traits);
        }
        let mut collector = TraitCollector {
            index: self,
            reader: scope,
            visited: FxHashSet::default(),
            traits: Vec::new(),
        };
        collector.visit_scope(scope, &[]);

        let traits: Rc<[TraitInScope]> = collector.traits.into();
        self.trait_cache.borrow_mut().insert(scope, Rc::clone(&traits));
        traits
    }
}

#[derive(Debug)]
struct TraitCollector<'a> {
    index: &'a Index<'a>,
    /// The scope whose traits are wanted. Only what is visible there counts.
    reader: ScopeId,
    visited: FxHashSet<ScopeId>,
    traits: Vec<TraitInScope>,
}

impl TraitCollector<'_> {
    /// `via` has the globs and modules that led from the reader to `scope`.
    fn visit_scope(&mut self, scope: ScopeId, via: &[ItemId]) {
        if !self.visited.insert(scope) {
            return;
        }
        let index = self.index;
        let mut declared: Vec<ItemId> = index[scope].names.values().flatten().copied().collect();
        declared.extend(&index[scope].globs);
        declared.sort_unstable();

        for id in declared {
            if !index.is_visible(id, Some(self.reader)) {
                continue;
            }
            if index[id].kind == ItemKind::Trait {
                self.traits.push(TraitInScope { target: Target::Item(id), via: via.to_vec() });
            }
            if let Some(import) = index.imports.get(&id) {
                self.visit_import(id, import, via);
            }
        }
    }

    fn visit_import(&mut self, id: ItemId, import: &Import, via: &[ItemId]) {
        let index = self.index;
        let found = index.imported(id, Namespace::Types);
        let via_import = || {
            let mut via = via.to_vec();
            via.extend(&found.via);
            via.push(id);
            via
        };

        for &target in &found.targets {
            if let Target::Item(source) = target
                && import.form == ImportForm::Glob
            {
                if let Some(inside) = index[source].inside {
                    let mut via = via_import();
                    via.push(source);
                    self.visit_scope(inside, &via);
                }
            } else if self.may_be_trait(import, target) {
                self.traits.push(TraitInScope { target, via: via_import() });
            }
        }
    }

    /// For a crate that we do not read, we can only go by the form of the import.
    fn may_be_trait(&self, import: &Import, target: Target) -> bool {
        let looks_like_trait = import.form == ImportForm::Glob
            || import.path.last_name().starts_with(char::is_uppercase);
        match target {
            Target::Item(id) => self.index[id].kind == ItemKind::Trait,
            Target::Standard => looks_like_trait,
            Target::Foreign(krate) => looks_like_trait && self.index.project[krate].is_on_judge(),
        }
    }
}
