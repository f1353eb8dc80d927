//! The crates behind a binary, with the features, `cfg`s and variables that Cargo gives each.

mod discover;
mod environment;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::path::PathBuf;

use cargo_metadata::{Package, Target};

pub use discover::libraries_for;

use crate::judges::Edition;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrateId(usize);

impl CrateId {
    pub const BINARY: Self = Self(0);
}

pub struct Crate {
    pub package: Package,
    pub target: Target,
    /// Its module in the bundle, which no other crate shares.
    pub module: String,
    pub edition: Edition,
    /// From a registry, from git, or from a folder outside the workspace.
    pub is_third_party: bool,
    /// The judge has it installed.
    pub is_excluded: bool,
    /// By the names that its code knows them by.
    pub dependencies: BTreeMap<String, CrateId>,
    /// Its features and its build script's `cfg`s, as rustc takes them.
    pub cfgs: BTreeSet<String>,
    pub environment: BTreeMap<String, String>,
    pub native_libraries: Vec<String>,
    /// The `cfg` predicate of the targets that need it, unless all do.
    platform: Option<String>,
    /// What Cargo made of it, unless it is not for this machine.
    pub compiled: Option<PathBuf>,
}

pub struct Crates {
    /// The binary first, then by distance from it.
    list: Vec<Crate>,
    /// The crate through which each was first reached.
    dependents: Vec<CrateId>,
}

/// Crates that only declare a system's own library, for every target, in megabytes of macros.
const SYSTEM_BINDINGS: [&str; 3] = ["libc", "winapi", "windows-sys"];

impl Crate {
    pub fn can_be_inlined(&self) -> bool {
        let is_bindings =
            self.is_third_party && SYSTEM_BINDINGS.contains(&self.package.name.as_str());
        !self.is_excluded && !self.target.is_proc_macro() && !is_bindings
    }

    /// What goes before an item that names the crate, if only some targets have it.
    pub fn condition(&self) -> String {
        self.platform.as_ref().map_or(String::new(), |predicate| format!("#[cfg({predicate})] "))
    }
}

impl Index<CrateId> for Crates {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.list[id.0]
    }
}

impl Crates {
    pub fn ids(&self) -> impl Iterator<Item = CrateId> + use<> {
        (0..self.list.len()).map(CrateId)
    }

    pub fn in_module(&self, module: &str) -> Option<CrateId> {
        self.ids().skip(1).find(|&id| self[id].module == module)
    }

    /// Whether `id` needs `other`, directly or not.
    pub fn depends_on(&self, id: CrateId, other: CrateId) -> bool {
        let (mut seen, mut open) = (BTreeSet::new(), vec![id]);
        while let Some(id) = open.pop() {
            open.extend(self[id].dependencies.values().filter(|&&next| seen.insert(next)));
        }
        seen.contains(&other)
    }

    /// A shortest chain of dependencies from the binary.
    pub fn path_to(&self, id: CrateId) -> Vec<&str> {
        let chain = std::iter::successors(Some(id), |&id| {
            (id != CrateId::BINARY).then(|| self.dependents[id.0])
        });
        let mut names: Vec<&str> = chain.map(|id| self[id].package.name.as_str()).collect();
        names.reverse();
        names.dedup();
        names
    }
}
