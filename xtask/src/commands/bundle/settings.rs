//! What a submission has to meet: from the command line, else the judge table, else the judge.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xtask_bundler::Settings;
use xtask_runner::problem::{JudgeTable, Layer, Problem};
use xtask_support::judges::{self, Edition};

#[derive(clap::Args, Default)]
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
    /// The compiler that has to take the bundle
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
    /// Start from no feature, not from the default ones or the judge table's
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
        let mut judge = table.judge.as_deref().map(judges::named).transpose()?;
        if let Some(judge) = judge.as_mut().filter(|_| table.submission.exclude.is_some()) {
            judge.crates.clear();
        }
        let edition = self.edition.or(table.submission.edition);
        ensure!(edition != Some(Edition::E2015), "a bundle needs edition 2018 or later");

        // A bare name is looked up on the PATH.
        let rustc = match &self.rustc {
            Some(path) if path.components().count() > 1 => Some(std::path::absolute(path)?),
            path => path.clone().or(table.submission.rustc.clone()),
        };

        let listed =
            table.submission.features.iter().flatten().filter(|_| !self.no_default_features);
        let features = listed.chain(&self.features).map(|list| format!("--features={list}"));
        let switches = [
            ("--all-features", self.all_features),
            (
                "--no-default-features",
                self.no_default_features || table.submission.features.is_some(),
            ),
        ];
        let switches =
            switches.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| flag.to_owned());
        let feature_flags = features.chain(switches).collect();
        Ok(Settings {
            edition,
            size_limit: self
                .size_limit
                .or(table.submission.size_limit)
                .or(judge.as_ref().and_then(|it| it.size_limit)),
            system: table.submission.system.or(judge.as_ref().and_then(|it| it.system)),
            judge,
            exclude: table
                .submission
                .exclude
                .iter()
                .flatten()
                .chain(&self.exclude)
                .cloned()
                .collect(),
            exclude_by_flag: self.exclude.clone(),
            rustc,
            minify: self.minify,
            feature_flags,
        })
    }
}
