//! Reads a game's score, from one cell or from two.

use std::cmp::Ordering;

/// What may stand between the points of two teams.
pub const DASHES: [char; 7] = ['-', ':', '–', '—', '−', '‐', '‑'];

/// What lists have in place of a value, besides nothing or a dash.
const PLACEHOLDERS: &[&str] = &[
    "?", "*", "/", "na", "n/a", "#n/a", "nan", "null", "none", "tbd", "tba", "v", "vs", "p", "pp",
];
#[rustfmt::skip]
const CALLED_OFF: &[&str] = &[
    "postponed", "postp", "ppd", "cancelled", "canceled", "abandoned", "suspended", "void",
    "scheduled", "unplayed", "abgesagt", "abgebrochen", "verlegt",
];

// These are the notes that may follow a score, without their full stops.
const SHOOT_OUT: &[&str] =
    &["p", "pen", "pens", "penalties", "pso", "so", "shootout", "ne", "ie", "np"];
const EXTRA_TIME: &[&str] = &["aet", "et", "ot", "nv"];
const OTHER_NOTES: &[&str] = &["on", "ft", "ht", "f", "ff", "forfeit", "wo", "awd", "awarded"];

/// What may follow a number's digits. A column with gaps may have been saved as in `2.0`.
const FRACTIONS: [(&str, f64); 5] =
    [("½", 0.5), (".5", 0.5), (",5", 0.5), (".0", 0.0), (",0", 0.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    FirstWon,
    Draw,
    SecondWon,
}

impl Outcome {
    fn of([first, second]: [f64; 2]) -> Self {
        match first.total_cmp(&second) {
            Ordering::Greater => Self::FirstWon,
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::SecondWon,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Score {
    /// Whole or half points.
    pub points: [f64; 2],
    /// A shoot-out may give a winner to level points.
    pub outcome: Outcome,
}

impl Score {
    fn new(points: [f64; 2]) -> Self {
        Self { points, outcome: Outcome::of(points) }
    }

    /// The tie-break counts only if the points are level.
    fn with_tie_break(mut self, tie_break: [f64; 2]) -> Self {
        if self.is_level() {
            self.outcome = Outcome::of(tie_break);
        }
        self
    }

    pub fn is_level(self) -> bool {
        self.points[0] == self.points[1]
    }

    pub fn has_winner(self) -> bool {
        self.outcome != Outcome::Draw
    }
}

/// Whether a cell stands for no value, as do `-`, `n/a`, `P-P` and `postponed`.
pub fn is_blank(cell: &str) -> bool {
    cell.to_lowercase().split(DASHES).all(is_placeholder) || is_called_off(cell)
}

fn is_placeholder(text: &str) -> bool {
    let text = text.trim();
    text.is_empty() || PLACEHOLDERS.contains(&text.trim_end_matches('.'))
}

/// Whether a cell says that the game has no result, as do `Match postponed` and `NOT_STARTED`.
pub fn is_called_off(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    if says_no_result(&cell.replace([' ', '_'], "")) {
        return true;
    }
    let has_number = cell.contains(char::is_numeric);
    !has_number && has_any_word(&cell, CALLED_OFF)
}

/// `phrase` is in lower case, with its words run together.
pub fn says_no_result(phrase: &str) -> bool {
    matches!(phrase, "noresult" | "notplayed" | "notstarted" | "inprogress" | "inplay" | "live")
}

/// The runs of letters in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether one of the words of `text` is in `list`, in the same letter case.
pub fn has_any_word(text: &str, list: &[&str]) -> bool {
    words(text).any(|word| list.contains(&word))
}

/// The score in one cell or in two, or `None` if they are blank.
pub fn read(cells: &[&str]) -> Result<Option<Score>, String> {
    if cells.iter().all(|cell| is_blank(cell)) {
        return Ok(None);
    }
    if let Some(score) = parse(&cells.join("-")) {
        return Ok(Some(score));
    }
    Err(match cells {
        [first, second] => format!("expected two scores, found {first:?} and {second:?}"),
        _ => format!("expected a score such as 2-1 or 1-1 (4-3 pens), found {:?}", cells.concat()),
    })
}

/// Reads `2-1`, `½-½`, the forfeit `+/-`, `2:1 (0:1)`, `1-1 (4-3 pens)` and `(4) 1-1 (3)`.
fn parse(text: &str) -> Option<Score> {
    let text = text.to_lowercase().replace(DASHES, "-");
    let text = text.replace("1/2", "½").replace("w/o", "wo");
    let Shape { pattern, numbers } = Shape::of(&text)?;
    let compact = pattern.replace(' ', "");

    // Here `a` and `b` are the points, and `x` and `y` those of a shoot-out.
    match (compact.as_str(), &numbers[..]) {
        ("+-" | "+--" | "+/-", _) => Some(Score::new([1.0, 0.0])),
        ("-+" | "--+" | "-/+", _) => Some(Score::new([0.0, 1.0])),
        ("#f-#f" | "(#-#)", &[a, b]) => Some(Score::new([a, b])),
        ("(#)#-#(#)", &[x, a, b, y])
        | ("#(#)-#(#)", &[a, x, b, y])
        | ("#(#)-(#)#", &[a, x, y, b]) => Some(Score::new([a, b]).with_tie_break([x, y])),
        (_, &[a, b, ref later_numbers @ ..]) => {
            // The number in `2OT` counts periods of overtime, and is no score.
            let notes = compact.strip_prefix("#-#")?.replace("#ot", "ot");
            let notes = Notes { compact: &notes, spaced: &pattern, numbers: later_numbers };
            notes.apply_to(Score::new([a, b]))
        }
        _ => None,
    }
}

/// What follows the points in a cell, as `(4-3 pens)` does in `1-1 (4-3 pens)`.
#[derive(Debug)]
struct Notes<'a> {
    /// Their pattern without spaces, such as `(#-#pens)`.
    compact: &'a str,
    /// The pattern of the whole cell, in which the words are still apart.
    spaced: &'a str,
    numbers: &'a [f64],
}

impl Notes<'_> {
    /// The score with any tie-break in the notes, or `None` if they leave the outcome in doubt.
    fn apply_to(&self, score: Score) -> Option<Score> {
        if !self.are_understood() {
            return None;
        }
        if !score.is_level() {
            return Some(score);
        }

        if self.mention(SHOOT_OUT) {
            let shoot_out = self.last_score()?;
            // Beside `ht`, the last score may be that of half-time.
            if self.mention(&["ht"]) || shoot_out[0] == shoot_out[1] {
                return None;
            }
            return Some(score.with_tie_break(shoot_out));
        }

        let Some(last) = self.last_score() else { return Some(score) };
        let may_be_half_time = last.iter().all(|&points| points <= score.points[0]);
        if may_be_half_time {
            Some(score)
        } else if self.mention(EXTRA_TIME) {
            Some(score.with_tie_break(last))
        } else {
            // It may be a shoot-out's score or an aggregate.
            None
        }
    }

    fn are_understood(&self) -> bool {
        let is_known = |word| {
            SHOOT_OUT.contains(&word) || EXTRA_TIME.contains(&word) || OTHER_NOTES.contains(&word)
        };
        let has_stray_dash = self.compact.starts_with('-') && self.numbers.is_empty();
        // Further numbers outside brackets are sets, of which the first decides nothing.
        let mut outside_brackets =
            self.compact.split(')').filter_map(|part| part.split('(').next());
        let has_sets = outside_brackets.any(|part| part.contains('#')) && !self.mention(SHOOT_OUT);
        words(self.spaced).all(is_known) && !has_stray_dash && !has_sets
    }

    fn mention(&self, list: &[&str]) -> bool {
        has_any_word(self.spaced, list)
    }

    /// The last two numbers, if the notes have a score at all.
    fn last_score(&self) -> Option<[f64; 2]> {
        if !self.compact.contains("#-#") {
            return None;
        }
        self.numbers.last_chunk().copied()
    }
}

/// A cell with its numbers taken out: `1-1 (4-3 pen.)` has the pattern `#-# (#-# pen)`.
#[derive(Debug)]
struct Shape {
    /// The text with `#` for each number, and without full stops.
    pattern: String,
    numbers: Vec<f64>,
}

impl Shape {
    /// Returns `None` if a number is too large.
    fn of(text: &str) -> Option<Self> {
        let mut pattern = String::new();
        let mut numbers = Vec::new();
        let mut rest = text;
        while let Some(start) = rest.find(|first: char| first.is_ascii_digit() || first == '½') {
            pattern += &rest[..start];
            pattern.push('#');
            let (number, after_number) = split_number(&rest[start..])?;
            numbers.push(number);
            rest = after_number;
        }
        pattern += rest;
        Some(Self { pattern: pattern.replace('.', "").replace(char::is_whitespace, " "), numbers })
    }
}

/// Takes a number such as `3`, `½`, `3½` or `3,5` off the start of `text`.
fn split_number(text: &str) -> Option<(f64, &str)> {
    let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
    let (digits, rest) = text.split_at(digit_count);
    let whole: u32 = if digits.is_empty() { 0 } else { digits.parse().ok()? };
    for (spelling, fraction) in FRACTIONS {
        if let Some(rest) = rest.strip_prefix(spelling) {
            return Some((f64::from(whole) + fraction, rest));
        }
    }
    Some((f64::from(whole), rest))
}

#[cfg(test)]
mod tests {
    use super::Outcome::{Draw, FirstWon, SecondWon};
    use super::*;

    #[test]
    fn a_score_has_its_points_and_its_outcome() {
        for (cell, points, outcome) in [
            ("2:1 (0:1)", [2.0, 1.0], FirstWon),
            ("3½–4,5", [3.5, 4.5], SecondWon),
            ("1/2-1/2", [0.5, 0.5], Draw),
            ("1-1 (1-0)", [1.0, 1.0], Draw),
            ("1-1 (3-4 pens)", [1.0, 1.0], SecondWon),
            ("(4) 1-1 (3)", [1.0, 1.0], FirstWon),
            ("-/+", [0.0, 1.0], SecondWon),
        ] {
            let score = parse(cell).unwrap();
            assert_eq!((score.points, score.outcome), (points, outcome), "{cell}");
        }
    }

    #[test]
    fn a_doubtful_score_is_not_read() {
        for cell in ["1-1 (4-3)", "1-1 (3-3 pens)", "6-4 3-6", "2-1 abandoned", "99999999999-0"] {
            assert!(parse(cell).is_none(), "{cell}");
        }
    }
}
