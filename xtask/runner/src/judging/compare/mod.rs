//! Compares an output with the answer, where there is no checker.

mod decimal;
mod difference;
#[cfg(test)]
mod tests;
mod tokens;

use self::decimal::Decimal;
pub use self::difference::Difference;
use self::tokens::Tokens;
use super::verdict::{Ruling, Verdict};
use crate::problem::{Compare, Comparison};

/// An `f64` holds an integer exactly only up to this many digits.
const MAX_EXACT_DIGITS: usize = 15;

/// Added to a tolerance, to forgive the rounding of a difference that is exactly the tolerance.
const ROUNDING_MARGIN: f64 = 1e-15;

/// The values of `float-tolerance` that a message may suggest, strictest first.
const USUAL_TOLERANCES: [f64; 6] = [1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];

impl Comparison {
    /// AC, or WA with the first difference.
    pub fn judge(self, expected: &[u8], found: &[u8]) -> (Ruling, Option<Difference>) {
        if let Some(difference) = self.first_difference(expected, found) {
            let mut ruling = Verdict::WrongAnswer.because(difference.describe(expected, found));
            if let Some(advice) = self.advice(expected, found) {
                ruling = ruling.suggesting(&advice);
            }
            return (ruling, Some(difference));
        }

        let mut ruling = Ruling::from(Verdict::Accepted);
        let by_lines = Self { mode: Compare::Lines, ..self };
        if self.mode == Compare::Tokens && !by_lines.accepts(expected, found) {
            ruling = ruling.suggesting(
                "the tokens agree but the lines differ, which some judges refuse; \
                 see compare = \"lines\"",
            );
        }
        (ruling, None)
    }

    pub fn first_difference(self, expected: &[u8], found: &[u8]) -> Option<Difference> {
        if expected == found {
            return None;
        }
        let mut expected_tokens = Tokens::of(expected, self.mode);
        let mut found_tokens = Tokens::of(found, self.mode);
        loop {
            let expected_range = expected_tokens.advance();
            let found_range = found_tokens.advance();
            let has_answer_ended = expected_range.is_empty();

            // This mode forgives blank lines after the end of the answer.
            if self.mode == Compare::Fcmp
                && has_answer_ended
                && is_blank_from(found, found_range.start)
            {
                return None;
            }
            if !self.agree(&expected[expected_range.clone()], &found[found_range.clone()]) {
                return Some(Difference { expected: expected_range, found: found_range });
            }
            if has_answer_ended {
                return None;
            }
        }
    }

    /// Whether two tokens count as the same.
    pub fn agree(self, expected: &[u8], found: &[u8]) -> bool {
        expected == found
            || (self.ignores_case && expected.eq_ignore_ascii_case(found))
            || (self.has_tolerance() && self.are_close(expected, found))
    }

    fn accepts(self, expected: &[u8], found: &[u8]) -> bool {
        self.first_difference(expected, found).is_none()
    }

    fn has_tolerance(self) -> bool {
        self.absolute_tolerance.is_some() || self.relative_tolerance.is_some()
    }

    /// Whether both tokens are numbers, and within a tolerance of each other.
    fn are_close(self, expected: &[u8], found: &[u8]) -> bool {
        // The relative tolerance is a share of `base`.
        let base = if self.scales_by_output { found } else { expected };
        let other = if self.scales_by_output { expected } else { found };

        // Integers are compared exactly, since an `f64` would round a long one.
        let has_long_token = base.len().max(other.len()) > MAX_EXACT_DIGITS;
        if let (Some(base), Some(other)) = (Decimal::parse(base), Decimal::parse(other)) {
            let needs_exactness = if has_long_token {
                base.is_integer() || other.is_integer()
            } else {
                base.is_integer() && other.is_integer()
            };
            if needs_exactness {
                return self.are_decimals_close(base, other);
            }
        }

        let Some(base) = parse_finite(base) else { return false };
        let Some(other) = parse_finite(other) else { return false };
        self.are_floats_close(base, other)
    }

    fn are_decimals_close(self, base: Decimal, other: Decimal) -> bool {
        if let Some(tolerance) = self.absolute_tolerance
            && base.is_near(other, tolerance, Decimal::ONE)
        {
            return true;
        }
        self.relative_tolerance.is_some_and(|tolerance| base.is_near(other, tolerance, base))
    }

    fn are_floats_close(self, base: f64, other: f64) -> bool {
        let error = (base - other).abs();
        if let Some(tolerance) = self.absolute_tolerance
            && error <= tolerance + ROUNDING_MARGIN
        {
            return true;
        }
        self.relative_tolerance
            .is_some_and(|tolerance| error <= (tolerance + ROUNDING_MARGIN) * base.abs())
    }

    /// Names the keys of the judge table with which the whole of a wrong output would pass.
    fn advice(self, expected: &[u8], found: &[u8]) -> Option<String> {
        let caseless = Self { ignores_case: true, ..self };
        let Some(difference) = caseless.first_difference(expected, found) else {
            return Some("if the judge ignores letter case, set ignore-case = true".to_owned());
        };

        // Suggest a tolerance only for floats: a whole number that is a little off is simply wrong.
        if !may_be_float(&expected[difference.expected]) && !may_be_float(&found[difference.found])
        {
            return None;
        }
        let tolerance = USUAL_TOLERANCES
            .into_iter()
            .find(|&tolerance| caseless.with_tolerance(tolerance).accepts(expected, found))?;

        let mut advice =
            format!("if the statement allows such an error, set float-tolerance = {tolerance:e}");
        if !self.with_tolerance(tolerance).accepts(expected, found) {
            advice += " and ignore-case = true";
        }
        Some(advice)
    }

    fn with_tolerance(self, tolerance: f64) -> Self {
        Self { absolute_tolerance: Some(tolerance), relative_tolerance: Some(tolerance), ..self }
    }
}

/// Whether `offset` is between lines, with only blank ones after it.
fn is_blank_from(text: &[u8], offset: usize) -> bool {
    let rest = &text[offset..];
    let is_between_lines = offset == 0 || rest.starts_with(b"\n");
    is_between_lines && rest.trim_ascii().is_empty()
}

fn may_be_float(token: &[u8]) -> bool {
    token.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E'))
}

fn parse_finite(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    if number.is_finite() { Some(number) } else { None }
}
