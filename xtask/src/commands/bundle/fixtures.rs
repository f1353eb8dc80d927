//! Runs a compiled bundle on the cases that bind a submission.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::commands::exhibits::{self, Screen};
use crate::commands::{jury_for, lack_of_interactor};
use crate::judging::{Event, Solver};
use crate::problem::{Compare, Problem, Scope};
use crate::process::Program;
use crate::workspace::Workspace;
use crate::{output, text};

/// Returns what it has shown, for the report.
pub fn run(workspace: &Workspace, problem: &Problem, executable: &Path) -> Result<String> {
    let mut cases = problem.suite()?.cases;
    cases.retain(|case| case.scope == Scope::Judged);
    if let Some(reason) = lack_of_interactor(problem) {
        output::warning(&reason);
        cases.clear();
    }
    if cases.is_empty() {
        return Ok("no fixtures to run".to_owned());
    }
    let (jury, program) = (jury_for(workspace, problem, &cases)?, &Program::at(executable));
    let solver = Solver { program, is_submission: true, wants_backtrace: false };
    let chatter = OnceLock::new();
    let ensure_passed = |Event { case, ruling, trial }: Event| {
        if !ruling.verdict.passes() {
            let exhibits = trial.map(|it| exhibits::of(it, ["expected", "output"], Screen::BRIEF));
            let ruling = ruling.and(exhibits.unwrap_or_default());
            bail!("the bundle gets {} on {}: {}", ruling.verdict.code(), case.name, ruling.detail);
        } else if let Some(trial) = trial.filter(|it| !it.run.stderr.is_empty()) {
            chatter.get_or_init(|| {
                format!("on {}: {}", case.name, text::excerpt(&trial.run.stderr, 3))
            });
        }
        Ok(())
    };
    let results =
        cases.par_iter().with_max_len(1).map(|case| jury.hear(solver, case, ensure_passed));
    results.find_first(Result::is_err).transpose()?;
    if let Some(chatter) = chatter.get() {
        output::warning(&format!(
            "the bundle writes to stderr, which some judges count against it, {chatter}"
        ));
    }
    let how = if problem.table.compare == Compare::None { "run but not judged" } else { "passed" };
    Ok(format!("{} {how}", text::count(cases.len(), "case")))
}
