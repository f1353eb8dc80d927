//! What DOMjudge keeps in files of its own, in a package that is otherwise of the Kattis format.

use anyhow::{Context, Result};

use super::archive::Archive;
use super::marks::DOMJUDGE_MARK;

const TIME_LIMIT: &str = ".timelimit";

/// The value of a line `key = value`, which may be in quotes or have a comment after it.
pub fn setting(archive: &mut Archive, key: &str) -> Result<Option<String>> {
    let text =
        if archive.has(DOMJUDGE_MARK) { archive.text(DOMJUDGE_MARK)? } else { String::new() };
    let line = text
        .split(['\r', '\n'])
        .filter_map(|it| it.split_once('='))
        .rfind(|it| it.0.trim().eq_ignore_ascii_case(key));
    let value = line.and_then(|(_, value)| match value.trim().split_at_checked(1) {
        Some((quote @ ("'" | "\""), rest)) => rest.split(quote).next(),
        _ => value.split(';').next(),
    });
    Ok(value.map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned))
}

pub fn seconds(archive: &mut Archive) -> Result<Option<f64>> {
    let (file, text) = match archive.has(TIME_LIMIT) {
        true => (TIME_LIMIT, Some(archive.text(TIME_LIMIT)?)),
        false => (DOMJUDGE_MARK, setting(archive, "timelimit")?),
    };
    let parse = |text: String| {
        let seconds = text.trim().parse().ok().filter(|&it: &f64| it > 0.0 && it.is_finite());
        seconds.with_context(|| format!("the time limit in {file} is not a number of seconds"))
    };
    text.map(parse).transpose()
}
