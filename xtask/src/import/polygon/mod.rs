//! A package from Polygon.

mod generate;
mod parts;
mod scoring;
mod xml;

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use anyhow::{Context, Result, bail, ensure};
use roxmltree::Node;
use xtask_runner::problem::table::key;
use xtask_runner::problem::{
    Compare, CppStandard, Expectation, JudgeTable, Language, Layer, Protocol, Role, is_included,
};

use self::parts::{Test, main_solution, source_of};
use self::xml::parse;
use self::xml::{at, inside};
use super::archive::Archive;
use super::draft::{Content, Draft, Place, as_limit};
use super::generation::Generation;
use super::helper_files::single_file;
use super::marks::POLYGON_MARK;
use super::solutions;

const MOST_TESTS: u64 = 10_000;

/// The package's code is run only if there is a `generation`.
pub fn draft(archive: &mut Archive, generation: Option<&dyn Generation>) -> Result<Draft> {
    let text = archive.text(POLYGON_MARK)?;
    let document = parse(&text).with_context(|| format!("cannot read {POLYGON_MARK}"))?;
    let problem = document.root_element();
    let names = at(problem, "names/name");
    let name =
        names.iter().find(|it| it.attribute("language") == Some("english")).or(names.first());
    let short_name = problem.attribute("short-name").unwrap_or(&archive.name);
    let mut draft = Draft {
        title: name.and_then(|it| it.attribute("value")).unwrap_or(short_name).to_owned(),
        short_name: Some(short_name.to_owned()),
        ..Draft::default()
    };
    if let Some(url) = problem.attribute("url") {
        draft.set_url(url);
    }
    draft.table.protocol = Some(Protocol::Testlib);
    add_helpers(&mut draft, archive, problem)?;

    let judging =
        at(problem, "judging").pop().with_context(|| format!("{POLYGON_MARK} has no <judging>"))?;
    set_passes(&mut draft, problem, judging)?;
    // The files of an interactive problem are its interactor's.
    if !draft.has_helper(Role::Interact) {
        draft.table.input_file = file_name(judging, "input-file");
        draft.table.output_file = file_name(judging, "output-file");
    }
    let (main, others): (Vec<_>, Vec<_>) =
        at(judging, "testset").into_iter().partition(|it| it.attribute("name") == Some("tests"));
    let testset = *main.first().context("it has no testset named \"tests\"")?;
    let tests = read_tests(&mut draft, testset)?;
    let is_interactive = draft.has_helper(Role::Interact);
    let mut wanted = tests
        .iter()
        .flat_map(|it| [Some(&it.input), Some(&it.answer).filter(|_| !is_interactive)])
        .flatten();
    if let Some(missing) = wanted.find(|it| !archive.has(it)) {
        let generation = generation.with_context(|| {
            format!("{missing} is missing; use a full package, or let --generate run this one's code to make its tests")
        })?;
        generate::run(generation, archive, problem, &tests, &JudgeTable::of(draft.table.clone())?)?;
    }
    let mut is_scored = true;
    match scoring::groups(testset, &tests) {
        Ok(groups) if groups.is_empty() => {}
        Ok(groups) => draft.table.groups = Some(groups),
        Err(error) => {
            is_scored = false;
            draft.leave_unsettled(
                key::GROUPS,
                format!("its scoring is left out, so every case must pass: {error:#}"),
            );
        }
    }
    if judging.attribute("treat-points-from-checker-as-percent") == Some("true") {
        draft.table.points_in_percent = Some(true);
    }
    add_cases(&mut draft, archive, &tests, is_scored)?;
    add_solutions(&mut draft, archive, problem, &tests);
    set_cpp_standards(&mut draft, problem);
    for name in others.iter().filter_map(|it| it.attribute("name")) {
        let text = format!("the testset {name:?} is left out: only \"tests\" is imported");
        draft.leave_unsettled("testsets", text);
    }
    Ok(draft)
}

/// The file that an attribute of `<judging>` names in place of a stream.
fn file_name(judging: Node, attribute: &str) -> Option<String> {
    match judging.attribute(attribute)? {
        "" | "stdin" | "stdout" => None,
        name => Some(name.to_owned()),
    }
}

