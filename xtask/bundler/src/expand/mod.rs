//! Reads a binary and the crates that it names into one `Program`, as rustc's front end would:
//! files in place of `mod` and `include!`, `cfg`s settled, and every call of a macro of
//! ours expanded.
//!
//! To *settle* a `cfg` is to replace each option that the judge has no say in, such as a feature,
//! by its value. `loader/` walks the code, and calls the other files as its steps.
//!
//! The expansions are for the later steps to read. Whether a call is printed or its expansion is
//! decided in `emit`.

mod argument_syntax;
mod arguments;
mod attributes;
mod builtin;
mod calls;
mod cfg;
mod context;
mod items;
mod loader;
mod lookup;
mod modules;
mod predicate;
mod procedural;
mod program;
mod rules;
#[cfg(test)]
mod tests;
mod text_scopes;
mod values;

pub use loader::load;
pub use predicate::Predicate;
pub use program::{Lookup, MacroCall, Program, Query, Refusal};
