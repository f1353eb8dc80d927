//! The few keys that are needed before a judge table is checked.
//!
//! A letter or a contest is looked up among all problems, and a mistake in the table of one must not
//! stop the others.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use xtask_support::judges::Edition;

use crate::workspace::{Setting, judge_table};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Preview {
    pub judge: Setting<String>,
    pub url: Setting<String>,
    pub contest: Setting<String>,
    pub edition: Setting<Edition>,
    /// The tables of a package's single binaries.
    bin: Setting<BTreeMap<String, Setting<Preview>>>,
}

impl Preview {
    /// Reads the judge table in the `metadata` of a package or a workspace.
    pub fn of(metadata: &Value) -> Self {
        let Some(table) = judge_table(metadata) else { return Self::default() };
        Self::deserialize(table).unwrap_or_default()
    }

    /// Whether `bin` has an entry for `name`, even one that cannot be read.
    pub fn has_binary(&self, name: &str) -> bool {
        self.bin.get().is_some_and(|tables| tables.contains_key(name))
    }

    /// The binary's own table, if it has one that can be read.
    pub fn of_binary(&self, name: &str) -> Option<&Self> {
        self.bin.get()?.get(name)?.get()
    }
}