/// Has each C++ program that was imported built by the standard that the package states for it.
fn set_cpp_standards(draft: &mut Draft, problem: Node) {
    let assets = at(problem, "assets").into_iter().flat_map(|assets| assets.descendants());
    let sources = Vec::from_iter(assets.filter_map(|asset| source_of(asset).ok()));
    let mut years = BTreeMap::new();
    for (place, content) in &draft.files {
        let program = match place {
            Place::Helper(role, _) => role.suffix(),
            Place::Solution(path) => path,
            Place::Fixture(_) | Place::BesideHelpers(_) => continue,
        };
        let source =
            sources.iter().find(|it| matches!(content, Content::Member(path) if *path == it.path));
        if let Some(year) = source.and_then(|source| source.cpp_standard) {
            years.insert(program.to_owned(), year);
        }
    }
    let Some(&first) = years.values().next() else { return };
    if years.values().all(|&year| year == first) {
        draft.table.cpp_standard = Some(CppStandard::ForAll(first));
    } else {
        draft.table.cpp_standard = Some(CppStandard::ByProgram(years));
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
    let runs = at(problem, "assets/interactor/runs/run");
    if is_interactive && !runs.iter().any(|it| it.text().map(str::trim) == Some("2")) {
        draft.table.interactive_passes = NonZeroU32::new(1);
    }
    let input = if is_interactive { "the test's own" } else { "the second run's" };
    draft.leave_unsettled(
        "last-check",
        format!("accounts of run-twice differ on the input of the last check; here it is {input}"),
    );
    Ok(())
}

fn add_solutions(draft: &mut Draft, archive: &Archive, problem: Node, tests: &[Test]) {
    let judged = |solution: Node| {
        let expectation = match solution.attribute("tag").unwrap_or_default() {
            "main" | "accepted" => Some(Expectation::Accepted),
            "wrong-answer" | "presentation-error" => Some(Expectation::WrongAnswer),
            "time-limit-exceeded" => Some(Expectation::TimeLimit),
            "memory-limit-exceeded" => Some(Expectation::RuntimeError),
            "rejected" | "time-limit-exceeded-or-memory-limit-exceeded" => {
                Some(Expectation::Rejected)
            }
            _ => None,
        };
        match source_of(solution) {
            Ok(source) if archive.has(&source.path) => (source.name(), expectation),
            source => (format!("{} (missing)", source.map(|it| it.path).unwrap_or_default()), None),
        }
    };
    solutions::add(
        draft,
        at(problem, "assets/solutions/solution").into_iter().map(judged).collect(),
    );

    // An interactive problem's answer is what the interactor writes as it talks to the main solution.
    if tests.iter().any(|it| !archive.has(&it.answer))
        && !at(problem, "assets/checker").is_empty()
        && let Some(Ok(main)) = main_solution(problem).map(source_of)
        && let Some(language) = Language::of(main.name())
        && archive.has(&main.path)
    {
        draft.files.push((
            Place::Helper(Role::Reference, language.usual_ending().into()),
            Content::Member(main.path),
        ));
    }
}

/// The keys that replace one of testlib's stock checkers, so that no compiler is needed.
fn stock_checker(name: &str) -> Option<Layer> {
    let mut layer = Layer { ignore_case: Some(false), ..Layer::default() };
    match name.strip_prefix("std::")?.strip_suffix(".cpp")? {
        "wcmp" => layer.compare = Some(Compare::Tokens),
        "lcmp" => layer.compare = Some(Compare::Lines),
        "fcmp" => layer.compare = Some(Compare::Fcmp),
        "rcmp4" => layer.float_tolerance = Some(1e-4),
        "rcmp6" => layer.float_tolerance = Some(1e-6),
        "rcmp9" => layer.float_tolerance = Some(1e-9),
        _ => return None,
    }
    Some(layer)
}

fn add_helpers(draft: &mut Draft, archive: &Archive, problem: Node) -> Result<()> {
    let roles = [
        (Role::Check, "checker"),
        (Role::Interact, "interactor"),
        (Role::Validate, "validators/validator"),
    ];
    for (role, tag) in roles {
        for asset in at(problem, &format!("assets/{tag}")) {
            if let Some(layer) = asset.attribute("name").and_then(stock_checker) {
                draft.table = draft.table.merge(&layer);
                continue;
            }
            let source = source_of(asset)?;
            let (name, path) = (source.name(), source.path);
            if draft.has_helper(role) {
                draft
                    .remarks
                    .push(format!("{path} is left out: a problem has one {}", role.noun()));
            } else if role == Role::Validate && Language::of(&name).is_none() {
                draft.remarks.push(format!(
                    "the validator {path} is left out: its language is not supported"
                ));
            } else {
                let place = single_file(role, &name, draft);
                draft.files.push((place, Content::Member(path)));
            }
        }
    }
    if draft.has_helper(Role::Interact) {
        draft.table.interactive = Some(true);
    }

    let mut resources = vec!["files/testlib.h".to_owned()];
    for resource in at(problem, "files/resources/file") {
        let path = inside(resource.attribute("path").unwrap_or_default())?;
        if at(resource, "assets/asset").iter().any(|it| it.attribute("name") == Some("solution")) {
            draft.leave_unsettled(
                "grader",
                format!(
                    "{path} is left out: a grader that is added to a solution is not supported"
                ),
            );
        } else if (is_included(&path) || Language::of(&path) == Some(Language::Python))
            && !resources.contains(&path)
        {
            resources.push(path);
        }
    }
    resources.retain(|path| archive.has(path) && Role::ALL.iter().any(|&it| draft.has_helper(it)));
    for path in resources {
        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
        draft.files.push((Place::BesideHelpers(name), Content::Member(path)));
    }
    Ok(())
}

/// Also takes the testset's limits.
fn read_tests<'a>(draft: &mut Draft, testset: Node<'a, 'a>) -> Result<Vec<Test<'a>>> {
    let text = |tag: &str| {
        let text = at(testset, tag).first().and_then(Node::text);
        text.map(str::trim).with_context(|| format!("its testset has no <{tag}>"))
    };
    let number =
        |tag: &str| text(tag)?.parse::<u64>().with_context(|| format!("<{tag}> is not a number"));
    draft.table.time_limit_ms = as_limit(number("time-limit")? as f64);
    draft.note_missing_time_limit("the package");
    draft.table.memory_limit_mib = as_limit(number("memory-limit")?.div_ceil(1 << 20) as f64);
    let (nodes, count) = (at(testset, "tests/test"), number("test-count")?);
    ensure!(count <= MOST_TESTS, "it has over {MOST_TESTS} tests");
    let test = |number: u64| {
        let (node, path) =
            (nodes.get(number as usize - 1).copied(), |tag| inside(&fill(text(tag)?, number)?));
        Ok(Test {
            number,
            name: format!("{number:0width$}", width = count.to_string().len().max(2)),
            input: path("input-path-pattern")?,
            answer: path("answer-path-pattern")?,
            points: node.map(scoring::points).transpose()?.flatten(),
            node,
        })
    };
    (1..=count).map(test).collect()
}

fn add_cases(draft: &mut Draft, archive: &Archive, tests: &[Test], is_scored: bool) -> Result<()> {
    let is_scored = is_scored && tests.iter().any(|it| it.points.is_some());
    if is_scored && draft.has_helper(Role::Check) && tests.iter().all(|it| it.points <= Some(0.0)) {
        draft.leave_unsettled(
            "worth",
            "each test is worth 0 points; if the checker gives any, set `points` to the most",
        );
    }
    let mut cases = Vec::new();
    for test @ Test { name, input, answer, points, .. } in tests {
        for (path, extension) in
            [(input, "in"), (answer, "ans")].into_iter().filter(|(it, _)| archive.has(it))
        {
            draft.files.push((
                Place::Fixture(format!("{name}.{extension}")),
                Content::MemberWithLf(path.clone()),
            ));
        }
        let mut layer = Layer::default();
        if let Some(group) = test.group()
            && draft.has_helper(Role::Validate)
        {
            let arguments = ["--testset", "tests", "--group", group];
            layer.validator_args = Some(arguments.map(str::to_owned).to_vec());
        }
        if is_scored {
            layer.points = Some(points.unwrap_or(0.0));
        }
        cases.push((name.clone(), layer));
    }
    draft.set_by_case(&cases)
}

/// Puts `number` into a printf-style pattern such as `tests/%02d.a`.
fn fill(pattern: &str, number: u64) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
        Some(format!("{before}{number:0width$}{after}"))
    };
    fill().with_context(|| format!("the pattern {pattern:?} has no place for a number"))
}
