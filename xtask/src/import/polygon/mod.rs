//! A package from Polygon.

mod generate;
mod scoring;

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node, ParsingOptions};
use serde_json::Value;
use xtask_runner::problem::{Expectation, JudgeTable, Keys, Role};
use xtask_runner::workspace::Workspace;

use super::archive::resolve;
use super::{Archive, Content, Draft, Place, known_extension, single_file, solutions};

pub const MARK: &str = "problem.xml";

const MOST_NODES: u32 = 1_000_000;
const MOST_TESTS: u64 = 10_000;
const MOST_LEVELS: usize = 64;
const MOST_ATTRIBUTES: usize = 256;

/// A test of the main testset.
struct Test<'a> {
    number: u64,
    /// Its name as a case.
    name: String,
    /// The paths of its files, which the package may lack.
    input: String,
    answer: String,
    points: Option<f64>,
    node: Option<Node<'a, 'a>>,
}

impl Test<'_> {
    fn attribute(&self, name: &str) -> Option<&str> {
        self.node?.attribute(name)
    }

    fn group(&self) -> Option<&str> {
        self.attribute("group").filter(|it| !it.is_empty())
    }
}

struct Source {
    path: String,
    is_python_2: bool,
    /// The year in a type such as `cpp.g++17`.
    cpp_standard: Option<u8>,
}

impl Source {
    /// Its path, with an extension that tells its language.
    fn name(&self) -> String {
        format!("{}{}", self.path, if self.is_python_2 { "2" } else { "" })
    }
}

/// The package's code is run only if there is a workspace to `generate_in`.
pub fn draft(archive: &mut Archive, generate_in: Option<&Workspace>) -> Result<Draft> {
    let text = archive.text(MARK)?;
    let document = parse(&text).with_context(|| format!("cannot read {MARK}"))?;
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
    draft.set("protocol", "testlib");
    add_helpers(&mut draft, archive, problem)?;

    let judging =
        at(problem, "judging").pop().with_context(|| format!("{MARK} has no <judging>"))?;
    set_passes(&mut draft, problem, judging)?;
    for key in ["input-file", "output-file"] {
        let name = judging.attribute(key).filter(|it| !matches!(*it, "" | "stdin" | "stdout"));
        // The files of an interactive problem are its interactor's.
        if let Some(name) = name.filter(|_| !draft.has_helper(Role::Interact)) {
            draft.set(key, name);
        }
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
        let workspace = generate_in.with_context(|| {
            format!("{missing} is missing; use a full package, or let --generate run this one's code to make its tests")
        })?;
        generate::run(
            workspace,
            archive,
            problem,
            &tests,
            &JudgeTable::default().overridden_by(&draft.keys)?,
        )?;
    }
    let mut is_scored = true;
    match scoring::groups(testset, &tests) {
        Ok(groups) if groups.is_empty() => {}
        Ok(groups) => draft.set("groups", serde_json::to_value(groups)?),
        Err(error) => {
            is_scored = false;
            draft.leave_unsettled(
                "groups",
                format!("its scoring is left out, so every case must pass: {error:#}"),
            );
        }
    }
    if judging.attribute("treat-points-from-checker-as-percent") == Some("true") {
        draft.set("points-in-percent", true);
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

/// Has each C++ program that was imported built by the standard that the package states for it.
fn set_cpp_standards(draft: &mut Draft, problem: Node) {
    let assets = at(problem, "assets").into_iter().flat_map(|assets| assets.descendants());
    let sources = Vec::from_iter(assets.filter_map(|asset| source_of(asset).ok()));
    let mut years = Keys::new();
    for (place, content) in &draft.files {
        let program = match place {
            Place::Helper(role, _) => role.suffix(),
            Place::Solution(path) => path,
            Place::Fixture(_) | Place::BesideHelpers(_) => continue,
        };
        let source =
            sources.iter().find(|it| matches!(content, Content::Member(path) if *path == it.path));
        if let Some(year) = source.and_then(|source| source.cpp_standard) {
            years.insert(program.to_owned(), year.into());
        }
    }
    match years.values().next() {
        None => {}
        Some(year) if years.values().all(|other| other == year) => {
            draft.set("cpp-standard", year.clone())
        }
        Some(_) => draft.set("cpp-standard", years),
    }
}

/// In a run-twice problem, the checker or the interactor writes the second run's input.
fn set_passes(draft: &mut Draft, problem: Node, judging: Node) -> Result<()> {
    match judging.attribute("run-count") {
        None | Some("1") => return Ok(()),
        Some("2") => draft.set("passes", 2),
        Some(other) => bail!("its run-count is {other}, and only 1 and 2 are supported"),
    }
    let is_interactive = draft.has_helper(Role::Interact);
    ensure!(
        is_interactive || draft.has_helper(Role::Check),
        "its run-count is 2, but no helper of its own makes the second input"
    );
    let runs = at(problem, "assets/interactor/runs/run");
    if is_interactive && !runs.iter().any(|it| it.text().map(str::trim) == Some("2")) {
        draft.set("interactive-passes", 1);
    }
    let input = if is_interactive { "the test's own" } else { "the second run's" };
    draft.leave_unsettled(
        "last-check",
        format!("accounts of run-twice differ on the input of the last check; here it is {input}"),
    );
    Ok(())
}

fn source_of(asset: Node) -> Result<Source> {
    let source = |key| at(asset, "source").first().and_then(|it| it.attribute(key));
    let path =
        source("path").with_context(|| format!("its {} has no source", asset.tag_name().name()))?;
    Ok(Source {
        path: inside(path)?,
        is_python_2: matches!(source("type"), Some("python.2" | "python.pypy2")),
        cpp_standard: source("type").and_then(|kind| kind.rsplit_once("++")?.1.parse().ok()),
    })
}

fn main_solution<'a>(problem: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    at(problem, "assets/solutions/solution")
        .into_iter()
        .find(|it| it.attribute("tag") == Some("main"))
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
        && let Some(extension) = known_extension(&main.name()).filter(|_| archive.has(&main.path))
    {
        draft
            .files
            .push((Place::Helper(Role::Reference, extension.into()), Content::Member(main.path)));
    }
}

fn parse(text: &str) -> Result<Document<'_>> {
    // The parser compares each attribute with all others of its element, and namespaces likewise.
    let attributes = text.split('<').map(|tag| tag.matches('=').count());
    ensure!(
        attributes.chain([text.matches("xmlns").count()]).all(|it| it <= MOST_ATTRIBUTES),
        "an element has over {MOST_ATTRIBUTES} attributes or namespaces"
    );
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)?;
    ensure!(
        document.descendants().all(|it| it.ancestors().nth(MOST_LEVELS + 1).is_none()),
        "it is nested over {MOST_LEVELS} levels deep"
    );
    Ok(document)
}

