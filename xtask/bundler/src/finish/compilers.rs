//! The runs of rustc over the finished file.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use xtask_support::executable::TemporaryExecutable;
use xtask_support::judges::{Edition, minor_version};

use crate::expand::Program;
use crate::judge::toolchain;
use crate::oracle::{Compilation, Configuration, Diagnostic, Emit, Outcome, Rustc};
use crate::project::{CargoConfig, Crate};
use crate::refine::Prober;
use crate::request::{Proof, Request};

/// The two compilers that the file is shown to, both linked to the judge's crates.
pub struct Compilers<'a> {
    request: &'a Request<'a>,
    program: &'a Program<'a>,
    /// Cargo's compiler, with the flags that the original is compiled with.
    pub own: Rustc,
    /// The one that has to take the file: the user's choice, or else one of the judge's version, or
    /// else Cargo's.
    last: Rustc,
}

/// What rustc made of a file.
#[derive(Default)]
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

    /// The LLVM IR of the file `text`, which `Compilers::compile` has been asked for.
    pub fn code(&self, text: &str, configuration: &Configuration) -> &String {
        &self.codes[&as_seen_by(text, configuration)].code
    }
}

/// A text without its first line, which names the judge's `cfg`s even if the code never tests them.
fn code_of(text: &str) -> &str {
    text.split_once('\n').map_or("", |(_, code)| code)
}

/// A configuration without what the file `text` never asks about.
fn as_seen_by(text: &str, configuration: &Configuration) -> Configuration {
    let code = code_of(text);
    let mut seen = configuration.clone();
    // The standard `debug_assert!` asks about debug assertions too.
    seen.cfgs.retain(|cfg| {
        cfg == "debug_assertions" || code.contains(cfg.split('=').next().unwrap_or(cfg))
    });
    seen
}

impl<'a> Compilers<'a> {
    /// `plain` is Cargo's rustc with no flags, and `own` is the same with those for the comparison.
    pub fn new(
        request: &'a Request<'a>,
        prober: &Prober<'a>,
        config: &CargoConfig,
        [plain, own]: [&Rustc; 2],
        edition: Edition,
        needs_judges_crates: bool,
    ) -> Result<Self> {
        let Request { binary, settings, .. } = request;
        let program = prober.graph.program;
        let project = program.index.project;
        let other = match (&settings.rustc, &settings.judge) {
            (Some(path), _) => Some(Rustc::new(path.clone(), binary.workspace_root)?),
            (_, Some(judge))
                if toolchain::has_edition(judge, edition) && !toolchain::is_judges(own, judge) =>
            {
                toolchain::find(judge, config, binary.workspace_root, prober.cache)
            }
            _ => None,
        };
        let libraries = project.libraries(Crate::is_on_judge);
        let mut last = match other {
            Some(other) if needs_judges_crates => {
                other.libraries(&project.libraries_by(&other, request, config)?)
            }
            Some(other) => other,
            None => plain.libraries(&libraries),
        };
        last = last.edition(edition).with(settings.optimisation());
        last = last.unsetting(&program.judges_variables());
        if needs_judges_crates {
            last = last.with(config.link_flags());
        }
        Ok(Self { request, program, own: own.libraries(&libraries).edition(edition), last })
    }

    /// The version of the compiler that has to take the file.
    pub fn release(&self) -> Result<&str> {
        self.last.about("release")
    }

    /// That version, if it is older than Cargo's compiler.
    pub fn older_release(&self) -> Option<&str> {
        let release = self.release().ok()?;
        let own = self.own.about("release").ok()?;
        (minor_version(release)? < minor_version(own)?).then_some(release)
    }

    /// The judge's version, if it is older than the compiler that has to take the file.
    pub fn older_release_of_judge(&self) -> Option<&'a str> {
        let release = self.request.settings.judge.as_ref()?.rustc.as_deref()?;
        (minor_version(release)? < minor_version(self.release().ok()?)?).then_some(release)
    }

    /// Whether a text that has failed did so only because the last compiler is not Cargo's.
    pub fn only_last_rejects(&self, text: &str) -> bool {
        let is_sound = |outcome: Outcome| outcome.errors().next().is_none();
        self.last.program() != self.own.program()
            && self.own.compile(text, Emit::Nothing).is_ok_and(is_sound)
    }

    /// Checks the types of a text under each setting of the judge's switches.
    pub fn check(&self, text: &str) -> Result<Runs> {
        self.run(text, self.program.settings_for(code_of(text)), &BTreeSet::new())
    }

    /// Has rustc emit the code of a text under each of `configurations`, and checks its types under
    /// the settings that neither that nor the executable covers.
    pub fn compile(&self, text: &str, configurations: &BTreeSet<Configuration>) -> Result<Runs> {
        let mut settings = self.program.settings_for(code_of(text));
        if !configurations.is_empty() && self.last.program() == self.own.program() {
            settings.clear();
        } else if self.request.proof != Proof::TypeCheck {
            let cfgs = self.request.settings.cfgs().to_vec();
            let judges = as_seen_by(text, &Configuration { cfgs, variables: Vec::new() });
            settings.retain(|setting| *setting != judges.cfgs);
        }
        let configurations = configurations.iter().map(|it| as_seen_by(text, it)).collect();
        self.run(text, settings, &configurations)
    }

    fn run(
        &self,
        text: &str,
        settings: Vec<Vec<String>>,
        configurations: &BTreeSet<Configuration>,
    ) -> Result<Runs> {
        let mut checks = Vec::new();
        for setting in settings {
            checks.push(self.last.with_cfgs(setting).start(text, Emit::Nothing)?);
        }
        let mut codes = Vec::new();
        for configuration in configurations {
            codes
                .push((configuration, self.own.configured(configuration).start(text, Emit::Code)?));
        }
        let mut runs = Runs::default();
        for check in checks {
            runs.checks.push(check.finish()?);
        }
        for (configuration, code) in codes {
            runs.codes.insert(configuration.clone(), code.finish()?);
        }
        Ok(runs)
    }

    /// Begins to build a text as the judge does, unless only its types are to be checked.
    pub fn start_build(
        &self,
        text: &str,
        executable: &TemporaryExecutable,
    ) -> Result<Option<Compilation>> {
        let assertions: &[&str] = match self.request.proof {
            Proof::TypeCheck => return Ok(None),
            Proof::Executable => &["-Cdebug-assertions=off"],
            Proof::CheckedExecutable => &["-Cdebug-assertions=on", "-Cdebuginfo=1"],
        };
        let stack = xtask_support::executable::stack_link_argument(self.request.stack);
        let rustc =
            self.last.with_cfgs(self.request.settings.cfgs()).with(assertions.iter().copied());
        let rustc = rustc.with(stack.map(|argument| format!("-Clink-arg={argument}")));
        rustc.start(text, Emit::File(&executable.path())).map(Some)
    }
}
