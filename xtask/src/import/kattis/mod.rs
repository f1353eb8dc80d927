//! Imports a package in the Kattis format, legacy or 2025-09.

mod cases;
mod flags;
mod package_files;
mod problem_yaml;
mod programs;
mod scoring;
mod submissions;

use anyhow::{Result, ensure};
use xtask_runner::problem::{CppStandard, Language, Objective, Protocol, Role, Scoring, yaml};
use xtask_support::text;

use self::flags::Validators;
use self::problem_yaml::{ProblemYaml, Version};
use self::programs::Validation;
use self::scoring::{TestData, ValidatorScores};
use super::archive::Archive;
use super::domjudge;
use super::draft::{Content, Draft, Place};
use super::marks::DOMJUDGE_MARK;

/// Folders that would change a verdict on the real judge, and what they are for.
const UNSUPPORTED_FOLDERS: [(&str, &str); 4] = [
    ("include", "code that is added to a submission"),
    ("static_validator", "static validation"),
    ("graders", "a grader"),
    ("grader", "a grader"),
];

/// Folders that only test the package itself, and what they are for.
const SELF_TEST_FOLDERS: [(&str, &str); 4] = [
    ("answer_validators", "validating answers"),
    ("data/invalid_input", "testing the input validator"),
    ("data/invalid_output", "testing the output validator"),
    ("data/valid_output", "testing the output validator"),
];

pub fn draft(archive: &mut Archive) -> Result<Draft> {
    let mut yaml = yaml::Reader::default();
    let problem = ProblemYaml::read(archive, &mut yaml)?;

    let mut draft = Draft {
        title: title(&problem, archive)?,
        short_name: Some(archive.name.clone()),
        ..Draft::default()
    };
    draft.table.judge = Some("kattis".to_owned());
    draft.table.protocol = Some(Protocol::Kattis);
    problem.set_limits(&mut draft, archive)?;
    problem.set_type(&mut draft)?;
    note_unsupported_folders(&mut draft, archive);
    note_unsupported_keys(&mut draft, archive, &problem)?;

    if problem.version == Version::Legacy {
        programs::mark_python_2(archive);
    }
    let validators = add_validators(&mut draft, archive, &problem)?;
    let cases = cases::add_cases(&mut draft, archive, &mut yaml, &validators)?;

    let is_scored = problem.has_type("scoring") || problem.has_type("score");
    if is_scored && !cases.is_empty() {
        let mut data = TestData { archive, yaml: &mut yaml, cases: &cases };
        if let Err(error) = set_scoring(&mut draft, &mut data, &problem, &validators) {
            draft.note_unsupported_scoring(&error);
        }
    }

    if let Err(error) = submissions::add(&mut draft, archive, &mut yaml) {
        let count = text::count(submissions::all(archive).len(), "solution");
        draft.remarks.push(format!("left out {count}: {error:#}"));
    }
    set_solution_rules(&mut draft, problem.version);

    if draft.files.iter().any(|(_, content)| is_cpp(content)) {
        draft.table.cpp_standard = Some(CppStandard::ForAll(23));
    }
    Ok(draft)
}

fn title(problem: &ProblemYaml, archive: &mut Archive) -> Result<String> {
    let domjudge_title = domjudge::setting(archive, "name")?;
    let title = problem.title().or(domjudge_title.as_deref());
    Ok(title.unwrap_or(&archive.name).to_owned())
}

fn note_unsupported_folders(draft: &mut Draft, archive: &Archive) {
    for (folder, purpose) in UNSUPPORTED_FOLDERS {
        if !archive.files_in(folder).is_empty() {
            let message = format!("{folder}/ is left out: {purpose} is not supported");
            draft.leave_unsettled(folder, message);
        }
    }
    for (folder, purpose) in SELF_TEST_FOLDERS {
        if !archive.files_in(folder).is_empty() {
            draft.remarks.push(format!("{folder}/ is left out: {purpose} is not supported"));
        }
    }
}

fn note_unsupported_keys(
    draft: &mut Draft,
    archive: &mut Archive,
    problem: &ProblemYaml,
) -> Result<()> {
    if problem.has_constants() {
        let message = "constants are not supported: each {{name}} in a helper is left as it is";
        draft.leave_unsettled("constants", message);
    }

    let languages = problem.languages();
    let names_rust = languages.iter().any(|language| matches!(language.as_str(), "all" | "rust"));
    if !languages.is_empty() && !names_rust {
        let languages = languages.join(", ");
        draft.remarks.push(format!("its languages are {languages}, and Rust is not among them"));
    }

    for key in ["special_compare", "special_run"] {
        if domjudge::setting(archive, key)?.is_some() {
            draft.leave_unsettled(key, format!("{key} in {DOMJUDGE_MARK} is not supported"));
        }
    }
    Ok(())
}

fn add_validators(
    draft: &mut Draft,
    archive: &Archive,
    problem: &ProblemYaml,
) -> Result<Validators> {
    let role = if problem.has_type("interactive") { Role::Interact } else { Role::Check };
    let validation = match problem.version {
        Version::Legacy if problem.has_type("custom") => Validation::Custom,
        Version::Legacy => Validation::Default,
        Version::Modern => Validation::CustomIfPresent,
    };
    let output = programs::add_output_validator(draft, archive, role, validation)?;
    let input = programs::add_input_validator(draft, archive)?;
    Ok(Validators { input, output, output_flags: problem.validator_flags() })
}

/// Sets the groups and the objective. After an error, the draft is as it was.
fn set_scoring(
    draft: &mut Draft,
    data: &mut TestData,
    problem: &ProblemYaml,
    validators: &Validators,
) -> Result<()> {
    let scores = match validators.output {
        Some(_) if problem.has_type("score") => ValidatorScores::Always,
        Some(_) if problem.version == Version::Modern => ValidatorScores::Perhaps,
        _ => ValidatorScores::Never,
    };
    let groups = scoring::groups(data, problem.version, scores)?;

    let objective = if problem.prefers_lower_scores() { Objective::Min } else { Objective::Max };
    let has_fixed_points = groups.iter().any(|group| group.points.is_some());
    ensure!(
        objective == Objective::Max || !has_fixed_points,
        "a lower score is better by problem.yaml, yet a group gives fixed points for being passed"
    );

    let has_open_scores =
        groups.iter().any(|group| group.points.is_none() && group.scoring != Scoring::All);
    if has_open_scores {
        draft.table.objective = Some(objective);
    }
    draft.table.groups = Some(groups);
    Ok(())
}

/// Sets the keys by which the solutions' verdicts are checked as Kattis checks them.
fn set_solution_rules(draft: &mut Draft, version: Version) {
    let mut has_solutions = false;
    let mut expects_timeout_or_crash = false;
    for place in draft.places() {
        if let Place::Solution(path) = place {
            has_solutions = true;
            expects_timeout_or_crash |= path.starts_with("tle/") || path.starts_with("re/");
        }
    }

    if version == Version::Legacy && expects_timeout_or_crash {
        draft.table.lenient_solutions = Some(true);
    }
    if has_solutions && draft.table.groups.is_some() {
        draft.table.partial_ac = Some(true);
    }
}

fn is_cpp(content: &Content) -> bool {
    matches!(content, Content::Member(path) if Language::of(path) == Some(Language::Cpp))
}
