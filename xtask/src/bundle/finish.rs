//! Fits the live code to the size limit, and has the judge's compiler take the file.

use std::path::PathBuf;

use anyhow::{Result, bail};
use rayon::prelude::*;
use tempfile::TempDir;

use super::emit::{self, Allowed, Layout, Linker, Minified, Plan, Printed};
use super::expand::JUDGE_SWITCH;
use super::oracle::{Emit, Outcome, Rustc};
use super::project::CrateId;
use super::reach::{Graph, Live};
use super::refine::{self, Examiner};
use super::request::Request;
use super::syntax::Edits;
use super::{explain, refusals};
use crate::judges::Edition;

/// A file that has compiled, and the program that it compiled to.
pub struct Bundle {
    pub source: String,
    pub executable: PathBuf,
    pub edition: Edition,
    pub minified: Minified,
    /// The name and version of each crate that the judge has to have.
    pub excluded: Vec<String>,
    /// The version of the compiler that took it.
    pub rustc: String,
    _folder: TempDir,
}

pub struct Finisher<'a> {
    request: &'a Request<'a>,
    examiner: Examiner<'a>,
    layout: Layout<'a>,
    /// The compiler for the final check, with the crates that the judge has.
    rustc: Rustc,
    minified: Minified,
    has_fewer_impls: bool,
    /// What keeps the meaning of code from other editions, once that has been worked out.
    rewritings: Option<Edits>,
}

impl<'a> Finisher<'a> {
    pub fn new(
        request: &'a Request<'a>,
        linker: &'a Linker<'a>,
        mut examiner: Examiner<'a>,
        own: &Rustc,
        excluded: Vec<CrateId>,
    ) -> Result<Self> {
        let (Request { binary, settings, observer, name, .. }, project) =
            (request, linker.graph.program.index.project);
        let build = |rustc| project.build(&excluded, binary, settings, rustc, *observer);
        examiner.libraries = build(None)?;
        let rustc = match &settings.rustc {
            Some(path) => {
                Rustc::new(path.clone(), binary.workspace_root)?.libraries(&build(Some(path))?)
            }
            None => own.libraries(&examiner.libraries),
        };
        Ok(Self {
            request,
            rustc: rustc.edition(examiner.edition).with(settings.optimisation()),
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
        let (observer, program) = (self.request.observer, self.graph().program);
        let folder = tempfile::tempdir()?;
        let executable =
            folder.path().join("submission").with_extension(std::env::consts::EXE_EXTENSION);
        // The file changes once its lints are known, and a check is the quickest way to those.
        let mut emit = Emit::Nothing;
        loop {
            let plan = self.fit()?;
            if self.rewritings.is_none() {
                observer.step("comparing editions");
                let known = self.examiner.repairs();
                let (rewritings, trial) = self.examiner.keep_meaning()?;
                let mut is_outdated = !rewritings.is_empty() || self.examiner.repairs() != known;
                if let Some(trial) = trial {
                    is_outdated |= self.heed_lints(&trial.outcomes, &trial.printed, &trial.live);
                    emit = Emit::File(&executable);
                }
                self.rewritings = Some(rewritings);
                if is_outdated {
                    continue;
                }
            }
            let file = self.layout.render(&plan, self.minified);
            if file.text.len() > self.limit() && !matches!(emit, Emit::Nothing) {
                let when_minified = self.layout.render(&plan, Minified::Everything).text.len();
                bail!(explain::too_large(&file, self.limit(), when_minified, self.graph()));
            }

            observer.step(if matches!(emit, Emit::Nothing) {
                "checking the file"
            } else {
                "compiling the file"
            });
            let outcomes = self.compile(&file, emit)?;
            let has_changed = self.heed_lints(&outcomes, &file, &plan.live);
            let mut errors = outcomes
                .iter()
                .flat_map(|it| &it.diagnostics)
                .filter(|it| it.is_error && (it.lint().is_none() || !has_changed))
                .peekable();
            if errors.peek().is_some() {
                if !self.examiner.reconsider()? {
                    return Err(self.examiner.refusal(errors, &file));
                }
                self.rewritings = None;
            } else if matches!(emit, Emit::Nothing) {
                emit = Emit::File(&executable);
            } else if !has_changed {
                let excluded = refusals::ensure_plain_rust(self.graph(), &plan.live)?
                    .into_iter()
                    .map(|id| &program.index.project[id]);
                return Ok(Bundle {
                    source: file.text,
                    executable,
                    edition: plan.edition,
                    minified: self.minified,
                    excluded: excluded.map(|it| format!("{} {}", it.name, it.version)).collect(),
                    rustc: self.rustc.about("release")?.to_owned(),
                    _folder: folder,
                });
            }
        }
    }

    fn heed_lints(&mut self, outcomes: &[Outcome], printed: &Printed, live: &Live) -> bool {
        let program = self.graph().program;
        let (choices, allowed) = (&mut self.examiner.choices, &mut self.layout.allowed);
        refine::heed_lints(outcomes, printed, program, live, choices, allowed)
    }

    /// Compiles the file as the judge would, and checks it with the judge's switch the other way.
    fn compile(&self, file: &Printed, emit: Emit) -> Result<Vec<Outcome>> {
        let cfgs = &self.request.settings.judge.cfgs;
        let assertions =
            format!("-Cdebug-assertions={}", if self.request.is_checked { "on" } else { "off" });
        let mut runs = vec![(
            self.rustc.with(cfgs.iter().map(|cfg| format!("--cfg={cfg}")).chain([assertions])),
            emit,
        )];
        // Code that never asks compiles the same either way. The first line does not count.
        if file.text.split_once('\n').is_some_and(|it| it.1.contains(JUDGE_SWITCH)) {
            runs.push((
                self.rustc.with(cfgs.is_empty().then(|| format!("--cfg={JUDGE_SWITCH}"))),
                Emit::Nothing,
            ));
        }
        runs.par_iter().map(|(rustc, emit)| rustc.compile(&file.text, *emit)).collect()
    }
}
