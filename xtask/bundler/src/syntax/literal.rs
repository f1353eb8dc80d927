//! Reads string literals: their values, and the variables that a format string names.

use std::ops::Range;

/// The value of a plain or raw string literal.
pub fn string_value(literal: &str) -> Option<String> {
    if let Some(raw) = literal.strip_prefix('r') {
        return unquote(raw.trim_matches('#')).map(str::to_owned);
    }
    let mut value = String::new();
    rustc_literal_escaper::unescape_str(unquote(literal)?, |_, unescaped| {
        if let Ok(character) = unescaped {
            value.push(character);
        }
    });
    Some(value)
}

fn unquote(quoted: &str) -> Option<&str> {
    quoted.strip_prefix('"')?.strip_suffix('"')
}

/// Where a format string names a variable, as `{name}` and `{:width$}` do.
pub fn format_names(literal: &str) -> Vec<Range<usize>> {
    let is_raw = literal.starts_with('r');
    let mut names = Vec::new();
    let mut position = 0;
    while let Some(distance) = literal[position..].find('{') {
        let open = position + distance;
        position = open + 1;

        let is_escaped_brace = literal[position..].starts_with('{');
        if is_escaped_brace {
            position += 1;
            continue;
        }
        let is_unicode_escape = !is_raw && literal[..open].ends_with("\\u");
        if is_unicode_escape {
            continue;
        }

        let placeholder = literal[position..].split('}').next().unwrap_or_default();
        for argument in arguments_in(placeholder) {
            let argument = position + argument.start..position + argument.end;
            if is_name(&literal[argument.clone()]) {
                names.push(argument);
            }
        }
    }
    names
}

/// Where a placeholder such as `value:width$.2$` refers to arguments, by name or by number. The
/// first is the value, which may be empty.
fn arguments_in(placeholder: &str) -> impl Iterator<Item = Range<usize>> {
    let value_len = placeholder.len() - placeholder.trim_start_matches(is_name_character).len();
    let counts = placeholder.match_indices('$').map(|(dollar, _)| {
        let start = placeholder[..dollar].trim_end_matches(is_name_character).len();
        // A leading zero asks for padding, and is no part of the name.
        let name = placeholder[start..dollar].trim_start_matches('0');
        dollar - name.len()..dollar
    });
    std::iter::once(0..value_len).chain(counts)
}

/// Whether an argument of a placeholder is neither left out nor a number.
fn is_name(argument: &str) -> bool {
    argument.starts_with(|first: char| !first.is_ascii_digit())
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_are_unescaped_unless_raw() {
        assert_eq!(string_value(r#""a\n\u{41}""#).unwrap(), "a\nA");
        assert_eq!(string_value(r##"r#"a\n"#"##).unwrap(), r"a\n");
        assert_eq!(string_value("b\"a\""), None);
    }

    #[test]
    fn a_format_string_names_values_widths_and_precisions() {
        let literal = r#""{{no}} {a} {0} {} {b:>0w$.p$} {:1$} \u{ff}""#;
        let ranges = format_names(literal);
        let names: Vec<&str> = ranges.into_iter().map(|range| &literal[range]).collect();
        assert_eq!(names, ["a", "b", "w", "p"]);
    }
}
