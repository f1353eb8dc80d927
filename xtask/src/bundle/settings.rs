//! What a submission has to meet.

use std::path::PathBuf;

use crate::judges::{Edition, Judge};

#[derive(Default)]
pub struct Settings {
    /// The judge whose editions, size limit and installed crates apply to the bundle.
    pub judge: Judge,
    /// The crates to leave to the judge on the user's word, whatever their versions.
    pub exclude: Vec<String>,
    /// The names in `exclude` that came from `--exclude`. Each has to be a dependency.
    pub exclude_by_flag: Vec<String>,
    /// The compiler for the final check, if the user has named one.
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
}
