//! Turns what a helper awards into a case's score.

use anyhow::{Result, bail, ensure};
use xtask_support::text;

use crate::problem::MaxScore;

/// A helper prints its points rounded, so a score this close to the case's worth is the whole of it.
const TOLERANCE: f64 = 1e-6;

fn rounding_margin(max_points: f64) -> f64 {
    TOLERANCE * max_points.max(1.0)
}

/// What a helper gives for an output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// A part of the case's worth, from 0 to 1.
    Share(f64),
}

/// Reads the number that a helper has printed as its award.
pub fn parse_score(word: &str) -> Result<f64> {
    let score = match word.trim().parse::<f64>() {
        Ok(score) if score.is_finite() && score >= 0.0 => score,
        _ => bail!("a score must be a number from 0 up, not {word:.40?}"),
    };
    if let Ok(integer) = word.trim().parse::<u128>() {
        ensure!(score as u128 == integer, "the score {integer} is too large to be kept exactly");
    }
    Ok(score)
}

impl Award {
    /// The score of a case that can earn `max_score`, or `None` if it has no score. An error is a
    /// fault of the tests.
    pub fn score(self, max_score: MaxScore) -> Result<Option<f64>> {
        if let Self::Share(share) = self
            && share > 1.0 + TOLERANCE
        {
            bail!(
                "the score is {} times the case's maximum; a helper may give at most the maximum",
                text::score(share)
            );
        }
        match (self, max_score) {
            (_, MaxScore::Nothing | MaxScore::PassOrFail) => Ok(None),
            (Self::Share(_), MaxScore::Open) => {
                bail!(
                    "the score is a part of the case's worth, but the case has no points; \
                     set `points` in the judge table"
                )
            }
            (Self::Points(points), MaxScore::Open) => Ok(Some(points)),
            (Self::Share(share), MaxScore::UpTo(max_points)) => {
                bounded_score(share * max_points, max_points).map(Some)
            }
            (Self::Points(points), MaxScore::UpTo(max_points)) => {
                bounded_score(points, max_points).map(Some)
            }
        }
    }

    /// Whether it is full marks. Where there is no maximum, any score above 0 is. So is 0 itself, if the
    /// score is a cost that the solver minimises.
    pub fn is_full(self, max_score: MaxScore, is_cost: bool) -> bool {
        match (self, max_score) {
            (Self::Share(share), _) => share >= 1.0 - TOLERANCE,
            (Self::Points(points), MaxScore::Open) => points > 0.0 || is_cost,
            (Self::Points(points), MaxScore::UpTo(max_points)) => {
                points > 0.0 && points >= max_points - rounding_margin(max_points)
            }
            (Self::Points(_), MaxScore::Nothing | MaxScore::PassOrFail) => false,
        }
    }
}

/// Fails if `points` are over the maximum, and makes them the maximum if only rounding parts the two.
fn bounded_score(points: f64, max_points: f64) -> Result<f64> {
    let margin = rounding_margin(max_points);
    ensure!(
        points <= max_points + margin,
        "the score is {}, but the case is worth {}; see `points` in the judge table",
        text::score(points),
        text::score(max_points)
    );
    Ok(if points >= max_points - margin { max_points } else { points })
}

#[cfg(test)]
mod tests {
    use super::Award::{Points, Share};
    use super::MaxScore::{Nothing, Open, PassOrFail, UpTo};
    use super::parse_score;

    #[test]
    fn a_score_is_an_exact_number_from_zero_up() {
        assert_eq!(parse_score(" 2.5\n").unwrap(), 2.5);
        for word in ["", "-1", "inf", "NaN", "ten", "9007199254740993"] {
            assert!(parse_score(word).is_err(), "{word}");
        }
    }

    #[test]
    fn an_award_is_held_to_what_the_case_is_worth() {
        assert_eq!(Share(0.25).score(UpTo(20.0)).unwrap(), Some(5.0));
        assert_eq!(Points(19.9999999).score(UpTo(20.0)).unwrap(), Some(20.0));
        assert_eq!(Points(1e9).score(Open).unwrap(), Some(1e9));
        assert_eq!(Points(3.0).score(PassOrFail).unwrap(), None);
        assert!(Points(20.1).score(UpTo(20.0)).is_err());
        assert!(Share(0.5).score(Open).is_err());
        assert!(Share(1.5).score(Nothing).is_err());
    }

    #[test]
    fn zero_is_full_marks_only_as_a_cost() {
        assert!(Points(0.0).is_full(Open, true));
        assert!(!Points(0.0).is_full(Open, false));
        assert!(!Points(0.0).is_full(UpTo(0.0), false));
        assert!(!Points(19.0).is_full(UpTo(20.0), false));
    }
}
