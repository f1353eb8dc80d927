//! Gives a solver its verdict on a case, by comparison or with the problem's helpers.

mod built;
mod compare;
mod event;
mod helper_run;
mod interactive;
mod jury;
mod limits;
mod pass;
mod passes;
mod protocol;
mod score;
mod steps;
pub mod streams;
#[cfg(test)]
mod test_support;
mod trial;
mod validator;
mod verdict;

pub use self::built::Built;
pub use self::compare::Difference;
pub use self::event::Event;
pub use self::helper_run::output_of;
pub use self::jury::{Helpers, Jury, helpers_for};
pub use self::limits::{GENERATION_LIMITS, HELPER_LIMITS};
pub use self::pass::Pass;
pub use self::protocol::{INPUT, convention_of};
pub use self::score::Award;
pub use self::trial::{Output, Solver, Trial};
pub use self::verdict::{Ruling, Verdict};
