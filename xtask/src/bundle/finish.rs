//! Fits the live code to the size limit, and has the judge's compiler take the file.

use std::path::PathBuf;

use anyhow::{Result, bail};
use rayon::prelude::*;
use tempfile::TempDir;

use super::emit::{self, Allowed, Layout, Linker, Minified, Plan, Printed};
use super::oracle::{Emit, Outcome, Rustc};
use super::project::CrateId;
use super::reach::{Graph, Live, Machine};
use super::refine::{self, Examiner};
use super::report::{Bundle, Crates};
use super::request::{Proof, Request};
use super::syntax::Edits;
use super::toolchain::{self, AgeCheck};
use super::{cautions, explain, refusals, system};
use crate::cargo_config::CargoConfig;
use crate::judges::minor_version;
use crate::process::platform;

pub struct Finisher<'a> {
    request: &'a Request<'a>,
    examiner: Examiner<'a>,
    layout: Layout<'a>,
    /// The compiler for the final check, with the crates that the judge has.
    rustc: Rustc,
    minified: Minified,
    has_fewer_impls: bool,
    /// The edits that make code from other editions mean the same in the bundle's edition, or
    /// `None` if they have yet to be worked out.
    rewritings: Option<Edits>,
    warnings: Vec<String>,
}

impl<'a> Finisher<'a> {
    pub fn new(
        request: &'a Request<'a>,
        linker: &'a Linker<'a>,
        mut examiner: Examiner<'a>,
        (own, config): (&Rustc, &CargoConfig),
        needs_judges_crates: bool,
    ) -> Result<Self> {
        let Request { binary, settings, observer, name, .. } = request;
        let (judge, program) = (&settings.judge, linker.graph.program);
        let project = program.index.project;
        // A macro of one of the judge's crates may name any other of them.
        let is_wanted = |&id: &CrateId| project[id].is_on_judge() && project[id].compiled.is_some();
        let wanted: Vec<CrateId> =
            project.ids().filter(|_| needs_judges_crates).filter(is_wanted).collect();
        let build = |rustc| project.build(&wanted, binary, settings, rustc, *observer);
        examiner.libraries = build(None)?;

        let mut warnings = cautions::own_build(program, config, judge)?;
        let has_edition = toolchain::has_edition(judge, examiner.edition);
        if !has_edition {
            warnings.push(format!(
                "{} has rustc {}, which lacks edition 2024",
                judge.name, judge.rustc
            ));
        }
        // The final check uses the compiler that the user names, or else one of the judge's
        // version, or else the one that Cargo uses.
        let needs_judges =
            has_edition && !judge.name.is_empty() && !toolchain::is_judges(own, judge);
        let other = match &settings.rustc {
            Some(path) => Some(Rustc::new(path.clone(), binary.workspace_root)?),
            None if needs_judges => toolchain::find(judge, config, binary.workspace_root),
            None => None,
        };
        let rustc = match other {
            Some(other) => other.libraries(&build(Some(other.program().to_owned()))?),
            None => own.libraries(&examiner.libraries),
        };
        Ok(Self {
            warnings,
            request,
            rustc: rustc.edition(examiner.edition).with(settings.judge.optimisation()),
            examiner,
            layout: Layout { name, settings, linker, allowed: Allowed::default() },
            minified: if settings.minify { Minified::Everything } else { Minified::Nothing },
            has_fewer_impls: false,
            rewritings: None,
        })
    }

    pub fn graph(&self) -> &'a Graph<'a> {
        self.layout.linker.graph
    }

    fn limit(&self) -> usize {
        self.request.settings.judge.size_limit.unwrap_or(usize::MAX)
    }

