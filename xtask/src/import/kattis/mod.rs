//! A package in the Kattis format, legacy or 2025-09.

mod cases;
mod flags;
mod package_files;
mod programs;
mod scoring;
mod submissions;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use xtask_runner::judging::HELPER_LIMITS;
use xtask_runner::problem::table::key;
use xtask_runner::problem::{CppStandard, Group, Language, Objective, Protocol, Scoring, yaml};
use xtask_support::text;

use self::cases::add_cases;
use self::flags::{Validators, words};
use self::package_files::read_yaml;
use self::programs::{add_input_validator, add_output_validator, mark_python_2};
use self::scoring::Scorer;
use super::archive::Archive;
use super::domjudge;
use super::draft::{Content, Draft, Place, as_limit};
use super::marks::{DOMJUDGE_MARK, KATTIS_MARK};

/// Folders that would change a verdict on the real judge, and what they are for.
const UNSUPPORTED: [(&str, &str); 4] = [
    ("include", "code that is added to a submission"),
    ("static_validator", "static validation"),
    ("graders", "a grader"),
    ("grader", "a grader"),
];

/// Folders that only test the package itself, and what they are for.
const SELF_TESTS: [(&str, &str); 4] = [
    ("answer_validators", "validating answers"),
    ("data/invalid_input", "testing the input validator"),
    ("data/invalid_output", "testing the output validator"),
    ("data/valid_output", "testing the output validator"),
];

pub fn draft(archive: &mut Archive) -> Result<Draft> {
    let mut yaml = yaml::Reader::default();
    let about = read_yaml(archive, &mut yaml, KATTIS_MARK)?;
    let is_legacy = match about["problem_format_version"].as_str().unwrap_or("legacy") {
        "legacy" | "legacy-icpc" => true,
        "2025-09" | "2023-07" | "2023-07-draft" => false,
        other => bail!(
            "version {other:?} of the Kattis format is not supported, only legacy and 2025-09"
        ),
    };
    let name = &about["name"];
    let beside = domjudge::setting(archive, "name")?;
    let title = name
        .as_str()
        .or(name["en"].as_str())
        .or_else(|| name.as_object()?.values().next()?.as_str());
    let mut draft = Draft {
        title: title.or(beside.as_deref()).unwrap_or(&archive.name).to_owned(),
        short_name: Some(archive.name.clone()),
        ..Draft::default()
    };
    draft.table.judge = Some("kattis".to_owned());
    draft.table.protocol = Some(Protocol::Kattis);
    set_limits(&mut draft, &about["limits"], archive)?;

    let kinds = [words(&about["type"]), words(&about["validation"])].concat();
    for kind in &kinds {
        match kind.as_str() {
            "pass-fail" | "default" | "custom" | "scoring" | "score" => {}
            "interactive" => draft.table.interactive = Some(true),
            "multi-pass" => {
                let passes = about["limits"]["validation_passes"].as_str().unwrap_or("2").parse();
                draft.table.passes =
                    Some(passes.context("limits.validation_passes is not a count")?);
            }
            _ => bail!("it is a {kind} problem, which is not supported"),
        }
    }

    for (folder, purpose) in UNSUPPORTED {
        if !archive.files_in(folder).is_empty() {
            draft.leave_unsettled(
                folder,
                format!("{folder}/ is left out: {purpose} is not supported"),
            );
        }
    }
    for (folder, purpose) in SELF_TESTS {
        if !archive.files_in(folder).is_empty() {
            draft.remarks.push(format!("{folder}/ is left out: {purpose} is not supported"));
        }
    }
    if about["constants"].as_object().is_some_and(|it| !it.is_empty()) {
        let text = "constants are not supported: each {{name}} in a helper is left as it is";
        draft.leave_unsettled("constants", text);
    }

    let languages = words(&about["languages"]);
    if !languages.is_empty() && !languages.iter().any(|it| it == "all" || it == "rust") {
        draft.remarks.push(format!(
            "its languages are {}, and Rust is not among them",
            languages.join(", ")
        ));
    }

    for key in ["special_compare", "special_run"] {
        if domjudge::setting(archive, key)?.is_some() {
            draft.leave_unsettled(key, format!("{key} in {} is not supported", DOMJUDGE_MARK));
        }
    }

    if is_legacy {
        mark_python_2(archive);
    }
    let has = |kind: &str| kinds.iter().any(|it| it == kind);
    let is_declared = is_legacy.then(|| has("custom"));
    let validators = Validators {
        output: add_output_validator(&mut draft, archive, has("interactive"), is_declared)?,
        input: add_input_validator(&mut draft, archive)?,
        output_flags: words(&about["validator_flags"]),
    };
    let cases = &add_cases(&mut draft, archive, &mut yaml, &validators)?;
    if (has("scoring") || has("score")) && !cases.is_empty() {
        let scorer = match validators.output {
            Some(_) if has("score") => Scorer::Always,
            Some(_) if !is_legacy => Scorer::Perhaps,
            _ => Scorer::Never,
        };
        let groups = scoring::Reader { archive, yaml: &mut yaml, cases, scorer }.groups(is_legacy);
        let minimises = ["grading", "scoring"].iter().any(|&it| about[it]["objective"] == "min");
        if let Err(error) = groups.and_then(|it| set_scoring(&mut draft, &it, minimises)) {
            draft.leave_unsettled(
                key::GROUPS,
                format!("its scoring is left out, so every case must pass: {error:#}"),
            );
        }
    }
    if let Err(error) = submissions::add(&mut draft, archive, &mut yaml) {
        let count = text::count(submissions::all(archive).len(), "solution");
        draft.remarks.push(format!("left out {count}: {error:#}"));
    }
    let is_grave = |path: &str| path.starts_with("tle/") || path.starts_with("re/");
    if is_legacy
        && draft.files.iter().any(|(place, _)| matches!(place, Place::Solution(it) if is_grave(it)))
    {
        draft.table.lenient_solutions = Some(true);
    }
    let has_solutions = draft.files.iter().any(|(place, _)| matches!(place, Place::Solution(_)));
    if has_solutions && draft.table.groups.is_some() {
        draft.table.partial_ac = Some(true);
    }
    let is_cpp = |content: &Content| matches!(content, Content::Member(path) if Language::of(path) == Some(Language::Cpp));
    if draft.files.iter().any(|(_, content)| is_cpp(content)) {
        draft.table.cpp_standard = Some(CppStandard::ForAll(23));
    }
    Ok(draft)
}

