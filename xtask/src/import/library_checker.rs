//! A problem's folder in a copy of Library Checker's problems.

use std::path::Path;

use anyhow::Result;
use xtask_runner::problem::{CppStandard, Expectation, LibraryProblem, Role, is_header};
use xtask_runner::workspace::RawTable;

use super::archive::Archive;
use super::draft::{Content, Draft, Place};
use super::generation::Generation;
use super::solutions::{self, Verdicts};

pub const MARK: &str = "info.toml";

/// Runs the problem's code, since it stores no answers.
pub fn draft(folder: &Path, generation: &dyn Generation) -> Result<Draft> {
    let problem = LibraryProblem::read(folder, generation.workspace())?;
    generation.builder().make_cases(&problem)?;
    let archive = Archive::open(&problem.tree, &[])?;
    let place = xtask_support::text::slashed(&problem.place);
    let mut draft = Draft {
        title: problem.info.title.clone(),
        short_name: Some(problem.name.clone()),
        table: problem.layer()?,
        ..Draft::default()
    };
    draft.table.cpp_standard = Some(CppStandard::ForAll(17));
    for name in archive.files_in("cases") {
        draft.files.push((Place::Fixture(name.clone()), Content::Member(format!("cases/{name}"))));
    }
    for (role, name) in [(Role::Check, "checker.cpp"), (Role::Validate, "verifier.cpp")] {
        let path = Some(format!("{place}/{name}")).filter(|it| archive.has(it));
        draft
            .files
            .extend(path.map(|it| (Place::Helper(role, ".cpp".into()), Content::Member(it))));
    }
    // A compiler looks for headers beside a program and in the folder above it.
    let mut headers = std::collections::BTreeMap::new();
    for folder in ["common".to_owned(), format!("{place}/sol"), place.clone()] {
        let names = archive.files_in(&folder).into_iter().filter(|name| is_header(name));
        headers.extend(names.map(|name| (name.clone(), format!("{folder}/{name}"))));
    }
    for (name, path) in headers {
        draft.files.push((Place::BesideHelpers(name.clone()), Content::Member(path.clone())));
        draft.files.extend(
            (name != "testlib.h").then_some((Place::Solution(name), Content::Member(path))),
        );
    }

    let mut listed = vec![("correct.cpp", Some(Expectation::Accepted))];
    for keys in &problem.info.solutions {
        let name = keys.get("name").and_then(|it| it.as_str()).filter(|&it| it != "correct.cpp");
        listed.extend(name.map(|it| (it, expectation(keys))));
    }
    let listed =
        listed.into_iter().map(|(name, expectation)| (format!("{place}/sol/{name}"), expectation));
    solutions::add(
        &mut draft,
        listed.map(|(path, it)| (path.clone(), it.filter(|_| archive.has(&path)))).collect(),
    );
    Ok(Draft { archive: Some(archive), ..draft })
}

/// A solution that is only a function has none, since it needs the grader.
fn expectation(keys: &RawTable) -> Option<Expectation> {
    let is_set = |key: &str| keys.get(key).is_some_and(|it| it == true);
    let expected = keys.get("expect").and_then(|it| it.as_str());
    let allowed = ["wa", "tle", "re"].into_iter().filter(|it| is_set(&format!("allow_{it}")));
    let required = Vec::from_iter(expected.map(|it| Verdicts::named([it])));
    Verdicts::named(allowed.chain(expected).chain(["AC"]))
        .expectation(&required)
        .filter(|_| !is_set("function"))
}
