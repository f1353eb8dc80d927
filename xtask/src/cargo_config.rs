//! What the user's configuration tells Cargo, and how to name a package to any Cargo.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_config2::{Config, Walk};
use cargo_metadata::Package;
use toml_edit::DocumentMut;

pub struct CargoConfig(Config);

impl CargoConfig {
    pub fn of(workspace_root: &Path) -> Result<Self> {
        Config::load_with_cwd(workspace_root).map(Self).context("cannot read Cargo's configuration")
    }

    /// The compiler that Cargo uses.
    pub fn rustc(&self) -> PathBuf {
        self.0.build.rustc.clone().unwrap_or("rustc".into())
    }

    pub fn rustflags(&self, host: &str) -> Result<Vec<String>> {
        Ok(self.0.rustflags(host)?.map(|it| it.flags).unwrap_or_default())
    }

    /// Whether the release profile has `panic = "abort"`.
    pub fn release_aborts(&self) -> bool {
        let root = self.0.current_dir();
        let setting = |file: PathBuf| {
            let document: DocumentMut = std::fs::read_to_string(file).ok()?.parse().ok()?;
            Some(document.get("profile")?.get("release")?.get("panic")?.as_str()?.to_owned())
        };
        let in_files = || Walk::new(root).chain([root.join("Cargo.toml")]).find_map(setting);
        std::env::var("CARGO_PROFILE_RELEASE_PANIC").ok().or_else(in_files).as_deref()
            == Some("abort")
    }

    /// The folders of the toolchains that rustup has.
    pub fn toolchains(&self) -> Vec<PathBuf> {
        let entries = self.0.rustup_home().and_then(|it| it.join("toolchains").read_dir().ok());
        let mut folders: Vec<_> =
            entries.into_iter().flatten().flatten().map(|it| it.path()).collect();
        folders.sort();
        folders
    }
}

/// Cargo, with the configuration and the toolchain of the workspace at `root`.
pub fn cargo(root: &Path) -> Command {
    let mut command = Command::new(cargo_program());
    command.current_dir(root);
    command
}

pub fn cargo_program() -> OsString {
    std::env::var_os("CARGO").unwrap_or("cargo".into())
}

/// The argument of `--package` that selects this package. Before 1.77, Cargo gives ids such as `a
/// 1.0.0 (path+file:///a)`, which it does not accept there, so those are rewritten.
pub fn package_spec(package: &Package) -> String {
    match package.id.repr.strip_suffix(')').and_then(|it| it.split_once(" (path+")) {
        Some((_, url)) => format!("{url}#{}@{}", package.name, package.version),
        None => package.id.repr.clone(),
    }
}
