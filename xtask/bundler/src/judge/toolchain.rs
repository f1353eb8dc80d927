//! Finds a compiler of the judge's version on this machine.

use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};

use xtask_support::files::stamp;
use xtask_support::judges::{Edition, Judge, minor_version};

use crate::oracle::{Cache, Rustc};
use crate::project::CargoConfig;

/// The first release that has edition 2024.
const FIRST_WITH_2024: u32 = 85;

pub fn has_edition(judge: &Judge, edition: Edition) -> bool {
    edition < Edition::E2024
        || judge.rustc.as_deref().and_then(minor_version).is_none_or(|it| it >= FIRST_WITH_2024)
}

pub fn is_judges(rustc: &Rustc, judge: &Judge) -> bool {
    let Some(wanted) = &judge.rustc else { return false };
    rustc.about("release").is_ok_and(|release| release.starts_with(&format!("{wanted}.")))
}

/// A rustc of the judge's version, among rustup's toolchains or on the `PATH`.
pub fn find(judge: &Judge, config: &CargoConfig, folder: &Path, cache: &Cache) -> Option<Rustc> {
    let wanted = judge.rustc.as_ref()?;
    // Asking a compiler for its version takes time, and most toolchains' names tell it.
    let may_be_it = |toolchain: &PathBuf| {
        let name = toolchain.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with("1.") || name.starts_with(wanted)
    };
    let in_rustup = config.toolchains().into_iter().filter(may_be_it).map(|it| it.join("bin"));
    let path = std::env::var_os("PATH").unwrap_or_default();
    // Skip rustup's own folder, whose `rustc` is only a proxy for the toolchain that Cargo uses.
    let on_path = std::env::split_paths(&path);
    let on_path = on_path.filter(|it| !it.join("rustup").with_extension(EXE_EXTENSION).exists());
    let programs =
        in_rustup.chain(on_path).map(|it| it.join("rustc").with_extension(EXE_EXTENSION));
    let had_version = |program: &PathBuf| {
        let ask = || Ok(is_judges(&Rustc::new(program.clone(), folder)?, judge));
        cache.get_or(&(program, stamp(program), wanted), ask).unwrap_or(false)
    };
    let programs = programs.filter(|program| program.is_file()).filter(had_version);
    let mut compilers = programs.filter_map(|program| Rustc::new(program, folder).ok());
    compilers.find(|rustc| is_judges(rustc, judge))
}
