//! The folders and cases below `data/`, as both formats of scoring read them.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use serde_json::Value;
use xtask_runner::problem::{Group, Scoring, yaml};

use crate::import::archive::Archive;
use crate::import::kattis::package_files::settings_of;

#[derive(Debug)]
pub struct TestData<'a> {
    pub archive: &'a mut Archive,
    pub yaml: &'a mut yaml::Reader,
    /// The names of all cases, such as `secret/g1/1`.
    pub cases: &'a [String],
}

impl TestData<'_> {
    /// The settings of a case or a folder, with those that it inherits.
    pub fn settings(&mut self, path: &str) -> Result<yaml::Map> {
        settings_of(self.archive, self.yaml, &format!("data/{path}"))
    }

    /// The paths of the cases and the folders directly in `folder`, sorted by name.
    pub fn children(&self, folder: &str) -> Vec<String> {
        let mut names = BTreeSet::new();
        for case in self.cases {
            if let Some(rest) = case.strip_prefix(folder)
                && let Some(name) = rest.split_inclusive('/').next()
            {
                names.insert(name);
            }
        }

        let mut children: Vec<String> =
            names.iter().map(|name| format!("{folder}{name}")).collect();
        children.sort_by(|left, right| left.trim_end_matches('/').cmp(right.trim_end_matches('/')));
        children
    }
}

pub fn is_folder(path: &str) -> bool {
    path.ends_with('/')
}

/// The group of one case, or of all cases in a folder.
pub fn group_of(path: &str, points: Option<f64>, scoring: Scoring) -> Group {
    let mut pattern = glob::Pattern::escape(path);
    if is_folder(path) {
        pattern.push('*');
    }
    Group { name: group_name(path), cases: vec![pattern], points, scoring, needs: Vec::new() }
}

/// For example, `g1` for `secret/g1/`.
pub fn group_name(path: &str) -> String {
    let path = path.trim_end_matches('/');
    path.strip_prefix("secret/").unwrap_or(path).to_owned()
}

/// The score that `key` gives, if it is set.
pub fn score_at(settings: &yaml::Map, key: &str) -> Result<Option<f64>> {
    let value = match settings.get(key) {
        None | Some(Value::Null) => return Ok(None),
        Some(value) => value,
    };
    match value.as_str().map(str::parse::<f64>) {
        Some(Ok(score)) if score >= 0.0 && score.is_finite() => Ok(Some(score)),
        _ => bail!("{key} is {value}, not a number from 0 up"),
    }
}
