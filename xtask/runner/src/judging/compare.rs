//! Compares an output with the answer, where there is no checker.

mod decimal;

use std::ops::Range;

use xtask_support::text;

use self::decimal::Decimal;
use super::verdict::{Ruling, Verdict};
use crate::problem::{Compare, Comparison};

/// More of a token than a message shows.
const QUOTED_BYTES: usize = 1024;
const VERTICAL_TAB: u8 = 0x0B;

/// The bytes of the first token that differs, in each text. An empty range is the text's end.
#[derive(Clone, Debug)]
pub struct Difference {
    pub expected: Range<usize>,
    pub found: Range<usize>,
}

impl Comparison {
    pub fn judge(self, expected: &[u8], found: &[u8]) -> (Ruling, Option<Difference>) {
        if let Some(difference) = self.first_difference(expected, found) {
            let ruling = Verdict::WrongAnswer.because(difference.describe(expected, found));
            return (
                ruling.suggesting(&self.cure(expected, found).unwrap_or_default()),
                Some(difference),
            );
        }
        let by_lines = Self { mode: Compare::Lines, ..self };
        let has_other_lines =
            self.mode == Compare::Tokens && by_lines.first_difference(expected, found).is_some();
        let note = "the tokens agree but the lines differ, which some judges refuse; see compare = \"lines\"";
        (Ruling::from(Verdict::Accepted).suggesting(if has_other_lines { note } else { "" }), None)
    }

    pub fn first_difference(self, expected: &[u8], found: &[u8]) -> Option<Difference> {
        if expected == found {
            return None;
        }
        let (mut wanted, mut given) =
            (Tokens::of(expected, self.mode), Tokens::of(found, self.mode));
        loop {
            let (a, b) = (wanted.advance(), given.advance());
            if self.mode == Compare::Fcmp && a.is_empty() && is_blank_from(found, b.start) {
                return None;
            } else if !self.agree(&expected[a.clone()], &found[b.clone()]) {
                return Some(Difference { expected: a, found: b });
            } else if a.is_empty() {
                return None;
            }
        }
    }

    pub fn agree(self, expected: &[u8], found: &[u8]) -> bool {
        expected == found
            || self.ignores_case && expected.eq_ignore_ascii_case(found)
            || self.has_tolerance() && self.are_close(expected, found) == Some(true)
    }

    fn has_tolerance(self) -> bool {
        self.absolute_tolerance.is_some() || self.relative_tolerance.is_some()
    }

    /// `None` unless both are numbers.
    fn are_close(self, expected: &[u8], found: &[u8]) -> Option<bool> {
        let [base, other] =
            if self.scales_by_output { [found, expected] } else { [expected, found] };
        let tolerances = [self.absolute_tolerance, self.relative_tolerance].into_iter();
        // An `f64` holds an integer exactly only up to 15 digits.
        let has_long_token = base.len().max(other.len()) > 15;
        if let (Some(base), Some(other)) = (Decimal::parse(base), Decimal::parse(other))
            && (base.is_integer() && other.is_integer()
                || has_long_token && (base.is_integer() || other.is_integer()))
        {
            let mut bounds = tolerances.zip([Decimal::ONE, base]);
            return Some(
                bounds.any(|(it, scale)| it.is_some_and(|it| base.is_near(other, it, scale))),
            );
        }
        let (base, other) = (number(base)?, number(other)?);
        // The margin forgives the rounding of a difference that is exactly the tolerance.
        Some(tolerances.zip([1.0, base.abs()]).any(|(tolerance, scale)| {
            tolerance.is_some_and(|it| (base - other).abs() <= (it + 1e-15) * scale)
        }))
    }

    /// Names the keys that would have a wrong output pass.
    fn cure(self, expected: &[u8], found: &[u8]) -> Option<String> {
        let passes = |rules: Self| rules.first_difference(expected, found).is_none();
        let caseless = Self { ignores_case: true, ..self };
        let Some(difference) = caseless.first_difference(expected, found) else {
            return Some("if the judge ignores letter case, set ignore-case = true".to_owned());
        };
        // Suggest a tolerance only for floats: a whole number that is a little off is simply wrong.
        let tokens = [&expected[difference.expected], &found[difference.found]];
        tokens.into_iter().flatten().find(|byte| b".eE".contains(byte))?;
        let within = |tolerance: f64| Self {
            absolute_tolerance: Some(tolerance),
            relative_tolerance: Some(tolerance),
            ..caseless
        };
        let tolerance =
            [1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2].into_iter().find(|&it| passes(within(it)))?;
        let needs_case = !passes(Self { ignores_case: self.ignores_case, ..within(tolerance) });
        let also = if needs_case { " and ignore-case = true" } else { "" };
        Some(format!(
            "if the statement allows such an error, set float-tolerance = {tolerance:e}{also}"
        ))
    }
}

