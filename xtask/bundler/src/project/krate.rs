//! One crate of a project, as Cargo would compile it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use cargo_metadata::{ArtifactProfile, DependencyKind, Package, PackageId};
use xtask_support::files::stamp;
use xtask_support::judges::Edition;

use super::environment::Environment;
use crate::oracle::Rustc;

/// Crates that only declare a system's own library, for every target, in megabytes of macros.
const SYSTEM_BINDINGS: [&str; 3] = ["libc", "winapi", "windows-sys"];

/// The position of a crate in its project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrateId(pub(super) usize);

impl CrateId {
    pub const BINARY: Self = Self(0);
}

/// How a crate's code gets to the judge.
#[derive(Clone, Debug, PartialEq)]
pub enum Supply {
    Inlined,
    /// The judge has a crate of its name, which will not do for this reason.
    InlinedBecause(String),
    /// The judge's profile has it in this version.
    Installed(String),
    /// The user says that the judge has it.
    Excluded,
}

#[derive(Debug)]
pub struct Crate {
    pub package_id: PackageId,
    /// The name of its package.
    pub name: String,
    pub version: String,
    /// The name that rustc knows it by.
    pub target_name: String,
    /// Its module in the bundle, which no other crate shares.
    pub module: String,
    /// Its top source file, such as `src/lib.rs`.
    pub root: PathBuf,
    pub edition: Edition,
    /// Its package, which is `None` only for the crates that unit tests make up.
    pub package: Option<Package>,
    /// For a crate of procedural macros, the name and the file of each library that it is linked
    /// to.
    pub macro_libraries: Option<Vec<(String, PathBuf)>>,
    pub supply: Supply,
    /// Its dependencies, keyed by the names that its code uses for them.
    pub dependencies: BTreeMap<String, CrateId>,
    pub features: Vec<String>,
    /// Its features and its build script's `cfg`s, as rustc takes them.
    pub cfgs: BTreeSet<String>,
    pub environment: Environment,
    /// The libraries in other languages that its build script links.
    pub native_libraries: Vec<String>,
    /// The `cfg` predicate of the targets that need it, unless all do.
    pub platform: Option<String>,
    /// The files that Cargo has compiled it to. There are none if it is not for this machine.
    pub files: Vec<PathBuf>,
    pub(super) is_example: bool,
    /// How Cargo builds it for release.
    pub profile: Option<ArtifactProfile>,
    /// The crate through which it was first reached.
    pub(super) dependent: CrateId,
}

impl Crate {
    pub fn is_procedural(&self) -> bool {
        self.macro_libraries.is_some()
    }

    /// Whether its code can name a dependency of this kind.
    pub(super) fn can_use(&self, kind: DependencyKind) -> bool {
        match kind {
            DependencyKind::Normal => true,
            DependencyKind::Development => self.is_example,
            _ => false,
        }
    }

    pub fn is_built(&self) -> bool {
        !self.files.is_empty()
    }

    /// `rustc` with the edition, the `cfg`s and the variables that Cargo gives this crate.
    pub fn compiler(&self, rustc: &Rustc) -> Rustc {
        rustc
            .edition(self.edition)
            .with_inherited_env(self.environment.from_shell.clone())
            .with_env(self.environment.from_project.clone())
            .with_cfgs(&self.cfgs)
            .with_args([
                "--cap-lints=allow",
                "--error-format=short",
                "--crate-name",
                &self.target_name,
            ])
    }

    pub fn is_on_judge(&self) -> bool {
        matches!(self.supply, Supply::Installed(_) | Supply::Excluded)
    }

    /// Says why the judge's copy of the crate will not do, if the judge has one.
    pub fn why_inlined(&self) -> Option<String> {
        let Supply::InlinedBecause(reason) = &self.supply else { return None };
        Some(format!("{} {} is inlined: {reason}", self.name, self.version))
    }

    /// Whether it is from a registry or from git, and so is not the user's own code.
    pub fn is_fetched(&self) -> bool {
        self.package.as_ref().is_some_and(|package| package.source.is_some())
    }

    /// Whether its source is read: to be inlined, or for the procedural macros that it defines.
    pub fn is_read(&self) -> bool {
        let is_bindings = self.is_fetched() && SYSTEM_BINDINGS.contains(&self.name.as_str());
        !self.is_on_judge() && !is_bindings
    }

    pub fn can_be_inlined(&self) -> bool {
        self.is_read() && !self.is_procedural()
    }

    /// A cache key with all that its meaning depends on, besides the text of an inlined crate.
    pub fn fingerprint(&self) -> String {
        let compiled_stamp = match self.files.first() {
            Some(file) if !self.can_be_inlined() => stamp(file),
            _ => None,
        };
        let Self { package_id, edition, dependencies, cfgs, environment, .. } = self;
        format!("{:?}", (package_id, edition, dependencies, cfgs, environment, compiled_stamp))
    }
}
