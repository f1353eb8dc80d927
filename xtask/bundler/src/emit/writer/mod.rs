//! Joins tokens into text, with as much spacing as is wanted and no less than is needed.

mod fusing;
mod gaps;
mod indent;
mod printed;
mod tokens;

pub use indent::Bracket;
pub use printed::Printed;
pub use tokens::{Spacing, Writer};
