//! Imports a package from Polygon, which `problem.xml` describes.

mod generate;
mod programs;
mod scoring;
mod source;
mod testset;
mod xml;

use std::num::NonZeroU32;

use anyhow::{Context, Result, bail, ensure};
use roxmltree::Node;
use xtask_runner::problem::{JudgeTable, Layer, Protocol, Role};

use self::testset::Test;
use self::xml::{element_with, elements};
use super::archive::Archive;
use super::draft::{Content, Draft, Place};
use super::generation::Generation;
use super::marks::POLYGON_MARK;

/// The name of the only testset that is imported.
const MAIN_TESTSET: &str = "tests";

/// The package's code is run only if there is a `generation`.
pub fn draft(archive: &mut Archive, generation: Option<&dyn Generation>) -> Result<Draft> {
    let text = archive.text(POLYGON_MARK)?;
    let document = xml::parse(&text).with_context(|| format!("cannot read {POLYGON_MARK}"))?;
    let problem = document.root_element();

    let mut draft = named_draft(problem, &archive.name);
    draft.table.protocol = Some(Protocol::Testlib);
    programs::add_helpers(&mut draft, archive, problem)?;

    let judging = elements(problem, "judging")
        .pop()
        .with_context(|| format!("{POLYGON_MARK} has no <judging>"))?;
    set_passes(&mut draft, problem, judging)?;
    // In an interactive problem, these files are the interactor's and not the solver's.
    if !draft.has_helper(Role::Interact) {
        draft.table.input_file = stream_file(judging, "input-file");
        draft.table.output_file = stream_file(judging, "output-file");
    }

    let testset = element_with(judging, "testset", "name", MAIN_TESTSET)
        .with_context(|| format!("it has no testset named {MAIN_TESTSET:?}"))?;
    testset::set_limits(&mut draft, testset)?;
    let tests = testset::read_tests(testset)?;
    if let Some(missing) = first_missing_file(&draft, archive, &tests) {
        let generation = generation.with_context(|| {
            format!(
                "{missing} is missing; use a full package, or let --generate run this one's code \
                 to make its tests"
            )
        })?;
        let table = JudgeTable::of(draft.table.clone())?;
        generate::run(generation, archive, problem, &tests, &table)?;
    }

    set_groups(&mut draft, testset, &tests);
    if judging.attribute("treat-points-from-checker-as-percent") == Some("true") {
        draft.table.points_in_percent = Some(true);
    }
    add_cases(&mut draft, archive, &tests)?;

    programs::add_solutions(&mut draft, archive, problem);
    // An interactive problem's answer is what the interactor writes as it talks to the main solution.
    let lacks_answers = tests.iter().any(|test| !archive.has(&test.answer));
    let has_checker = !elements(problem, "assets/checker").is_empty();
    if lacks_answers && has_checker {
        programs::add_reference(&mut draft, archive, problem);
    }
    programs::set_cpp_standards(&mut draft, problem);

    note_other_testsets(&mut draft, judging);
    Ok(draft)
}

/// A draft with the problem's title, short name and URL. The English title is preferred.
fn named_draft(problem: Node, archive_name: &str) -> Draft {
    let short_name = problem.attribute("short-name").unwrap_or(archive_name);
    let name = element_with(problem, "names/name", "language", "english")
        .or_else(|| elements(problem, "names/name").first().copied());
    let title = name.and_then(|name| name.attribute("value")).unwrap_or(short_name);

    let mut draft = Draft {
        title: title.to_owned(),
        short_name: Some(short_name.to_owned()),
        ..Draft::default()
    };
    if let Some(url) = problem.attribute("url") {
        draft.set_url(url);
    }
    draft
}

/// The file that an attribute of `<judging>` names in place of a stream.
fn stream_file(judging: Node, attribute: &str) -> Option<String> {
    match judging.attribute(attribute)? {
        "" | "stdin" | "stdout" => None,
        name => Some(name.to_owned()),
    }
}

/// In a run-twice problem, the checker or the interactor writes the second run's input.
fn set_passes(draft: &mut Draft, problem: Node, judging: Node) -> Result<()> {
    match judging.attribute("run-count") {
        None | Some("1") => return Ok(()),
        Some("2") => draft.table.passes = NonZeroU32::new(2),
        Some(other) => bail!("its run-count is {other}, and only 1 and 2 are supported"),
    }
    let is_interactive = draft.has_helper(Role::Interact);
    ensure!(
        is_interactive || draft.has_helper(Role::Check),
        "its run-count is 2, but no helper of its own makes the second input"
    );

    let runs = elements(problem, "assets/interactor/runs/run");
    let interacts_twice = runs.iter().any(|run| run.text().map(str::trim) == Some("2"));
    if is_interactive && !interacts_twice {
        draft.table.interactive_passes = NonZeroU32::new(1);
    }

    let input = if is_interactive { "the test's own input" } else { "the second run's input" };
    let message = format!(
        "after the second run, the checker gets {input}; Polygon may give it another, \
         so see which one it expects"
    );
    draft.leave_unsettled("last-check", message);
    Ok(())
}

/// The first file of a test that the package lacks. An interactive problem needs no answers.
fn first_missing_file<'t>(draft: &Draft, archive: &Archive, tests: &'t [Test]) -> Option<&'t str> {
    let needs_answers = !draft.has_helper(Role::Interact);
    for test in tests {
        if !archive.has(&test.input) {
            return Some(&test.input);
        }
        if needs_answers && !archive.has(&test.answer) {
            return Some(&test.answer);
        }
    }
    None
}

fn set_groups(draft: &mut Draft, testset: Node, tests: &[Test]) {
    match scoring::groups(testset, tests) {
        Ok(groups) if groups.is_empty() => {}
        Ok(groups) => draft.table.groups = Some(groups),
        Err(error) => draft.note_unsupported_scoring(&error),
    }
}

/// Adds each test's files and keys. Points count only if the draft has got its groups.
fn add_cases(draft: &mut Draft, archive: &Archive, tests: &[Test]) -> Result<()> {
    let is_scored = draft.table.groups.is_some() && tests.iter().any(|test| test.points.is_some());
    let all_worth_zero = tests.iter().all(|test| test.points.unwrap_or(0.0) <= 0.0);
    if is_scored && all_worth_zero && draft.has_helper(Role::Check) {
        draft.leave_unsettled(
            "worth",
            "each test is worth 0 points; if the checker gives any, set `points` to the most",
        );
    }

    let has_validator = draft.has_helper(Role::Validate);
    let mut cases = Vec::new();
    for test in tests {
        for (path, extension) in [(&test.input, "in"), (&test.answer, "ans")] {
            if archive.has(path) {
                let place = Place::Fixture(format!("{}.{extension}", test.name));
                draft.files.push((place, Content::MemberWithLf(path.clone())));
            }
        }

        let mut layer = Layer::default();
        if has_validator && let Some(group) = test.group() {
            let arguments = ["--testset", MAIN_TESTSET, "--group", group];
            layer.validator_args = Some(arguments.map(str::to_owned).to_vec());
        }
        if is_scored {
            layer.points = Some(test.points.unwrap_or(0.0));
        }
        cases.push((test.name.clone(), layer));
    }
    draft.set_by_case(&cases)
}

fn note_other_testsets(draft: &mut Draft, judging: Node) {
    for testset in elements(judging, "testset") {
        if let Some(name) = testset.attribute("name")
            && name != MAIN_TESTSET
        {
            let message =
                format!("the testset {name:?} is left out: only {MAIN_TESTSET:?} is imported");
            draft.leave_unsettled("testsets", message);
        }
    }
}
