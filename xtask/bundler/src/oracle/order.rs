//! Whether two functions with other instructions still compute, call and drop in the same order.

use super::flow::{Flow, Memory, Step};

/// How far apart two symbols are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// They take the same steps, but with other constants, or move their values otherwise.
    Values,
    /// They compute or call something else.
    Steps,
    /// They differ in which destructors run, or when.
    Drops,
}

/// `has_other_layout` says that the two follow other pointers to the same values, as closures do
/// that capture other places.
pub fn severity(original: &Flow, bundle: &Flow, has_other_layout: bool) -> Severity {
    let has_any =
        |is_wanted: fn(&Step) -> bool| original.steps().chain(bundle.steps()).any(is_wanted);
    let is_comparable =
        |memory: Memory| !has_other_layout || matches!(memory, Memory::Static | Memory::Returned);

    let is_work = |step: &Step| !matches!(step, Step::Drop { .. } | Step::Free | Step::Access(_));
    if !original.agrees_with(bundle, &is_work) {
        return Severity::Steps;
    }

    let bears_on_destructors = |step: &Step| match step {
        Step::Free => false,
        Step::Access(memory) => is_comparable(*memory),
        _ => true,
    };
    if has_any(|step| matches!(step, Step::Drop { .. }))
        && !original.agrees_with(bundle, &bears_on_destructors)
    {
        return Severity::Drops;
    }

    // Any other code may read a buffer through a raw pointer, or need the memory that it holds.
    let bears_on_buffers = |step: &Step| match step {
        Step::Compute(_) | Step::Access(Memory::Static | Memory::Variable) => false,
        Step::Access(memory) => is_comparable(*memory),
        Step::Drop { is_standard, .. } => !is_standard,
        _ => true,
    };
    if has_any(|step| *step == Step::Free) && !original.agrees_with(bundle, &bears_on_buffers) {
        return Severity::Drops;
    }
    Severity::Values
}
