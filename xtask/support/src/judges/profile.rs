//! The judges' profiles in `judges.toml`: how each compiles a submission, and what it accepts.

use std::fmt;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use cargo_metadata::semver::Version;
use serde::Deserialize;

use super::edition::Edition;

/// The profile of an online judge. What is not known of it is `None` or empty.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    pub name: String,
    /// The domains of its site and its mirrors. Their subdomains count too.
    pub hosts: Vec<String>,
    pub system: Option<System>,
    /// The release of its compiler, such as `1.89`.
    pub rustc: Option<String>,
    /// The editions that it offers, oldest first.
    pub editions: Vec<Edition>,
    /// The largest submission that it accepts, in `size_unit`.
    pub size_limit: Option<usize>,
    pub size_unit: SizeUnit,
    /// The `cfg`s that it sets, such as `ONLINE_JUDGE`.
    pub cfgs: Vec<String>,
    /// Whether its usual comparison of answers ignores letter case.
    pub ignore_case: bool,
    /// The flags with which it optimises, if they are not just `-O`.
    pub flags: Option<Vec<String>>,
    pub crates: Vec<InstalledCrate>,
}

impl Judge {
    /// The release of its compiler, for a message.
    pub fn release(&self) -> &str {
        self.rustc.as_deref().unwrap_or("unknown")
    }

    /// The edition in which to submit code that was written for `code_edition`. That is the oldest
    /// on offer that is at least as new, or else the newest on offer.
    pub fn edition_for(&self, code_edition: Edition) -> Option<Edition> {
        for &edition in &self.editions {
            if edition >= code_edition {
                return Some(edition);
            }
        }
        self.editions.last().copied()
    }

    /// Its `cfg`s as a person would type them for rustc.
    pub fn cfg_flags(&self) -> impl Iterator<Item = String> {
        self.cfgs.iter().map(|cfg| format!("--cfg {cfg}"))
    }

    /// The arguments that it gives rustc, apart from the edition and its `cfg`s.
    pub fn optimisation(&self) -> Vec<String> {
        match &self.flags {
            Some(flags) => flags.clone(),
            None => vec!["-O".to_owned()],
        }
    }
}

/// The operating system on which a judge runs submissions.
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
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = match self {
            Self::Bytes => "bytes",
            Self::Characters => "characters",
        };
        formatter.write_str(name)
    }
}

/// A crate of the public registry that a judge has installed. A profile gives its name, version and
/// features in one string, as in `"proconio 0.5.0 derive"`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct InstalledCrate {
    pub name: String,
    /// Its version as far as that is known, which may be only `0.8`.
    pub version: String,
    /// The oldest version that it may be, such as `0.8.0`.
    pub oldest: Version,
    /// The features that the judge enables besides the default ones.
    pub features: Vec<String>,
}

impl TryFrom<String> for InstalledCrate {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let words: Vec<String> = text.split(' ').map(str::to_owned).collect();
        let [name, version, features @ ..] = words.as_slice() else {
            bail!("a crate needs a version");
        };
        let oldest = match Version::parse(version) {
            Ok(exact) => exact,
            Err(_) => Version::parse(&format!("{version}.0"))?,
        };
        Ok(Self {
            name: name.clone(),
            version: version.clone(),
            oldest,
            features: features.to_vec(),
        })
    }
}

/// The `80` of a Rust release such as `1.80` or `1.80.1`.
pub fn minor_version(release: &str) -> Option<u32> {
    let minor = release.split('.').nth(1)?;
    minor.parse().ok()
}

/// The content of `judges.toml`.
#[derive(Debug, Deserialize)]
struct Profiles {
    #[serde(rename = "judge")]
    judges: Vec<Judge>,
}

/// Every judge that has a profile.
pub fn all() -> &'static [Judge] {
    static PROFILES: LazyLock<Profiles> = LazyLock::new(|| {
        toml_edit::de::from_str(include_str!("../judges.toml")).expect("judges.toml is valid")
    });
    &PROFILES.judges
}

/// The judge of this name. `Library Checker` and `library_checker` both mean `library-checker`.
pub fn named(name: &str) -> Result<Judge> {
    let normalised = name.to_lowercase().replace([' ', '_'], "-");
    if let Some(judge) = all().iter().find(|judge| judge.name == normalised) {
        return Ok(judge.clone());
    }

    let names: Vec<&str> = all().iter().map(|judge| judge.name.as_str()).collect();
    bail!(
        "there is no profile for the judge {name:?}, only for {}; \
         for any other judge, leave out the key `judge` and the flag --judge",
        names.join(", ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_have_capitals_and_spaces() {
        assert_eq!(named("Library Checker").unwrap().name, "library-checker");
        assert!(named("library").is_err());
    }

    #[test]
    fn code_gets_the_oldest_edition_that_is_new_enough_or_else_the_newest() {
        let judge = Judge { editions: vec![Edition::E2018, Edition::E2021], ..Judge::default() };
        assert_eq!(judge.edition_for(Edition::E2015), Some(Edition::E2018));
        assert_eq!(judge.edition_for(Edition::E2018), Some(Edition::E2018));
        assert_eq!(judge.edition_for(Edition::E2024), Some(Edition::E2021));
    }

    #[test]
    fn an_installed_crate_needs_a_version_but_no_patch_number() {
        let installed = InstalledCrate::try_from("rand 0.8 small_rng".to_owned()).unwrap();
        assert_eq!(installed.version, "0.8");
        assert_eq!(installed.oldest, Version::new(0, 8, 0));
        assert_eq!(installed.features, ["small_rng"]);

        assert!(InstalledCrate::try_from("rand".to_owned()).is_err());
    }
}
