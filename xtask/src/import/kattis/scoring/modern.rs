//! Scoring in the 2025-09 format, where a folder in `secret/` with a settings file is a group.

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use xtask_runner::problem::{Group, Scoring, yaml};

use super::test_data::{TestData, group_name, group_of, is_folder, score_at};
use crate::import::kattis::flags::words_at;
use crate::import::kattis::package_files::read_yaml;

const SECRET: &str = "secret/";

/// The keys that a draft of the format had under `scoring`, each with its final name.
const DRAFT_KEYS: [(&str, &str); 4] = [
    ("score", "max_score"),
    ("aggregation", "score_aggregation"),
    ("require_pass", "require_pass"),
    ("require-pass", "require_pass"),
];

pub fn groups(data: &mut TestData) -> Result<Vec<Group>> {
    let mut groups = secret_groups(data)?;
    for group in &groups {
        let is_pass_fail = group.scoring == Scoring::All;
        ensure!(
            !is_pass_fail || group.points.is_some(),
            "{} is pass-fail, but has no max_score",
            group.name
        );
    }

    if data.children("sample/").is_empty() {
        for group in &mut groups {
            group.needs.retain(|needed| needed != "sample");
        }
    } else if groups.iter().flat_map(|group| &group.needs).any(|needed| needed == "sample") {
        groups.insert(0, group_of("sample/", None, Scoring::All));
    }

    for needed in groups.iter().flat_map(|group| &group.needs) {
        let exists = groups.iter().any(|group| group.name == *needed);
        ensure!(exists, "require_pass names {needed}, which is no group");
    }
    Ok(groups)
}

/// The groups in `secret/`, or else that folder as one group.
fn secret_groups(data: &mut TestData) -> Result<Vec<Group>> {
    let settings = own_settings(data, SECRET)?.unwrap_or_default();
    let secret = read_group(SECRET, &settings, Some(100.0), Scoring::Sum)?;

    let children = data.children(SECRET);
    let mut groups = Vec::new();
    for folder in children.iter().filter(|child| is_folder(child)) {
        if let Some(settings) = own_settings(data, folder)? {
            let mut group = read_group(folder, &settings, None, Scoring::All)?;
            group.needs.extend_from_slice(&secret.needs);
            groups.push(group);
        }
    }
    if groups.is_empty() || secret.scoring == Scoring::All {
        return Ok(vec![secret]);
    }

    ensure!(secret.scoring == Scoring::Sum, "data/secret takes the least of its groups' scores");
    ensure!(groups.len() == children.len(), "data/secret has cases outside its groups");
    if let Some(max_score) = secret.points {
        let total: Option<f64> = groups.iter().map(|group| group.points).sum();
        ensure!(
            total.is_some_and(|total| total <= max_score),
            "the groups of data/secret can score more than its max_score"
        );
    }
    Ok(groups)
}

/// The keys in a folder's own settings file, if it has one, without any that it inherits.
fn own_settings(data: &mut TestData, folder: &str) -> Result<Option<yaml::Map>> {
    let files = ["test_group", "testdata"].map(|stem| format!("data/{folder}{stem}.yaml"));
    let Some(file) = files.iter().find(|file| data.archive.has(file)) else { return Ok(None) };
    let mut settings = match read_yaml(data.archive, data.yaml, file)? {
        Value::Object(keys) => keys,
        _ => yaml::Map::new(),
    };

    if let Some(Value::Object(draft_keys)) = settings.remove("scoring") {
        let may_be_sum = draft_keys.get("aggregation").is_none_or(|name| name == "sum");
        let is_ambiguous = draft_keys.contains_key("score") && folder != SECRET && may_be_sum;
        ensure!(!is_ambiguous, "the score in {file} may be that of each case or that of the group");

        for (draft_name, final_name) in DRAFT_KEYS {
            if let Some(value) = draft_keys.get(draft_name) {
                settings.insert(final_name.to_owned(), value.clone());
            }
        }
    }
    Ok(Some(settings))
}

fn read_group(
    folder: &str,
    settings: &yaml::Map,
    default_points: Option<f64>,
    default_scoring: Scoring,
) -> Result<Group> {
    ensure!(
        !settings.contains_key("static_validation_score"),
        "data/{folder} scores static validation"
    );
    let scoring = match settings.get("score_aggregation").and_then(Value::as_str) {
        None => default_scoring,
        Some("pass-fail") => Scoring::All,
        Some("sum") => Scoring::Sum,
        Some("min") => Scoring::Min,
        Some(other) => bail!("data/{folder} is scored by {other}"),
    };
    let is_unbounded = settings.get("max_score").is_some_and(|score| score == "unbounded");
    let points =
        if is_unbounded { None } else { score_at(settings, "max_score")?.or(default_points) };

    let mut group = group_of(folder, points, scoring);
    group.needs = words_at(settings, "require_pass").iter().map(|path| group_name(path)).collect();
    Ok(group)
}
