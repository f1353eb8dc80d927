//! A game's status and its notes. Either may say that the result does not count, so a result is
//! counted only beside words that are known to be harmless.

use super::score::{self, has_any_word};

/// Words that say nothing by themselves.
const FILLERS: &[&str] = &[
    "status", "match", "game", "is", "was", "the", "after", "in", "on", "by", "of", "and", "time",
];

/// A status that says that the game has ended, with the result as it is written.
#[rustfmt::skip]
const ENDED: &[&str] = &[
    "ft", "f", "full", "fulltime", "final", "finished", "complete", "completed", "played", "ended",
    "closed", "done", "over", "result", "official", "confirmed", "normal", "regular", "aet",
    "extra", "ot", "overtime", "so", "ap", "pen", "pens", "penalties", "shootout", "awarded", "awd",
    "stands", "wo", "walkover", "forfeit", "retired", "ret", "mate", "resign", "draw", "ok",
    "outoftime", "timeout", "stalemate", "beendet", "gespielt", "endstand", "finalizado", "terminé",
];

/// A status that says that the game has no result, or not yet.
const VOID: &[&str] =
    &["abd", "canc", "pst", "susp", "annulled", "annulliert", "voided", "nullified", "expunged"];

/// The words of a note that tells only where, when or how a game was played.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "ot", "overtime", "aet", "extra", "neutral", "site", "venue", "ground", "stadium", "home",
    "away", "behind", "closed", "doors", "sold", "out", "crowd", "attendance", "tv", "televised",
    "derby", "opener", "opening", "season", "regular", "league", "cup", "trophy", "bowl",
    "championship", "tournament", "playoff", "playoffs", "st", "nd", "rd", "th", "required",
    "decided", "penalties", "pens", "shootout", "round", "week", "day", "matchday", "group",
    "stage", "leg", "first", "second", "third", "final", "finals", "semi", "semifinal", "quarter",
    "quarterfinal", "friendly", "conference", "division", "wild", "card", "rain", "rainy", "wet",
    "snow", "wind", "windy", "fog", "sunny", "hot", "cold", "weather", "pitch", "late", "early",
    "delayed", "start", "kickoff", "rescheduled", "moved", "from", "played", "draw", "drawn", "tie",
    "tied", "hat", "trick", "goal", "goals", "red", "yellow", "debut",
];

/// Words that put a result in doubt, in whatever column they stand.
#[rustfmt::skip]
const ALARMING: &[&str] = &[
    "abandoned", "annulled", "void", "voided", "nullified", "expunged", "overturned", "cancelled",
    "canceled", "replayed", "postponed", "suspended", "abd", "canc", "pst", "susp", "annulliert",
    "abgebrochen", "abgesagt", "verlegt",
];

/// Beside one of these, words with a capital are the name of a place or an event.
#[rustfmt::skip]
const EVENTS: &[&str] = &[
    "at", "cup", "trophy", "bowl", "classic", "championship", "tournament", "series",
    "invitational",
];

/// Words by which a game may have gone to another team than its score shows.
#[rustfmt::skip]
const AWARDS: &[&str] = &[
    "awarded", "awd", "forfeit", "forfeited", "wo", "walkover", "reversed", "appeal", "protest",
    "disqualified",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// The result counts.
    Ended,
    /// Any result is not final, or was struck out.
    Void,
    Unknown,
}

impl Status {
    /// A blank cell counts as `Ended`.
    pub fn of(cell: &str) -> Self {
        let cell = cell.to_lowercase();
        if has_score(&cell) {
            return Self::Unknown;
        }
        let words: Vec<&str> = score::words(&cell).filter(|word| !FILLERS.contains(word)).collect();
        if words.is_empty() {
            // A number may be the minute of a game that is still on.
            return if score::is_blank(&cell) { Self::Ended } else { Self::Unknown };
        }

        let is_ended = |word: &&str| ENDED.contains(word);
        let is_void = |word: &&str| VOID.contains(word) || score::is_called_off(word);
        if words.iter().all(is_ended) {
            return Self::Ended;
        }
        let phrase: String = score::words(&cell).collect();
        if words.iter().all(is_void) || score::says_no_result(&phrase) {
            return Self::Void;
        }

        // This is a status such as `abandoned, result stands`.
        let result_stands = words.iter().any(|word| matches!(*word, "stands" | "awarded"));
        if result_stands && words.iter().all(|word| is_ended(word) || is_void(word)) {
            return Self::Ended;
        }
        Self::Unknown
    }
}

/// Whether a note says that the game may have gone to another team than its score shows.
pub fn mentions_award(note: &str) -> bool {
    mentions(note, AWARDS)
}

/// Whether a note is known to leave the result as it is, apart from any award that it mentions.
pub fn is_harmless_note(note: &str) -> bool {
    if has_score(note) {
        return false;
    }
    if Status::of(note) == Status::Ended {
        return true;
    }
    let names_an_event = mentions(note, EVENTS);
    // `Play-off` and `kick-off` are harmless, but `off` alone is not.
    let note = note.replace("-off", "off").replace("-Off", "off");
    score::words(&note).all(|word| {
        is_harmless_word(word) || (names_an_event && word.starts_with(char::is_uppercase))
    })
}

fn is_harmless_word(word: &str) -> bool {
    let is_one_ascii_letter = word.len() == 1;
    let word = word.to_lowercase();
    is_one_ascii_letter
        || [FILLERS, HARMLESS, EVENTS].iter().any(|list| list.contains(&word.as_str()))
}

/// Whether one of the words of `text` is in `list`, in any letter case.
fn mentions(text: &str, list: &[&str]) -> bool {
    score::words(text).any(|word| list.contains(&word.to_lowercase().as_str()))
}

/// Whether the text has two numbers around a dash or a colon.
pub fn has_score(text: &str) -> bool {
    let characters: Vec<char> =
        text.chars().filter(|character| !character.is_whitespace()).collect();
    characters.windows(3).any(|three| {
        three[0].is_ascii_digit() && score::DASHES.contains(&three[1]) && three[2].is_ascii_digit()
    })
}

/// Whether a cell puts the result in doubt: by its own words, by saying yes to a heading such as
/// `Cancelled`, or as a `State` with no result.
pub fn is_alarming(heading: &str, cell: &str) -> bool {
    let lower_case = cell.to_lowercase();
    if has_any_word(&lower_case, ALARMING) {
        return true;
    }
    if heading.eq_ignore_ascii_case("state") {
        return Status::of(cell) == Status::Void;
    }
    let says_yes = matches!(lower_case.as_str(), "true" | "yes" | "y" | "x" | "1" | "ja");
    says_yes && has_any_word(&heading.to_lowercase(), ALARMING)
}

pub fn mentions_shoot_out(cell: &str) -> bool {
    matches!(cell, "SO" | "PEN" | "AP")
        || has_any_word(&cell.to_lowercase(), &["penalties", "pens", "shootout"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_is_known_only_if_all_its_words_are() {
        assert_eq!(Status::of(""), Status::Ended);
        assert_eq!(Status::of("Match Finished"), Status::Ended);
        assert_eq!(Status::of("Abandoned, result stands"), Status::Ended);
        assert_eq!(Status::of("NOT_STARTED"), Status::Void);
        assert_eq!(Status::of("not finished"), Status::Unknown);
    }
}
