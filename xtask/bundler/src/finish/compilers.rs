//! The runs of rustc over the finished file.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use xtask_support::executable::{TemporaryExecutable, stack_link_argument};
use xtask_support::judges::{Edition, minor_version};

use crate::expand::Program;
use crate::judge::toolchain;
use crate::oracle::{Compilation, Configuration, Diagnostic, Emit, Outcome, Rustc};
use crate::project::{Crate, CrateId};
use crate::refine::Context;
use crate::request::{Proof, Request};
use crate::tools::Tools;

/// The two compilers that the file is shown to, both linked to the judge's crates.
pub struct Compilers<'a> {
    request: &'a Request<'a>,
    program: &'a Program<'a>,
    /// Cargo's compiler, with the flags that the original is compiled with.
    pub for_comparison: Rustc,
    /// The one that has to take the file: the user's choice, or else one of the judge's version, or
    /// else Cargo's.
    final_compiler: Rustc,
}

/// What rustc made of a file.
#[derive(Debug, Default)]
pub struct Runs {
    /// The type checks and the build of the executable.
    pub checks: Vec<Outcome>,
    /// The code under each configuration that the file can tell from the others.
    codes: BTreeMap<Configuration, Outcome>,
}

impl Runs {
    pub fn outcomes(&self) -> Vec<&Outcome> {
        self.checks.iter().chain(self.codes.values()).collect()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.outcomes().into_iter().flat_map(Outcome::errors)
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// The LLVM IR of the file `text`, which `Compilers::compile` has been asked for.
    pub fn code(&self, text: &str, configuration: &Configuration) -> &str {
        &self.codes[&as_seen_by(text, configuration)].code
    }
}

impl<'a> Compilers<'a> {
    /// `like_judges` is Cargo's rustc with the flags for the comparison, and `on_judge` has the
    /// crates that the file takes from the judge.
    pub fn new(
        request: &'a Request<'a>,
        context: &Context<'a>,
        tools: &Tools,
        like_judges: &Rustc,
        edition: Edition,
        on_judge: &[CrateId],
    ) -> Result<Self> {
        let Context { project, program, .. } = *context;
        let needs_judges_crates = !on_judge.is_empty();
        let cargos_libraries = project.libraries(Crate::is_on_judge);

        // A compiler can only link to crates that it has built itself.
        let linked = match other_compiler(request, tools, edition)? {
            Some(other) if needs_judges_crates => {
                let rebuilt = project.build_judge_libraries(&other, request, &tools.config)?;
                other.libraries(&rebuilt)
            }
            Some(other) => other,
            None => tools.rustc.libraries(&cargos_libraries),
        };
        let mut final_compiler = linked
            .edition(edition)
            .with_args(request.settings.optimisation())
            .without_env(&program.judges_variables());
        if needs_judges_crates {
            final_compiler = final_compiler.with_args(tools.config.link_flags());
        }

        let for_comparison = like_judges.libraries(&cargos_libraries).edition(edition);
        Ok(Self { request, program, for_comparison, final_compiler })
    }

    /// The version of the final compiler.
    pub fn release(&self) -> Result<&str> {
        self.final_compiler.version_field("release")
    }

    /// The version of the final compiler, if it is older than Cargo's.
    pub fn older_release(&self) -> Option<&str> {
        let release = self.release().ok()?;
        let cargos_release = self.for_comparison.version_field("release").ok()?;
        if is_older(release, cargos_release) { Some(release) } else { None }
    }

    /// The judge's version, if it is older than the final compiler.
    pub fn older_release_of_judge(&self) -> Option<&'a str> {
        let judge = self.request.settings.judge.as_ref()?;
        let judges_release = judge.rustc.as_deref()?;
        if is_older(judges_release, self.release().ok()?) { Some(judges_release) } else { None }
    }

    fn is_final_compiler_cargos(&self) -> bool {
        self.final_compiler.program() == self.for_comparison.program()
    }

    /// Whether a text that has failed did so only because the final compiler is not Cargo's.
    pub fn only_final_compiler_rejects(&self, text: &str) -> bool {
        if self.is_final_compiler_cargos() {
            return false;
        }
        self.for_comparison.compile(text, Emit::Nothing).is_ok_and(|outcome| !outcome.has_errors())
    }

    /// Checks the types of a text under each setting of the judge's switches.
    pub fn check(&self, text: &str) -> Result<Runs> {
        self.run(text, self.switch_settings_for(text), BTreeSet::new())
    }

