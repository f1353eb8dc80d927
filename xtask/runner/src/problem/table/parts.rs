//! The parts of a `JudgeTable`, each with the keys for one job.

use std::path::PathBuf;

use xtask_support::judges::{Edition, System};

use super::values::{Compare, Group, Objective};

/// How an output is compared with the answer, where there is no checker.
#[derive(Clone, Copy, Debug, Default)]
pub struct Comparison {
    pub mode: Compare,
    pub ignores_case: bool,
    /// A number passes if it is within either tolerance.
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Whether the relative tolerance is a share of the output, as in cargo-compete.
    pub scales_by_output: bool,
}

/// What cases are worth, and how their scores add up.
#[derive(Clone, Debug)]
pub struct ScoringRules {
    pub groups: Vec<Group>,
    pub objective: Option<Objective>,
    /// What one case is worth.
    pub points: Option<f64>,
    /// Whether the points of a testlib helper are a percentage of the case's worth.
    pub points_in_percent: bool,
    /// Whether a helper may give a case any score.
    pub is_open_ended: bool,
}

/// What a bundle has to meet, and how it gets to the judge.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The command that hands a bundle to the judge. It is empty if there is none.
    pub command: Vec<String>,
    pub allows_stderr: bool,
    pub features: Option<Vec<String>>,
    pub edition: Option<Edition>,
    pub size_limit: Option<usize>,
    pub rustc: Option<PathBuf>,
    pub exclude: Option<Vec<String>>,
    pub system: Option<System>,
}

/// The shell command that a test suite of cargo-compete gives as its checker.
#[derive(Clone, Debug)]
pub struct ShellChecker {
    pub command: String,
    /// Where it runs.
    pub folder: PathBuf,
    /// This is false for a case that the suite gives no answer to.
    pub gets_answer: bool,
}

impl ScoringRules {
    pub fn has_scored_groups(&self) -> bool {
        self.groups.iter().any(Group::is_scored)
    }

    /// Whether a score is a cost, so that 0 is the best and not the worst.
    pub fn minimises(&self) -> bool {
        self.objective == Some(Objective::Min)
    }

    /// Whether a failure may count as a score of 0. It may not if less is better, or might be.
    pub fn failure_scores_zero(&self) -> bool {
        match self.objective {
            Some(objective) => objective == Objective::Max,
            None => !self.is_open_ended,
        }
    }
}
