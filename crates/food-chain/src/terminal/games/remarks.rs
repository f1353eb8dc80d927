//! A game's status and its notes. Either may say that the result does not count, so a result is
//! counted only beside words that are known to be harmless.

use super::score::{self, is_among};

/// Words that say nothing by themselves.
const FILLERS: &str = "status match game is was the after in on by of and time";

/// A status that says that the game has ended, with the result as it is written.
const ENDED: &str = "ft f full fulltime final finished complete completed played ended closed done \
    over result official confirmed normal regular aet extra ot overtime so ap pen pens penalties \
    shootout awarded awd stands wo walkover forfeit retired ret mate resign draw \
    ok outoftime timeout stalemate \
    beendet gespielt endstand finalizado terminé";

/// A status that says that the game has no result, or not yet.
const VOID: &str = "abd canc pst susp annulled annulliert voided nullified expunged";

/// The words of a note that tells only where, when or how a game was played.
const HARMLESS: &str = "ot overtime aet extra neutral site venue ground stadium home away behind \
    closed doors sold out crowd attendance tv televised derby opener opening season regular league \
    cup trophy bowl championship tournament playoff playoffs st nd rd th required decided penalties pens shootout round week day matchday \
    group stage leg first second third final finals semi semifinal quarter quarterfinal friendly \
    conference division wild card rain rainy wet snow wind windy fog sunny hot cold weather pitch \
    late early delayed start kickoff rescheduled moved from played draw drawn tie tied \
    hat trick goal goals red yellow debut";

/// Words that put a result in doubt, in whatever column they stand.
const ALARMING: &str = "abandoned annulled void voided nullified expunged overturned cancelled \
    canceled replayed postponed suspended abd canc pst susp annulliert abgebrochen abgesagt verlegt";

/// Beside one of these, words with a capital are the name of a place or an event.
const EVENTS: &str = "at cup trophy bowl classic championship tournament series invitational";

/// Words by which a game may have gone to another team than its score shows.
const AWARDS: &str =
    "awarded awd forfeit forfeited wo walkover reversed appeal protest disqualified";

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    /// The result counts.
    Ended,
    /// Any result is not final, or was struck out.
    Void,
    Unknown,
}

impl Status {
    pub fn of(cell: &str) -> Self {
        let cell = cell.to_lowercase();
        let words: Vec<&str> =
            score::words(&cell).filter(|word| !is_among(word, FILLERS)).collect();
        let is_ended = |word: &&str| is_among(word, ENDED);
        let is_void = |word: &&str| is_among(word, VOID) || score::is_called_off(word);
        if has_score(&cell) {
            return Self::Unknown;
        }
        if words.is_empty() {
            // A number may be the minute of a game that is still on.
            return if score::is_blank(&cell) { Self::Ended } else { Self::Unknown };
        }
        if words.iter().all(is_ended) {
            return Self::Ended;
        }
        if words.iter().all(is_void)
            || score::says_no_result(&String::from_iter(score::words(&cell)))
        {
            return Self::Void;
        }
        let stands = words.iter().any(|word| matches!(*word, "stands" | "awarded"));
        if stands && words.iter().all(|word| is_ended(word) || is_void(word)) {
            return Self::Ended;
        }
        Self::Unknown
    }
}

/// Whether a cell in a column of notes is known to leave the result as it is. `names_winner` is
/// whether the list has a column for the winner, which an award would have changed too.
pub fn is_harmless_note(cell: &str, names_winner: bool) -> bool {
    let has = |list: &str| score::words(cell).any(|word| is_among(&word.to_lowercase(), list));
    if has_score(cell) || (has(AWARDS) && !names_winner) {
        return false;
    }
    let is_harmless = |word: &str| {
        let lower = word.to_lowercase();
        (word.is_ascii() && word.len() == 1)
            || [FILLERS, HARMLESS, EVENTS].iter().any(|list| is_among(&lower, list))
            || (has(EVENTS) && word.starts_with(char::is_uppercase))
    };
    let joined = cell.replace("-off", "off").replace("-Off", "off");
    Status::of(cell) == Status::Ended || score::words(&joined).all(is_harmless)
}

/// Whether the text has two numbers around a dash or a colon.
pub fn has_score(text: &str) -> bool {
    let characters: Vec<char> =
        text.chars().filter(|character| !character.is_whitespace()).collect();
    characters.windows(3).any(|three| {
        three[0].is_ascii_digit() && score::DASHES.contains(&three[1]) && three[2].is_ascii_digit()
    })
}

/// Whether a cell says yes to a heading such as `Cancelled`, or is a `State` with no result.
pub fn is_alarming_under(heading: &str, cell: &str) -> bool {
    if heading.eq_ignore_ascii_case("state") {
        return Status::of(cell) == Status::Void;
    }
    is_among(&cell.to_lowercase(), "true yes y x 1 ja") && is_alarming(heading)
}

pub fn is_alarming(cell: &str) -> bool {
    score::words(&cell.to_lowercase()).any(|word| is_among(word, ALARMING))
}

pub fn mentions_shoot_out(cell: &str) -> bool {
    matches!(cell, "SO" | "PEN" | "AP")
        || score::words(&cell.to_lowercase()).any(|word| is_among(word, "penalties pens shootout"))
}
