//! The machine that a judge compiles for, and the flags that decide what its code does.

use anyhow::Result;
use xtask_support::judges::System;

use crate::expand::Program;
use crate::oracle::{Cache, Rustc};
use crate::project::CargoConfig;
use crate::reach::Machine;
use crate::request::Settings;

/// What `target-cpu=native` is taken to mean on a judge: a processor with AVX2.
const NATIVE_PROCESSOR: &str = "-Ctarget-cpu=x86-64-v3";

/// Cargo's rustc, set up to compile the code that the judge runs, as far as this machine can.
pub fn rustc_like_judges(
    rustc: &Rustc,
    program: &Program,
    config: &CargoConfig,
    settings: &Settings,
) -> Result<Rustc> {
    let mut flags = vec!["-Cdebug-assertions=off", "-Coverflow-checks=off"];

    // Code that never unwinds is much shorter to compile and to compare.
    let asks_about_panics = program.cfg_options.keys().any(|option| option.starts_with("panic="));
    if !asks_about_panics || config.release_setting("panic").as_deref() == Some("abort") {
        flags.push("-Cpanic=abort");
    }
    if compiles_for_own_processor(settings) && rustc.version_field("host")?.starts_with("x86_64") {
        flags.push(NATIVE_PROCESSOR);
    }

    let judges_variables = program.judges_variables();
    let optional_variables = judges_variables.difference(&program.required_variables);
    Ok(rustc.with_args(flags).without_env(optional_variables))
}

/// The machines that the judge may be. `here` is the one that `rustc` compiles for.
pub fn possible_machines(
    rustc: &Rustc,
    here: &Machine,
    settings: &Settings,
    cache: &Cache,
) -> Result<Vec<Machine>> {
    let systems = match settings.system {
        Some(system) => vec![system],
        None => vec![System::Linux, System::Windows],
    };

    let mut machines = Vec::new();
    for system in systems {
        let target = match system {
            System::Linux => "--target=x86_64-unknown-linux-gnu",
            System::Windows => "--target=x86_64-pc-windows-msvc",
        };
        for flags in possible_flags(settings) {
            let cfgs =
                rustc.with_args([target]).with_args(flags).ask_cached("--print=cfg", cache)?;
            machines.push(here.replaced_by(&cfgs));
        }
    }
    Ok(machines)
}

/// The sets of flags that the judge may have, as far as they bear on `cfg`s.
fn possible_flags(settings: &Settings) -> Vec<Vec<&'static str>> {
    if compiles_for_own_processor(settings) {
        vec![vec![NATIVE_PROCESSOR]]
    } else if settings.judge.is_some() {
        vec![Vec::new()]
    } else {
        // Nothing is known of the judge, so try both the fewest `cfg`s and the most.
        vec![Vec::new(), vec![NATIVE_PROCESSOR, "-Cdebug-assertions=on"]]
    }
}

fn compiles_for_own_processor(settings: &Settings) -> bool {
    settings.optimisation().iter().any(|flag| flag.ends_with("target-cpu=native"))
}