    /// Has rustc emit the code of a text under each of `configurations`, and checks its types under
    /// the settings that neither that nor the executable covers.
    pub fn compile(&self, text: &str, configurations: &BTreeSet<Configuration>) -> Result<Runs> {
        let mut to_check = self.switch_settings_for(text);
        if !configurations.is_empty() && self.is_final_compiler_cargos() {
            // The same compiler checks the types under every setting when it emits the code.
            to_check.clear();
        } else if self.request.proof != Proof::TypeCheck {
            // The executable is built with the judge's own setting.
            let judges = as_seen_by(text, &Configuration::with_cfgs(self.request.settings.cfgs()));
            to_check.retain(|cfgs| *cfgs != judges.cfgs);
        }

        let to_emit = configurations.iter().map(|configuration| as_seen_by(text, configuration));
        self.run(text, to_check, to_emit.collect())
    }

    /// Begins to build a text as the judge does, unless only its types are to be checked.
    pub fn start_build(
        &self,
        text: &str,
        executable: &TemporaryExecutable,
    ) -> Result<Option<Compilation>> {
        let rustc = self.final_compiler.with_cfgs(self.request.settings.cfgs());
        let mut rustc = match self.request.proof {
            Proof::TypeCheck => return Ok(None),
            Proof::Executable => rustc.with_args(["-Cdebug-assertions=off"]),
            Proof::CheckedExecutable => rustc.with_args(["-Cdebug-assertions=on", "-Cdebuginfo=1"]),
        };
        if let Some(argument) = stack_link_argument(self.request.stack) {
            rustc = rustc.with_args([format!("-Clink-arg={argument}")]);
        }
        let build = rustc.start(text, Emit::File(&executable.path()))?;
        Ok(Some(build))
    }

    /// The `cfg`s that are on, for each way of setting the switches that a file asks about.
    fn switch_settings_for(&self, text: &str) -> Vec<Vec<String>> {
        self.program.settings_for(without_first_line(text))
    }

    /// Starts all runs before it waits for any, so that they run side by side.
    fn run(
        &self,
        text: &str,
        to_check: Vec<Vec<String>>,
        to_emit: BTreeSet<Configuration>,
    ) -> Result<Runs> {
        let mut checks = Vec::new();
        for cfgs in to_check {
            checks.push(self.final_compiler.with_cfgs(cfgs).start(text, Emit::Nothing)?);
        }
        let mut emissions = Vec::new();
        for configuration in to_emit {
            let emission =
                self.for_comparison.configured(&configuration).start(text, Emit::Code)?;
            emissions.push((configuration, emission));
        }

        let mut runs = Runs::default();
        for check in checks {
            runs.checks.push(check.finish()?);
        }
        for (configuration, emission) in emissions {
            runs.codes.insert(configuration, emission.finish()?);
        }
        Ok(runs)
    }
}

/// The compiler that has to take the file, unless that is Cargo's.
fn other_compiler(request: &Request, tools: &Tools, edition: Edition) -> Result<Option<Rustc>> {
    let folder = request.binary.workspace_root;
    if let Some(chosen) = &request.settings.rustc {
        return Rustc::new(chosen.clone(), folder).map(Some);
    }

    let Some(judge) = &request.settings.judge else { return Ok(None) };
    if !toolchain::has_edition(judge, edition) || toolchain::is_judges(&tools.rustc, judge) {
        return Ok(None);
    }
    Ok(toolchain::find(judge, &tools.config, folder, &tools.cache))
}

/// It is `false` if either version cannot be read.
fn is_older(release: &str, other: &str) -> bool {
    match (minor_version(release), minor_version(other)) {
        (Some(minor), Some(other_minor)) => minor < other_minor,
        _ => false,
    }
}

/// A file's first line names the judge's `cfg`s, even if the code never tests them.
fn without_first_line(text: &str) -> &str {
    text.split_once('\n').map_or("", |(_, code)| code)
}

/// A configuration without the `cfg`s that the file `text` never asks about.
fn as_seen_by(text: &str, configuration: &Configuration) -> Configuration {
    let code = without_first_line(text);
    let mut seen = configuration.clone();
    seen.cfgs.retain(|cfg| {
        let name = cfg.split('=').next().unwrap_or(cfg);
        // The standard `debug_assert!` asks about debug assertions without naming them.
        cfg == "debug_assertions" || code.contains(name)
    });
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_sees_only_the_cfgs_that_its_code_names() {
        let cfgs = ["ONLINE_JUDGE", "target_os=\"windows\"", "debug_assertions"].map(str::to_owned);
        let text = "// for ONLINE_JUDGE\n#[cfg(target_os = \"linux\")] fn main() {}";
        let seen = as_seen_by(text, &Configuration::with_cfgs(&cfgs));
        assert_eq!(seen.cfgs, ["target_os=\"windows\"", "debug_assertions"]);
    }
}
