//! Decides whether each macro call is printed as a call, or as the live part of its expansion.
//!
//! `votes` and `inspect` find which calls can stay, and `choose` which of those are worth keeping.
//! `build` puts the `Plan` together.

mod adoption;
mod build;
mod calls;
mod choose;
mod inspect;
mod votes;

pub use adoption::adoptable;
pub use build::Plan;
pub use calls::{RuleId, has_expansion};
