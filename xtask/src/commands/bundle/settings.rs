//! What a submission has to meet: from the command line, else the judge table, else the judge.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xtask_bundler::Settings;
use xtask_runner::problem::{JudgeTable, Layer, Problem};
use xtask_support::judges::{self, Edition, Judge};

#[derive(Debug, Default, clap::Args)]
pub struct Overrides {
    /// The judge to bundle for; see `xtask judges`
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// The bundle's edition [default: the judge's, else the newest among its crates]
    #[arg(long, value_name = "YEAR")]
    edition: Option<Edition>,
    /// The largest size of the bundle: bytes, or characters for a judge that counts those
    #[arg(long, value_name = "SIZE")]
    size_limit: Option<usize>,
    /// The rustc for the bundle's final check
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,
    /// Leave out a crate that the judge has installed
    #[arg(long, value_name = "CRATE", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Drop all comments, spacing and unused trait impls, the solver's too
    #[arg(long)]
    minify: bool,
    /// Features to turn on, besides the judge table's
    #[arg(long, short = 'F', value_name = "FEATURES")]
    features: Vec<String>,
    /// Turn on every feature
    #[arg(long)]
    all_features: bool,
    /// Do not turn on the default features or the judge table's
    #[arg(long)]
    no_default_features: bool,
}

impl Overrides {
    /// The table for the judge on the command line, whose comparison may differ.
    pub fn table(&self, table: &JudgeTable) -> Result<JudgeTable> {
        table.overridden_by(&Layer { judge: self.judge.clone(), ..Layer::default() })
    }

    pub fn settings(&self, problem: &Problem) -> Result<Settings> {
        let table = &problem.table;
        let judge = judge_of(table)?;
        let edition = self.edition.or(table.submission.edition);
        ensure!(
            edition != Some(Edition::E2015),
            "a bundle needs edition 2018 or later; change --edition, or edition in the judge table"
        );

        let mut size_limit = self.size_limit.or(table.submission.size_limit);
        let mut system = table.submission.system;
        if let Some(judge) = &judge {
            size_limit = size_limit.or(judge.size_limit);
            system = system.or(judge.system);
        }

        let mut exclude = table.submission.exclude.clone().unwrap_or_default();
        exclude.extend_from_slice(&self.exclude);

        Ok(Settings {
            judge,
            edition,
            size_limit,
            system,
            exclude,
            exclude_by_flag: self.exclude.clone(),
            rustc: self.rustc(table)?,
            minify: self.minify,
            feature_flags: self.feature_flags(table),
        })
    }

    fn rustc(&self, table: &JudgeTable) -> Result<Option<PathBuf>> {
        let Some(path) = &self.rustc else {
            return Ok(table.submission.rustc.clone());
        };
        // A bare name is looked up on the PATH.
        let has_folder = path.components().count() > 1;
        Ok(Some(if has_folder { std::path::absolute(path)? } else { path.clone() }))
    }

    /// The flags for Cargo. Features in the judge table take the place of the default ones.
    fn feature_flags(&self, table: &JudgeTable) -> Vec<String> {
        let table_features = &table.submission.features;
        let mut features = Vec::new();
        if let Some(table_features) = table_features
            && !self.no_default_features
        {
            features.extend(table_features);
        }
        features.extend(&self.features);

        let mut flags: Vec<String> =
            features.iter().map(|list| format!("--features={list}")).collect();
        if self.all_features {
            flags.push("--all-features".to_owned());
        }
        if self.no_default_features || table_features.is_some() {
            flags.push("--no-default-features".to_owned());
        }
        flags
    }
}

/// The profile of the table's judge. The key `exclude` takes the place of its list of crates.
fn judge_of(table: &JudgeTable) -> Result<Option<Judge>> {
    let Some(name) = &table.judge else {
        return Ok(None);
    };
    let mut judge = judges::named(name)?;
    if table.submission.exclude.is_some() {
        judge.crates.clear();
    }
    Ok(Some(judge))
}
