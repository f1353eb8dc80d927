//! Asks Cargo for the crates of one binary. Only a real build resolves its features exactly.

use std::{panic, thread};

use anyhow::Result;

use super::artifacts::Build;
use super::cargo::Cargo;
use super::config::CargoConfig;
use super::describe::Describer;
use super::graph::Project;
use crate::request::{Binary, Observer, Settings};

impl Project {
    /// `host` is the name of this machine's target. While Cargo seems stuck, `find_hang` gets the
    /// project as far as it has been built, and may stop Cargo with an error.
    pub fn discover(
        binary: &Binary,
        settings: &Settings,
        (config, host): (&CargoConfig, &str),
        observer: &dyn Observer,
        find_hang: &dyn Fn(&Self) -> Result<()>,
    ) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let dep_info = &scratch.path().join("binary.d");
        let cargo = &Cargo { binary, settings, observer, dep_info };

        let on_silence = |build: &Build| {
            if build.has_procedural_macros()
                && let Ok(project) = describe_unfinished(cargo, config, build, host)
            {
                find_hang(&project)?;
            }
            Ok(())
        };
        thread::scope(|scope| {
            let answers = scope.spawn(|| rayon::join(|| cargo.metadata(), || cargo.tree()));
            let build = check_unambiguously(cargo, config, host, &on_silence);
            let (metadata, tree) =
                answers.join().unwrap_or_else(|panic| panic::resume_unwind(panic));

            // If several have failed, the build's error is the most useful.
            let build = &build?;
            Describer { cargo, config, build, metadata: &metadata?, tree: &tree? }.project(host)
        })
    }
}

/// Checks the binary. The target is named to Cargo only where that is needed, since Cargo then
/// builds in another folder than for `xtask test`, and cannot reuse what that has built.
fn check_unambiguously(
    cargo: &Cargo,
    config: &CargoConfig,
    host: &str,
    on_silence: &dyn Fn(&Build) -> Result<()>,
) -> Result<Build> {
    let target = if config.has_target() { Some(host) } else { None };
    let build = cargo.run_check(cargo.check_command(config)?, target, on_silence)?;
    if build.is_ambiguous() {
        return cargo.run_check(cargo.check_command(config)?, Some(host), on_silence);
    }
    Ok(build)
}

/// The project as far as a build that is still running has got.
fn describe_unfinished(
    cargo: &Cargo,
    config: &CargoConfig,
    build: &Build,
    host: &str,
) -> Result<Project> {
    let metadata = &cargo.metadata()?;
    let tree = &cargo.tree()?;
    Describer { cargo, config, build, metadata, tree }.project(host)
}
