//! Holds numbers of any length to a tolerance, exactly and where they lie in their texts.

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
        let digits = |text: &'a [u8]| {
            text.split_at(text.iter().take_while(|it| it.is_ascii_digit()).count())
        };
        let (sign, rest) = match token {
            [b'-', rest @ ..] => (-1, rest),
            [b'+', rest @ ..] | rest => (1, rest),
        };
        let (whole, rest) = digits(rest);
        let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), digits);
        let exponent = match rest {
            [] => 0,
            [b'e' | b'E', number @ ..] => str::from_utf8(number).ok()?.parse().ok()?,
            _ => return None,
        };
        (!whole.is_empty()).then_some(Self { sign, whole, fraction, exponent })
    }

    /// Whether it is written as an integer, with at most zeros after a point.
    pub fn is_integer(self) -> bool {
        self.exponent == 0 && self.fraction.iter().all(|&it| it == b'0')
    }

    /// Whether the two differ by at most `tolerance` times the size of `scale`.
    pub fn is_near(self, other: Self, tolerance: f64, scale: Self) -> bool {
        let Some(bound) = scale.size_times(tolerance) else { return false };
        let signed = |it: Self, side: i128| it.terms(it.sign * side, 0);
        [1, -1].into_iter().all(|side| {
            !is_negative([bound, signed(self, side), signed(other, -side)].as_flattened())
        })
    }

    /// Its size times `factor` × 10^`shift`.
    fn terms(self, factor: i128, shift: isize) -> [Term<'a>; 2] {
        let shift = shift + isize::from(self.exponent);
        [
            Term { factor, digits: self.whole, shift },
            Term { factor, digits: self.fraction, shift: shift - self.fraction.len() as isize },
        ]
    }

    /// `factor` counts as the decimal that it was written as, and not as the nearest binary number.
    fn size_times(self, factor: f64) -> Option<[Term<'a>; 2]> {
        let written = format!("{factor:e}");
        let (mantissa, exponent) = written.split_once('e')?;
        let mantissa = mantissa.replace('.', "");
        let shift = exponent.parse::<isize>().ok()? + 1 - mantissa.len() as isize;
        Some(self.terms(mantissa.parse().ok()?, shift))
    }
}

impl Term<'_> {
    /// The power of ten just above its first digit.
    fn top(&self) -> isize {
        self.shift + self.digits.len() as isize
    }

    fn at(&self, power: isize) -> i128 {
        let digit = usize::try_from(self.top() - 1 - power).ok().and_then(|it| self.digits.get(it));
        digit.map_or(0, |it| self.factor * i128::from(it - b'0'))
    }
}

/// Adds the terms from their first digits on, until those that are left cannot turn the sum's sign.
fn is_negative(terms: &[Term]) -> bool {
    let most_left: i128 = terms.iter().map(|it| it.factor.abs()).sum();
    let powers = terms.iter().fold(0..0, |all, it| all.start.min(it.shift)..all.end.max(it.top()));
    let mut sum = 0;
    for power in powers.rev() {
        sum = 10 * sum + terms.iter().map(|it| it.at(power)).sum::<i128>();
        if sum.abs() > most_left {
            break;
        }
    }
    sum < 0
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn it_agrees_with_plain_arithmetic() {
        let numbers = (-24_i32..=24).chain([99, 100, 101, 125, 999, 1000, 1001, -1000]);
        for (a, b) in numbers.clone().flat_map(|a| numbers.clone().map(move |b| (a, b))) {
            let texts = [
                format!("{a}"),
                format!("{:+05}.{}e1", b / 10, b.abs() % 10)
                    .replace("+0000", if b < 0 { "-0" } else { "0" }),
            ];
            let [first, second] = texts.each_ref().map(|it| Decimal::parse(it.as_bytes()).unwrap());
            for thousandths in [0, 1, 10, 250, 300, 1000, 2500, 20_000] {
                let (tolerance, gap) = (f64::from(thousandths) / 1000.0, 1000 * i32::abs(a - b));
                let found = [Decimal::ONE, first].map(|it| first.is_near(second, tolerance, it));
                let expected = [gap <= thousandths, gap <= thousandths * a.abs()];
                assert_eq!(found, expected, "{a}, {b} and {tolerance}");
            }
        }
    }
}
