//! What is asked of procedural macros, and what they answer.

use crate::project::{CrateId, Project};

/// Runs procedural macros. `Host` does so in rustc, and unit tests have a stand-in.
pub trait Expander {
    /// Returns one output for each request.
    fn expand(&self, batch: &Batch) -> Vec<Output>;
}

/// In a request and in an answer, this word before parentheses makes them the invisible ones
/// of a macro's fragment.
pub const INVISIBLE: &str = "__invisible";

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Kind {
    /// A macro that is called, as `name!(…)` is.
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
#[derive(Debug)]
pub struct Batch<'a> {
    pub project: &'a Project,
    /// The crate that uses the macros.
    pub caller: CrateId,
    /// The crate that defines them.
    pub macros: CrateId,
    pub procedures: &'a [Procedure],
    /// Each is the index of a procedure, and then its arguments and its input, both in braces:
    /// `0 {} {struct Point;}`.
    pub requests: Vec<&'a str>,
}

/// What a macro made of one request.
pub type Output = Result<Vec<Piece>, Failure>;

/// A token of a macro's output, or one delimiter of a group.
#[derive(Debug)]
pub struct Piece {
    pub text: String,
    pub hygiene: Hygiene,
    /// The offset in the request that its span points at, if any.
    pub place: Option<usize>,
    /// Whether it is punctuation that forms one token with what follows.
    pub is_joint: bool,
}

/// Which local variables an identifier in a macro's output can refer to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hygiene {
    /// The same ones as the input token whose span it has.
    Input,
    /// Those that are in scope where the macro is used.
    CallSite,
    /// Only those that the macro itself declares.
    Mixed,
}

#[derive(Clone, Debug)]
pub enum Failure {
    Hangs,
    /// The end of a sentence that starts with the macro's name, such as `panics: …`.
    Other(String),
}
