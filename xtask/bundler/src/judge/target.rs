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
    let asks_about_panics = program.asked.keys().any(|option| option.starts_with("panic="));
    if !asks_about_panics || config.release_setting("panic").as_deref() == Some("abort") {
        flags.push("-Cpanic=abort");
    }
    if compiles_for_own_processor(settings) && rustc.about("host")?.starts_with("x86_64") {
        flags.push(NATIVE_PROCESSOR);
    }
    let variables = program.judges_variables();
    Ok(rustc.with(flags).unsetting(variables.difference(&program.required_variables)))
}

fn compiles_for_own_processor(settings: &Settings) -> bool {
    settings.optimisation().iter().any(|flag| flag.ends_with("target-cpu=native"))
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
    let mut flags = vec![Vec::new()];
    if compiles_for_own_processor(settings) {
        flags[0].push(NATIVE_PROCESSOR);
    } else if settings.judge.is_none() {
        flags.push(vec![NATIVE_PROCESSOR, "-Cdebug-assertions=on"]);
    }

    let mut machines = Vec::new();
    for system in systems {
        let target = match system {
            System::Linux => "--target=x86_64-unknown-linux-gnu",
            System::Windows => "--target=x86_64-pc-windows-msvc",
        };
        for flags in &flags {
            let cfgs = rustc.with([target]).with(flags.clone()).recall("--print=cfg", cache)?;
            machines.push(here.replaced_by(&cfgs));
        }
    }
    Ok(machines)
}
