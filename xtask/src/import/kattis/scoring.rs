//! A Kattis package's scoring as groups. An error says what does not fit them.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use xtask_runner::problem::{Group, Scoring, yaml};

use super::cases::settings_of;
use super::flags::words;
use super::package_files::read_yaml;
use crate::import::archive::Archive;

/// Past this many, a chain of groups that each need the one before is too long for a manifest.
const LONGEST_CHAIN: usize = 200;

pub struct Reader<'a> {
    pub archive: &'a mut Archive,
    pub yaml: &'a mut yaml::Reader,
    /// The names of all cases, such as `secret/g1/1`.
    pub cases: &'a [String],
    pub scorer: Scorer,
}

/// Whether the output validator writes a score for each case.
#[derive(Clone, Copy, PartialEq)]
pub enum Scorer {
    Never,
    Perhaps,
    Always,
}

/// The groups of a folder or a case in the legacy format.
struct Part {
    groups: Vec<Group>,
    /// Whether it is accepted exactly if all of those pass whole, so that `needs` can stand for that.
    is_strict: bool,
}

impl Reader<'_> {
    /// Packages of the draft versions have either kind of keys.
    pub fn groups(&mut self, is_legacy: bool) -> Result<Vec<Group>> {
        let mut has_legacy_keys = false;
        for case in self.cases {
            let settings = settings_of(self.archive, self.yaml, &format!("data/{case}"))?;
            let keys = ["grader_flags", "accept_score", "on_reject", "range"];
            has_legacy_keys |= keys.iter().any(|&it| settings.contains_key(it));
        }
        let groups =
            if is_legacy || has_legacy_keys { self.legacy("")?.groups } else { self.modern()? };
        let names = BTreeSet::from_iter(groups.iter().map(|it| &it.name));
        ensure!(names.len() == groups.len(), "two groups have one name");
        Ok(groups)
    }

    /// The cases and the folders directly in `folder`, in order. A folder's path ends with a slash.
    fn items(&self, folder: &str) -> Vec<String> {
        let within =
            self.cases.iter().filter_map(|it| it.strip_prefix(folder)?.split_inclusive('/').next());
        let mut items = Vec::from_iter(
            BTreeSet::from_iter(within).into_iter().map(|it| format!("{folder}{it}")),
        );
        items.sort_by(|a, b| a.trim_end_matches('/').cmp(b.trim_end_matches('/')));
        items
    }

    fn legacy(&mut self, folder: &str) -> Result<Part> {
        let settings = settings_of(self.archive, self.yaml, &format!("data/{folder}"))?;
        let setting = |key: &str| words(settings.get(key).unwrap_or(&Value::Null));
        let flags = setting("grader_flags");
        let has_flag = |flag: &str| flags.iter().any(|it| it == flag);
        ensure!(setting("grading") != ["custom"], "data/{folder} has a custom grader");
        ensure!(
            number(&settings, "reject_score")?.unwrap_or(0.0) == 0.0,
            "data/{folder} has a reject_score"
        );
        let way =
            flags.iter().map(String::as_str).rfind(|it| ["sum", "avg", "min", "max"].contains(it));
        let (way, breaks) = (way.unwrap_or("sum"), setting("on_reject") != ["continue"]);
        let bottom = setting("range").first().and_then(|it| it.parse::<f64>().ok());
        let may_be_negative = bottom.is_some_and(|bottom| bottom < 0.0 && bottom.is_finite());
        ensure!(
            self.scorer == Scorer::Never || !may_be_negative,
            "data/{folder} has scores below 0"
        );
        let top = setting("range").get(1).and_then(|it| it.parse::<f64>().ok());
        // What a case scores, unless the validator decides. A range is only a bound, which need not be reached.
        let accept = match self.scorer {
            Scorer::Always => top.filter(|&it| it == 0.0),
            _ => number(&settings, "accept_score")?.or(Some(1.0)),
        };
        let is_graded = self.scorer != Scorer::Never && accept != Some(0.0);
        let least = |path: &str| Part {
            groups: vec![group(
                path,
                accept.filter(|&it| it > 0.0),
                if is_graded { Scoring::Min } else { Scoring::All },
            )],
            is_strict: !is_graded || accept.is_none(),
        };

        let mut items = self.items(folder);
        items.retain(|it| it != "sample/" || !has_flag("ignore_sample"));
        let (count, is_leaf) = (items.len(), !items.iter().any(|it| it.ends_with('/')));
        let sum =
            |points| Part { groups: vec![group(folder, points, Scoring::Sum)], ..least(folder) };
        let part = match way {
            _ if is_leaf && (way == "min" || count == 1 || accept == Some(0.0)) => least(folder),
            "sum" if is_leaf && !breaks => sum(accept.map(|it| it * count as f64)),
            "avg" if is_leaf && !breaks && accept.is_some() => sum(accept),
            _ if way == "sum" || count == 1 => {
                ensure!(
                    !breaks || count <= LONGEST_CHAIN,
                    "data/{folder} adds up over {LONGEST_CHAIN} cases until one fails"
                );
                let parts = items
                    .iter()
                    .map(|it| if it.ends_with('/') { self.legacy(it) } else { Ok(least(it)) });
                joined(parts.collect::<Result<_>>()?, breaks).with_context(|| {
                    format!("data/{folder} stops at a group that may be accepted in part")
                })?
            }
            _ => bail!(
                "data/{folder} is scored by {way}{}",
                if breaks { ", until a case fails" } else { "" }
            ),
        };
        let is_lenient =
            has_flag("always_accept") || has_flag("accept_if_any_accepted") && count > 1;
        Ok(Part { is_strict: part.is_strict && !is_lenient, ..part })
    }

    fn modern(&mut self) -> Result<Vec<Group>> {
        let secret = self.own_keys("secret/")?.unwrap_or_default();
        let whole = modern_group("secret/", &secret, Some(100.0), Scoring::Sum)?;
        let (items, mut groups) = (self.items("secret/"), Vec::new());
        for folder in items.iter().filter(|it| it.ends_with('/')) {
            if let Some(keys) = self.own_keys(folder)? {
                let mut group = modern_group(folder, &keys, None, Scoring::All)?;
                group.needs.extend(whole.needs.clone());
                groups.push(group);
            }
        }
        if groups.is_empty() || whole.scoring == Scoring::All {
            groups = vec![whole];
        } else {
            ensure!(
                whole.scoring == Scoring::Sum,
                "data/secret takes the least of its groups' scores"
            );
            ensure!(groups.len() == items.len(), "data/secret has cases outside its groups");
            let most = groups.iter().map(|it| it.points).sum::<Option<f64>>();
            ensure!(
                whole.points.is_none() || most.is_some() && most <= whole.points,
                "the groups of data/secret can score more than its max_score"
            );
        }
        if let Some(group) =
            groups.iter().find(|it| it.scoring == Scoring::All && it.points.is_none())
        {
            bail!("{} is pass-fail, but has no max_score", group.name);
        }
        if self.items("sample/").is_empty() {
            groups.iter_mut().for_each(|group| group.needs.retain(|it| it != "sample"));
        } else if groups.iter().any(|group| group.needs.iter().any(|it| it == "sample")) {
            groups.insert(0, group("sample/", None, Scoring::All));
        }
        for needed in groups.iter().flat_map(|it| &it.needs) {
            ensure!(
                groups.iter().any(|it| it.name == *needed),
                "require_pass names {needed}, which is no group"
            );
        }
        Ok(groups)
    }

    /// The keys that make a folder a group. A draft of the format had them under `scoring`, by other names.
    fn own_keys(&mut self, folder: &str) -> Result<Option<yaml::Map>> {
        let names = ["test_group", "testdata"].map(|it| format!("data/{folder}{it}.yaml"));
        let Some(name) = names.iter().find(|it| self.archive.has(it)) else { return Ok(None) };
        let mut keys =
            read_yaml(self.archive, self.yaml, name)?.as_object().cloned().unwrap_or_default();
        if let Some(Value::Object(draft)) = keys.remove("scoring") {
            ensure!(
                !draft.contains_key("score")
                    || folder == "secret/"
                    || draft.get("aggregation").is_some_and(|it| it != "sum"),
                "the score in {name} may be that of each case or that of the group"
            );
            for (old, new) in [
                ("score", "max_score"),
                ("aggregation", "score_aggregation"),
                ("require_pass", "require_pass"),
                ("require-pass", "require_pass"),
            ] {
                keys.extend(draft.get(old).map(|it| (new.to_owned(), it.clone())));
            }
        }
        Ok(Some(keys))
    }
}