fn set_scoring(draft: &mut Draft, groups: &[Group], minimises: bool) -> Result<()> {
    ensure!(
        !minimises || groups.iter().all(|it| it.points.is_none()),
        "it has fixed points, and fewer are better"
    );
    if groups.iter().any(|it| it.points.is_none() && it.scoring != Scoring::All) {
        draft.table.objective = Some(if minimises { Objective::Min } else { Objective::Max });
    }
    draft.table.groups = Some(groups.to_vec());
    Ok(())
}

fn set_limits(draft: &mut Draft, limits: &Value, archive: &mut Archive) -> Result<()> {
    let number = |key: &str| match &limits[key] {
        Value::Null => Ok(None),
        value => value
            .as_str()
            .and_then(|it| it.parse::<f64>().ok())
            .filter(|&it| it > 0.0 && it.is_finite())
            .map(Some)
            .with_context(|| format!("limits.{key} is {value}, not a positive number")),
    };
    let seconds =
        number("time_limit")?.map_or_else(|| domjudge::seconds(archive), |it| Ok(Some(it)))?;
    for (key, ours) in [
        ("validation_time", HELPER_LIMITS.time.as_secs()),
        ("validation_memory", HELPER_LIMITS.memory >> 20),
    ] {
        if number(key)?.is_some_and(|it| it > ours as f64) {
            draft.remarks.push(format!("limits.{key} is not supported: here it is {ours}"));
        }
    }
    if let Some(seconds) = seconds {
        draft.table.time_limit_ms = as_limit(seconds * 1000.0);
    }
    draft.note_missing_time_limit("the package");
    draft.table.memory_limit_mib = as_limit(number("memory")?.unwrap_or(2048.0));
    draft.give_stack_all_memory();
    draft.table.output_limit_mib = as_limit(number("output")?.unwrap_or(8.0));
    if let Some(kibibytes) = number("code")? {
        draft.table.size_limit = as_limit(kibibytes * 1024.0).map(|bytes| bytes.get() as usize);
    }
    Ok(())
}
