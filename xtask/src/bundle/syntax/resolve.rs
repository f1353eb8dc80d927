//! Which items of an outline a path names, through imports and globs.
//!
//! It knows nothing of what macros define or of crates outside the file, and then finds nothing.

use std::collections::HashMap;

use super::outline::{Kind, NodeId, Outline, Visibility};

#[derive(Default)]
pub(super) struct Names {
    /// By the module or function that declares them, and their name.
    declared: HashMap<(NodeId, String), Vec<NodeId>>,
    /// What each import leads to.
    targets: HashMap<NodeId, Vec<NodeId>>,
}

impl Kind {
    pub fn is_in_type_namespace(&self) -> bool {
        matches!(
            self,
            Self::Module | Self::ExternCrate | Self::Type(_) | Self::Alias(_) | Self::Trait
        )
    }
}

impl Outline {
    pub(super) fn resolve_imports(&mut self) {
        for id in 1..self.nodes.len() {
            let key = (self.scope_of(id), self.nodes[id].name.clone());
            self.names.declared.entry(key).or_default().push(id);
        }
        // Each round follows chains of imports one step further. Real chains are short.
        for _ in 0..16 {
            let mut is_settled = true;
            for id in 1..self.nodes.len() {
                if let Kind::Import(path) = &self.nodes[id].kind {
                    let targets = self.resolve(id, path);
                    is_settled &= self.targets(id) == targets;
                    self.names.targets.insert(id, targets);
                }
            }
            if is_settled {
                break;
            }
        }
    }

    fn scope_of(&self, id: NodeId) -> NodeId {
        self.lineage(id)
            .skip(1)
            .find(|&id| !matches!(self.nodes[id].kind, Kind::Group | Kind::Call))
            .unwrap_or(0)
    }

    fn declared(&self, scope: NodeId, name: &str) -> &[NodeId] {
        self.names.declared.get(&(scope, name.to_owned())).map_or(&[], Vec::as_slice)
    }

    pub fn targets(&self, import: NodeId) -> &[NodeId] {
        self.names.targets.get(&import).map_or(&[], Vec::as_slice)
    }

    /// Whether `name`, written in the node `at`, is a module or type and so not a crate.
    pub fn hides_crate(&self, at: NodeId, name: &str) -> bool {
        let mut kinds = self.in_scope(at, name).into_iter().map(|id| &self.nodes[id].kind);
        kinds.any(|kind| kind.is_in_type_namespace())
    }

    /// What `path` names when written in the node `at`. A variant counts as its enum, and what an
    /// import brings from outside as that import.
    pub fn resolve(&self, at: NodeId, path: &[String]) -> Vec<NodeId> {
        let above = |module: NodeId| self.module_of(self.nodes[module].parent);
        let Some((first, rest)) = path.split_first() else { return Vec::new() };
        let start = match first.as_str() {
            "crate" => vec![0],
            "self" => vec![self.module_of(at)],
            "super" => vec![above(self.module_of(at))],
            name => self.in_scope(at, name),
        };
        let step = |found: Vec<NodeId>, name: &String| {
            let inside = |id: NodeId| match self.nodes[id].kind {
                Kind::Module if name == "super" => vec![above(id)],
                Kind::Module => self.members(id, name, at),
                Kind::Type(_) | Kind::Alias(_) => vec![id],
                _ => Vec::new(),
            };
            found.into_iter().flat_map(inside).collect()
        };
        rest.iter().fold(start, step)
    }

    fn in_scope(&self, at: NodeId, name: &str) -> Vec<NodeId> {
        let mut found = Vec::new();
        for scope in self.lineage(at) {
            match self.nodes[scope].kind {
                Kind::Value | Kind::Opaque => found.extend(self.members(scope, name, at)),
                Kind::Module => {
                    found.extend(self.members(scope, name, at));
                    break;
                }
                _ => {}
            }
        }
        // A macro is in scope by its place in the text, so also in the modules below its own.
        if found.is_empty() {
            let outer = self.lineage(at).flat_map(|scope| self.declared(scope, name));
            found.extend(outer.filter(|&&id| self.nodes[id].kind == Kind::Macro));
        }
        found
    }

    /// What `scope` declares or imports as `name`, leaving out the import that is `asking`.
    fn members(&self, scope: NodeId, name: &str, asking: NodeId) -> Vec<NodeId> {
        let (mut found, mut queue, mut done) = (Vec::<NodeId>::new(), vec![(scope, scope)], 0);
        while let Some(&(module, importer)) = queue.get(done) {
            done += 1;
            let is_visible = |&&id: &&NodeId| match self.nodes[id].visibility {
                _ if id == asking && matches!(self.nodes[id].kind, Kind::Import(_)) => false,
                Visibility::Private => self.lineage(importer).any(|outer| outer == module),
                Visibility::Restricted => self.crate_of(importer) == self.crate_of(module),
                Visibility::Public => true,
            };
            // A type that is nearer hides one that a glob brings.
            let has_type = found.iter().any(|&id| self.nodes[id].kind.is_in_type_namespace());
            for id in self.declared(module, name).iter().filter(is_visible) {
                let targets = self.targets(*id);
                for &target in if targets.is_empty() { std::slice::from_ref(id) } else { targets } {
                    let is_hidden = has_type && self.nodes[target].kind.is_in_type_namespace();
                    found.extend((!is_hidden && !found.contains(&target)).then_some(target));
                }
            }
            for &glob in self.declared(module, "*").iter().filter(is_visible) {
                for &source in self.targets(glob) {
                    if self.nodes[source].kind == Kind::Module
                        && queue.iter().all(|seen| seen.0 != source)
                    {
                        queue.push((source, module));
                    }
                }
            }
        }
        found
    }
}
