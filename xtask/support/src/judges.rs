//! The judges' profiles in `judges.toml`.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use cargo_metadata::semver::Version;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub enum Edition {
    E2015 = 2015,
    E2018 = 2018,
    E2021 = 2021,
    E2024 = 2024,
}

impl Edition {
    const ALL: [Self; 4] = [Self::E2015, Self::E2018, Self::E2021, Self::E2024];
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (*self as u16).fmt(f)
    }
}

impl FromStr for Edition {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let edition = Self::ALL.into_iter().find(|edition| edition.to_string() == text);
        edition.ok_or_else(|| anyhow!("expected the edition 2018, 2021 or 2024, found {text}"))
    }
}

/// A manifest may give the year as a number or, like Cargo's own key, as a string.
impl TryFrom<serde_json::Value> for Edition {
    type Error = anyhow::Error;

    fn try_from(value: serde_json::Value) -> Result<Self> {
        value.to_string().trim_matches('"').parse()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Linux,
    Windows,
}

/// What a judge's size limit counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SizeUnit {
    #[default]
    Bytes,
    Characters,
}

impl fmt::Display for SizeUnit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Bytes => "bytes",
            Self::Characters => "characters",
        })
    }
}

/// A crate of the public registry that a judge has installed.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Installed {
    pub name: String,
    /// Its version as far as that is known, which may be only `0.8`.
    pub version: String,
    /// The oldest version that it may be.
    pub oldest: Version,
    /// The features that the judge enables besides the default ones.
    pub features: Vec<String>,
}

impl TryFrom<String> for Installed {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let mut words = text.split(' ').map(str::to_owned);
        let (name, version) = words.next().zip(words.next()).context("a crate needs a version")?;
        let oldest = version.parse().or_else(|_| format!("{version}.0").parse())?;
        Ok(Self { name, version, oldest, features: words.collect() })
    }
}

/// The `80` of a Rust release such as `1.80` or `1.80.1`.
pub fn minor_version(release: &str) -> Option<u32> {
    release.split('.').nth(1)?.parse().ok()
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    pub name: String,
    pub hosts: Vec<String>,
    pub system: Option<System>,
    /// Its release, such as `1.89`.
    pub rustc: Option<String>,
    /// Oldest first.
    pub editions: Vec<Edition>,
    pub size_limit: Option<usize>,
    pub size_unit: SizeUnit,
    pub cfgs: Vec<String>,
    /// Whether its usual comparison of answers ignores letter case.
    pub ignore_case: bool,
    /// How it optimises, if not with `-O`.
    pub flags: Option<Vec<String>>,
    pub crates: Vec<Installed>,
}

impl Judge {
    /// Its rustc's release, for a message.
    pub fn release(&self) -> &str {
        self.rustc.as_deref().unwrap_or("unknown")
    }

    /// Its oldest edition that is as new as `code`, or else its newest.
    pub fn edition_for(&self, code: Edition) -> Option<Edition> {
        self.editions.iter().find(|&&it| it >= code).or(self.editions.last()).copied()
    }

    /// Its `cfg`s as a person would type them for rustc.
    pub fn cfg_flags(&self) -> impl Iterator<Item = String> {
        self.cfgs.iter().map(|cfg| format!("--cfg {cfg}"))
    }

    /// How it calls rustc, apart from the edition and its `cfg`s.
    pub fn optimisation(&self) -> Vec<String> {
        self.flags.clone().unwrap_or(vec!["-O".to_owned()])
    }
}

static JUDGES: LazyLock<Vec<Judge>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        judge: Vec<Judge>,
    }
    let file: File =
        toml_edit::de::from_str(include_str!("judges.toml")).expect("judges.toml is valid");
    file.judge
});

pub fn all() -> &'static [Judge] {
    &JUDGES
}

pub fn named(name: &str) -> Result<Judge> {
    let spelling = name.to_lowercase().replace([' ', '_'], "-");
    all().iter().find(|judge| judge.name == spelling).cloned().with_context(|| {
        let names = Vec::from_iter(all().iter().map(|judge| judge.name.as_str())).join(", ");
        format!("there is no profile for the judge {name:?}, only for {names}; for any other, name no judge")
    })
}

/// A URL's host, and the parts of its path.
fn split_url(url: &str) -> (&str, Vec<&str>) {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let mut parts = rest.split(['?', '#']).next().unwrap_or_default().split('/');
    let host = parts.next().unwrap_or_default().split(':').next().unwrap_or_default();
    (host, parts.collect())
}

pub fn at_url(url: &str) -> Option<&'static Judge> {
    let host = format!(".{}", split_url(url).0);
    let serves = |judge: &&Judge| judge.hosts.iter().any(|it| host.ends_with(&format!(".{it}")));
    all().iter().find(serves)
}

/// The part of a URL that tells its contest from the site's others.
fn contest_part(url: &str) -> Option<&str> {
    let (host, path) = split_url(url);
    if let ["problemset", "problem", id, _, ..] = path[..] {
        return Some(id);
    }
    for pair in path.windows(2) {
        if matches!(pair[0], "contest" | "contests" | "gym") && !pair[1].is_empty() {
            return Some(pair[1]);
        }
    }
    host.strip_suffix(".contest.atcoder.jp")
}

/// The contest's id in a URL of AtCoder or Codeforces.
pub fn contest_at(url: &str) -> Option<&str> {
    let (host, _) = split_url(url);
    if host.contains("atcoder") || host.contains("codeforc") { contest_part(url) } else { None }
}

/// An id that no contest of another judge has: `2102`, `abc168`, or else one such as `qoj-1784`.
pub fn contest_id(url: &str) -> Option<String> {
    if let Some(id) = contest_at(url) {
        return Some(id.to_lowercase());
    }
    let site = match at_url(url) {
        Some(judge) => &judge.name,
        None => split_url(url).0.trim_start_matches("www."),
    };
    Some(format!("{site}-{}", contest_part(url)?).to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_judge_is_known_by_its_mirrors_and_not_by_a_longer_name() {
        let name = |url| at_url(url).map(|judge| judge.name.clone());
        for (url, judge) in [
            ("https://m1.codeforces.com/contest/1", "codeforces"),
            ("https://codeforc.es/contest/1", "codeforces"),
            ("https://contest.ucup.ac/contest/1", "qoj"),
            ("https://yukicoder.me/problems/no/1", "yukicoder"),
        ] {
            assert_eq!(name(url).as_deref(), Some(judge));
        }
        assert_eq!(name("https://notcodeforces.com"), None);
    }

    #[test]
    fn a_contests_id_tells_it_from_those_of_other_judges() {
        for (url, id) in [
            ("https://codeforces.com/problemset/problem/2102/A", Some("2102")),
            ("https://codeforces.com/group/AbC/contest/500001/problem/C", Some("500001")),
            ("https://atcoder.jp/contests/adt_easy_1/tasks/abc300_a", Some("adt_easy_1")),
            ("https://qoj.ac/contest/2102/problem/7", Some("qoj-2102")),
            ("https://vjudge.net/contest/1#problem/D", Some("vjudge.net-1")),
            ("https://cses.fi/problemset/task/1068", None),
        ] {
            assert_eq!(contest_id(url).as_deref(), id, "{url}");
        }
    }
}
