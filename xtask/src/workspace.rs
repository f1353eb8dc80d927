//! The user's workspace as `cargo metadata` shows it, and the problems in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

use crate::judge_table::JudgeTable;

pub struct Workspace {
    /// Of the members alone.
    pub metadata: Metadata,
    /// The manifest that the user named.
    manifest: Option<PathBuf>,
}

/// A binary with its package's judge table and fixtures, either of which may be absent.
pub struct Problem<'a> {
    /// The package's name, or the binary's where `--bin` picked it.
    pub name: &'a str,
    pub package: &'a Package,
    pub binary: &'a Target,
    pub table: JudgeTable,
    pub fixtures: PathBuf,
}

impl Workspace {
    pub fn open(manifest: Option<&Path>) -> Result<Self> {
        let find = |path: &Path| {
            ensure!(path.is_file(), "there is no manifest at {}", path.display());
            Ok(std::path::absolute(path)?)
        };
        let manifest = manifest.map(find).transpose()?;
        let mut command = MetadataCommand::new();
        if let Some(path) = &manifest {
            command.manifest_path(path).current_dir(path.parent().unwrap_or(path));
        }
        Ok(Self { metadata: command.no_deps().exec()?, manifest })
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    pub fn fixtures(&self, name: &str) -> PathBuf {
        self.root().join("fixtures").join(name)
    }

    /// Cargo, with the workspace's own configuration and toolchain.
    pub fn cargo(&self) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command.current_dir(self.root());
        command
    }

    pub fn binary_packages(&self) -> Vec<&Package> {
        let packages = self.metadata.packages.iter();
        let mut packages: Vec<_> =
            packages.filter(|it| it.targets.iter().any(Target::is_bin)).collect();
        packages.sort_by_key(|package| &package.name);
        packages
    }

    /// The packages with a judge table or fixtures.
    pub fn problem_packages(&self) -> Vec<&Package> {
        let mut packages = self.binary_packages();
        packages
            .retain(|it| it.metadata.get("judge").is_some() || self.fixtures(&it.name).is_dir());
        packages
    }

    /// The binary package whose own manifest the user named.
    pub fn named_package(&self) -> Option<&Package> {
        let named = self.manifest.as_ref()?.canonicalize().ok();
        self.binary_packages().into_iter().find(|it| it.manifest_path.canonicalize().ok() == named)
    }

    pub fn package(&self, name: &str) -> Result<&Package> {
        let packages = self.binary_packages();
        packages.iter().copied().find(|package| package.name == name).with_context(|| {
            let names: Vec<&str> = packages.iter().map(|package| package.name.as_str()).collect();
            format!("no binary package is named {name:?}; the workspace has: {}", names.join(", "))
        })
    }

    /// The named problems, or all of them.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem<'_>>> {
        let mut packages =
            names.iter().map(|name| self.package(name)).collect::<Result<Vec<_>>>()?;
        if names.is_empty() {
            packages = self.problem_packages();
            ensure!(
                !packages.is_empty(),
                "no package has a judge table or fixtures; see `xtask new`"
            );
        }
        packages.into_iter().map(|package| self.problem(package, None)).collect()
    }

    pub fn problem<'a>(&self, package: &'a Package, binary: Option<&str>) -> Result<Problem<'a>> {
        let binaries: Vec<&Target> = package.targets.iter().filter(|it| it.is_bin()).collect();
        let named = |name: &str| binaries.iter().copied().find(|target| target.name == name);
        let main = named(package.default_run.as_ref().unwrap_or(&package.name));
        let main = main.or((binaries.len() == 1).then(|| binaries[0]));
        let Some(target) = binary.map_or(main, named) else {
            let names: Vec<&str> = binaries.iter().map(|target| target.name.as_str()).collect();
            bail!(
                "{} has the binaries {}; pick one with `default-run` or `bundle --bin`",
                package.name,
                names.join(", ")
            );
        };
        // The package's fixtures belong to its main binary.
        let owner = if Some(target) == main { package.name.as_str() } else { &target.name };
        Ok(Problem {
            name: if binary.is_some() { &target.name } else { &package.name },
            package,
            binary: target,
            table: JudgeTable::of(package)?,
            fixtures: self.fixtures(owner),
        })
    }
}

impl Problem<'_> {
    pub fn folder(&self) -> PathBuf {
        self.package.manifest_path.with_file_name("").into()
    }

    /// The example `<problem>-<role>`, if there is one.
    pub fn helper(&self, role: &str) -> Option<&Target> {
        let name = format!("{}-{role}", self.fixtures.file_name()?.to_str()?);
        self.package.targets.iter().find(|target| target.is_example() && target.name == name)
    }

    pub fn ensure_testable(&self) -> Result<()> {
        ensure!(!self.table.interactive, "{} is interactive, and cannot be tested yet", self.name);
        Ok(())
    }
}
