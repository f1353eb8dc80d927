//! What the user's configuration tells Cargo.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_config2::{Config, Walk};
use toml_edit::DocumentMut;

#[derive(Debug)]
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
        self.0.build.rustc_wrapper.as_deref().filter(|path| !path.as_os_str().is_empty())
    }

    pub(crate) fn rustflags(&self, host: &str) -> Result<Vec<String>> {
        let rustflags = self.0.rustflags(host)?;
        Ok(rustflags.unwrap_or_default().flags)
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

    /// A setting of the release profile, such as `panic`. cargo-config2 does not read profiles, so
    /// this looks where Cargo does: at the environment, the configuration files and the manifest.
    pub(crate) fn release_setting(&self, key: &str) -> Option<String> {
        if let Ok(value) = env::var(format!("CARGO_PROFILE_RELEASE_{}", key.to_uppercase())) {
            return Some(value);
        }
        let root = self.0.current_dir();
        let mut files = Walk::new(root).chain([root.join("Cargo.toml")]);
        files.find_map(|file| release_setting_in(&file, key))
    }

    /// The flags without which rustc cannot link to what Cargo builds for release.
    pub(crate) fn link_flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if let Some(lto) = self.release_setting("lto")
            && !matches!(lto.as_str(), "false" | "off")
        {
            flags.push("-Clto=thin".to_owned());
        }
        if let Some(strategy) = self.release_setting("panic") {
            flags.push(format!("-Cpanic={strategy}"));
        }
        flags
    }

    /// The folders of the toolchains that rustup has, sorted.
    pub(crate) fn toolchains(&self) -> Vec<PathBuf> {
        let Some(rustup_home) = self.0.rustup_home() else { return Vec::new() };
        let Ok(entries) = fs::read_dir(rustup_home.join("toolchains")) else { return Vec::new() };
        let mut folders: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        folders.sort();
        folders
    }
}

/// A string or a boolean in the `[profile.release]` of a TOML file, as text.
fn release_setting_in(file: &Path, key: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let document: DocumentMut = text.parse().ok()?;
    let value = document.get("profile")?.get("release")?.get(key)?;
    match value.as_bool() {
        Some(flag) => Some(flag.to_string()),
        None => value.as_str().map(str::to_owned),
    }
}
