//! Turns what a helper awards into a case's score.

use anyhow::{Context, Result, bail, ensure};
use xtask_support::text;

use crate::problem::MaxScore;

/// A helper prints its points rounded, so a score this close to the case's worth is the whole of it.
const TOLERANCE: f64 = 1e-6;

fn slack(most: f64) -> f64 {
    TOLERANCE * most.max(1.0)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// A part of the case's worth, from 0 to 1.
    Share(f64),
}

/// Reads the number of an award.
pub fn number(word: &str) -> Result<f64> {
    let number = word.trim().parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0);
    let number =
        number.with_context(|| format!("a score must be a number from 0 up, not {word:.40?}"))?;
    if let Ok(whole) = word.trim().parse::<u128>() {
        ensure!(number as u128 == whole, "the score {whole} is too large to be kept exactly");
    }
    Ok(number)
}

impl Award {
    /// `None` for a case that has no score. An error is a fault of the tests.
    pub fn score(self, worth: MaxScore) -> Result<Option<f64>> {
        let points = match (self, worth) {
            (Self::Share(share), _) if share > 1.0 + TOLERANCE => {
                bail!("the score is {} times the case's worth", text::number(share))
            }
            (_, MaxScore::Nothing | MaxScore::Whole) => return Ok(None),
            (Self::Share(_), MaxScore::Open) => {
                bail!("the score is a part of the case's worth, but the case has no points")
            }
            (Self::Share(share), MaxScore::UpTo(most)) => share * most,
            (Self::Points(points), _) => points,
        };
        let MaxScore::UpTo(most) = worth else { return Ok(Some(points)) };
        ensure!(
            points <= most + slack(most),
            "the score is {}, but the case is worth {}; see `points` in the judge table",
            text::number(points),
            text::number(most)
        );
        Ok(Some(if points >= most - slack(most) { most } else { points }))
    }

    /// Whether it is full marks. Where there is no most, any points are, and so is a cost of 0.
    pub fn is_full(self, worth: MaxScore, is_cost: bool) -> bool {
        match (self, worth) {
            (Self::Share(share), _) => share >= 1.0 - TOLERANCE,
            (Self::Points(points), MaxScore::Open) => points > 0.0 || is_cost,
            (Self::Points(points), MaxScore::UpTo(most)) => {
                points > 0.0 && points >= most - slack(most)
            }
            (Self::Points(_), MaxScore::Nothing | MaxScore::Whole) => false,
        }
    }
}