impl Difference {
    fn describe(&self, expected: &[u8], found: &[u8]) -> String {
        let before = match self.found.is_empty() {
            true => &expected[..self.expected.start],
            false => &found[..self.found.start],
        };
        let mut lines = before.rsplit(|&byte| byte == b'\n');
        let words = lines.next().unwrap_or_default().split(u8::is_ascii_whitespace);
        let (line, place) = (lines.count() + 1, words.filter(|it| !it.is_empty()).count() + 1);
        let quote = |token: &[u8]| match token {
            b"" => "the end of the output".to_owned(),
            b"\n" => "the end of the line".to_owned(),
            [blank] if blank.is_ascii_whitespace() || *blank == VERTICAL_TAB => {
                format!("{:?}", char::from(*blank).to_string())
            }
            _ => format!("{:?}", text::excerpt(&token[..token.len().min(QUOTED_BYTES)], 1)),
        };
        let (wanted, given) =
            (quote(&expected[self.expected.clone()]), quote(&found[self.found.clone()]));
        format!("line {line}, token {place}: expected {wanted}, found {given}")
    }
}

/// Splits a text into words. Each whitespace byte that matters under `spacing` is a token too.
#[derive(Debug)]
struct Tokens<'a> {
    text: &'a [u8],
    spacing: Compare,
    place: usize,
}

impl<'a> Tokens<'a> {
    fn of(text: &'a [u8], spacing: Compare) -> Self {
        let text = match (spacing, text) {
            (Compare::Exact, [rest @ .., b'\r', b'\n'] | [rest @ .., b'\n'] | rest) => rest,
            (Compare::Fcmp, _) => {
                &text[..text.iter().rposition(|it| !b"\r\n".contains(it)).map_or(0, |it| it + 1)]
            }
            (Compare::Bytes, _) => text,
            _ => text.trim_ascii_end(),
        };
        Self { text, spacing, place: 0 }
    }

    fn is_space(&self, byte: u8) -> bool {
        byte.is_ascii_whitespace()
            || byte == VERTICAL_TAB && matches!(self.spacing, Compare::Kattis | Compare::Bytes)
    }

    /// The next token, which is empty at the end.
    fn advance(&mut self) -> Range<usize> {
        while let [blank, after @ ..] = &self.text[self.place..]
            && self.is_space(*blank)
        {
            self.place += 1;
            let counts = match self.spacing {
                Compare::Bytes => true,
                Compare::Exact | Compare::Fcmp => !matches!((blank, after), (b'\r', [b'\n', ..])),
                Compare::Lines => *blank == b'\n',
                Compare::Tokens | Compare::Kattis | Compare::None => false,
            };
            if counts {
                return self.place - 1..self.place;
            }
        }
        let (start, rest) = (self.place, &self.text[self.place..]);
        self.place += rest.iter().position(|&it| self.is_space(it)).unwrap_or(rest.len());
        start..self.place
    }
}

