//! The traits whose methods a scope can call, each with the imports that bring it there.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{ImportForm, Index, ItemId, ItemKind, Namespace, ScopeId, Target};

#[derive(Debug)]
pub struct TraitInScope {
    /// The trait. If it is in a crate that we do not read, this is only a name or a glob that may
    /// bring in a trait.
    pub target: Target,
    pub via: Vec<ItemId>,
}

impl Index<'_> {
    /// The traits that `scope` itself declares or imports, without those of the scopes around it.
    pub fn traits_in(&self, scope: ScopeId) -> Rc<[TraitInScope]> {
        if let Some(traits) = self.traits.borrow().get(&scope) {
            return traits.clone();
        }
        let mut traits = Vec::new();
        self.collect_traits(scope, scope, &[], &mut FxHashSet::default(), &mut traits);
        let traits: Rc<[TraitInScope]> = traits.into();
        self.traits.borrow_mut().insert(scope, traits.clone());
        traits
    }

    fn collect_traits(
        &self,
        scope: ScopeId,
        reader: ScopeId,
        way_here: &[ItemId],
        visited: &mut FxHashSet<ScopeId>,
        traits: &mut Vec<TraitInScope>,
    ) {
        if !visited.insert(scope) {
            return;
        }
        let declared = self[scope].names.values().flatten().chain(&self[scope].globs);
        let mut declared: Vec<ItemId> = declared.copied().collect();
        declared.sort_unstable();
        for id in declared.into_iter().filter(|&id| self.is_visible(id, Some(reader))) {
            if self[id].kind == ItemKind::Trait {
                traits.push(TraitInScope { target: Target::Item(id), via: way_here.to_vec() });
            }
            let Some(import) = self.imports.get(&id) else { continue };
            let (found, is_glob) =
                (self.imported(id, Namespace::Types), import.form == ImportForm::Glob);
            let via = || [way_here, &found.via, &[id]].concat();
            let looks_like_trait =
                is_glob || import.path.last_name().starts_with(char::is_uppercase);
            for &target in &found.targets {
                let is_trait = match target {
                    Target::Item(source) if is_glob => {
                        if let Some(inside) = self[source].inside {
                            let via = [via(), vec![source]].concat();
                            self.collect_traits(inside, reader, &via, visited, traits);
                        }
                        false
                    }
                    Target::Item(id) => self[id].kind == ItemKind::Trait,
                    Target::Standard => looks_like_trait,
                    Target::Foreign(id) => looks_like_trait && self.project[id].is_on_judge(),
                };
                if is_trait {
                    traits.push(TraitInScope { target, via: via() });
                }
            }
        }
    }
}
