//! Imports the helpers and the solutions of a Polygon package.

use std::collections::BTreeMap;

use anyhow::Result;
use roxmltree::Node;
use xtask_runner::problem::{
    Compare, CppStandard, Expectation, Language, Layer, Role, is_included,
};

use super::source::{Source, TESTLIB, main_solution};
use super::xml::{element_with, elements, package_path};
use crate::import::archive::{Archive, file_name};
use crate::import::draft::{Content, Draft, Place};
use crate::import::helper_files::place_single_file;
use crate::import::solutions::{self, Solution};

const HELPER_ELEMENTS: [(Role, &str); 3] = [
    (Role::Check, "assets/checker"),
    (Role::Interact, "assets/interactor"),
    (Role::Validate, "assets/validators/validator"),
];

pub fn add_helpers(draft: &mut Draft, archive: &Archive, problem: Node) -> Result<()> {
    for (role, path) in HELPER_ELEMENTS {
        for helper in elements(problem, path) {
            add_helper(draft, role, helper)?;
        }
    }
    if draft.has_helper(Role::Interact) {
        draft.table.interactive = Some(true);
    }
    add_resources(draft, archive, problem)
}

fn add_helper(draft: &mut Draft, role: Role, helper: Node) -> Result<()> {
    if let Some(layer) = helper.attribute("name").and_then(standard_checker) {
        draft.table = draft.table.merge(&layer);
        return Ok(());
    }

    let source = Source::of(helper)?;
    let name = source.name();
    let path = source.path;
    if draft.has_helper(role) {
        draft.remarks.push(format!("{path} is left out: a problem has one {}", role.noun()));
    } else if role == Role::Validate && Language::of(&name).is_none() {
        let remark = format!("the validator {path} is left out: its language is not supported");
        draft.remarks.push(remark);
    } else {
        let place = place_single_file(draft, role, &name);
        draft.add_member(place, path);
    }
    Ok(())
}

/// The keys that replace one of testlib's standard checkers, so that no compiler is needed.
fn standard_checker(name: &str) -> Option<Layer> {
    let mut layer = Layer { ignore_case: Some(false), ..Layer::default() };
    match name {
        "std::wcmp.cpp" => layer.compare = Some(Compare::Tokens),
        "std::lcmp.cpp" => layer.compare = Some(Compare::Lines),
        "std::fcmp.cpp" => layer.compare = Some(Compare::Fcmp),
        "std::rcmp4.cpp" => layer.float_tolerance = Some(1e-4),
        "std::rcmp6.cpp" => layer.float_tolerance = Some(1e-6),
        "std::rcmp9.cpp" => layer.float_tolerance = Some(1e-9),
        _ => return None,
    }
    Some(layer)
}

/// Adds the headers and the Python modules that the helpers may need.
fn add_resources(draft: &mut Draft, archive: &Archive, problem: Node) -> Result<()> {
    let mut paths = vec![TESTLIB.to_owned()];
    for resource in elements(problem, "files/resources/file") {
        let path = package_path(resource.attribute("path").unwrap_or_default())?;
        let is_grader = element_with(resource, "assets/asset", "name", "solution").is_some();
        if is_grader {
            let message = format!(
                "{path} is left out: a grader that is added to a solution is not supported"
            );
            draft.leave_unsettled("grader", message);
            continue;
        }
        let is_library = is_included(&path) || Language::of(&path) == Some(Language::Python);
        if is_library && !paths.contains(&path) {
            paths.push(path);
        }
    }

    if !Role::ALL.into_iter().any(|role| draft.has_helper(role)) {
        return Ok(());
    }
    for path in paths {
        if archive.has(&path) {
            let name = file_name(&path).to_owned();
            draft.add_member(Place::BesideHelpers(name), path);
        }
    }
    Ok(())
}

pub fn add_solutions(draft: &mut Draft, archive: &Archive, problem: Node) {
    let mut solutions = Vec::new();
    for element in elements(problem, "assets/solutions/solution") {
        let solution = match Source::of(element) {
            Ok(source) if archive.has(&source.path) => Solution {
                path: source.name(),
                expectation: element.attribute("tag").and_then(expectation),
            },
            Ok(source) => missing_solution(&source.path),
            Err(_) => missing_solution(""),
        };
        solutions.push(solution);
    }
    solutions::add(draft, solutions);
}

/// A solution that is only named in the remark on those that are left out.
fn missing_solution(path: &str) -> Solution {
    Solution { path: format!("{path} (missing)"), expectation: None }
}

fn expectation(tag: &str) -> Option<Expectation> {
    match tag {
        "main" | "accepted" => Some(Expectation::Accepted),
        "wrong-answer" | "presentation-error" => Some(Expectation::WrongAnswer),
        "time-limit-exceeded" => Some(Expectation::TimeLimit),
        "memory-limit-exceeded" => Some(Expectation::RuntimeError),
        "rejected" | "time-limit-exceeded-or-memory-limit-exceeded" => Some(Expectation::Rejected),
        _ => None,
    }
}

/// Makes the main solution the reference, if it can be run here.
pub fn add_reference(draft: &mut Draft, archive: &Archive, problem: Node) {
    if let Some(solution) = main_solution(problem)
        && let Ok(source) = Source::of(solution)
        && let Some(language) = Language::of(source.name())
        && archive.has(&source.path)
    {
        let place = Place::Helper(Role::Reference, language.usual_ending().to_owned());
        draft.add_member(place, source.path);
    }
}

/// Records the C++ standard that the package states for each imported program.
pub fn set_cpp_standards(draft: &mut Draft, problem: Node) {
    let assets = elements(problem, "assets").into_iter().flat_map(|assets| assets.descendants());
    let sources: Vec<Source> = assets.filter_map(|asset| Source::of(asset).ok()).collect();

    let mut years = BTreeMap::new();
    for (place, content) in &draft.files {
        let program = match place {
            Place::Helper(role, _) => role.suffix(),
            Place::Solution(path) => path,
            Place::Fixture(_) | Place::BesideHelpers(_) => continue,
        };
        if let Content::Member(path) = content
            && let Some(source) = sources.iter().find(|source| source.path == *path)
            && let Some(year) = source.cpp_standard
        {
            years.insert(program.to_owned(), year);
        }
    }

    let Some(&first_year) = years.values().next() else { return };
    if years.values().all(|&year| year == first_year) {
        draft.table.cpp_standard = Some(CppStandard::ForAll(first_year));
    } else {
        draft.table.cpp_standard = Some(CppStandard::ByProgram(years));
    }
}
