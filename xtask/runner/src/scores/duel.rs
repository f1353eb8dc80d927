//! Compares two runs case by case, and tells whether the difference is more than noise.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use super::history::{History, Run};

/// A difference is beyond noise if chance would give one as large less often than this.
const SIGNIFICANCE: f64 = 0.05;

/// How a run did against another, on the inputs that both had.
#[derive(Debug, Serialize)]
pub struct Duel {
    /// The number of the other run.
    run: u32,
    won: u32,
    lost: u32,
    tied: u32,
    p_value: f64,
    beyond_noise: bool,
}

impl Duel {
    /// A kept run against the one at the index `rival`. `None` if that is the run itself, or if the run is not rated.
    pub fn with_kept_run(run: &Run, rival: Option<usize>, history: &History) -> Option<Self> {
        let rival = &history.runs[rival?];
        if rival.number == run.number || !history.is_rated(run) {
            return None;
        }
        Some(Self::of(run, rival, history))
    }

    pub fn of(run: &Run, other: &Run, history: &History) -> Self {
        let other_scores: HashMap<&String, Option<f64>> =
            other.cases.values().map(|case| (&case.input, case.score)).collect();
        let mut won = 0;
        let mut lost = 0;
        let mut tied = 0;
        for case in run.cases.values() {
            let Some(&other_score) = other_scores.get(&case.input) else { continue };
            if history.is_better(case.score, other_score) {
                won += 1;
            } else if history.is_better(other_score, case.score) {
                lost += 1;
            } else {
                tied += 1;
            }
        }
        let p_value = sign_test(won, lost);
        Self { run: other.number, won, lost, tied, p_value, beyond_noise: p_value < SIGNIFICANCE }
    }
}

impl fmt::Display for Duel {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { run, won, lost, tied, p_value, beyond_noise } = self;
        if won + lost + tied == 0 {
            return write!(out, "against run {run}: they have no input in common");
        }
        let verdict = match (beyond_noise, won > lost) {
            (false, _) => "within noise",
            (true, true) => "better beyond noise",
            (true, false) => "worse beyond noise",
        };
        write!(
            out,
            "against run {run}: won {won}, lost {lost}, tied {tied}; {verdict} (p = {p_value:.3})"
        )
    }
}

/// The chance that a fair coin splits at least this unevenly, either way.
fn sign_test(won: u32, lost: u32) -> f64 {
    let tosses = f64::from(won + lost);
    // The terms are kept as logarithms, since 2 to the power of many tosses would overflow.
    let mut log_term = -tosses * std::f64::consts::LN_2;
    let mut tail = 0.0;
    for heads in (0..=won.min(lost)).map(f64::from) {
        tail += log_term.exp();
        log_term += ((tosses - heads) / (heads + 1.0)).ln();
    }
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_sign_test_agrees_with_counting_every_sequence_of_tosses() {
        for tosses in 0..=12_u32 {
            for won in 0..=tosses {
                let gap = |heads: u32| heads.abs_diff(tosses - heads);
                let sequences = 0..1_u32 << tosses;
                let as_uneven = sequences.filter(|sequence| gap(sequence.count_ones()) >= gap(won));
                let chance = as_uneven.count() as f64 / f64::from(1 << tosses);
                let p_value = super::sign_test(won, tosses - won);
                assert!((p_value - chance).abs() < 1e-9, "{won} of {tosses}");
            }
        }
        // By the normal approximation, this split is 1.96 standard deviations out.
        assert!((super::sign_test(5098, 4902) - 0.05).abs() < 0.002);
    }
}
