//! Whether two functions with different instructions still compute, call and drop in the same
//! order.

use super::flow::{Flow, Memory, Step};

/// How far apart two symbols are, from the mildest to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// They take the same steps, but with other constants, or they move their values differently.
    Values,
    /// They compute or call something else.
    Steps,
    /// They differ in which destructors run, or when.
    Drops,
}

/// Whether two functions lay out their values alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layouts {
    Same,
    /// They may follow other pointers to the same values, as closures do that capture other places.
    MayDiffer,
}

impl Layouts {
    /// Whether both functions should access this kind of memory at the same points.
    fn can_compare(self, memory: Memory) -> bool {
        self == Self::Same || matches!(memory, Memory::Static | Memory::Returned)
    }
}

pub fn severity(original: &Flow, bundle: &Flow, layouts: Layouts) -> Severity {
    if !original.agrees_with(bundle, &is_work) {
        return Severity::Steps;
    }

    let all_steps = || original.steps().chain(bundle.steps());
    let runs_destructors = all_steps().any(|step| matches!(step, Step::Drop { .. }));
    if runs_destructors && !original.agrees_with(bundle, &|step| affects_drop_order(step, layouts))
    {
        return Severity::Drops;
    }

    let frees_memory = all_steps().any(|step| *step == Step::Free);
    if frees_memory && !original.agrees_with(bundle, &|step| bears_on_frees(step, layouts)) {
        return Severity::Drops;
    }

    Severity::Values
}

/// Whether a step calls, computes or ends the function.
fn is_work(step: &Step) -> bool {
    !matches!(step, Step::Drop { .. } | Step::Free | Step::Access(_))
}

/// Whether it matters on which side of this step a destructor runs.
fn affects_drop_order(step: &Step, layouts: Layouts) -> bool {
    match step {
        Step::Free => false,
        Step::Access(memory) => layouts.can_compare(*memory),
        Step::Call(_) | Step::Compute(_) | Step::Drop { .. } | Step::Return | Step::Panic => true,
    }
}

/// Whether it matters on which side of this step a buffer is freed. Any other code may read the
/// buffer through a raw pointer, or need the memory that it holds.
fn bears_on_frees(step: &Step, layouts: Layouts) -> bool {
    match step {
        Step::Compute(_) | Step::Access(Memory::Static | Memory::Variable) => false,
        Step::Access(memory) => layouts.can_compare(*memory),
        Step::Drop { is_standard, .. } => !is_standard,
        Step::Call(_) | Step::Free | Step::Return | Step::Panic => true,
    }
}
