//! Builds solvers and helpers, and shows the compilers' messages while it does.

use std::env;
use std::path::Path;

use anyhow::Result;
use xtask_runner::build::Builder;
use xtask_runner::judging::{self, Jury};
use xtask_runner::problem::{Case, Problem};
use xtask_runner::workspace::Workspace;

use super::{output, pick};

/// A builder that prints compilers' messages. The terminal shows "building" until it is dropped.
pub fn builder(workspace: &Workspace) -> Builder<'_> {
    let bar = output::progress(0);
    output::show_activity(&bar, "building".to_owned());
    let print_message = move |message: &str| bar.suspend(|| errln!("{}", message.trim_end()));
    Builder {
        workspace,
        is_brief: env::var_os(pick::WATCHED_VARIABLE).is_some(),
        uses_colour: console::colors_enabled_stderr(),
        listener: Box::new(print_message),
    }
}

/// Builds the helpers that `cases` need, and returns the problem's jury.
pub fn jury_for<'a>(
    workspace: &Workspace,
    problem: &'a Problem,
    cases: &[Case],
) -> Result<Jury<'a>> {
    let helpers = judging::helpers_for(problem, cases)?;
    builder(workspace).jury(problem, helpers)
}

/// As `jury_for`, and builds the reference even if every case has an answer.
pub fn jury_with_reference<'a>(
    workspace: &Workspace,
    problem: &'a Problem,
    cases: &[Case],
) -> Result<Jury<'a>> {
    // The reference is built only for a case that has no answer, so one is added.
    let mut cases = cases.to_vec();
    cases.push(Case::of_file(Path::new("")));
    jury_for(workspace, problem, &cases)
}
