//! Fits the live code to the size limit, has rustc take the file, and holds it to the original.
//!
//! `attempts` has the outer loop, which keeps ever more code as it was written. Each attempt is a
//! draft, which `draft` makes in rounds of printing, compiling and comparing.

mod attempts;
mod compilers;
mod draft;
mod fit;
pub mod refusals;
mod round;
mod too_large;
pub mod why;

pub use self::attempts::finish;
pub use self::compilers::Compilers;
pub use self::draft::Drafter;
pub use self::fit::Fitter;