/// The parts one after another. If a failure `breaks` the run, each needs the one before.
fn joined(parts: Vec<Part>, breaks: bool) -> Option<Part> {
    let (mut whole, mut before) = (Part { groups: Vec::new(), is_strict: true }, Vec::new());
    for mut part in parts {
        if breaks {
            whole.is_strict.then_some(())?;
            part.groups
                .iter_mut()
                .filter(|it| it.needs.is_empty())
                .for_each(|it| it.needs = before.clone());
            before = part.groups.iter().map(|it| it.name.clone()).collect();
        }
        whole.groups.extend(part.groups);
        whole.is_strict &= part.is_strict;
    }
    Some(whole)
}

fn modern_group(
    folder: &str,
    keys: &yaml::Map,
    points: Option<f64>,
    scoring: Scoring,
) -> Result<Group> {
    ensure!(
        !keys.contains_key("static_validation_score"),
        "data/{folder} scores static validation"
    );
    let scoring = match keys.get("score_aggregation").and_then(Value::as_str) {
        None => scoring,
        Some("pass-fail") => Scoring::All,
        Some("sum") => Scoring::Sum,
        Some("min") => Scoring::Min,
        Some(other) => bail!("data/{folder} is scored by {other}"),
    };
    let is_open = keys.get("max_score").is_some_and(|it| it == "unbounded");
    let points = if is_open { None } else { number(keys, "max_score")?.or(points) };
    let needs = words(keys.get("require_pass").unwrap_or(&Value::Null))
        .iter()
        .map(|it| name_of(it))
        .collect();
    Ok(Group { needs, ..group(folder, points, scoring) })
}

/// The group of one case, or of all in a folder.
fn group(path: &str, points: Option<f64>, scoring: Scoring) -> Group {
    let pattern = glob::Pattern::escape(path) + if path.ends_with('/') { "*" } else { "" };
    Group { name: name_of(path), cases: vec![pattern], points, scoring, needs: Vec::new() }
}

fn name_of(path: &str) -> String {
    let path = path.trim_end_matches('/');
    path.strip_prefix("secret/").unwrap_or(path).to_owned()
}

fn number(keys: &yaml::Map, key: &str) -> Result<Option<f64>> {
    let read = |value: &Value| {
        let number = value
            .as_str()
            .and_then(|it| it.parse().ok())
            .filter(|&it: &f64| it >= 0.0 && it.is_finite());
        number.with_context(|| format!("{key} is {value}, not a number from 0 up"))
    };
    keys.get(key).filter(|it| !it.is_null()).map(read).transpose()
}
