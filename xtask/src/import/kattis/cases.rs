//! The cases of a Kattis package, each with the settings of its groups.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xtask_runner::problem::{Layer, yaml};
use xtask_support::text;

use super::flags::Validators;
use super::package_files::{is_ignored, read_yaml};
use crate::import::archive::Archive;
use crate::import::draft::{Content, Draft, Place};

/// Returns their names.
pub fn add_cases(
    draft: &mut Draft,
    archive: &mut Archive,
    yaml: &mut yaml::Reader,
    validators: &Validators,
) -> Result<Vec<String>> {
    let (mut cases, mut have_files, mut has_args) = (Vec::new(), None, None);
    for group in ["data/sample", "data/secret"] {
        ensure!(
            !archive.has("data") && !archive.has(group),
            "{group} is not a folder within the package"
        );
        archive.ensure_readable(group)?;
        for file in archive.files_in(group).into_iter().filter(|it| !is_ignored(it)) {
            if file.contains(".files/") {
                have_files.get_or_insert(format!("{group}/{file}"));
                continue;
            }
            let Some(stem) = file.strip_suffix(".in") else { continue };
            let path = format!("{group}/{stem}");
            let name = path["data/".len()..].to_owned();
            for extension in ["in", "ans"] {
                if archive.has(&format!("{path}.{extension}")) {
                    draft.files.push((
                        Place::Fixture(format!("{name}.{extension}")),
                        Content::Member(format!("{path}.{extension}")),
                    ));
                } else if validators.output.is_none() {
                    draft.remarks.push(format!("{path}.in has no .ans"));
                }
            }
            let settings = settings_of(archive, yaml, &path)?;
            if settings.contains_key("args") {
                has_args.get_or_insert(path.clone());
            }
            let layer = validators.layer(&settings);
            cases.push((name, layer.with_context(|| format!("the flags of {path}"))?));
        }
    }
    if let Some(file) = have_files {
        let text =
            format!("{file} and its like are left out: extra files for a case are not supported");
        draft.leave_unsettled("files", text);
    }
    if let Some(case) = has_args {
        draft.leave_unsettled("args", format!("args, which {case} has, is not supported"));
    }
    if let Some(text) = strays(archive, &cases) {
        draft.leave_unsettled("cases", text);
    }
    if cases.is_empty() {
        draft.remarks.push("the package has no cases in data/sample or data/secret".into());
    }
    let names = cases.iter().map(|(name, _)| name.clone()).collect();
    draft.set_by_case(&cases)?;
    Ok(names)
}

/// Names the files in `data` that look like a case, and by the format are none.
fn strays(archive: &Archive, cases: &[(String, Layer)]) -> Option<String> {
    let names: BTreeSet<&str> = cases.iter().map(|(name, _)| name.as_str()).collect();
    let is_stray = |file: &String| {
        let tests_validators = file.starts_with("invalid_") || file.starts_with("valid_");
        let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
        let is_taken = names.contains(stem) && ["in", "ans"].contains(&extension);
        ["in", "ans"].contains(&&*extension.to_lowercase())
            && !is_taken
            && !tests_validators
            && !is_ignored(file)
    };
    let strays: Vec<String> = archive.files_in("data").into_iter().filter(is_stray).collect();
    let (first, more) = (strays.first()?, text::and_more(strays.len() - 1));
    Some(format!("left out: data/{first}{more}; a case is a .in under data/sample or data/secret"))
}

/// The keys of the case's own file, over those of each group that it is in.
pub fn settings_of(
    archive: &mut Archive,
    yaml: &mut yaml::Reader,
    case: &str,
) -> Result<yaml::Map> {
    let folders = case.match_indices('/').map(|(end, _)| &case[..end]);
    let groups = folders
        .flat_map(|folder| ["testdata", "test_group"].map(|name| format!("{folder}/{name}.yaml")));
    let mut settings = yaml::Map::new();
    for name in groups.chain([format!("{case}.yaml")]) {
        if let Value::Object(keys) = read_yaml(archive, yaml, &name)? {
            settings.extend(keys);
        }
    }
    Ok(settings)
}
