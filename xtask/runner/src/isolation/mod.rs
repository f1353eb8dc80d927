//! Finds the failing test of a case whose input starts with a count of tests.
//!
//! No format has to be known, because the solver is a parser for it. A lower count shows which test
//! fails first, and fewer lines show where a test ends. But the first number may be no count, and a
//! solver may read zeros at the end of its input or skip a part of a test. So each cut is checked,
//! and a cut that cannot be checked is an error.

mod crash;
mod disguise;
mod failing_test;
mod input;
mod isolate;
mod kept_state;
mod prober;
mod search;
mod suspect;
mod words;
mod wrong_answer;

pub use self::failing_test::{FailingTest, Tests};
pub use self::suspect::Suspect;
