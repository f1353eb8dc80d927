//! What a case can score.

use super::table::JudgeTable;

/// What a case can score. Where its groups differ, the greatest of these holds.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum MaxScore {
    Nothing,
    /// It only passes or fails, and a group's points depend on that.
    Whole,
    /// Whatever a helper gives.
    Open,
    UpTo(f64),
}

impl MaxScore {
    /// The worth of a case that is in no group with a score.
    pub fn alone(table: &JudgeTable) -> Self {
        match table.scoring.points {
            Some(points) => Self::UpTo(points),
            None if table.scoring.is_open_ended && !table.scoring.has_scored_groups() => Self::Open,
            None => Self::Nothing,
        }
    }

    pub(super) fn points(self) -> Option<f64> {
        if let Self::UpTo(points) = self { Some(points) } else { None }
    }
}
