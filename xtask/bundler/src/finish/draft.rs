//! Prints and compiles the file, round after round, until rustc has no more to say of it.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use xtask_support::executable::TemporaryExecutable;

use super::compilers::{Compilers, Runs};
use super::fit::Fitter;
use super::round::{RoundReason, Stage};
use crate::emit::{Plan, Printed};
use crate::judge::age::{self, AgeCheck, TooNew};
use crate::oracle::Configuration;
use crate::refine::{self, Change, Comparison, Context, Decisions, Fault, Lints, Prober};
use crate::request::Request;

pub struct Drafter<'a> {
    pub context: Context<'a>,
    pub request: &'a Request<'a>,
    pub prober: &'a Prober<'a>,
    pub compilers: Compilers<'a>,
    pub fitter: Fitter<'a>,
    pub decisions: Decisions,
    /// It runs in the background, from the first round on.
    age_check: Option<AgeCheck>,
}

/// A file that compiles.
#[derive(Debug)]
pub struct Draft<'a> {
    pub plan: Plan,
    pub file: Printed,
    pub executable: TemporaryExecutable,
    /// Where it still differs from the original.
    pub changes: Vec<Change<'a>>,
    /// A warning for each name that is too new for the judge's rustc.
    pub age_warnings: Vec<String>,
}

/// What comes after a round.
#[derive(Debug)]
enum Next<'a> {
    Round(Stage, RoundReason),
    Done(Box<Draft<'a>>),
}

/// What the age check has led to.
#[derive(Debug)]
enum AgeOutcome {
    /// The file has changed, so its warnings are not known yet.
    KeptPolyfills,
    Warnings(Vec<String>),
}

impl<'a> Drafter<'a> {
    pub fn new(
        request: &'a Request<'a>,
        prober: &'a Prober<'a>,
        compilers: Compilers<'a>,
        fitter: Fitter<'a>,
        decisions: Decisions,
    ) -> Self {
        let context = prober.context;
        Self { context, request, prober, compilers, fitter, decisions, age_check: None }
    }