    fn plan(&mut self) -> Result<Plan> {
        let mut live = self.examiner.learn_calls()?;
        // Once impls have been removed, nothing may be added that rustc's evidence did not cover.
        let adopted =
            if self.has_fewer_impls { Vec::new() } else { emit::adoptable(self.graph(), &live) };
        if !adopted.is_empty() {
            self.examiner.choices.pinned.extend(adopted);
            live = self.examiner.learn_calls()?;
        }
        let mut edits = self.examiner.syntax_edits(&live);
        self.rewritings.iter().for_each(|rewritings| edits.merge(rewritings));
        Ok(Plan::shortest(self.layout.linker, &live, self.examiner.edition, &edits))
    }

    /// Shrinks the file as far as `--minify` or the limit demands, which may not be far enough.
    pub fn fit(&mut self) -> Result<Plan> {
        if self.minified != Minified::Everything && !self.has_fewer_impls {
            let (plan, limit) = (self.plan()?, self.limit());
            let size = |minified| self.layout.render(&plan, minified).text.len();
            if self.minified == Minified::Nothing && size(Minified::Nothing) <= limit {
                return Ok(plan);
            }
            self.minified = Minified::Libraries;
            // A close fit is shrunk too, so that a last fix made in the judge's editor still fits.
            if size(Minified::Libraries) <= limit - limit / 10 {
                return Ok(plan);
            }
        }
        if !self.has_fewer_impls {
            self.request.observer.step("removing unused impls");
            self.examiner.remove_unused_impls()?;
            (self.has_fewer_impls, self.rewritings) = (true, None);
        }
        self.plan()
    }

    pub fn finish(mut self) -> Result<Bundle> {
        let (observer, judge) = (self.request.observer, &self.request.settings.judge);
        let folder = tempfile::tempdir()?;
        let executable =
            folder.path().join("submission").with_extension(std::env::consts::EXE_EXTENSION);
        let last_emit = if self.request.proof == Proof::TypeCheck {
            Emit::Nothing
        } else {
            Emit::File(&executable)
        };
        // Heeding rustc's lints changes the file, so a quick type check collects them before any
        // time is spent on a full compilation.
        let mut knows_lints = false;
        loop {
            let plan = self.fit()?;
            if self.rewritings.is_none() {
                observer.step("comparing editions");
                let known = self.examiner.repairs();
                let (rewritings, trial) = self.examiner.keep_meaning()?;
                let mut is_outdated = !rewritings.is_empty() || self.examiner.repairs() != known;
                if let Some(trial) = trial {
                    is_outdated |= self.heed_lints(&trial.outcomes, &trial.printed, &trial.live);
                    knows_lints = true;
                }
                self.rewritings = Some(rewritings);
                if is_outdated {
                    continue;
                }
            }
            let file = self.layout.render(&plan, self.minified);
            let emit = if knows_lints { last_emit } else { Emit::Nothing };
            if file.text.len() > self.limit() && knows_lints {
                let when_minified = self.layout.render(&plan, Minified::Everything).text.len();
                bail!(explain::too_large(&file, self.limit(), when_minified, self.graph()));
            }

            observer.step(if matches!(emit, Emit::Nothing) {
                "checking the file"
            } else {
                "compiling the file"
            });
            let fits = file.text.len() <= self.limit();
            let may_be_last = knows_lints || fits && self.request.proof == Proof::TypeCheck;
            let age_check = if may_be_last { self.age_check() } else { None };
            let (runs, ask_clippy) =
                (self.runs(&file, emit), age_check.as_ref().map(|it| it.task(judge)));
            let (outcomes, too_new) = rayon::join(
                || {
                    runs.par_iter()
                        .map(|(rustc, emit)| rustc.compile(&file.text, *emit))
                        .collect::<Result<_>>()
                },
                || ask_clippy.and_then(|ask| ask()),
            );
            let outcomes: Vec<Outcome> = outcomes?;
            let has_changed = self.heed_lints(&outcomes, &file, &plan.live);
            let mut errors = outcomes
                .iter()
                .flat_map(|it| &it.diagnostics)
                .filter(|it| it.is_error && (it.lint().is_none() || !has_changed))
                .peekable();
            if errors.peek().is_some() {
                if !self.examiner.reconsider()? {
                    let compiler = format!(" with rustc {}", self.rustc.about("release")?);
                    return Err(self.examiner.refusal(errors, &file, &compiler));
                }
                self.rewritings = None;
            } else if !may_be_last || has_changed {
                knows_lints = true;
            } else {
                if let Some((check, found)) = age_check.zip(too_new) {
                    self.warnings.extend(check.warnings(&found, judge, self.graph().program));
                }
                return self.hand_over(&plan, file, executable, folder);
            }
        }
    }

