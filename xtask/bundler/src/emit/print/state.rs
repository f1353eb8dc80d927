//! What the printer is given, and what it remembers from one node to the next.

use rustc_hash::FxHashSet;

use crate::emit::link::Linker;
use crate::emit::plan::Plan;
use crate::emit::writer::{Spacing, Writer};
use crate::expand::{Predicate, Program};
use crate::index::ItemId;

/// How a text is laid out.
#[derive(Debug)]
pub struct Shape<'a> {
    pub binary: Spacing,
    pub libraries: Spacing,
    /// The text for one step of indentation, or `None` if no byte is to be spent on layout.
    pub indentation: Option<&'static str>,
    /// Whole lines for the top of the file.
    pub head: String,
    /// Whole lines that go before the libraries' module.
    pub libraries_head: String,
    /// Functions whose bodies are printed as `loop {}`, since rustc need not check them. This is
    /// never set for the finished bundle.
    pub skipped_bodies: Option<&'a FxHashSet<ItemId>>,
}

#[derive(Debug)]
pub struct Printer<'a> {
    pub(super) linker: &'a Linker<'a>,
    pub(super) program: &'a Program<'a>,
    pub(super) plan: &'a Plan,
    pub(super) shape: &'a Shape<'a>,
    pub(super) writer: Writer<'a>,
    /// The last token is one that `stringify!` prints.
    pub(super) is_last_stringified: bool,
    /// The last impl has been left open for the members of the next.
    pub(super) is_impl_open: bool,
    /// The conditions that the text has needed a choosing macro for.
    pub(super) chooser_conditions: Vec<Predicate>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(linker: &'a Linker<'a>, plan: &'a Plan, shape: &'a Shape<'a>) -> Self {
        Self {
            linker,
            program: linker.graph.program,
            plan,
            shape,
            writer: Writer::new(shape.binary, shape.indentation),
            is_last_stringified: false,
            is_impl_open: false,
            chooser_conditions: Vec::new(),
        }
    }
}
