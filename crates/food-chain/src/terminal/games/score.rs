//! A game's score, from one cell or from two.

const DASHES: [char; 7] = ['-', ':', '–', '—', '−', '‐', '‑'];

/// What lists have for a game with no result, besides nothing or a dash.
const UNPLAYED: [&str; 15] = [
    "?",
    "na",
    "n/a",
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

/// `None` if there is no score.
pub fn read(cells: &[&str]) -> Result<Option<[u32; 2]>, String> {
    let is_blank = |cell: &&str| {
        cell.split(DASHES)
            .all(|it| it.trim().is_empty() || UNPLAYED.contains(&&*it.trim().to_lowercase()))
    };
    if cells.iter().all(is_blank) {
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
