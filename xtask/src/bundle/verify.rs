//! Proves a bundle before anyone gets it: bare rustc takes it, and it answers the fixtures.

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::crates::CrateId;
use super::render::{Allowed, Layout};
use super::rustc::{self, Rustc};
use super::syntax::Text;
use crate::cargo::{Build, Profile};
use crate::judging::{self, Case, Fault, Jury, Solver, cases};
use crate::process::Runner;
use crate::workspace::{Problem, Workspace};

/// Renders the file and compiles it to `executable` as the judge would, and checks it without the
/// judge's `cfg`s too. Lints that bundling has brought out are allowed in the file.
pub fn compile(
    layout: &Layout,
    rustc: &Rustc,
    profile: Profile,
    executable: &Path,
) -> Result<(Text, bool)> {
    let rustc = rustc.edition(layout.assembly.edition).with(layout.settings.optimisation());
    let mut as_judge: Vec<&str> = layout.settings.judge.cfgs.iter().map(String::as_str).collect();
    let otherwise = if as_judge.is_empty() { vec!["ONLINE_JUDGE"] } else { Vec::new() };
    as_judge.extend((profile == Profile::Checked).then_some("debug_assertions"));

    // Code that never asks compiles the same either way.
    let asks = layout.assembly.text.contains("ONLINE_JUDGE");

    // Unread fields and unbuilt variants stay, and compilers differ in which they report.
    let mut allowed =
        Allowed { in_libraries: ["dead_code".to_owned()].into(), ..Allowed::default() };
    loop {
        let (file, is_minified) = layout.render(&allowed)?;
        let code: &str = &file;
        let (built, checked) = rayon::join(
            || rustc.switches(&as_judge).compile(code, Some(executable)),
            || if asks { rustc.switches(&otherwise).compile(code, None) } else { Ok(Vec::new()) },
        );
        let diagnostics = [built?, checked?].concat();
        let mut is_settled = true;
        for diagnostic in &diagnostics {
            let Some(lint) = rustc::lint(diagnostic) else { continue };
            let owner =
                layout.sources.owner(rustc::offset_of(diagnostic).and_then(|it| file.origin(it)));
            if owner != Some(CrateId::BINARY) && allowed.in_libraries.insert(lint.to_owned()) {
                is_settled = false;
            } else if rustc::is_error(diagnostic) {
                is_settled &= !allowed.everywhere.insert(lint.to_owned());
            }
        }
        if is_settled {
            rustc::ensure_no_error(
                &diagnostics,
                &file,
                layout.sources,
                "the bundle does not compile",
            )?;
            return Ok((file, is_minified));
        }
    }
}

/// Returns how many cases it passed.
pub fn run_fixtures(workspace: &Workspace, problem: &Problem, executable: &Path) -> Result<usize> {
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
