//! The keys of `[workspace.metadata.judge]` that are about the workspace as a whole.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

/// A TOML table whose keys have not been checked yet.
pub type RawTable = Map<String, Value>;

/// The workspace's own settings. No problem inherits them.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    /// The folder that `new` copies a crate from.
    pub template: Setting<Template>,
    /// The pattern for the folder of a new crate.
    pub folder: Setting<String>,
    /// The command that `new` runs on a new solver.
    pub open: Setting<Vec<String>>,
    /// The folder of a copy of Library Checker's problems.
    pub library_checker: Setting<String>,
    /// The other keys of the same table, which every problem inherits.
    #[serde(flatten)]
    pub inherited: RawTable,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Template {
    ForAll(String),
    ByJudge(BTreeMap<String, Setting<String>>),
}

/// A key whose value may have the wrong type. Only a command that needs the key fails because of that.
#[derive(Clone, Debug, Default)]
pub enum Setting<T> {
    #[default]
    Unset,
    Set(T),
    /// Why the value cannot be read.
    Invalid(String),
}

/// The judge table in the `metadata` of a package or a workspace.
pub fn judge_table(metadata: &Value) -> Option<&Value> {
    metadata.get("judge")
}

impl Settings {
    pub(super) fn of(metadata: &Value) -> Self {
        let Some(table) = judge_table(metadata) else { return Self::default() };
        Self::deserialize(table).unwrap_or_default()
    }

    /// Whether `key` is one of the workspace's own, and so is not inherited. serde is asked, so that
    /// the fields stay the only list of those keys.
    pub fn has_key(key: &str) -> bool {
        let mut table = RawTable::new();
        table.insert(key.to_owned(), Value::Null);
        Self::deserialize(table).is_ok_and(|settings| settings.inherited.is_empty())
    }
}

impl<T> Setting<T> {
    /// The value, if there is a valid one.
    pub fn get(&self) -> Option<&T> {
        match self {
            Self::Set(value) => Some(value),
            Self::Unset | Self::Invalid(_) => None,
        }
    }

    /// As `get`, but an invalid value is an error.
    pub fn checked(&self) -> Result<Option<&T>> {
        if let Self::Invalid(reason) = self {
            bail!("{reason}");
        }
        Ok(self.get())
    }

    /// Whether the key is written, even with an invalid value.
    pub fn is_present(&self) -> bool {
        !matches!(self, Self::Unset)
    }
}

impl<'de, T: serde::de::DeserializeOwned> Deserialize<'de> for Setting<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        if value.is_null() {
            return Ok(Self::Unset);
        }
        Ok(match T::deserialize(value) {
            Ok(value) => Self::Set(value),
            Err(error) => Self::Invalid(error.to_string()),
        })
    }
}
