//! What a submission has to meet.

use std::path::PathBuf;

use crate::judges::{Edition, Judge};

#[derive(Default)]
pub struct Settings {
    /// Its editions, size limit and installed crates are the ones in force.
    pub judge: Judge,
    /// The crates that the user, not the profile, asked to leave out.
    pub exclude_by_name: Vec<String>,
    /// The compiler for the final check, if not Cargo's own.
    pub rustc: Option<PathBuf>,
    pub minify: bool,
    pub feature_flags: Vec<String>,
}

impl Settings {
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
