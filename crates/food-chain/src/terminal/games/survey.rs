//! What only the cells can tell about a column.

use super::headings::{Headings, SCORE, plain};
use super::sheet::Table;

/// A column of results such as `3-2` is the score, whatever columns of points stand beside it.
pub fn prefer_a_whole_score(table: &mut Table) {
    let is_points = |&column: &usize| {
        let heading = plain(&table.headings[column]);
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
        [row.cells[home], row.cells[away]] = names;
    }
}

fn without_countries(home: &str, away: &str) -> Option<[String; 2]> {
    let is_code = |word: &str| {
        matches!(word.len(), 2 | 3) && word.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let (home, home_country) = home.rsplit_once(' ')?;
    let (away_country, away) = away.split_once(' ')?;
    let has_countries =
        is_code(home_country) && is_code(away_country) && home.contains(char::is_uppercase);
    has_countries.then(|| [home.to_owned(), away.to_owned()])
}
