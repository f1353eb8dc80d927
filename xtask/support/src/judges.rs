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
#[derive(Clone, Deserialize)]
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

#[derive(Clone, Default, Deserialize)]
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

pub fn at_url(url: &str) -> Option<&'static Judge> {
    let address = url.split_once("://").map_or(url, |(_, rest)| rest);
    let host = format!(".{}", address.split(['/', ':', '?', '#']).next().unwrap_or_default());
    let serves = |judge: &&Judge| judge.hosts.iter().any(|it| host.ends_with(&format!(".{it}")));
    all().iter().find(serves)
}

/// The contest's id in an address of AtCoder or Codeforces.
pub fn contest_at(url: &str) -> Option<&str> {
    let parts: Vec<&str> = url.split('/').skip(2).collect();
    match parts[..] {
        [host, ..] if !host.contains("atcoder") && !host.contains("codeforces") => None,
        [_, "contests" | "contest" | "gym", id, ..] | [_, "problemset", "problem", id, ..] => {
            Some(id)
        }
        _ => parts.first()?.strip_suffix(".contest.atcoder.jp"),
    }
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
}
