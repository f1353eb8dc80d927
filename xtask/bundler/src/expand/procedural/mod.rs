//! Collects the uses of procedural macros, runs them in batches, and puts their output in the tree
//! as the expansion of a call.

mod attributes;
mod definitions;
mod exchange;
mod invocation;
mod output;
mod queue;

pub use attributes::{attribute_paths, copy_for_each_choice};
pub use definitions::{declare_procedure, may_generate_procedures};
pub use invocation::{Invocation, WaitingNode};
pub use output::{attach_output, record_failure};
pub use queue::Procedures;
