//! Tells exactly whether two numbers of any length are within a tolerance of each other.
//!
//! A crate for big numbers would have to convert each token, which may have millions of digits. This reads
//! the digits where they lie in the text, and mostly only the first few.

/// A number as it is written. `-12.50e3` has the sign -1, the digits `12` and `50`, and the exponent 3.
#[derive(Clone, Copy, Debug)]
pub struct Decimal<'a> {
    sign: i128,
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent: i16,
}

/// Stands for `factor` × `digits` × 10^`shift`.
#[derive(Clone, Copy, Debug)]
struct Term<'a> {
    factor: i128,
    digits: &'a [u8],
    shift: isize,
}

impl<'a> Decimal<'a> {
    pub const ONE: Self = Self { sign: 1, whole: b"1", fraction: b"", exponent: 0 };

    pub fn parse(token: &'a [u8]) -> Option<Self> {
        let (sign, rest) = match token {
            [b'-', rest @ ..] => (-1, rest),
            [b'+', rest @ ..] => (1, rest),
            _ => (1, token),
        };
        let (whole, rest) = split_after_digits(rest);
        if whole.is_empty() {
            return None;
        }
        let (fraction, rest) = match rest {
            [b'.', after_point @ ..] => split_after_digits(after_point),
            _ => (&[][..], rest),
        };
        let exponent = match rest {
            [] => 0,
            [b'e' | b'E', number @ ..] => str::from_utf8(number).ok()?.parse().ok()?,
            _ => return None,
        };
        Some(Self { sign, whole, fraction, exponent })
    }

    /// Whether it is written as an integer, with at most zeros after a point.
    pub fn is_integer(self) -> bool {
        self.exponent == 0 && self.fraction.iter().all(|&digit| digit == b'0')
    }

    /// Whether the two differ by at most `tolerance` times the absolute value of `scale`.
    pub fn is_near(self, other: Self, tolerance: f64, scale: Self) -> bool {
        let Some(bound) = scale.absolute_times_float(tolerance) else { return false };
        self.is_at_most(other, bound) && other.is_at_most(self, bound)
    }

    /// Whether `self` ≤ `other` + `bound`.
    fn is_at_most(self, other: Self, bound: [Term; 2]) -> bool {
        let plus_other = other.absolute_times(other.sign, 0);
        let minus_self = self.absolute_times(-self.sign, 0);
        !is_sum_negative([bound, plus_other, minus_self].as_flattened())
    }

    /// Its absolute value times `factor` × 10^`shift`, as a term for each side of the point.
    fn absolute_times(self, factor: i128, shift: isize) -> [Term<'a>; 2] {
        let shift = shift + isize::from(self.exponent);
        [
            Term { factor, digits: self.whole, shift },
            Term { factor, digits: self.fraction, shift: shift - self.fraction.len() as isize },
        ]
    }

    /// `factor` counts as the decimal that it was written as, and not as the nearest binary number.
    /// So 0.25 is taken as 25 × 10^-2.
    fn absolute_times_float(self, factor: f64) -> Option<[Term<'a>; 2]> {
        let written = format!("{factor:e}");
        let (mantissa, exponent) = written.split_once('e')?;
        let digits = mantissa.replace('.', "");
        let exponent: isize = exponent.parse().ok()?;
        let shift = exponent + 1 - digits.len() as isize;
        Some(self.absolute_times(digits.parse().ok()?, shift))
    }
}

impl Term<'_> {
    /// The power of ten just above its first digit.
    fn end_power(&self) -> isize {
        self.shift + self.digits.len() as isize
    }

    /// Its digit for this power of ten, times its factor.
    fn coefficient(&self, power: isize) -> i128 {
        let Ok(index) = usize::try_from(self.end_power() - 1 - power) else { return 0 };
        let Some(digit) = self.digits.get(index) else { return 0 };
        self.factor * i128::from(digit - b'0')
    }
}

fn split_after_digits(text: &[u8]) -> (&[u8], &[u8]) {
    let digit_count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    text.split_at(digit_count)
}

/// Adds the terms from their first digits on, until the digits that are left cannot turn the sum's sign.
fn is_sum_negative(terms: &[Term]) -> bool {
    let mut lowest_power = 0;
    let mut end_power = 0;
    for term in terms {
        lowest_power = lowest_power.min(term.shift);
        end_power = end_power.max(term.end_power());
    }
    // All later digits of a term are together worth less than one unit, times its factor.
    let max_remainder: i128 = terms.iter().map(|term| term.factor.abs()).sum();

    let mut sum = 0;
    for power in (lowest_power..end_power).rev() {
        let column: i128 = terms.iter().map(|term| term.coefficient(power)).sum();
        sum = 10 * sum + column;
        if sum.abs() > max_remainder {
            break;
        }
    }
    sum < 0
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn nearness_agrees_with_plain_arithmetic() {
        let mut numbers: Vec<i32> = (-24..=24).collect();
        numbers.extend([99, 100, 101, 125, 999, 1000, 1001, -1000]);
        for &first in &numbers {
            for &second in &numbers {
                check_pair(first, second);
            }
        }
    }

    fn check_pair(first: i32, second: i32) {
        let first_text = first.to_string();
        let second_text = with_exponent(second);
        let base = Decimal::parse(first_text.as_bytes()).unwrap();
        let other = Decimal::parse(second_text.as_bytes()).unwrap();

        let gap_in_thousandths = 1000 * (first - second).abs();
        for thousandths in [0, 1, 10, 250, 300, 1000, 2500, 20_000] {
            let tolerance = f64::from(thousandths) / 1000.0;
            assert_eq!(
                base.is_near(other, tolerance, Decimal::ONE),
                gap_in_thousandths <= thousandths,
                "{first}, {second} and absolute {tolerance}"
            );
            assert_eq!(
                base.is_near(other, tolerance, base),
                gap_in_thousandths <= thousandths * first.abs(),
                "{first}, {second} and relative {tolerance}"
            );
        }
    }

    /// Spells 125 as `+0012.5e1`, and -3 as `-0.3e1`.
    fn with_exponent(number: i32) -> String {
        let last_digit = number.abs() % 10;
        match number {
            -9..0 => format!("-0.{last_digit}e1"),
            0..10 => format!("0.{last_digit}e1"),
            _ => format!("{:+05}.{last_digit}e1", number / 10),
        }
    }
}
