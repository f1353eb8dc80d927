//! The crates behind a binary, with the features, `cfg`s and variables that Cargo gives each.

mod cargo;
mod config;
mod discover;
mod environment;
mod installed;
#[cfg(test)]
mod sketch;
mod wrapper;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::{ArtifactProfile, DependencyKind, Package, PackageId};
pub use config::CargoConfig;
pub use environment::{Environment, files_read};
use ra_ap_parser::SyntaxKind;
pub use wrapper::wrap_rustc;
use xtask_support::files::stamp;
use xtask_support::judges::Edition;

use super::oracle::{Libraries, Rustc};
use crate::request::Request;

/// Crates that only declare a system's own library, for every target, in megabytes of macros.
const SYSTEM_BINDINGS: [&str; 3] = ["libc", "winapi", "windows-sys"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrateId(usize);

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

pub struct Crate {
    pub package_id: PackageId,
    /// The name of its package.
    pub name: String,
    pub version: String,
    /// What its own code knows it as.
    pub target_name: String,
    /// Its module in the bundle, which no other crate shares.
    pub module: String,
    pub root: PathBuf,
    pub edition: Edition,
    /// Its package, which is `None` only for the crates that unit tests make up.
    pub package: Option<Package>,
    /// For a crate of procedural macros, what it is linked to.
    pub macro_libraries: Option<Vec<(String, PathBuf)>>,
    pub supply: Supply,
    /// Its dependencies, keyed by the names that its code uses for them.
    pub dependencies: BTreeMap<String, CrateId>,
    pub features: Vec<String>,
    /// Its features and its build script's `cfg`s, as rustc takes them.
    pub cfgs: BTreeSet<String>,
    pub environment: Environment,
    pub native_libraries: Vec<String>,
    /// The `cfg` predicate of the targets that need it, unless all do.
    pub platform: Option<String>,
    /// What Cargo made of it, which is nothing if it is not for this machine.
    pub files: Vec<PathBuf>,
    is_example: bool,
    /// How Cargo builds it for release.
    pub profile: Option<ArtifactProfile>,
    /// The crate through which it was first reached.
    dependent: CrateId,
}

pub struct Project {
    /// The binary first, then by distance from it.
    crates: Vec<Crate>,
    /// The `cfg`s that a judge may set and Cargo does not. Code is checked with and without each.
    pub switches: Vec<String>,
    pub host: String,
    /// Where Cargo has put the crates that it built.
    pub folders: BTreeSet<PathBuf>,
    /// The root of the workspace.
    pub root: PathBuf,
}

impl Crate {
    pub fn is_procedural(&self) -> bool {
        self.macro_libraries.is_some()
    }

    /// Its `files`, each with the name that a bundle knows the crate by.
    fn named(&self, files: Vec<PathBuf>) -> impl Iterator<Item = (String, PathBuf)> {
        files.into_iter().map(|it| (self.module.clone(), it))
    }

    /// Whether its code can name a dependency of this kind.
    fn links(&self, kind: DependencyKind) -> bool {
        kind == DependencyKind::Normal || kind == DependencyKind::Development && self.is_example
    }

    pub fn is_built(&self) -> bool {
        !self.files.is_empty()
    }

    /// `rustc` with the edition, the `cfg`s and the variables that Cargo gives this crate.
    pub fn compiler(&self, rustc: &Rustc) -> Rustc {
        let rustc = rustc.edition(self.edition).inheriting(self.environment.from_shell.clone());
        let rustc = rustc.setting(self.environment.from_project.clone());
        rustc.with_cfgs(&self.cfgs).with([
            "--cap-lints=allow",
            "--error-format=short",
            "--crate-name",
            &self.target_name,
        ])
    }

    pub fn is_on_judge(&self) -> bool {
        matches!(self.supply, Supply::Installed(_) | Supply::Excluded)
    }

    /// Says why the judge's copy of it will not do, if there is one.
    pub fn why_inlined(&self) -> Option<String> {
        let Supply::InlinedBecause(why) = &self.supply else { return None };
        Some(format!("{} {} is inlined: {why}", self.name, self.version))
    }

    /// Whether it is from a registry or from git, and so no code of the user's own.
    pub fn is_fetched(&self) -> bool {
        self.package.as_ref().is_some_and(|it| it.source.is_some())
    }

    /// Whether its source is read: to be inlined, or for the procedural macros that it defines.
    pub fn is_read(&self) -> bool {
        let is_bindings = self.is_fetched() && SYSTEM_BINDINGS.contains(&self.name.as_str());
        !self.is_on_judge() && !is_bindings
    }

    pub fn can_be_inlined(&self) -> bool {
        self.is_read() && !self.is_procedural()
    }

    /// All that its meaning depends on, besides the text of an inlined crate's files.
    pub fn fingerprint(&self) -> String {
        let built = self.files.first().filter(|_| !self.can_be_inlined()).and_then(|it| stamp(it));
        format!(
            "{:?}",
            (
                &self.package_id,
                self.edition,
                &self.dependencies,
                &self.cfgs,
                &self.environment,
                built
            )
        )
    }
}

impl Index<CrateId> for Project {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.crates[id.0]
    }
}

