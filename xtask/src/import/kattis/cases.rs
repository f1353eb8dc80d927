//! Imports the cases of a Kattis package, each with the settings of its groups.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use xtask_runner::problem::yaml;
use xtask_support::text;

use super::flags::Validators;
use super::package_files::{settings_of, visible_files_in};
use crate::import::archive::Archive;
use crate::import::draft::{Draft, Place};

/// Returns the names of the cases, such as `secret/g1/1`.
pub fn add_cases(
    draft: &mut Draft,
    archive: &mut Archive,
    yaml: &mut yaml::Reader,
    validators: &Validators,
) -> Result<Vec<String>> {
    let mut cases = Vec::new();
    let mut first_extra_file = None;
    let mut first_case_with_args = None;
    for group in ["sample", "secret"] {
        let folder = format!("data/{group}");
        let is_file = archive.has("data") || archive.has(&folder);
        ensure!(!is_file, "{folder} is not a folder within the package");
        archive.ensure_readable(&folder)?;

        for file in visible_files_in(archive, &folder) {
            if file.contains(".files/") {
                first_extra_file.get_or_insert(format!("{folder}/{file}"));
                continue;
            }
            let Some(stem) = file.strip_suffix(".in") else { continue };
            let name = format!("{group}/{stem}");
            add_case_files(draft, archive, &name, validators);

            let path = format!("data/{name}");
            let settings = settings_of(archive, yaml, &path)?;
            let layer =
                validators.layer(&settings).with_context(|| format!("the flags of {path}"))?;
            cases.push((name, layer));
            if settings.contains_key("args") {
                first_case_with_args.get_or_insert(path);
            }
        }
    }
    let names: Vec<String> = cases.iter().map(|(name, _)| name.clone()).collect();

    if let Some(file) = first_extra_file {
        let message =
            format!("{file} and its like are left out: extra files for a case are not supported");
        draft.leave_unsettled("files", message);
    }
    if let Some(case) = first_case_with_args {
        draft.leave_unsettled("args", format!("args, which {case} has, is not supported"));
    }
    note_stray_files(draft, archive, &names);
    if cases.is_empty() {
        draft.remarks.push("the package has no cases in data/sample or data/secret".to_owned());
    }

    draft.set_by_case(&cases)?;
    Ok(names)
}

/// Adds the input and the answer of a case. Only a custom validator can do without an answer.
fn add_case_files(draft: &mut Draft, archive: &Archive, name: &str, validators: &Validators) {
    for extension in ["in", "ans"] {
        let file = format!("{name}.{extension}");
        let path = format!("data/{file}");
        if archive.has(&path) {
            draft.add_member(Place::Fixture(file), path);
        } else if validators.output.is_none() {
            draft.remarks.push(format!("data/{name}.in has no .ans"));
        }
    }
}

/// Warns of files in `data` that look like those of a case, but that the format does not take for one.
fn note_stray_files(draft: &mut Draft, archive: &Archive, case_names: &[String]) {
    let case_names: BTreeSet<&str> = case_names.iter().map(String::as_str).collect();
    let mut strays = visible_files_in(archive, "data");
    strays.retain(|file| is_stray(file, &case_names));

    let [first, others @ ..] = strays.as_slice() else { return };
    let more = text::and_more(others.len());
    draft.leave_unsettled(
        "cases",
        format!("left out: data/{first}{more}; a case is a .in under data/sample or data/secret"),
    );
}

fn is_stray(file: &str, case_names: &BTreeSet<&str>) -> bool {
    let Some((stem, extension)) = file.rsplit_once('.') else { return false };
    let looks_like_case = matches!(extension.to_lowercase().as_str(), "in" | "ans");
    let is_imported = case_names.contains(stem) && matches!(extension, "in" | "ans");
    let tests_validators = file.starts_with("invalid_") || file.starts_with("valid_");
    looks_like_case && !is_imported && !tests_validators
}
