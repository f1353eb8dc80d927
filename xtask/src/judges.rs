//! The judges' profiles in `judges.toml`, and `xtask judges`, which lists them.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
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

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    pub name: String,
    hosts: Vec<String>,
    pub rustc: String,
    /// Oldest first.
    pub editions: Vec<Edition>,
    pub size_limit: Option<usize>,
    pub cfgs: Vec<String>,
    /// How it optimises, if not with `-O`.
    pub flags: Option<Vec<String>>,
    /// Crates that it has installed.
    pub exclude: Vec<String>,
}

fn all() -> Result<Vec<Judge>> {
    #[derive(Deserialize)]
    struct File {
        judge: Vec<Judge>,
    }
    Ok(toml_edit::de::from_str::<File>(include_str!("judges.toml"))?.judge)
}

pub fn named(name: &str) -> Result<Judge> {
    let spelling = name.to_lowercase().replace([' ', '_'], "-");
    let judges = all()?;
    let names = judges.iter().map(|judge| judge.name.as_str()).collect::<Vec<_>>().join(", ");
    let judge = judges.into_iter().find(|judge| judge.name == spelling);
    judge.with_context(|| format!("there is no profile for the judge {name:?}, only for {names}"))
}

pub fn at_url(url: &str) -> Result<Option<Judge>> {
    let address = url.split_once("://").map_or(url, |(_, rest)| rest);
    let host = format!(".{}", address.split(['/', ':', '?', '#']).next().unwrap_or_default());
    let serves = |judge: &Judge| judge.hosts.iter().any(|it| host.ends_with(&format!(".{it}")));
    Ok(all()?.into_iter().find(serves))
}

pub fn list() -> Result<()> {
    say!("{:16} {:6} {:11} {:>10}  notes", "judge", "rustc", "edition", "size limit");
    for judge in all()? {
        let editions: Vec<String> = judge.editions.iter().map(Edition::to_string).collect();
        let limit = judge.size_limit.map_or("unknown".to_owned(), |bytes| bytes.to_string());
        let mut notes = judge.flags.unwrap_or_default();
        notes.extend(judge.cfgs.iter().map(|cfg| format!("--cfg {cfg}")));
        notes.extend(judge.exclude.iter().map(|name| format!("--exclude {name}")));
        let (name, rustc, editions) = (judge.name, judge.rustc, editions.join(", "));
        say!(
            "{}",
            format!("{name:16} {rustc:6} {editions:11} {limit:>10}  {}", notes.join(" "))
                .trim_end()
        );
    }
    Ok(())
}
