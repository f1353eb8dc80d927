//! What a case can score.

use super::table::JudgeTable;

/// The most that a case can score. If its groups differ, the later variant wins.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum MaxScore {
    /// It has no part in any score.
    Nothing,
    /// It only passes or fails, and a group's points depend on that.
    PassOrFail,
    /// It scores whatever a helper gives it, with no upper bound.
    Open,
    UpTo(f64),
}

impl MaxScore {
    /// The maximum for a case that is in no group with a score.
    pub fn alone(table: &JudgeTable) -> Self {
        match table.scoring.points {
            Some(points) => Self::UpTo(points),
            None if table.scoring.is_open_ended && !table.scoring.has_scored_groups() => Self::Open,
            None => Self::Nothing,
        }
    }

    pub(super) fn points(self) -> Option<f64> {
        match self {
            Self::UpTo(points) => Some(points),
            Self::Nothing | Self::PassOrFail | Self::Open => None,
        }
    }
}
