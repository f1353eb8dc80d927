//! The judge table: how a problem is judged and submitted.
//!
//! A `Layer` is the table as one place has written it. A `JudgeTable` is what the layers of a problem
//! come to, checked and with defaults filled in.

mod check;
pub mod key;
mod layer;
mod mistakes;
mod parts;
mod preview;
mod resolved;
mod values;

pub use self::layer::{Layer, time_limit_ms};
pub use self::parts::{Comparison, ShellChecker};
pub use self::preview::Preview;
pub use self::resolved::JudgeTable;
pub use self::values::{Compare, CppStandard, Group, Objective, Protocol, Scoring};
