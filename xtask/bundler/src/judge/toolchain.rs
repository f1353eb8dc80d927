//! Finds a compiler of the judge's version on this machine.

use std::env;
use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};

use xtask_support::files::stamp;
use xtask_support::judges::{Edition, Judge, minor_version};

use crate::oracle::{Cache, Rustc};
use crate::project::CargoConfig;

/// The minor version of the first release that has edition 2024.
const FIRST_WITH_2024: u32 = 85;

/// Whether the judge's rustc has an edition. One of unknown version is taken to have all.
pub fn has_edition(judge: &Judge, edition: Edition) -> bool {
    let Some(minor) = judge.rustc.as_deref().and_then(minor_version) else { return true };
    edition < Edition::E2024 || minor >= FIRST_WITH_2024
}

/// Whether a compiler has the judge's version.
pub fn is_judges(rustc: &Rustc, judge: &Judge) -> bool {
    let Some(version) = &judge.rustc else { return false };
    rustc.version_field("release").is_ok_and(|release| release.starts_with(&format!("{version}.")))
}

/// A rustc of the judge's version, among rustup's toolchains or on the `PATH`. It is run in
/// `folder`.
pub fn find(judge: &Judge, config: &CargoConfig, folder: &Path, cache: &Cache) -> Option<Rustc> {
    let version = judge.rustc.as_ref()?;
    for candidate in candidate_folders(config, version) {
        let program = executable_in(&candidate, "rustc");
        if !program.is_file() {
            continue;
        }

        // The cache only spares us the compilers that are known to have another version.
        let key = (&program, stamp(&program), version);
        let ask = || Ok(is_judges(&Rustc::new(program.clone(), folder)?, judge));
        let had_version = cache.get_or(&key, ask).unwrap_or(false);
        if had_version
            && let Ok(rustc) = Rustc::new(program, folder)
            && is_judges(&rustc, judge)
        {
            return Some(rustc);
        }
    }
    None
}

/// The folders that may hold a rustc of this version.
fn candidate_folders(config: &CargoConfig, version: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for toolchain in config.toolchains() {
        // Asking a compiler for its version takes time, and most toolchains' names tell it.
        let name = toolchain.file_name().unwrap_or_default().to_string_lossy();
        let is_named_after_version = name.starts_with("1.");
        if !is_named_after_version || name.starts_with(version) {
            folders.push(toolchain.join("bin"));
        }
    }

    let path = env::var_os("PATH").unwrap_or_default();
    for folder in env::split_paths(&path) {
        // Skip rustup's own folder, whose `rustc` is only a proxy for the toolchain that Cargo
        // uses.
        if !executable_in(&folder, "rustup").exists() {
            folders.push(folder);
        }
    }
    folders
}

fn executable_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension(EXE_EXTENSION)
}
