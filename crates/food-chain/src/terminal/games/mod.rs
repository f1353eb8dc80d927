//! Reads a season as people have it: a list of games, one a row.
//!
//! | Step | Files |
//! |---|---|
//! | Bytes become text, and then rows of cells. | `text`, `limits`, `rows` |
//! | The headings are found, and tell which column is which. | `sheet`, `headings`, `choice`, `columns`, `detect`, `survey` |
//! | Each row becomes a game, or is skipped or refused. | `game`, `remarks` |
//! | Its result comes from a score, from words, or from both. | `result`, `score`, `clock`, `verdict` |
//! | The teams are numbered. | `season`, `similar` |
//!
//! Every error here is the message for the user.

mod choice;
mod clock;
mod columns;
mod detect;
mod game;
mod headings;
pub mod limits;
mod remarks;
mod result;
mod rows;
mod score;
mod season;
mod sheet;
mod similar;
mod survey;
mod text;
mod verdict;

pub use season::Season;
pub use sheet::looks_like_a_list;
