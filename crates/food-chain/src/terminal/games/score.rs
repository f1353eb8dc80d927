//! A game's score, from one cell or from two.

const DASHES: [char; 7] = ['-', ':', '–', '—', '−', '‐', '‑'];

/// What lists have for a game with no result, besides nothing or a dash.
const UNPLAYED: [&str; 16] = [
    "?",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "tbd",
    "tba",
    "v",
    "vs",
    "p",
    "pp",
    "postponed",
    "cancelled",
    "canceled",
    "abandoned",
];

pub fn is_blank(cell: &str) -> bool {
    cell.split(DASHES)
        .map(str::trim)
        .all(|it| it.is_empty() || UNPLAYED.contains(&&*it.to_lowercase()))
}

/// `None` if there is no score.
pub fn read(cells: &[&str]) -> Result<Option<[u32; 2]>, String> {
    if cells.iter().all(|it| is_blank(it)) {
        return Ok(None);
    }
    let sides = match *cells {
        [both] => both.split_once(DASHES),
        [first, second] => Some((first, second)),
        _ => None,
    };
    let score = sides.and_then(|(first, second)| Some([points(first)?, points(second)?]));
    score.map(Some).ok_or_else(|| match cells {
        [first, second] => format!("expected two scores, found {first:?} and {second:?}"),
        _ => format!("expected a score such as 2-1, found {:?}", cells.concat()),
    })
}

/// A column with gaps may have been saved as fractions, as in `2.0`.
fn points(text: &str) -> Option<u32> {
    let digits = text.trim().strip_suffix(".0").unwrap_or(text.trim());
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}