impl Project {
    pub fn ids(&self) -> impl Iterator<Item = CrateId> + use<> {
        (0..self.crates.len()).map(CrateId)
    }

    pub fn has_procedural_macros(&self) -> bool {
        self.crates.iter().any(|it| it.is_procedural() && it.is_read())
    }

    /// Gives each crate a module name that is unique and no keyword. Crates left to the judge
    /// choose first, since they have to keep their own names.
    fn name_modules(&mut self) {
        let mut crates: Vec<&mut Crate> = self.crates.iter_mut().skip(1).collect();
        crates.sort_by_key(|it| !it.is_on_judge());
        let mut taken = BTreeSet::new();
        for of in crates {
            while SyntaxKind::from_keyword(&of.module, ra_ap_parser::Edition::LATEST).is_some()
                || !taken.insert(of.module.clone())
            {
                of.module.push('_');
            }
        }
    }

    /// Each folder that the name of a source file starts at, with what stands for it in that name.
    /// The last one that fits counts, as with rustc's `--remap-path-prefix`.
    ///
    /// Cargo names a file of the workspace from its root, and any other by its whole path. That is
    /// no one else's business, so such a file is named from its package's folder.
    pub fn source_folders(&self) -> Vec<(&Path, &Path)> {
        let mut folders = Vec::new();
        for package in self.crates.iter().filter_map(|of| of.package.as_ref()) {
            if let Some(folder) = package.manifest_path.as_std_path().parent() {
                folders.push((folder, Path::new(folder.file_name().unwrap_or_default())));
            }
        }
        folders.retain(|(folder, _)| !folder.starts_with(&self.root));
        folders.push((&self.root, Path::new("")));
        folders
    }

    /// What `file!` gives in a source file, unless it is in none of the `source_folders`.
    pub fn name_of_source(&self, file: &Path) -> Option<PathBuf> {
        let mut folders = self.source_folders().into_iter().rev();
        folders.find_map(|(folder, name)| Some(name.join(file.strip_prefix(folder).ok()?)))
    }

    /// The canonical path of the source file that rustc calls `name`.
    pub fn source_named(&self, name: &Path) -> Option<PathBuf> {
        let mut folders = self.source_folders().into_iter().rev();
        folders.find_map(|(folder, start)| {
            folder.join(name.strip_prefix(start).ok()?).canonicalize().ok()
        })
    }

    /// Whether a crate needs procedural macros that Cargo builds only for another target.
    pub fn needs_unbuilt_macros(&self, id: CrateId) -> bool {
        let below = self.below(id, |of| !of.is_built());
        !self[id].is_built() && below.into_iter().any(|other| self[other].is_procedural())
    }

    /// A shortest chain of dependencies from the binary.
    pub fn path_to(&self, id: CrateId) -> Vec<&str> {
        let chain = std::iter::successors(Some(id), |&id| {
            (id != CrateId::BINARY).then(|| self[id].dependent)
        });
        let mut names: Vec<&str> = chain.map(|id| self[id].name.as_str()).collect();
        names.reverse();
        names.dedup();
        names
    }

    /// The crates that are `wanted`, as Cargo has built them.
    pub fn libraries(&self, wanted: impl Fn(&Crate) -> bool) -> Libraries {
        let files =
            self.crates.iter().filter(|it| wanted(it)).flat_map(|of| of.named(of.files.clone()));
        Libraries { named: files.collect(), folders: self.folders.clone() }
    }

    /// The judge's crates, built by another compiler.
    pub fn libraries_by(
        &self,
        rustc: &Rustc,
        Request { binary, settings, observer, .. }: &Request,
        config: &CargoConfig,
    ) -> Result<Libraries> {
        observer.step("building the judge's crates");
        let scratch = tempfile::tempdir()?;
        let mut command =
            binary.check_command(settings, config, &scratch.path().join("binary.d"))?;
        command
            .env("RUSTC", rustc.program())
            .arg("--target-dir")
            .arg(binary.target_folder.join("judge"));
        let build = binary.run(command, Some(&self.host), *observer, &|_| Ok(()))?;
        let files = |of: &Crate| {
            build.artifact(&of.package_id, &of.root).map(cargo::files_of).unwrap_or_default()
        };
        let named =
            self.crates.iter().filter(|it| it.is_on_judge()).flat_map(|of| of.named(files(of)));
        Ok(Libraries { named: named.collect(), folders: build.folders() })
    }
}
