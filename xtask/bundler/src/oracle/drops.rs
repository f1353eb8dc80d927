//! Tells the drops in emitted code from its calls, and those that matter from the harmless ones.
//!
//! A *destructor* is the `drop` of an `impl Drop`. *Drop glue* is the function that rustc writes
//! for each type, which runs its destructor and then drops its fields.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use xtask_support::judges::Edition;

use super::code::{Code, Symbol};
use super::compilation::Emit;
use super::instruction::Word;
use super::rustc::Rustc;

/// A function that drops the standard containers, whose own destructors only free memory.
const PROBE: &str = "use std::collections::*;
    type B = Box<u8>;
    #[no_mangle] pub fn probe(_: (
        Vec<B>, VecDeque<B>, LinkedList<B>, BTreeMap<B, B>, HashMap<B, B>,
        std::vec::IntoIter<B>, std::array::IntoIter<B, 1>, hash_map::IntoIter<B, B>,
    )) {}";

/// What one compiler calls the functions that drop values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drops {
    /// The name of drop glue up to its type argument, such as `core::ptr::drop_in_place::<`.
    glue_prefix: String,
    /// The types whose destructors are known to be harmless.
    harmless_types: BTreeSet<String>,
}

impl Drops {
    /// Compiles `PROBE`, and reads the names out of its code.
    pub fn learn(rustc: &Rustc) -> Result<Self> {
        let rustc = rustc.edition(Edition::E2021).with_args(["--crate-type=lib"]);
        let outcome = rustc.compile(PROBE, Emit::Code)?;
        let code = Code::read_single_crate(&outcome.code);
        let reached = match code.exported("probe") {
            Some(probe) => Symbol::reachable_from(vec![probe]),
            None => Vec::new(),
        };
        let names: Vec<String> = reached.into_iter().map(Symbol::name).collect();

        // The probe drops a tuple, so the first function with a tuple as its type argument is glue.
        let (glue, _) = names
            .iter()
            .find_map(|name| name.split_once("::<("))
            .context("cannot find out how this rustc drops values")?;
        let harmless_types = names.iter().filter_map(|name| destructed_type(name));
        Ok(Self {
            glue_prefix: format!("{glue}::<"),
            harmless_types: harmless_types.map(str::to_owned).collect(),
        })
    }

    /// The same names, for a program in which every destructor matters.
    pub(super) fn with_none_harmless(&self) -> Self {
        Self { glue_prefix: self.glue_prefix.clone(), harmless_types: BTreeSet::new() }
    }

    pub(super) fn is_glue(&self, name: &str) -> bool {
        name.starts_with(&self.glue_prefix)
    }

    /// Whether `name` is that of drop glue or of a destructor.
    pub(super) fn is_drop(&self, name: &str) -> bool {
        self.is_glue(name) || destructed_type(name).is_some()
    }

    /// The destructors that a drop can run and that are not known to be harmless, in their order.
    pub(super) fn destructors<'a>(&self, drop: Symbol<'a>) -> Vec<Symbol<'a>> {
        let is_followed = |symbol: Symbol| symbol.is_function() && !self.may_be_observed(symbol);
        let mut reached = Symbol::reachable_through(vec![drop], is_followed);
        reached.retain(|&symbol| self.may_be_observed(symbol));
        reached
    }

    /// Whether a function is a destructor that is not harmless, or glue that we cannot see through.
    fn may_be_observed(&self, function: Symbol) -> bool {
        let name = function.name();
        match destructed_type(&name) {
            // In a bundle, a crate's path starts with that of its module, so compare only the end.
            Some(path) => !self.harmless_types.iter().any(|harmless| path.ends_with(harmless)),
            None => {
                self.is_glue(&name) && (function.is_external() || calls_through_pointer(function))
            }
        }
    }
}

/// The path of the type that a destructor belongs to, if `name` is that of a destructor.
///
/// `<alloc::vec::Vec<u8> as core::ops::drop::Drop>::drop` gives `alloc::vec::Vec`.
fn destructed_type(name: &str) -> Option<&str> {
    let type_and_trait = name.strip_suffix("Drop>::drop")?.trim_start_matches('<');
    type_and_trait.split(['<', ' ']).next()
}

fn calls_through_pointer(function: Symbol) -> bool {
    function.instructions().any(|instruction| matches!(instruction.callee(), Some(Word::Local(_))))
}
