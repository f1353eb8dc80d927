//! What a scope has under a name: its own declarations, or else what its globs bring in.
//!
//! A `reader` is the scope from which the name is asked for. Only what is visible there is found.
//! With no reader, privacy is ignored.

use rustc_hash::FxHashSet;

use super::search::{Search, Wanted};
use crate::index::found::{Found, Namespace, Target};
use crate::index::item::{ItemId, ItemKind, ScopeId};
use crate::index::table::Index;
use crate::syntax::standard;

impl Index<'_> {
    /// Looks in `scope` and then in the blocks and the module around it, until the name is shadowed.
    pub(super) fn look_up_lexically(
        &self,
        scope: ScopeId,
        wanted: Wanted,
        search: &mut Search,
    ) -> Found {
        let mut found = Found::default();
        for scope in self.scopes(scope) {
            found.add(&self.look_up_in(scope, None, wanted, &mut FxHashSet::default(), search));
            if found.is_certain {
                break;
            }
        }
        found
    }

    /// Looks inside each of the targets of `outer`, as for `outer::name`.
    pub(super) fn look_up_member(
        &self,
        outer: &Found,
        reader: Option<ScopeId>,
        wanted: Wanted,
        search: &mut Search,
    ) -> Found {
        let mut found = Found::default();
        for &target in &outer.targets {
            let Target::Item(id) = target else {
                // Whatever is inside a crate that we do not read has the same target as the crate.
                found.add(&Found::certain(target));
                continue;
            };
            if let Some(inside) = self[id].inside {
                let mut visited = FxHashSet::default();
                found.add(&self.look_up_in(inside, reader, wanted, &mut visited, search));
            }
            found.add_via([id]);
        }
        found.add_via(outer.via.iter().copied());
        found
    }

    /// Looks in one scope. `visited` has the scopes whose globs have been followed already.
    fn look_up_in(
        &self,
        scope: ScopeId,
        reader: Option<ScopeId>,
        wanted: Wanted,
        visited: &mut FxHashSet<ScopeId>,
        search: &mut Search,
    ) -> Found {
        let mut found = Found::default();
        let mut shadows_globs = false;
        for &id in self.declared(scope, wanted.name) {
            let declared = self.meaning_of_declaration(id, wanted.namespace, search);
            shadows_globs |= declared.is_certain;
            if self.is_visible(id, reader) {
                found.add(&declared);
            }
        }
        if !shadows_globs && !self[scope].globs.is_empty() && visited.insert(scope) {
            self.add_from_globs(&mut found, scope, reader, wanted, visited, search);
        }
        found
    }

    /// Adds to `found` what the globs of `scope` bring in.
    fn add_from_globs(
        &self,
        found: &mut Found,
        scope: ScopeId,
        reader: Option<ScopeId>,
        wanted: Wanted,
        visited: &mut FxHashSet<ScopeId>,
        search: &mut Search,
    ) {
        // A name passed on by two globs has to be visible to both of their modules.
        let next_reader = match reader {
            Some(reader) if !self.is_within(reader, self[scope].module) => reader,
            _ => scope,
        };

        // What globs of crates that we do not read may or may not bring in.
        let mut guessed = Found::default();
        for &glob in &self[scope].globs {
            if !self.is_visible(glob, reader) {
                continue;
            }
            let sources = self.resolve_import(glob, Namespace::Types, search);
            for &source in &sources.targets {
                let mut imported = match source {
                    Target::Item(id) => {
                        let Some(inside) = self[id].inside else { continue };
                        self.look_up_in(inside, Some(next_reader), wanted, visited, search)
                    }
                    unread => self.guess_from_glob(glob, unread, wanted),
                };
                if imported.targets.is_empty() {
                    continue;
                }
                imported.add_via(sources.via.iter().copied());
                imported.add_via(sources.items());
                imported.add_via([glob]);
                imported.is_certain &= !self[glob].is_conditional;
                if imported.is_certain || imported.has_items() {
                    found.add(&imported);
                } else {
                    guessed.add(&imported);
                }
            }
        }

        // Where `cfg`s choose among our items, a glob that we cannot read is not a target. It only
        // stays in the bundle, in case none of the items applies.
        if found.has_items() {
            guessed.targets.clear();
        }
        if !found.is_certain {
            found.add(&guessed);
        }
    }

    /// What a glob of `source`, which is in a crate that we do not read, may bring in.
    fn guess_from_glob(&self, glob: ItemId, source: Target, wanted: Wanted) -> Found {
        if !self.may_export(source, wanted) {
            return Found::default();
        }
        let module = self.imports[&glob].path.last_name();
        let is_certain = source == Target::Standard
            && wanted.namespace == Namespace::Types
            && standard::has_module(module, wanted.name);
        Found { targets: vec![source], via: Vec::new(), is_certain }
    }

    /// Whether a crate that we do not read could be where a name comes from.
    fn may_export(&self, source: Target, Wanted { name, namespace }: Wanted) -> bool {
        let Target::Foreign(id) = source else { return true };
        let krate = &self.project[id];
        if krate.is_procedural() {
            namespace == Namespace::Macros && !standard::is_builtin(name)
        } else {
            krate.is_on_judge() || !standard::is_builtin(name)
        }
    }

    /// What one declaration makes its name mean in a namespace.
    fn meaning_of_declaration(
        &self,
        id: ItemId,
        namespace: Namespace,
        search: &mut Search,
    ) -> Found {
        let item = &self[id];
        let is_in_namespace = match item.kind {
            ItemKind::Import => return self.meaning_of_import(id, namespace, search),
            ItemKind::Macro => namespace == Namespace::Macros,
            ItemKind::Function | ItemKind::Constant => namespace == Namespace::Values,
            _ => match namespace {
                Namespace::Types => true,
                Namespace::Values => item.is_constructor,
                Namespace::Macros => false,
            },
        };
        if !is_in_namespace {
            return Found::default();
        }
        Found { targets: vec![Target::Item(id)], via: Vec::new(), is_certain: !item.is_conditional }
    }

    fn meaning_of_import(&self, id: ItemId, namespace: Namespace, search: &mut Search) -> Found {
        let imported = self.resolve_import(id, namespace, search);
        if imported.targets.is_empty() {
            return Found::default();
        }
        let mut found = Found::clone(&imported);
        found.via.push(id);
        found.is_certain &= !self[id].is_conditional;
        found
    }
}
