//! What the user's configuration tells Cargo.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_config2::{Config, Walk};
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

    /// The program that Cargo is told to run rustc through, such as sccache.
    pub(crate) fn rustc_wrapper(&self) -> Option<&Path> {
        self.0.build.rustc_wrapper.as_deref().filter(|it| !it.as_os_str().is_empty())
    }

    pub(crate) fn rustflags(&self, host: &str) -> Result<Vec<String>> {
        Ok(self.0.rustflags(host)?.map(|it| it.flags).unwrap_or_default())
    }

    /// The variables of the `[env]` table.
    pub(crate) fn variables(&self) -> BTreeMap<String, String> {
        let entries = self.0.env.iter();
        entries.map(|(name, entry)| (name.clone(), entry.value.to_string_lossy().into())).collect()
    }

    /// Whether Cargo builds for a target that its configuration names.
    pub(crate) fn has_target(&self) -> bool {
        self.0.build.target.is_some()
    }

    /// A setting of the release profile, such as `panic`.
    pub(crate) fn release_setting(&self, key: &str) -> Option<String> {
        let root = self.0.current_dir();
        let setting = |file: PathBuf| {
            let document: DocumentMut = std::fs::read_to_string(file).ok()?.parse().ok()?;
            let value = document.get("profile")?.get("release")?.get(key)?;
            value.as_str().map(str::to_owned).or(value.as_bool().map(|it| it.to_string()))
        };
        let in_files = || Walk::new(root).chain([root.join("Cargo.toml")]).find_map(setting);
        std::env::var(format!("CARGO_PROFILE_RELEASE_{}", key.to_uppercase()))
            .ok()
            .or_else(in_files)
    }

    /// The flags without which rustc cannot link to what Cargo builds for release.
    pub(crate) fn link_flags(&self) -> Vec<String> {
        let lto = self.release_setting("lto").filter(|it| it != "false" && it != "off");
        let panic = self.release_setting("panic").map(|it| format!("-Cpanic={it}"));
        lto.map(|_| "-Clto=thin".to_owned()).into_iter().chain(panic).collect()
    }

    /// The folders of the toolchains that rustup has.
    pub(crate) fn toolchains(&self) -> Vec<PathBuf> {
        let entries = self.0.rustup_home().and_then(|it| it.join("toolchains").read_dir().ok());
        let mut folders: Vec<_> =
            entries.into_iter().flatten().flatten().map(|it| it.path()).collect();
        folders.sort();
        folders
    }
}