/// Whether `place` is between lines, with only blank ones after it.
fn is_blank_from(text: &[u8], place: usize) -> bool {
    (place == 0 || text[place..].starts_with(b"\n")) && text[place..].trim_ascii().is_empty()
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::table::{JudgeTable, Layer};

    #[test]
    fn a_long_integer_is_exact_in_any_spelling() {
        let passes = |found| {
            judge("absolute-tolerance = 1e-6", "1000000000000000001", found).verdict.passes()
        };
        assert!(passes("1.000000000000000001e18") && passes("1000000000000000001.0000009"));
        assert!(!passes("1e18") && !passes("1000000000000000001.5"));
    }

    fn judge(keys: &str, expected: &str, found: &str) -> Ruling {
        let layer = Layer::parse(&toml_edit::de::from_str(keys).unwrap()).unwrap();
        JudgeTable::of(layer).unwrap().comparison.judge(expected.as_bytes(), found.as_bytes()).0
    }

    #[test]
    fn each_rule_forgives_what_it_names_and_no_more() {
        let (lines, exact, close) =
            ("compare = 'lines'", "compare = 'exact'", "float-tolerance = 1e-6");
        let (kattis, bytes, fcmp) = ("compare = 'kattis'", "compare = 'bytes'", "compare = 'fcmp'");
        let (absolute, relative) = ("absolute-tolerance = 1", "relative-tolerance = 1e-6");
        let zeros = "0".repeat(400);
        let long = |head: &str, last: &str| format!("{head}{zeros}{last}");
        for (keys, expected, found, is_same) in [
            ("", "1 2", "1\x0B2", false),
            (kattis, "1 2", "1\x0B2\x0B", true),
            (bytes, "1\n", "1", false),
            (bytes, "1\n", "1\r\n", false),
            ("compare = 'bytes'\nfloat-tolerance = 0.1", "1\x0B2\n", "1.01\x0B2\n", true),
            (fcmp, "1\n2\n", "1\r\n2\r\n\n \n", true),
            (fcmp, "1\n", "1", true),
            (fcmp, "1\n", "1 \n", false),
            (fcmp, "1 \n", "1\n", false),
            (fcmp, "1\n", "1\n\n2", false),
            (fcmp, "1\n2", "1\n\n2", false),
            (absolute, &long("1", "0"), &long("+01", "1.00"), true),
            (absolute, &long("1", "0"), &long("1", "2"), false),
            (absolute, &long("1", "0"), &long("-1", "0"), false),
            (relative, &long("1000000", "0"), &long("1000001", "0"), true),
            (relative, &long("1000000", "0"), &long("1000001", "1"), false),
            ("float-tolerance = 0", "9007199254740992", "9007199254740993", false),
            ("", "1 2 \r\n\r\n", "1\n2", true),
            ("", "1 2", "1 2 3", false),
            ("", "1 2", "12", false),
            ("", "1", "", false),
            ("", "1", "1.0", false),
            (lines, "1  2\r\n3\n\n", " 1 2 \n3", true),
            (lines, "1 2", "1\n2", false),
            (lines, "1\n2", "1\n\n2", false),
            (exact, "1 2\r\n3\r\n", "1 2\n3", true),
            (exact, "1 2\n", "1 2 \n", false),
            (exact, "1 2\n", "1 2\n\n", false),
            (exact, "1 2", "1\t2", false),
            (exact, "1\r2", "12", false),
            (close, "0.5", "0.500001", true),
            (close, "0.5", "0.500002", false),
            (close, "2000000", "2000001.5", true),
            (close, "0.5", "NaN", false),
            (close, "inf", "1", false),
            (close, "YES", "yes", false),
            ("absolute-tolerance = 1e-6", "2000000", "2000001.5", false),
            ("relative-tolerance = 1e-6", "0.001", "0.0010001", false),
            ("ignore-case = true", "YES É", "yes É", true),
            ("ignore-case = true", "É", "é", false),
            ("judge = 'kattis'", "YES", "yes", true),
            ("judge = 'kattis'\nignore-case = false", "YES", "yes", false),
        ] {
            let passes = judge(keys, expected, found).verdict.passes();
            assert_eq!(passes, is_same, "{keys}: {expected:?} and {found:?}");
        }
    }

    #[test]
    fn a_key_is_named_only_if_it_would_cure_the_whole_output() {
        for (expected, found, last_words) in [
            ("YES", "Yes", "set ignore-case = true"),
            ("YES 1", "Yes 2", "found \"Yes\""),
            ("0.3333333", "0.33333", "set float-tolerance = 1e-5"),
            ("NO 2", "no 2.0", "float-tolerance = 1e-9 and ignore-case = true"),
            ("0.5 0.7", "0.50 0.9", "found \"0.50\""),
            ("1000000007", "1000000008", "found \"1000000008\""),
            ("1 2", "1\n2", "see compare = \"lines\""),
        ] {
            let detail = judge("", expected, found).detail;
            assert!(detail.ends_with(last_words), "{detail}");
        }
        assert_eq!(judge("", "1 2\r\n", "1  2 \n\n").detail, "");
    }
}
