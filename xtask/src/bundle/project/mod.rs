//! The crates behind a binary, with the features, `cfg`s and variables that Cargo gives each.

mod cargo;
mod discover;
mod environment;
#[cfg(test)]
mod sketch;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Package, PackageId};

pub use cargo::Binary;

use super::cache::stamp;
use super::observer::Observer;
use super::oracle::Libraries;
use super::settings::Settings;
use crate::judges::Edition;

/// Crates that only declare a system's own library, for every target, in megabytes of macros.
const SYSTEM_BINDINGS: [&str; 3] = ["libc", "winapi", "windows-sys"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrateId(usize);

impl CrateId {
    pub const BINARY: Self = Self(0);
}

pub struct Crate {
    pub package_id: PackageId,
    /// Of its package.
    pub name: String,
    pub version: String,
    /// What its own code knows it as.
    pub target_name: String,
    /// Its module in the bundle, which no other crate shares.
    pub module: String,
    pub root: PathBuf,
    pub edition: Edition,
    /// Its package, if that is from a registry, from git, or from a folder outside the workspace.
    pub third_party: Option<Package>,
    pub is_procedural: bool,
    /// The judge has it installed.
    pub is_excluded: bool,
    /// By the names that its code knows them by.
    pub dependencies: BTreeMap<String, CrateId>,
    /// Its features and its build script's `cfg`s, as rustc takes them.
    pub cfgs: BTreeSet<String>,
    pub environment: BTreeMap<String, String>,
    pub native_libraries: Vec<String>,
    /// The `cfg` predicate of the targets that need it, unless all do.
    pub platform: Option<String>,
    /// What Cargo made of it, unless it is not for this machine.
    pub compiled: Option<PathBuf>,
    /// The crate through which it was first reached.
    dependent: CrateId,
}

pub struct Project {
    /// The binary first, then by distance from it.
    crates: Vec<Crate>,
    host: String,
}

impl Crate {
    pub fn can_be_inlined(&self) -> bool {
        let is_bindings =
            self.third_party.is_some() && SYSTEM_BINDINGS.contains(&self.name.as_str());
        !self.is_excluded && !self.is_procedural && !is_bindings
    }

    /// All that its meaning depends on, besides the text of an inlined crate's files.
    pub fn fingerprint(&self) -> String {
        let built = self.compiled.as_deref().filter(|_| !self.can_be_inlined()).and_then(stamp);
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

    /// The crates `wanted` as Cargo checked them, which is enough to check code that names them.
    pub fn checked(&self, wanted: impl Iterator<Item = CrateId>) -> Libraries {
        let named: Vec<_> = wanted
            .filter_map(|id| Some((self[id].module.clone(), self[id].compiled.clone()?)))
            .collect();
        let files = self
            .crates
            .iter()
            .filter_map(|it| it.compiled.as_deref())
            .filter(|_| !named.is_empty());
        Libraries { folders: files.filter_map(|file| Some(file.parent()?.into())).collect(), named }
    }

    /// Builds the crates `wanted`, with Cargo's own compiler or `rustc`, to link a bundle to them.
    pub fn build(
        &self,
        wanted: &[CrateId],
        binary: &Binary,
        settings: &Settings,
        rustc: Option<&Path>,
        observer: &dyn Observer,
    ) -> Result<Libraries> {
        if wanted.is_empty() {
            return Ok(Libraries::default());
        }
        observer.step("building the judge's crates");
        let mut command = binary.build_command("build", settings, &self.host);
        if let Some(rustc) = rustc {
            command.env("RUSTC", rustc).arg("--target-dir").arg(binary.target_folder.join("judge"));
        }
        let build = binary.run(command, &self.host, observer)?;
        let library = |&id: &CrateId| {
            let artifact = build.artifact(&self[id].package_id, &self[id].root);
            let file = artifact
                .and_then(|it| it.filenames.iter().find(|file| file.extension() != Some("rmeta")));
            Ok((
                self[id].module.clone(),
                file.with_context(|| format!("cannot build {}", self[id].name))?.into(),
            ))
        };
        let files = build.artifacts.iter().flat_map(|artifact| &artifact.filenames);
        let folders = files.filter_map(|file| Some(file.parent()?.into())).collect();
        Ok(Libraries { named: wanted.iter().map(library).collect::<Result<_>>()?, folders })
    }
}
