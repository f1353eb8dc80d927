//! Finds out whether a program's global allocator can observe when memory is freed.

use super::code::{Code, Symbol};
use super::drops::Drops;
use super::flow::Step;
use super::trace::Trace;

/// The rules about drops for one program. To an allocator that keeps count, no drop is harmless.
pub fn drops_in_program(drops: &Drops, code: &Code) -> Drops {
    let mut roots = code.roots();
    roots.retain(|root| root.mangled.ends_with("dealloc"));

    for function in Symbol::reachable_from(roots) {
        if is_custom_dealloc(&function.name()) && !only_forwards_to_system(function, drops) {
            return drops.with_none_harmless();
        }
    }
    drops.clone()
}

fn is_custom_dealloc(name: &str) -> bool {
    name.ends_with("GlobalAlloc>::dealloc") && !name.contains("::System ")
}

/// Whether a function does nothing but call the system's allocator.
fn only_forwards_to_system(function: Symbol, drops: &Drops) -> bool {
    Trace::of(function, drops).flow.steps().all(|step| match step {
        Step::Return => true,
        Step::Call(callee) => callee.starts_with("<System "),
        _ => false,
    })
}
