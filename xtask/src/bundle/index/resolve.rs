//! Finds the items that a path means, through imports and globs.
//!
//! Where the judge's `cfg`s decide between several items, a path means all of them.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{ImportForm, Index, ItemId, ItemKind, ScopeId};
use crate::bundle::project::CrateId;
use crate::bundle::standard;
use crate::bundle::syntax::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Types,
    Values,
    Macros,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Item(ItemId),
    /// Something in `std`, `core` or `alloc`.
    Standard,
    /// Something in a crate that is not inlined, whose items we do not know.
    Foreign(CrateId),
}

#[derive(Clone, Default)]
pub struct Found {
    pub targets: Vec<Target>,
    /// The imports and modules on the way, which have to stay for the path to work.
    pub via: Vec<ItemId>,
    /// A target is there on every machine, so it hides the same name further out.
    pub is_certain: bool,
}

#[derive(Default)]
pub struct Resolution {
    pub found: Found,
    /// The crate that the first name means, if it is the name of one.
    pub head: Option<Target>,
    /// How many names led to the targets. The others are members of a type, or lie outside.
    pub len: usize,
}

/// The lookups that are under way or done, so that a cycle of imports ends.
#[derive(Default)]
struct Search {
    imports: Vec<(ItemId, Namespace)>,
    met_cycle: bool,
}

impl Found {
    fn one(target: Target) -> Self {
        Self { targets: vec![target], via: Vec::new(), is_certain: true }
    }

    pub fn add(&mut self, other: &Self) {
        for target in &other.targets {
            if !self.targets.contains(target) {
                self.targets.push(*target);
            }
        }
        for item in &other.via {
            if !self.via.contains(item) {
                self.via.push(*item);
            }
        }
        self.is_certain |= other.is_certain;
    }

    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.targets.iter().filter_map(|target| match target {
            Target::Item(id) => Some(*id),
            _ => None,
        })
    }
}

