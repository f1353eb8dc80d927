//! Resolves a path name by name.

use super::search::{Search, Wanted};
use crate::index::found::{Found, Namespace, Resolution, Target};
use crate::index::item::{ItemKind, ScopeId};
use crate::index::table::Index;
use crate::syntax::{CRATE_KW, Leaf, Path, SELF_KW, SUPER_KW, Start, standard};

impl Index<'_> {
    /// What `path` means in `scope`. `namespace` is that of its last name.
    pub fn resolve(&self, scope: ScopeId, path: &Path, namespace: Namespace) -> Resolution {
        let resolution = self.resolve_path(scope, path, namespace, &mut Search::default());

        // A crate named like a primitive type yields to that type wherever the path would
        // otherwise mean no type or value.
        let starts_at_crate = resolution.head.is_some();
        if starts_at_crate && standard::is_primitive(path.names[0].token.text) {
            let means_nothing = path.names.len() == 1 || resolution.found.targets.is_empty();
            if means_nothing {
                return Resolution { len: 1, ..Resolution::default() };
            }
        }
        resolution
    }

    /// What a bare name means in `scope`, apart from the crates and the preludes.
    pub fn resolve_name(&self, scope: ScopeId, name: &str, namespace: Namespace) -> Found {
        self.look_up_lexically(scope, Wanted { name, namespace }, &mut Search::default())
    }

    pub(super) fn resolve_path(
        &self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
        search: &mut Search,
    ) -> Resolution {
        if path.names.is_empty() || path.start == Start::Type {
            return Resolution::default();
        }
        let last = path.names.len() - 1;
        let namespace_at = |position| if position == last { namespace } else { Namespace::Types };

        let mut resolution =
            self.resolve_first_name(scope, path.start, &path.names[0], namespace_at(0), search);
        for (position, leaf) in path.names.iter().enumerate().skip(1) {
            let so_far = &resolution.found;
            let next = match leaf.token.kind {
                SELF_KW => so_far.clone(),
                SUPER_KW => match so_far.items().find_map(|id| self[id].inside) {
                    Some(module) => self.resolve_super(module),
                    None => Found::default(),
                },
                _ => {
                    // An import takes a name only in the namespaces where it may see it.
                    let checks_privacy = position == last && search.is_in_import();
                    let reader = if checks_privacy { Some(scope) } else { None };
                    let wanted =
                        Wanted { name: leaf.token.name(), namespace: namespace_at(position) };
                    self.look_up_member(so_far, reader, wanted, search)
                }
            };
            // The members of a type, other than its variants, are in no scope.
            let is_member_of_type =
                !next.has_items() && so_far.items().any(|id| self[id].kind != ItemKind::Module);
            if is_member_of_type {
                break;
            }
            resolution.found = next;
            resolution.len = position + 1;
        }
        resolution
    }

    fn resolve_super(&self, scope: ScopeId) -> Found {
        match self.parent_module(scope) {
            Some(parent) => Found::certain(Target::Item(self[parent].item)),
            None => Found::default(),
        }
    }

    fn resolve_first_name(
        &self,
        scope: ScopeId,
        start: Start,
        first: &Leaf,
        namespace: Namespace,
        search: &mut Search,
    ) -> Resolution {
        let krate = self.crate_of(scope);
        match first.token.kind {
            CRATE_KW => {
                let dollar_crate = self.dollar_crates.get(&first.token.origin).copied();
                return crate_resolution(self.crate_target(dollar_crate.unwrap_or(krate)));
            }
            SELF_KW if namespace == Namespace::Types => {
                let module = self[scope].module;
                return name_resolution(Found::certain(Target::Item(self[module].item)));
            }
            SUPER_KW => return name_resolution(self.resolve_super(scope)),
            _ => {}
        }

        let wanted = Wanted { name: first.token.name(), namespace };
        let start_scope = match start {
            Start::Scope => Some(scope),
            Start::Root => self.root(krate),
            Start::Crates | Start::Type => None,
        };
        let mut found = match start_scope {
            Some(start_scope) => self.look_up_lexically(start_scope, wanted, search),
            None => Found::default(),
        };

        if namespace == Namespace::Types
            && let Some(head) = self.dependency(krate, self.real_crate_name(krate, wanted.name))
            && !self.shadows_crate(&found, head, first)
        {
            return crate_resolution(head);
        }
        if found.targets.is_empty() {
            found.via.clear();
            // An import may rename what the prelude has, as `use Option::Some as Found` does.
            if search.is_in_import() && is_in_prelude(wanted) {
                found = Found::certain(Target::Standard);
            }
        }
        name_resolution(found)
    }

    /// Whether `found`, which a scope has under the name `first`, hides the crate of that name.
    fn shadows_crate(&self, found: &Found, krate: Target, first: &Leaf) -> bool {
        if !found.is_certain && !found.has_items() {
            return false;
        }
        // In `use name::{self, other}`, the crate is what `name` means, and not the import of it.
        let mut imports = found.via.iter().filter_map(|id| self.imports.get(id));
        let is_from_same_use =
            found.targets == [krate] && imports.any(|import| import.path.names[0].id == first.id);
        !is_from_same_use
    }
}

/// The resolution of a first name that means a crate.
fn crate_resolution(krate: Target) -> Resolution {
    Resolution { found: Found::certain(krate), head: Some(krate), len: 1 }
}

/// The resolution of any other first name.
fn name_resolution(found: Found) -> Resolution {
    Resolution { found, head: None, len: 1 }
}

fn is_in_prelude(Wanted { name, namespace }: Wanted) -> bool {
    let is_type_or_variant = name.starts_with(char::is_uppercase) && standard::is_builtin(name);
    let is_macro = namespace == Namespace::Macros && standard::is_macro(name);
    is_type_or_variant || is_macro
}
