//! The kept runs of an open-ended problem, and how they compare.

mod duel;
mod history;
mod scorer;

pub use self::duel::Duel;
pub use self::history::{CaseScore, History, Run};
pub use self::scorer::scorer_digest;
