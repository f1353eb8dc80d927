//! Corrections to a table that its headings cannot show, and only a survey of its cells can.

use super::headings::{Headings, SCORE, normalise};
use super::sheet::Table;

/// A column of results such as `3-2` is the score, whatever columns of points stand beside it.
pub fn prefer_a_whole_score(table: &mut Table) {
    let is_points = |&column: &usize| {
        let heading = normalise(&table.headings[column]);
        heading.contains("pts") || heading.contains("points")
    };
    if let Some(whole) = Headings::new(&table.headings).one(SCORE)
        && table.columns.scores.iter().any(is_points)
        && table.rows.iter().any(|row| row.has_score(&[whole]))
    {
        table.columns.scores = vec![whole];
    }
}

/// A cup's list may have each club's country on the side of the score, as in `Ajax nl,2-0,ch Bern`.
/// They are taken off if every game has them.
pub fn strip_countries(table: &mut Table) {
    let [home, away] = table.columns.teams;
    let mut stripped = Vec::new();
    for row in &mut table.rows {
        if row.cell(home).is_empty() || row.cell(away).is_empty() {
            continue;
        }
        let Some(names) = without_countries(row.cell(home), row.cell(away)) else { return };
        stripped.push((row, names));
    }
    for (row, names) in stripped {
        let [home_name, away_name] = names;
        row.cells[home] = home_name;
        row.cells[away] = away_name;
    }
}

/// Turns `Ajax nl` and `ch Bern` into `Ajax` and `Bern`, if both have a country.
fn without_countries(home: &str, away: &str) -> Option<[String; 2]> {
    let (home_name, home_country) = home.rsplit_once(' ')?;
    let (away_country, away_name) = away.split_once(' ')?;
    if !is_country_code(home_country) || !is_country_code(away_country) {
        return None;
    }
    // In a list that is all in lower case, a short word may be part of the name.
    if !home_name.contains(char::is_uppercase) {
        return None;
    }
    Some([home_name.to_owned(), away_name.to_owned()])
}

fn is_country_code(word: &str) -> bool {
    matches!(word.len(), 2 | 3) && word.bytes().all(|byte| byte.is_ascii_lowercase())
}
