//! What DOMjudge keeps in files of its own, in a package that is otherwise of the Kattis format.

use anyhow::{Result, bail};

use super::archive::Archive;
use super::marks::DOMJUDGE_MARK;

const TIME_LIMIT_FILE: &str = ".timelimit";

/// The value of `key` in `domjudge-problem.ini`, if the package has both.
pub fn setting(archive: &mut Archive, key: &str) -> Result<Option<String>> {
    if !archive.has(DOMJUDGE_MARK) {
        return Ok(None);
    }
    let ini = archive.text(DOMJUDGE_MARK)?;
    Ok(ini_value(&ini, key).map(str::to_owned))
}

/// The value on the last line of the form `key = value`. An empty value counts as none.
fn ini_value<'a>(ini: &'a str, key: &str) -> Option<&'a str> {
    let mut assignments = ini.split(['\r', '\n']).filter_map(|line| line.split_once('='));
    let (_, text) = assignments.rfind(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;

    // A value ends at its closing quote, or else where a comment starts.
    let value = match text.trim().split_at_checked(1) {
        Some((quote @ ("'" | "\""), rest)) => rest.split(quote).next()?,
        _ => text.split(';').next()?,
    };
    let value = value.trim();
    if value.is_empty() { None } else { Some(value) }
}

/// The time limit from `.timelimit`, or else from `domjudge-problem.ini`.
pub fn time_limit_seconds(archive: &mut Archive) -> Result<Option<f64>> {
    if archive.has(TIME_LIMIT_FILE) {
        let text = archive.text(TIME_LIMIT_FILE)?;
        return Ok(Some(parse_seconds(&text, TIME_LIMIT_FILE)?));
    }
    let Some(text) = setting(archive, "timelimit")? else { return Ok(None) };
    Ok(Some(parse_seconds(&text, DOMJUDGE_MARK)?))
}

fn parse_seconds(text: &str, file: &str) -> Result<f64> {
    match text.trim().parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds.is_finite() => Ok(seconds),
        _ => bail!("the time limit in {file} is not a number of seconds"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_may_have_quotes_or_a_comment() {
        assert_eq!(ini_value("name = 'A; B' ; why", "name"), Some("A; B"));
        assert_eq!(ini_value("name=\"It's\"", "name"), Some("It's"));
        assert_eq!(ini_value("timelimit = 2 ; seconds", "timelimit"), Some("2"));
        assert_eq!(ini_value("name = ''", "name"), None);
    }

    #[test]
    fn the_last_line_with_a_key_wins() {
        assert_eq!(ini_value("name = A\r\nNAME = B\r\ncolor = red", "name"), Some("B"));
    }

    #[test]
    fn the_time_limits_own_file_comes_first() {
        let mut archive =
            Archive::of_files(&[(".timelimit", "1.5\n"), (DOMJUDGE_MARK, "timelimit = 9")]);
        assert_eq!(time_limit_seconds(&mut archive).unwrap(), Some(1.5));
    }

    #[test]
    fn a_time_limit_is_positive_and_finite() {
        for text in ["0", "-1", "inf", "NaN", "2s"] {
            assert!(parse_seconds(text, TIME_LIMIT_FILE).is_err(), "{text}");
        }
    }
}
