//! A game's score, from one cell or from two.

use std::cmp::Ordering;

pub const DASHES: [char; 7] = ['-', ':', '–', '—', '−', '‐', '‑'];

/// What lists have in place of a value, besides nothing or a dash.
const PLACEHOLDERS: &str = "? * / na n/a #n/a nan null none tbd tba v vs p pp";
const CALLED_OFF: &str = "postponed postp ppd cancelled canceled abandoned suspended void scheduled unplayed abgesagt abgebrochen verlegt";

/// The notes that may follow a score, without their full stops.
const SHOOT_OUT: &str = "p pen pens penalties pso so shootout ne ie np";
const EXTRA_TIME: &str = "aet et ot nv";
const OTHER_NOTES: &str = "on ft ht f ff forfeit wo awd awarded";

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    FirstWon,
    Draw,
    SecondWon,
}

impl Outcome {
    pub fn of([first, second]: [f64; 2]) -> Self {
        match first.total_cmp(&second) {
            Ordering::Greater => Self::FirstWon,
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::SecondWon,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Score {
    /// Whole or half points.
    pub points: [f64; 2],
    /// A shoot-out may give a winner to level points.
    pub outcome: Outcome,
}

pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

pub fn is_blank(cell: &str) -> bool {
    let is_placeholder =
        |it: &str| it.is_empty() || is_among(it.trim_end_matches('.'), PLACEHOLDERS);
    cell.to_lowercase().split(DASHES).map(str::trim).all(is_placeholder) || is_called_off(cell)
}

pub fn is_called_off(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    let has_score = cell.contains(char::is_numeric);
    says_no_result(&cell.replace([' ', '_'], ""))
        || (!has_score && words(&cell).any(|word| is_among(word, CALLED_OFF)))
}

/// `phrase` is in lower case, with its words run together.
pub fn says_no_result(phrase: &str) -> bool {
    is_among(phrase, "noresult notplayed notstarted inprogress inplay live")
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty())
}

/// `None` if there is no score.
pub fn read(cells: &[&str]) -> Result<Option<Score>, String> {
    if cells.iter().all(|it| is_blank(it)) {
        return Ok(None);
    }
    parse(&cells.join("-")).map(Some).ok_or_else(|| match cells {
        [first, second] => format!("expected two scores, found {first:?} and {second:?}"),
        _ => format!("expected a score such as 2-1 or 1-1 (4-3 pens), found {:?}", cells.concat()),
    })
}

/// Reads `2-1`, `½-½`, the forfeit `+/-`, `2:1 (0:1)`, `1-1 (4-3 pens)` and `(4) 1-1 (3)`.
fn parse(text: &str) -> Option<Score> {
    let text = text.to_lowercase().replace(DASHES, "-").replace("1/2", "½").replace("w/o", "wo");
    let (shape, numbers) = shape(&text)?;
    let (points, decider) = match (shape.replace(' ', "").as_str(), &numbers[..]) {
        ("+-" | "+--" | "+/-", _) => ([1.0, 0.0], None),
        ("-+" | "--+" | "-/+", _) => ([0.0, 1.0], None),
        ("#f-#f" | "(#-#)", &[a, b]) => ([a, b], None),
        ("(#)#-#(#)", &[x, a, b, y])
        | ("#(#)-#(#)", &[a, x, b, y])
        | ("#(#)-(#)#", &[a, x, y, b]) => ([a, b], Some([x, y])),
        (bare, &[a, b, ref later @ ..]) => {
            let notes = bare.strip_prefix("#-#")?.replace("#ot", "ot");
            let has = |kind| words(&shape).any(|it| is_among(it, kind));
            let is_note =
                |word| [SHOOT_OUT, EXTRA_TIME, OTHER_NOTES].iter().any(|it| is_among(word, it));
            // Further numbers outside brackets are sets, of which the first decides nothing.
            let has_sets =
                notes.split(')').filter_map(|it| it.split('(').next()).any(|it| it.contains('#'));
            if !words(&shape).all(is_note)
                || notes.starts_with('-') && later.is_empty()
                || has_sets && !has(SHOOT_OUT)
            {
                return None;
            }
            let decider = match later.last_chunk().copied().filter(|_| notes.contains("#-#")) {
                _ if a != b => None,
                _ if has(SHOOT_OUT) && has("ht") => return None,
                last if has(SHOOT_OUT) => Some(last.filter(|[x, y]| x != y)?),
                Some(last) if last.iter().all(|&it| it <= a) => None,
                // Too high for a half-time score, it may be a shoot-out's or an aggregate.
                Some(_) if !has(EXTRA_TIME) => return None,
                last => last,
            };
            ([a, b], decider)
        }
        _ => return None,
    };
    let decider = decider.filter(|_| points[0] == points[1]).unwrap_or(points);
    Some(Score { points, outcome: Outcome::of(decider) })
}

/// The text with `#` for each number and without full stops, and those numbers.
fn shape(text: &str) -> Option<(String, Vec<f64>)> {
    let (mut shape, mut numbers, mut rest) = (String::new(), Vec::new(), text);
    let is_numeral = |it: char| it.is_ascii_digit() || it == '½';
    while let Some(start) = rest.find(is_numeral) {
        shape = shape + &rest[..start] + "#";
        let after = rest[start..].trim_start_matches(|it: char| it.is_ascii_digit());
        let whole: u32 = ["0", &rest[start..rest.len() - after.len()]].concat().parse().ok()?;
        // A column with gaps may have been saved as fractions, as in `2.0`.
        let fractions = [("½", 0.5), (".5", 0.5), (",5", 0.5), (".0", 0.0), (",0", 0.0)];
        let fraction =
            fractions.iter().find_map(|&(it, value)| Some((after.strip_prefix(it)?, value)));
        let (after, fraction) = fraction.unwrap_or((after, 0.0));
        numbers.push(f64::from(whole) + fraction);
        rest = after;
    }
    Some(((shape + rest).replace('.', "").replace(char::is_whitespace, " "), numbers))
}