impl Index<'_> {
    pub fn resolve(&self, scope: ScopeId, path: &Path, namespace: Namespace) -> Resolution {
        self.resolve_path(scope, path, namespace, &mut Search::default())
    }

    /// What a bare name means in `scope`, apart from the crates and the preludes.
    pub fn resolve_name(&self, scope: ScopeId, name: &str, namespace: Namespace) -> Found {
        self.lexical(scope, name, namespace, &mut Search::default())
    }

    /// What an import brings in, or for a glob the modules and enums that it reads.
    pub fn imported(&self, id: ItemId, namespace: Namespace) -> Rc<Found> {
        self.import(id, namespace, &mut Search::default())
    }

    /// The crate that an import's path starts at, which in `use name;` is not the import itself.
    pub fn head_of_import(&self, id: ItemId) -> Option<Target> {
        let mut search = Search { imports: vec![(id, Namespace::Types)], met_cycle: false };
        self.resolve_path(self[id].scope, &self.imports[&id].path, Namespace::Types, &mut search).head
    }

    /// The crate that `extern crate name` means in the crate `of`.
    pub fn dependency(&self, of: CrateId, name: &str) -> Option<Target> {
        let id = if name == "self" { Some(of) } else { self.project[of].dependencies.get(name).copied() };
        match id {
            Some(id) => Some(self.root(id).map_or(Target::Foreign(id), |it| Target::Item(self[it].item))),
            None => standard::is_crate(name).then_some(Target::Standard),
        }
    }

    /// The macro that a `#[macro_use] extern crate` of the crate `of` gives this name.
    pub fn macro_use(&self, of: CrateId, name: &str) -> Found {
        let mut found = Found::default();
        for (import, listed) in self.crates.get(&of).into_iter().flat_map(|it| &it.macro_uses) {
            if listed.is_empty() || listed.contains(&name) {
                let mut source = Found::clone(&self.imported(*import, Namespace::Types));
                source.targets.retain(|it| matches!(it, Target::Item(_)) || !standard::is_builtin(name));
                source.targets.retain(|it| *it != Target::Standard);
                found.add(&self.member(&source, name, Namespace::Macros, &mut Search::default()));
            }
        }
        if found.items().next().is_some() {
            found.targets.retain(|it| matches!(it, Target::Item(_)));
        }
        // The bundle names such a macro by its full path, so nothing on the way has to stay.
        Found { via: Vec::new(), ..found }
    }

    fn resolve_path(&self, scope: ScopeId, path: &Path, namespace: Namespace, search: &mut Search) -> Resolution {
        let Some((_, first)) = path.names.first().filter(|_| path.start != Start::Type) else {
            return Resolution::default();
        };
        let namespace_at = |at: usize| if at + 1 == path.names.len() { namespace } else { Namespace::Types };
        let mut resolution = self.first_name(scope, path.start, first, namespace_at(0), search);
        for (at, (_, name)) in path.names.iter().enumerate().skip(1) {
            let next = match name.kind {
                SELF_KW => resolution.found.clone(),
                SUPER_KW => self.parent_module(resolution.found.items().find_map(|it| self[it].inside)),
                _ => self.member(&resolution.found, name.name(), namespace_at(at), search),
            };
            let is_type = |id: ItemId| self[id].kind != ItemKind::Module;
            if next.targets.is_empty() && resolution.found.items().any(is_type) {
                break;
            }
            (resolution.found, resolution.len) = (next, at + 1);
        }
        resolution
    }

    fn parent_module(&self, of: Option<ScopeId>) -> Found {
        let parent = of.and_then(|scope| self.modules(scope).nth(1));
        parent.map_or_else(Found::default, |module| Found::one(Target::Item(self[module].item)))
    }

    fn first_name(&self, scope: ScopeId, start: Start, first: &Token, namespace: Namespace, search: &mut Search) -> Resolution {
        let (krate, name) = (self.crate_of(scope), first.name());
        let plain = |found| Resolution { found, head: None, len: 1 };
        let mut found = match (first.kind, start) {
            (CRATE_KW, _) => {
                let krate = self.dollar_crates.get(&first.origin).copied().unwrap_or(krate);
                let head = self.dependency(krate, "self");
                return Resolution { found: head.map(Found::one).unwrap_or_default(), head, len: 1 };
            }
            (SELF_KW, _) if namespace == Namespace::Types => {
                return plain(Found::one(Target::Item(self[self[scope].module].item)));
            }
            (SUPER_KW, _) => return plain(self.parent_module(Some(scope))),
            (_, Start::Scope) => self.lexical(scope, name, namespace, search),
            (_, Start::Root) => self.root(krate).map_or_else(Found::default, |root| self.lexical(root, name, namespace, search)),
            _ => Found::default(),
        };
        let is_hidden = found.is_certain || found.items().next().is_some();
        match self.crate_named(krate, name).filter(|_| namespace == Namespace::Types && !is_hidden) {
            Some(head) => Resolution { found: Found::one(head), head: Some(head), len: 1 },
            None => {
                found.via.retain(|_| !found.targets.is_empty());
                plain(found)
            }
        }
    }

    /// An `extern crate` at a crate's root adds its name to those of the dependencies.
    fn crate_named(&self, of: CrateId, name: &str) -> Option<Target> {
        let at_root = self.root(of).into_iter().flat_map(|root| self.declared(root, name));
        let mut imports = at_root.filter_map(|id| self.imports.get(id));
        let renamed = imports.find(|import| import.form == ImportForm::ExternCrate);
        self.dependency(of, renamed.map_or(name, |import| import.path.last_name()))
    }

    fn lexical(&self, scope: ScopeId, name: &str, namespace: Namespace, search: &mut Search) -> Found {
        let mut found = Found::default();
        for scope in self.scopes(scope) {
            found.add(&self.in_scope(scope, name, namespace, search));
            if found.is_certain {
                break;
            }
        }
        found
    }

    /// `name` inside each of the targets of `outer`.
    fn member(&self, outer: &Found, name: &str, namespace: Namespace, search: &mut Search) -> Found {
        let mut found = Found::default();
        for &target in &outer.targets {
            match target {
                Target::Item(id) => {
                    if let Some(inside) = self[id].inside {
                        found.add(&self.in_scope(inside, name, namespace, search));
                    }
                    found.add(&Found { via: vec![id], ..Found::default() });
                }
                outside => found.add(&Found::one(outside)),
            }
        }
        found.add(&Found { via: outer.via.clone(), ..Found::default() });
        found
    }

    fn in_scope(&self, scope: ScopeId, name: &str, namespace: Namespace, search: &mut Search) -> Found {
        self.through_globs(scope, None, (name, namespace), &mut FxHashSet::default(), search)
    }

    /// What `scope` has under a name, or only what the module `reader` may take from it by a glob.
    fn through_globs(
        &self,
        scope: ScopeId,
        reader: Option<ScopeId>,
        (name, namespace): (&str, Namespace),
        visited: &mut FxHashSet<ScopeId>,
        search: &mut Search,
    ) -> Found {
        let (mut found, mut is_hidden) = (Found::default(), false);
        for &id in self.declared(scope, name) {
            let declared = self.declaration(id, namespace, search);
            is_hidden |= declared.is_certain;
            if self.is_visible(id, reader) {
                found.add(&declared);
            }
        }
        if is_hidden || self[scope].globs.is_empty() || !visited.insert(scope) {
            return found;
        }
        let mut guessed = Found::default();
        for &glob in self[scope].globs.iter().filter(|&&glob| self.is_visible(glob, reader)) {
            let sources = self.import(glob, Namespace::Types, search);
            for &source in &sources.targets {
                let mut taken = match source {
                    Target::Item(id) => {
                        let Some(inside) = self[id].inside else { continue };
                        // A name passed on by two globs has to be visible to both of their modules.
                        let reader = reader.filter(|&it| !self.modules(it).any(|it| it == self[scope].module));
                        self.through_globs(inside, reader.or(Some(scope)), (name, namespace), visited, search)
                    }
                    outside if self.may_have(outside, name, namespace) => Found { is_certain: false, ..Found::one(outside) },
                    _ => continue,
                };
                if !taken.targets.is_empty() {
                    taken.add(&Found { via: sources.via.iter().copied().chain(sources.items()).chain([glob]).collect(), ..Found::default() });
                    taken.is_certain &= !self[glob].is_conditional;
                    let is_known = taken.is_certain || taken.items().next().is_some();
                    if is_known { &mut found } else { &mut guessed }.add(&taken);
                }
            }
        }
        if !found.is_certain {
            found.add(&guessed);
        }
        found
    }

    /// Whether a glob of a crate that we cannot read could be where a name comes from.
    fn may_have(&self, outside: Target, name: &str, namespace: Namespace) -> bool {
        match outside {
            Target::Foreign(id) if self.project[id].is_procedural => {
                namespace == Namespace::Macros && !standard::is_builtin(name)
            }
            Target::Foreign(id) => self.project[id].is_excluded || !standard::is_builtin(name),
            _ => true,
        }
    }

    pub(super) fn is_visible(&self, id: ItemId, reader: Option<ScopeId>) -> bool {
        let limit = self[id].visible_in.zip(reader);
        limit.is_none_or(|(limit, reader)| self.modules(reader).any(|module| module == limit))
    }

    /// What one declaration gives its name in a namespace.
    fn declaration(&self, id: ItemId, namespace: Namespace, search: &mut Search) -> Found {
        let item = &self[id];
        let is_there = match item.kind {
            ItemKind::Import => {
                let mut found = Found::clone(&self.import(id, namespace, search));
                if found.targets.is_empty() {
                    return Found::default();
                }
                found.via.push(id);
                found.is_certain &= !item.is_conditional;
                return found;
            }
            ItemKind::Macro => namespace == Namespace::Macros,
            ItemKind::Function | ItemKind::Constant => namespace == Namespace::Values,
            _ => namespace == Namespace::Types || (namespace == Namespace::Values && item.is_constructor),
        };
        match is_there {
            true => Found { is_certain: !item.is_conditional, ..Found::one(Target::Item(id)) },
            false => Found::default(),
        }
    }

    fn import(&self, id: ItemId, namespace: Namespace, search: &mut Search) -> Rc<Found> {
        let key = (id, namespace);
        if search.imports.contains(&key) {
            // An import never means itself, so meeting only that one spoils no other answer.
            search.met_cycle |= search.imports.last() != Some(&key);
            return Rc::default();
        } else if let Some(found) = self.resolved_imports.borrow().get(&key) {
            return found.clone();
        }
        let met_cycle_before = std::mem::take(&mut search.met_cycle);
        search.imports.push(key);
        let found = Rc::new(self.follow(id, namespace, search));
        search.imports.pop();
        // An answer that was cut short may be missing a target, unless one was found for certain.
        if !search.met_cycle || search.imports.is_empty() || found.is_certain {
            self.resolved_imports.borrow_mut().insert(key, found.clone());
        }
        search.met_cycle |= met_cycle_before;
        found
    }

    fn follow(&self, id: ItemId, namespace: Namespace, search: &mut Search) -> Found {
        let (item, import) = (&self[id], &self.imports[&id]);
        match (import.form, namespace) {
            (ImportForm::ExternCrate, Namespace::Types) => {
                return self.dependency(item.krate, import.path.last_name()).map(Found::one).unwrap_or_default();
            }
            (ImportForm::Name, Namespace::Macros) if !import.macros_in_text.is_empty() => {
                let targets = import.macros_in_text.iter().copied().map(Target::Item).collect();
                return Found { targets, via: Vec::new(), is_certain: true };
            }
            (ImportForm::Name, _) | (_, Namespace::Types) => {}
            _ => return Found::default(),
        }
        let Resolution { mut found, len, .. } = self.resolve_path(item.scope, &import.path, namespace, search);
        if len < import.path.names.len() {
            return Found::default();
        }
        // Of most outside names we cannot tell the namespace. A type is the safe guess, since it
        // keeps a crate of the same name out, and a wrong guess elsewhere would hide an item.
        let is_function = found.targets == [Target::Standard] && import.form == ImportForm::Name && len > 2 && standard::is_function(import.path.last_name());
        let likely = if is_function { Namespace::Values } else { Namespace::Types };
        found.is_certain &= namespace == likely || found.items().next().is_some();
        found
    }
}
