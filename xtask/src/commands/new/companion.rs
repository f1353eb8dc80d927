//! A problem as the Competitive Companion extension describes it.

use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    /// In milliseconds. Some sites' limits come out fractional.
    pub time_limit: Option<f64>,
    /// In megabytes.
    pub memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Clone, Deserialize, PartialEq)]
pub struct Batch {
    id: String,
    size: usize,
}

impl Task {
    pub fn parse(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json).context("not a problem from Competitive Companion")
    }

    pub fn batch_size(&self) -> usize {
        self.batch.as_ref().map_or(1, |batch| batch.size)
    }
}
