//! Runs procedural macros on stable Rust.
//!
//! Only rustc can run one, and it does not show what a macro returns. So `wrapper` builds a copy of
//! the macros' crate with one macro more, `driver`, which calls the others and prints their tokens.

#[cfg(test)]
#[allow(dead_code, reason = "it is compiled here only so that the lints see it")]
mod driver;
mod host;
mod wrapper;

use anyhow::Result;
pub use host::Host;

use super::project::{CrateId, Project};

/// In a request and in an answer, this word before parentheses makes them the invisible ones
/// of a macro's fragment.
pub const INVISIBLE: &str = "__invisible";

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Kind {
    Function,
    Attribute,
    Derive,
}

/// A function of a crate that is a procedural macro.
#[derive(Clone, Debug, Hash)]
pub struct Procedure {
    pub kind: Kind,
    pub function: &'static str,
    /// The helper attributes that a derive declares, such as `serde` in `#[serde(…)]`.
    pub helpers: Vec<&'static str>,
}

/// The uses that one crate makes of the macros of another.
pub struct Batch<'a> {
    pub project: &'a Project,
    pub caller: CrateId,
    pub macros: CrateId,
    pub procedures: &'a [Procedure],
    /// Each is the number of a procedure, and then its arguments and its input, both in braces.
    pub requests: Vec<&'a str>,
}

/// Which local variables an identifier in a macro's output can refer to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hygiene {
    /// The same ones as the input token whose span it has.
    Input,
    CallSite,
    /// Only those that the macro itself declares.
    Mixed,
}

/// A token of a macro's output, or one delimiter of a group.
#[derive(Debug)]
pub struct Piece {
    pub text: String,
    pub hygiene: Hygiene,
    /// The offset in the request that it points at, if any.
    pub place: Option<usize>,
    /// It is punctuation that forms one token with what follows.
    pub is_joint: bool,
}

#[derive(Clone, Debug)]
pub enum Failure {
    Hangs,
    /// What it did instead, such as `panics: …`.
    Other(String),
}

pub type Output = Result<Vec<Piece>, Failure>;

pub trait Expander {
    /// Returns one output for each request.
    fn expand(&self, batch: &Batch) -> Vec<Output>;
}