    /// Checks the file until it has no errors, and then builds it until nothing changes it any
    /// more.
    pub fn draft(&mut self) -> Result<Draft<'a>> {
        let mut next = Next::Round(Stage::Check, RoundReason::NewDraft);
        let mut round = 0;
        loop {
            match next {
                Next::Done(draft) => return Ok(*draft),
                Next::Round(stage, reason) => {
                    round += 1;
                    log::debug!("round {round}: {stage}, because {reason}");
                    next = match stage {
                        Stage::Check => self.check()?,
                        Stage::Build => self.build()?,
                    };
                }
            }
        }
    }

    /// A round of `Stage::Check`.
    fn check(&mut self) -> Result<Next<'a>> {
        let plan = self.fitter.fit(&mut self.decisions)?;
        let file = self.fitter.render(&plan);
        self.fitter.ensure_nearly_fits(&file)?;

        self.request.observer.step("checking the file");
        self.update_age_check(&plan);
        let runs = self.compilers.check(&file.text)?;
        if runs.has_errors() {
            let reason = self.repair_errors(&runs, &plan, &file)?;
            return Ok(Next::Round(Stage::Check, reason));
        }

        // The build shows whether these changes were right, so they need no check of their own.
        self.silence_lints(&runs, &plan, &file);
        Ok(Next::Round(Stage::Build, RoundReason::PassedCheck))
    }

    /// A round of `Stage::Build`. Any step that changes the file ends the round.
    fn build(&mut self) -> Result<Next<'a>> {
        let again = |reason| Ok(Next::Round(Stage::Build, reason));

        let plan = self.fitter.fit(&mut self.decisions)?;
        let file = self.fitter.render(&plan);
        self.fitter.ensure_fits(&file)?;

        // The executable takes longest, so it is built in the background of all other steps.
        self.request.observer.step("compiling the file");
        let executable = TemporaryExecutable::new()?;
        let executable_build = self.compilers.start_build(&file.text, &executable)?;
        self.update_age_check(&plan);

        let mut runs = self.compile(&file)?;
        if runs.has_errors() {
            return again(self.repair_errors(&runs, &plan, &file)?);
        }

        let changes = self.changes_in(&runs, &plan, &file)?;
        if let Some(reason) = self.undo_changes(&changes, &plan)? {
            return again(reason);
        }

        self.request.observer.step("compiling the file");
        let age_warnings = match self.finish_age_check(&plan) {
            AgeOutcome::KeptPolyfills => return again(RoundReason::KeptPolyfills),
            AgeOutcome::Warnings(warnings) => warnings,
        };

        if let Some(build) = executable_build {
            runs.checks.push(build.finish()?);
        }
        if runs.has_errors() {
            return again(self.repair_errors(&runs, &plan, &file)?);
        }
        if self.silence_lints(&runs, &plan, &file) {
            return again(RoundReason::SilencedLints);
        }

        Ok(Next::Done(Box::new(Draft { plan, file, executable, changes, age_warnings })))
    }

    /// Compiles the file, and has rustc emit its code if that is to be compared.
    fn compile(&self, file: &Printed) -> Result<Runs> {
        if self.request.compares {
            self.compilers.compile(&file.text, &self.decisions.configurations)
        } else {
            self.compilers.compile(&file.text, &BTreeSet::new())
        }
    }

    /// Acts on rustc's lints, and returns whether that has changed the file.
    fn silence_lints(&mut self, runs: &Runs, plan: &Plan, file: &Printed) -> bool {
        let outcomes = runs.outcomes();
        let lints = Lints { context: &self.context, file, live: &plan.live, outcomes: &outcomes };
        lints.silence(&mut self.decisions.choices, &mut self.fitter.layout.allowed)
    }

    /// Changes the file so that its errors may go away. If nothing is left to try, they are
    /// returned as a `Fault`.
    fn repair_errors(&mut self, runs: &Runs, plan: &Plan, file: &Printed) -> Result<RoundReason> {
        let has_silenced_lints = self.silence_lints(runs, plan, file);
        let are_all_lints = runs.errors().all(|error| error.lint().is_some());
        if has_silenced_lints && are_all_lints {
            return Ok(RoundReason::SilencedLints);
        }
        if refine::reconsider(self.prober, &mut self.decisions)? {
            return Ok(RoundReason::RepairedErrors);
        }
        if self.keep_polyfills_for_older_compiler(plan) {
            return Ok(RoundReason::KeptPolyfills);
        }
        Err(self.fault(runs, file)?.into())
    }

    fn fault(&self, runs: &Runs, file: &Printed) -> Result<Fault> {
        let mut fault = Fault::new(self.prober, &self.decisions, runs.errors(), file);
        fault.heading += &format!(" with rustc {}", self.compilers.release()?);

        // The bundler is not to blame for an error with no place, as when a linker lacks a library.
        // Nor is it if another compiler lacks what the program uses.
        if let Some(suspects) = &fault.suspects
            && (suspects.is_empty() || self.compilers.only_final_compiler_rejects(&file.text))
        {
            fault.suspects = None;
        }
        Ok(fault)
    }

    /// Where the file differs from the original, unless the user has turned the comparison off.
    fn changes_in(&self, runs: &Runs, plan: &Plan, file: &Printed) -> Result<Vec<Change<'a>>> {
        if !self.request.compares {
            return Ok(Vec::new());
        }
        self.compare(runs, plan, &file.text, &|plan| self.fitter.render(plan).text)
    }

    /// Compares `file_text`, which `render` has made of `plan`, with the original.
    pub fn compare(
        &self,
        runs: &Runs,
        plan: &Plan,
        file_text: &str,
        render: &dyn Fn(&Plan) -> String,
    ) -> Result<Vec<Change<'a>>> {
        self.request.observer.step("comparing with the original");
        let original = self.prober.original;
        original.cover(&self.context.inlined_crates(&plan.live));

        let mut changes = Vec::new();
        for configuration in &self.decisions.configurations {
            let original_ir = match original.units(configuration) {
                Ok(units) => units,
                Err(_) if !self.may_be_judges(configuration) => continue,
                Err(error) => bail!(
                    "the bundle cannot be compared with its crates, since rustc does not compile \
                     them as the judge would:\n{error}\nMend that error. {}",
                    refine::NO_COMPARE_HINT
                ),
            };
            let comparison = Comparison {
                prober: self.prober,
                decisions: &self.decisions,
                rustc: &self.compilers.for_comparison.configured(configuration),
                render,
                original_ir: &original_ir,
                file_text,
                file_ir: runs.code(file_text, configuration),
            };
            changes.extend(comparison.changes()?);
        }
        Ok(changes)
    }

    /// Whether a configuration sets the switches that the program asks about as the judge may do.
    fn may_be_judges(&self, configuration: &Configuration) -> bool {
        let Some(judge) = &self.request.settings.judge else { return true };
        let Context { project, program, .. } = self.context;
        let mut asked =
            project.switches.iter().filter(|&switch| program.cfg_options.contains_key(switch));
        asked.all(|switch| configuration.cfgs.contains(switch) == judge.cfgs.contains(switch))
    }

    /// Rewrites sites or puts back impls to undo `changes`. Returns `None` if there is nothing to
    /// undo, or nothing left to try. In the latter case a change that an edition has caused is
    /// refused.
    fn undo_changes(&mut self, changes: &[Change], plan: &Plan) -> Result<Option<RoundReason>> {
        if changes.is_empty() {
            return Ok(None);
        }
        let Self { context, prober, decisions, .. } = self;
        if refine::rewrite_for_changes(prober, decisions, changes, &plan.live) {
            return Ok(Some(RoundReason::RewroteSites));
        }
        if refine::restore_for_changes(context, decisions, changes) {
            return Ok(Some(RoundReason::RestoredImpls));
        }
        refine::ensure_editions_are_not_to_blame(context, decisions, changes, &plan.live)?;
        Ok(None)
    }

    /// Has an age check under way that covers the plan, if the judge's rustc is older than ours.
    fn update_age_check(&mut self, plan: &Plan) {
        let Some(release) = self.compilers.older_release_of_judge() else { return };
        if let Some(check) = &self.age_check
            && check.covers(self.context.graph.items(&plan.live))
        {
            return;
        }
        self.age_check = Some(self.start_age_check(plan, release));
    }

    fn start_age_check(&self, plan: &Plan, release: &str) -> AgeCheck {
        let printed = refine::print_expanded(self.prober, &self.decisions, &plan.live);
        let rustc = self.prober.rustc_for(self.decisions.edition);
        let clippy = rustc.with_cfgs(self.request.settings.cfgs()).clippy(self.prober.cache);
        AgeCheck::start(clippy, &plan.live, printed, release)
    }

    /// Waits for the age check, if one is under way.
    fn finish_age_check(&mut self, plan: &Plan) -> AgeOutcome {
        let Some(check) = self.age_check.take() else { return AgeOutcome::Warnings(Vec::new()) };
        let Some(judge) = &self.request.settings.judge else {
            return AgeOutcome::Warnings(Vec::new());
        };

        let program = self.context.program;
        let too_new = check.finish(program);
        if self.keep_polyfills(plan, too_new.as_deref()) {
            return AgeOutcome::KeptPolyfills;
        }

        // The check may have begun in an earlier round, when more code was live.
        let mut too_new = too_new.unwrap_or_default();
        too_new.retain(|used| {
            let is_live = program.owner(used.node).is_some_and(|owner| plan.live.contains(owner));
            is_live && !refine::is_polyfilled(used, &self.decisions.choices)
        });
        AgeOutcome::Warnings(age::warnings(&too_new, judge, program))
    }

    /// If the final compiler is older than Cargo's, it may need polyfills that look dead to
    /// Cargo's. Returns whether any was missing.
    fn keep_polyfills_for_older_compiler(&mut self, plan: &Plan) -> bool {
        let Some(release) = self.compilers.older_release() else { return false };
        let too_new = self.start_age_check(plan, release).finish(self.context.program);
        self.keep_polyfills(plan, too_new.as_deref())
    }

    fn keep_polyfills(&mut self, plan: &Plan, too_new: Option<&[TooNew]>) -> bool {
        refine::keep_polyfills(&self.context, &mut self.decisions.choices, &plan.live, too_new)
    }
}
