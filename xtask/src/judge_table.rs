//! `[package.metadata.judge]`: a problem's limits, and how it is submitted.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use serde::Deserialize;

use crate::judges::{Edition, System};
use crate::process::Limits;
use crate::text;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct JudgeTable {
    pub judge: Option<String>,
    /// For people to follow.
    #[serde(rename = "url")]
    _url: Option<String>,
    pub interactive: bool,
    time_limit_ms: Option<NonZeroU32>,
    memory_limit_mib: Option<NonZeroU32>,
    output_limit_mib: Option<NonZeroU32>,
    stack_limit_mib: Option<NonZeroU32>,
    pub float_tolerance: Option<f64>,
    pub features: Option<Vec<String>>,
    pub edition: Option<Edition>,
    pub size_limit: Option<usize>,
    pub rustc: Option<PathBuf>,
    pub exclude: Option<Vec<String>>,
    pub system: Option<System>,
}

impl JudgeTable {
    pub fn of(package: &Package) -> Result<Self> {
        let Some(table) = package.metadata.get("judge") else { return Ok(Self::default()) };
        let read = || {
            let table: Self = serde_path_to_error::deserialize(table)?;
            ensure!(
                table.float_tolerance.is_none_or(|it| it >= 0.0),
                "float-tolerance is negative"
            );
            Ok(table)
        };
        let manifest = text::short(package.manifest_path.as_std_path());
        read().with_context(|| format!("the judge table in {manifest}"))
    }

    pub fn limits(&self) -> Limits {
        let bytes = |mebibytes: Option<NonZeroU32>| mebibytes.map(|it| u64::from(it.get()) << 20);
        let memory = bytes(self.memory_limit_mib).unwrap_or(256 << 20);
        Limits {
            time: Duration::from_millis(self.time_limit_ms.map_or(2000, NonZeroU32::get).into()),
            memory,
            output: bytes(self.output_limit_mib).unwrap_or(16 << 20),
            // Just under the memory, so that endless recursion shows as a stack overflow.
            stack: bytes(self.stack_limit_mib).unwrap_or((memory - memory / 16).min(256 << 20)),
        }
    }
}
