//! Runs a compiled bundle on the cases that bind a submission.

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::cargo::Build;
use crate::judging::{self, Case, Fault, Jury, Solver, cases};
use crate::process::Runner;
use crate::workspace::{Problem, Workspace};

/// Returns how many cases it passed.
pub fn run(workspace: &Workspace, problem: &Problem, executable: &Path) -> Result<usize> {
    let mut cases = cases::find(&problem.fixtures)?;
    cases.retain(|case| case.binds_submission() && !problem.table.interactive);
    if cases.is_empty() {
        return Ok(0);
    }
    let jury =
        Jury { problem, helpers: &Build::helpers(workspace, &Jury::roles(problem, &cases))? };
    let solver = Solver { program: executable, is_submission: true };
    let fault_in = |case: &Case| {
        let trial = Runner::with(|runner| judging::judge(runner, &jury, solver, case));
        Some((
            case.name.clone(),
            trial.map_or_else(|error| Some(Fault::from(error)), |trial| trial.fault)?,
        ))
    };
    match cases.par_iter().with_max_len(1).find_map_first(fault_in) {
        Some((name, fault)) => {
            bail!("the bundle gets {} on {name}: {}", fault.verdict.code(), fault.detail)
        }
        None => Ok(cases.len()),
    }
}
