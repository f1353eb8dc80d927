//! A game's status and its notes. Either may say that the result does not count, so a result is
//! counted only beside words that are known to be harmless.

use super::score::{self, is_among};

/// Words that say nothing by themselves.
const FILLERS: &str = "status match game is was the after in on by of and time";

/// A status that says that the game has ended, with the result as it is written.
const ENDED: &str = "ft f full fulltime final finished complete completed played ended closed done \
    over result official confirmed normal regular aet extra ot overtime so ap pen pens penalties \
    shootout awarded awd stands wo walkover forfeit retired ret mate resign draw \
    beendet gespielt endstand finalizado terminé";

/// A status that says that the game has no result, or not yet.
const VOID: &str = "abd canc pst susp annulled annulliert voided nullified expunged";

/// The words of a note that tells only where, when or how a game was played.
const HARMLESS: &str = "ot overtime aet extra neutral site venue ground stadium home away behind \
    closed doors sold out crowd attendance tv televised derby opener opening season regular league \
    cup trophy bowl championship tournament play playoff playoffs off offs round week day matchday \
    group stage leg first second third final finals semi semifinal quarter quarterfinal friendly \
    conference division wild card rain rainy wet snow wind windy fog sunny hot cold weather pitch \
    late early delayed start kick kickoff rescheduled moved from played draw drawn tie tied \
    hat trick goal goals red yellow debut";

/// Words that put a result in doubt, in whatever column they stand.
const ALARMING: &str = "abandoned annulled void voided nullified expunged overturned cancelled \
    canceled replayed annulliert abgebrochen";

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

/// Whether a cell in a column of notes is known to leave the result as it is.
pub fn is_harmless_note(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    let is_harmless = |word: &str| {
        (word.is_ascii() && word.len() == 1) || is_among(word, FILLERS) || is_among(word, HARMLESS)
    };
    // Sports Reference's lists name a neutral venue as in `at London, England`.
    score::is_blank(&cell) && !score::is_called_off(&cell)
        || cell.starts_with("at ")
        || score::words(&cell).all(is_harmless)
}

pub fn is_alarming(cell: &str) -> bool {
    score::words(&cell.to_lowercase()).any(|word| is_among(word, ALARMING))
}

pub fn mentions_shoot_out(cell: &str) -> bool {
    matches!(cell, "SO" | "PEN" | "AP")
        || score::words(&cell.to_lowercase()).any(|word| is_among(word, "penalties pens shootout"))
}
