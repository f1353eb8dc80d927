//! Imports a problem's folder from a copy of Library Checker's problems.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use xtask_runner::problem::{CppStandard, Expectation, LibraryProblem, Role, is_header};
use xtask_runner::workspace::RawTable;
use xtask_support::text;

use super::archive::Archive;
use super::draft::{Draft, Place};
use super::generation::Generation;
use super::solutions::{self, Solution, Verdicts};

pub const MARK: &str = "info.toml";

/// The solution that every problem has, and that gives the answers.
const MAIN_SOLUTION: &str = "correct.cpp";

/// Runs the problem's code, since it stores no answers.
pub fn draft(folder: &Path, generation: &dyn Generation) -> Result<Draft> {
    let problem = LibraryProblem::read(folder, generation.workspace())?;
    generation.builder().make_cases(&problem)?;
    let archive = Archive::open(&problem.tree, &[])?;
    let problem_folder = text::slashed(&problem.place);

    let mut draft = Draft {
        title: problem.info.title.clone(),
        short_name: Some(problem.name.clone()),
        table: problem.layer()?,
        ..Draft::default()
    };
    draft.table.cpp_standard = Some(CppStandard::ForAll(17));

    for name in archive.files_in("cases") {
        let path = format!("cases/{name}");
        draft.add_member(Place::Fixture(name), path);
    }
    add_helpers(&mut draft, &archive, &problem_folder);
    add_headers(&mut draft, &archive, &problem_folder);
    add_solutions(&mut draft, &archive, &problem_folder, &problem.info.solutions);

    draft.archive = Some(archive);
    Ok(draft)
}

fn add_helpers(draft: &mut Draft, archive: &Archive, problem_folder: &str) {
    for (role, name) in [(Role::Check, "checker.cpp"), (Role::Validate, "verifier.cpp")] {
        let path = format!("{problem_folder}/{name}");
        if archive.has(&path) {
            draft.add_member(Place::Helper(role, ".cpp".to_owned()), path);
        }
    }
}

/// A compiler looks for headers beside a program and in the folder above it, so the helpers and the
/// solutions each get a copy.
fn add_headers(draft: &mut Draft, archive: &Archive, problem_folder: &str) {
    // Of two headers with one name, the one in the later folder wins.
    let mut headers = BTreeMap::new();
    for folder in ["common", &format!("{problem_folder}/sol"), problem_folder] {
        for name in archive.files_in(folder) {
            if is_header(&name) {
                let path = format!("{folder}/{name}");
                headers.insert(name, path);
            }
        }
    }

    for (name, path) in headers {
        draft.add_member(Place::BesideHelpers(name.clone()), &path);
        if name != "testlib.h" {
            draft.add_member(Place::Solution(name), path);
        }
    }
}

/// `described` has the `[[solutions]]` tables of `info.toml`.
fn add_solutions(
    draft: &mut Draft,
    archive: &Archive,
    problem_folder: &str,
    described: &[RawTable],
) {
    let mut listed = vec![(MAIN_SOLUTION, Some(Expectation::Accepted))];
    for keys in described {
        if let Some(name) = keys.get("name").and_then(Value::as_str)
            && name != MAIN_SOLUTION
        {
            listed.push((name, expectation(keys)));
        }
    }

    let mut solutions = Vec::new();
    for (name, expectation) in listed {
        let path = format!("{problem_folder}/sol/{name}");
        let expectation = if archive.has(&path) { expectation } else { None };
        solutions.push(Solution { path, expectation });
    }
    solutions::add(draft, solutions);
}

/// The verdict that a solution's table asks for.
fn expectation(keys: &RawTable) -> Option<Expectation> {
    let is_set = |key: &str| keys.get(key) == Some(&Value::Bool(true));
    // A solution that is only a function cannot run without the grader.
    if is_set("function") {
        return None;
    }

    let mut permitted = vec!["AC"];
    for (key, verdict) in [("allow_wa", "WA"), ("allow_tle", "TLE"), ("allow_re", "RE")] {
        if is_set(key) {
            permitted.push(verdict);
        }
    }
    let mut required = Vec::new();
    if let Some(verdict) = keys.get("expect").and_then(Value::as_str) {
        permitted.push(verdict);
        required.push(Verdicts::named([verdict]));
    }
    Verdicts::named(permitted).expectation(&required)
}