/// The elements at a path of tags. A tag alone is not enough, since checkers have testsets too.
fn at<'a>(from: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![from], |nodes, tag| {
        nodes.iter().flat_map(Node::children).filter(|it| it.has_tag_name(tag)).collect()
    })
}

fn inside(path: &str) -> Result<String> {
    resolve("", path)
        .with_context(|| format!("{MARK} names {path:?}, which lies outside the package"))
}

/// The judge-table key that replaces one of testlib's stock checkers, so that no compiler is
/// needed.
fn stock_checker(name: &str) -> Option<(&'static str, Value)> {
    Some(match name.strip_prefix("std::")?.strip_suffix(".cpp")? {
        "wcmp" => ("compare", "tokens".into()),
        "lcmp" => ("compare", "lines".into()),
        "fcmp" => ("compare", "fcmp".into()),
        "rcmp4" => ("float-tolerance", 1e-4.into()),
        "rcmp6" => ("float-tolerance", 1e-6.into()),
        "rcmp9" => ("float-tolerance", 1e-9.into()),
        _ => return None,
    })
}

fn add_helpers(draft: &mut Draft, archive: &Archive, problem: Node) -> Result<()> {
    let roles = [
        (Role::Check, "checker"),
        (Role::Interact, "interactor"),
        (Role::Validate, "validators/validator"),
    ];
    for (role, tag) in roles {
        for asset in at(problem, &format!("assets/{tag}")) {
            if let Some((key, value)) = asset.attribute("name").and_then(stock_checker) {
                draft.set(key, value);
                draft.set("ignore-case", false);
                continue;
            }
            let source = source_of(asset)?;
            let (name, path) = (source.name(), source.path);
            if draft.has_helper(role) {
                draft
                    .remarks
                    .push(format!("{path} is left out: a problem has one {}", role.noun()));
            } else if role == Role::Validate && known_extension(&name).is_none() {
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
        draft.set("interactive", true);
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
        } else if [".h", ".hpp", ".hh", ".inc", ".py"].iter().any(|it| path.ends_with(it))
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
    draft.set_limit("time-limit-ms", Some(number("time-limit")? as f64));
    draft.note_missing_time_limit("the package");
    draft.set_limit("memory-limit-mib", Some(number("memory-limit")?.div_ceil(1 << 20) as f64));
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
        let group = test.group().filter(|_| draft.has_helper(Role::Validate));
        let arguments = group
            .map(|it| ("validator-args".to_owned(), ["--testset", "tests", "--group", it].into()));
        let points = is_scored.then(|| ("points".to_owned(), points.unwrap_or(0.0).into()));
        cases.push((name.clone(), Keys::from_iter(arguments.into_iter().chain(points))));
    }
    draft.set_by_case(cases)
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
