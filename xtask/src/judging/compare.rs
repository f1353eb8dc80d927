//! Comparison by token, as most judges do it.

use crate::text;

/// A text file as UTF-8 without a byte-order mark, however Windows saved it.
pub fn decode(bytes: Vec<u8>) -> Vec<u8> {
    let decode_unit = match &bytes[..] {
        [0xEF, 0xBB, 0xBF, rest @ ..] => return rest.to_vec(),
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => return bytes,
    };
    let units: Vec<u16> =
        bytes[2..].chunks_exact(2).map(|pair| decode_unit([pair[0], pair[1]])).collect();
    String::from_utf16_lossy(&units).into_bytes()
}

/// Describes the first token that differs. With a `tolerance`, numbers may differ by that much,
/// absolutely or relative to the expected one.
pub fn first_difference(expected: &[u8], found: &[u8], tolerance: Option<f64>) -> Option<String> {
    let is_close = |expected: &[u8], found: &[u8]| {
        let (expected, found) = (number(expected)?, number(found)?);
        // The margin forgives the rounding of a difference that is exactly the tolerance.
        Some((expected - found).abs() <= (tolerance? + 1e-15) * expected.abs().max(1.0))
    };
    let (mut expected, mut found) = (tokens(expected), tokens(found));
    loop {
        let (wanted, given) = (expected.next(), found.next());
        let (line, place, _) = given.or(wanted)?;
        let (wanted, given) = (wanted.map(|token| token.2), given.map(|token| token.2));
        if wanted != given && wanted.zip(given).and_then(|(a, b)| is_close(a, b)) != Some(true) {
            let (wanted, given) = (describe(wanted), describe(given));
            return Some(format!("line {line}, token {place}: expected {wanted}, found {given}"));
        }
    }
}

/// Each token with its line and its place on it, from 1.
fn tokens(text: &[u8]) -> impl Iterator<Item = (usize, usize, &[u8])> {
    (1..).zip(text.split(|&byte| byte == b'\n')).flat_map(|(number, line)| {
        let tokens = line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        (1..).zip(tokens).map(move |(place, token)| (number, place, token))
    })
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn describe(token: Option<&[u8]>) -> String {
    token.map_or("the end of the output".to_owned(), |token| {
        format!("{:?}", text::excerpt(token, 1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tokens_count() {
        for (expected, found, tolerance, is_same) in [
            ("\u{FEFF}1 2 \r\n\r\n", "1\n2", None, true),
            ("1 2", "1 2 3", None, false),
            ("1 2", "12", None, false),
            ("1", "", None, false),
            ("1", "1.0", None, false),
            ("0.5", "0.500001", Some(1e-6), true),
            ("0.5", "0.500002", Some(1e-6), false),
            ("2000000", "2000001.5", Some(1e-6), true),
            ("0.5", "NaN", Some(1e-6), false),
            ("inf", "1", Some(1e-6), false),
            ("YES", "yes", Some(1e-6), false),
        ] {
            let difference =
                first_difference(&decode(expected.into()), found.as_bytes(), tolerance);
            assert_eq!(difference.is_none(), is_same, "{expected:?} and {found:?}");
        }
    }
}
