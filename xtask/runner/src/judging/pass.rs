//! One run of a solver on a case.

use std::path::Path;

use crate::problem::{JudgeTable, MaxScore};

/// One run of a solver on a case, as a helper gets to know it. Most cases have only one.
#[derive(Clone, Copy, Debug)]
pub struct Pass<'a> {
    pub table: &'a JudgeTable,
    /// What the case can score.
    pub max_score: MaxScore,
    pub input: &'a Path,
    pub answer: Option<&'a [u8]>,
    /// Which pass this is, counted from 1.
    pub number: u32,
}
