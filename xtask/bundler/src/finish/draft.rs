//! Prints and compiles the file until rustc has no more to say of it.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use xtask_support::executable::TemporaryExecutable;

use super::compilers::{Compilers, Runs};
use super::fit::Fitter;
use crate::emit::{self, Plan, Printed};
use crate::judge::age::{self, AgeCheck};
use crate::oracle::Configuration;
use crate::refine::{self, Change, Comparison, Decisions, Fault, Prober};
use crate::request::Request;

pub struct Drafter<'a> {
    pub request: &'a Request<'a>,
    pub prober: &'a Prober<'a>,
    pub compilers: Compilers<'a>,
    pub fitter: Fitter<'a>,
    pub decisions: Decisions,
    /// It runs beside the other steps, from the first draft on.
    pub age_check: Option<AgeCheck>,
}

/// A file that compiles.
pub struct Draft<'a> {
    pub plan: Plan,
    pub file: Printed,
    pub executable: TemporaryExecutable,
    /// Where it still differs from the original.
    pub changes: Vec<Change<'a>>,
    /// A warning for each name that is too new for the judge's rustc.
    pub too_new: Vec<String>,
}

impl<'a> Drafter<'a> {
    pub fn draft(&mut self) -> Result<Draft<'a>> {
        while !self.tidy()? {}
        loop {
            if let Some(draft) = self.try_to_finish()? {
                return Ok(draft);
            }
        }
    }

    /// Acts on a type check, whose warnings nearly always change the file. That is much quicker than
    /// to build it. Says whether the file had no errors.
    fn tidy(&mut self) -> Result<bool> {
        let plan = self.fitter.fit(&mut self.decisions)?;
        let file = self.fitter.render(&plan);
        self.fitter.ensure_it_nearly_fits(&file)?;
        self.request.observer.step("checking the file");
        self.update_age_check(&plan);
        let runs = self.compilers.check(&file.text)?;
        self.heed(&runs, &plan, &file)?;
        Ok(runs.errors().next().is_none())
    }

    /// Builds and compares the file. Returns `None` if that has led to a change in it.
    fn try_to_finish(&mut self) -> Result<Option<Draft<'a>>> {
        let plan = self.fitter.fit(&mut self.decisions)?;
        let file = self.fitter.render(&plan);
        self.fitter.ensure_it_fits(&file)?;

        self.request.observer.step("compiling the file");
        let executable = TemporaryExecutable::new()?;
        let build = self.compilers.start_build(&file.text, &executable)?;
        self.update_age_check(&plan);
        let none = BTreeSet::new();
        let compares = self.request.compares;
        let configurations = if compares { &self.decisions.configurations } else { &none };
        let mut runs = self.compilers.compile(&file.text, configurations)?;
        if runs.errors().next().is_some() {
            self.heed(&runs, &plan, &file)?;
            return Ok(None);
        }

        let changes = if compares {
            self.compare(&runs, &plan, &file.text, &|plan| self.fitter.render(plan).text)?
        } else {
            Vec::new()
        };
        if self.repair(&changes, &plan)? {
            return Ok(None);
        }

        self.request.observer.step("compiling the file");
        let mut too_new = Vec::new();
        if let (Some(check), Some(judge)) = (self.age_check.take(), &self.request.settings.judge) {
            let graph = self.prober.graph;
            let found = check.finish(graph.program);
            if refine::keep_polyfills(graph, &mut self.decisions, &plan.live, found.as_deref()) {
                return Ok(None);
            }
            let mut found = found.unwrap_or_default();
            found.retain(|used| {
                graph.program.owner(used.node).is_some_and(|owner| plan.live.contains(owner))
                    && !refine::is_polyfilled(used, &self.decisions.choices)
            });
            too_new = age::warnings(&found, judge, graph.program);
        }
        if let Some(build) = build {
            runs.checks.push(build.finish()?);
        }
        if self.heed(&runs, &plan, &file)? {
            return Ok(None);
        }
        Ok(Some(Draft { plan, file, executable, changes, too_new }))
    }

    /// Acts on rustc's warnings and errors, and says whether the file has changed. An error that
    /// nothing mends is returned.
    fn heed(&mut self, runs: &Runs, plan: &Plan, file: &Printed) -> Result<bool> {
        let has_new_lints = refine::heed_lints(
            &runs.outcomes(),
            file,
            self.prober.graph.program,
            &plan.live,
            &mut self.decisions.choices,
            &mut self.fitter.layout.allowed,
        );
        if runs.errors().next().is_none() {
            return Ok(has_new_lints);
        }
        let are_allowed_now = has_new_lints && runs.errors().all(|error| error.lint().is_some());
        if are_allowed_now
            || refine::reconsider(self.prober, &mut self.decisions)?
            || self.keep_polyfills_for_older_compiler(plan)
        {
            return Ok(true);
        }
        Err(self.fault(runs, file)?.into())
    }

    /// Says whether any was missing.
    fn keep_polyfills_for_older_compiler(&mut self, plan: &Plan) -> bool {
        let Some(release) = self.compilers.older_release() else { return false };
        let graph = self.prober.graph;
        let found = self.start_age_check(plan, release).finish(graph.program);
        refine::keep_polyfills(graph, &mut self.decisions, &plan.live, found.as_deref())
    }

    /// Has an age check under way that covers the plan, if the judge's rustc is the older one.
    fn update_age_check(&mut self, plan: &Plan) {
        let Some(release) = self.compilers.older_release_of_judge() else { return };
        let covers_plan = |check: &AgeCheck| {
            self.prober.graph.items(&plan.live).all(|id| check.live.contains(id))
        };
        if !self.age_check.as_ref().is_some_and(covers_plan) {
            self.age_check = Some(self.start_age_check(plan, release));
        }
    }

    fn start_age_check(&self, plan: &Plan, release: &str) -> AgeCheck {
        let (printed, rustc) = refine::expanded(self.prober, &self.decisions, &plan.live);
        let clippy = rustc.with_cfgs(self.request.settings.cfgs()).clippy(self.prober.cache);
        AgeCheck::start(clippy, &plan.live, printed, release)
    }

    fn fault(&self, runs: &Runs, file: &Printed) -> Result<Fault> {
        let mut fault = refine::fault(self.prober, &self.decisions, runs.errors(), file);
        fault.heading += &format!(" with rustc {}", self.compilers.release()?);
        // Another compiler may well lack what the program uses, and a linker a library.
        fault.suspects.take_if(|it| it.is_empty() || self.compilers.only_last_rejects(&file.text));
        Ok(fault)
    }

    /// Compares the text `file`, which `render` has made of `plan`, with the original.
    pub fn compare(
        &self,
        runs: &Runs,
        plan: &Plan,
        file: &str,
        render: &dyn Fn(&Plan) -> String,
    ) -> Result<Vec<Change<'a>>> {
        self.request.observer.step("comparing with the original");
        let original = self.prober.original;
        original.cover(&emit::inlined_crates(self.prober.graph.program, &plan.live));
        let mut changes = Vec::new();
        for configuration in &self.decisions.configurations {
            let units = match original.units(configuration) {
                Ok(units) => units,
                Err(_) if !self.may_be_judges(configuration) => continue,
                Err(error) => bail!(
                    "the bundle cannot be compared with its crates, since rustc does not compile \
                     them as the judge would:\n{error}\nMend that error. {}",
                    refine::WAY_OUT
                ),
            };
            let comparison = Comparison {
                prober: self.prober,
                decisions: &self.decisions,
                rustc: &self.compilers.own.configured(configuration),
                render,
            };
            changes.extend(comparison.changes(&units, file, runs.code(file, configuration))?);
        }
        Ok(changes)
    }

    fn may_be_judges(&self, configuration: &Configuration) -> bool {
        let Some(judge) = &self.request.settings.judge else { return true };
        let program = self.prober.graph.program;
        let switches = &program.index.project.switches;
        let mut asked = switches.iter().filter(|&switch| program.asked.contains_key(switch));
        asked.all(|switch| configuration.cfgs.contains(switch) == judge.cfgs.contains(switch))
    }

    /// Rewrites sites or puts back impls to undo `changes`, and says whether anything was left to
    /// try. If nothing was, a change that an edition has caused is refused.
    fn repair(&mut self, changes: &[Change], plan: &Plan) -> Result<bool> {
        if changes.is_empty() {
            return Ok(false);
        }
        let graph = self.prober.graph;
        let decisions = &mut self.decisions;
        if refine::rewrite_for_changes(self.prober, decisions, changes, &plan.live)
            || refine::restore_for_changes(graph, decisions, changes)
        {
            return Ok(true);
        }
        for change in changes {
            if let Some(refusal) = refine::changed_meaning(graph, decisions, change, &plan.live) {
                return Err(refusal);
            }
        }
        Ok(false)
    }
}
