//! What a submission has to meet: from the command line, else the judge table, else the judge.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::judges::{self, Edition, Judge};
use crate::workspace::Problem;

#[derive(clap::Args, Default)]
pub struct Overrides {
    /// The judge to bundle for; see `xtask judges`
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// The bundle's edition [default: the judge's, else the newest among its crates]
    #[arg(long, value_name = "YEAR")]
    edition: Option<Edition>,
    /// The most bytes that the bundle may have
    #[arg(long, value_name = "BYTES")]
    size_limit: Option<usize>,
    /// The compiler that has to take the bundle
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,
    /// Leave out a crate that the judge has installed
    #[arg(long, value_name = "CRATE", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Drop all comments and spacing, the solver's too; nothing is renamed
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

pub struct Settings {
    /// Its editions, size limit and installed crates are the ones in force.
    pub judge: Judge,
    /// The crates that the user, not the profile, asked to leave out.
    pub exclude_by_name: Vec<String>,
    pub rustc: Option<PathBuf>,
    pub minify: bool,
    pub feature_flags: Vec<String>,
}

impl Settings {
    pub fn new(problem: &Problem, overrides: &Overrides) -> Result<Self> {
        let table = &problem.table;
        let name = overrides.judge.as_ref().or(table.judge.as_ref());
        let mut judge = name.map(|name| judges::named(name)).transpose()?.unwrap_or_default();
        if let Some(edition) = overrides.edition.or(table.edition) {
            ensure!(edition > Edition::E2015, "a bundle needs edition 2018 or later");
            judge.editions = vec![edition];
        }
        judge.size_limit = overrides.size_limit.or(table.size_limit).or(judge.size_limit);
        judge.exclude = table.exclude.clone().unwrap_or(judge.exclude);
        judge.exclude.extend(overrides.exclude.iter().cloned());

        // A bare name is looked up on the PATH.
        let from = |folder: PathBuf, path: &Path| {
            if path.components().count() > 1 { folder.join(path) } else { path.into() }
        };
        let rustc = match (&overrides.rustc, &table.rustc) {
            (Some(path), _) => Some(from(std::env::current_dir()?, path)),
            (None, path) => path.as_deref().map(|path| from(problem.folder(), path)),
        };

        let listed = table.features.iter().flatten().filter(|_| !overrides.no_default_features);
        let features = listed.chain(&overrides.features).map(|list| format!("--features={list}"));
        let switches = [
            ("--all-features", overrides.all_features),
            ("--no-default-features", overrides.no_default_features || table.features.is_some()),
        ];
        let switches =
            switches.into_iter().filter(|switch| switch.1).map(|switch| switch.0.to_owned());
        let feature_flags = features.chain(switches).collect();
        Ok(Self {
            judge,
            exclude_by_name: overrides.exclude.clone(),
            rustc,
            minify: overrides.minify,
            feature_flags,
        })
    }

    /// The edition of a bundle whose newest crate has the edition `code`.
    pub fn edition_for(&self, code: Edition) -> Edition {
        let editions = &self.judge.editions;
        let nearest = editions.iter().find(|&&edition| edition >= code).or(editions.last());
        nearest.copied().unwrap_or(code.max(Edition::E2018))
    }

    /// How the judge calls rustc, apart from the edition and its `cfg`s.
    pub fn optimisation(&self) -> Vec<String> {
        self.judge.flags.clone().unwrap_or(vec!["-O".to_owned()])
    }
}