    fn heed_lints(&mut self, outcomes: &[Outcome], printed: &Printed, live: &Live) -> bool {
        let program = self.graph().program;
        let (choices, allowed) = (&mut self.examiner.choices, &mut self.layout.allowed);
        refine::heed_lints(outcomes, printed, program, live, choices, allowed)
    }

    /// The runs of rustc in the final check: one that compiles the file as the judge would, and a
    /// type check for each other combination of the judge's `cfg` switches.
    fn runs<'e>(&self, file: &Printed, emit: Emit<'e>) -> Vec<(Rustc, Emit<'e>)> {
        let cfgs = self.request.settings.judge.cfg_flags();
        let checks: &[&str] = match self.request.proof {
            Proof::CheckedExecutable => &["-Cdebug-assertions=on", "-Cdebuginfo=1"],
            _ => &["-Cdebug-assertions=off"],
        };
        let stack =
            platform::stack_link_argument(self.request.stack).map(|it| format!("-Clink-arg={it}"));
        let as_judge = self.rustc.with(&cfgs).with(checks.iter().copied()).with(stack);

        // Skip the first line, which names the judge's `cfg`s even if the code never tests them.
        let code = file.text.split_once('\n').map_or("", |it| it.1);
        let mut others = self.graph().program.settings_for(code);
        let asked: Vec<String> =
            cfgs.into_iter().filter(|it| others.concat().contains(it)).collect();
        others.retain(|it| *it != asked);
        let others = others.into_iter().map(|it| (self.rustc.with(it), Emit::Nothing));
        [(as_judge, emit)].into_iter().chain(others).collect()
    }

    /// What to ask clippy, if the final check is made with a newer compiler than the judge's.
    fn age_check(&self) -> Option<AgeCheck> {
        let judge = &self.request.settings.judge;
        let is_newer =
            minor_version(self.rustc.about("release").ok()?)? > minor_version(&judge.rustc)?;
        is_newer.then(|| {
            let (printed, rustc) =
                self.examiner.expanded(self.rewritings.clone().unwrap_or_default());
            AgeCheck { printed, rustc: rustc.with(judge.cfg_flags()) }
        })
    }

    fn hand_over(
        mut self,
        plan: &Plan,
        file: Printed,
        executable: PathBuf,
        folder: TempDir,
    ) -> Result<Bundle> {
        let (graph, project) = (self.graph(), self.graph().program.index.project);
        let judge = &self.request.settings.judge;
        system::ensure_it_has(judge, graph, &plan.live)?;
        if judge.system.is_some() && Machine::OF_SYSTEM.split(' ').any(|it| file.text.contains(it))
        {
            let (printed, rustc) =
                self.examiner.expanded(self.rewritings.take().unwrap_or_default());
            system::ensure_it_compiles(judge, graph, &printed, &rustc)?;
        }
        let on_judge = refusals::ensure_plain_rust(graph, &plan.live)?;
        let inlined = emit::inlined_crates(graph.program, &plan.live);
        self.warnings.extend(cautions::split_types(project, &on_judge, &inlined));
        self.warnings.extend(cautions::newer_than_judges(project, &on_judge));
        Ok(Bundle {
            source: file.text,
            executable,
            edition: plan.edition,
            minified: self.minified,
            rustc: self.rustc.about("release")?.to_owned(),
            crates: Crates::new(project, &on_judge, &inlined),
            warnings: self.warnings,
            files: graph.program.sources.paths().map(Into::into).collect(),
            _folder: folder,
        })
    }
}
