//! The order in which a function makes its calls and runs its destructors.
//!
//! An edition changes when values are dropped, what closures hold, and which `into_iter` is
//! called. All of that shows in this order, while harmless changes of layout do not.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Call, Code, Function};

/// Types whose own `Drop` only frees memory and drops their elements.
const CONTAINERS: [&str; 9] = [
    "alloc::boxed::",
    "alloc::collections::",
    "alloc::raw_vec::",
    "alloc::string::",
    "alloc::vec::",
    "core::array::",
    "core::mem::",
    "hashbrown::",
    "std::io::error::",
];

/// A call or a drop: a description of it, and a number that tells it from the function's other
/// steps with the same description.
type Step = (String, usize);

/// Every pair of steps in which the second can directly follow the first. An empty step stands for
/// the start and the end of the function.
type Trace = BTreeSet<(Step, Step)>;

pub struct Traces<'a> {
    code: &'a Code,
    by_name: FxHashMap<&'a str, &'a Function>,
}

impl<'a> Traces<'a> {
    pub fn of(code: &'a Code) -> Self {
        Self { code, by_name: code.functions.iter().map(|it| (it.name.as_str(), it)).collect() }
    }

    /// One line number for each of the bundle's functions that behaves differently from its
    /// namesake in `other`: the line of a value that is dropped at another moment, or else the
    /// function's first line.
    pub fn lines_that_differ(&self, other: &Traces) -> Vec<u32> {
        let mut unmatched: FxHashMap<String, Vec<Trace>> = FxHashMap::default();
        for function in other.ours() {
            unmatched.entry(unnumbered(&function.name)).or_default().push(other.trace(function).0);
        }
        let mut odd_ones = Vec::new();
        for function in self.ours() {
            // A function that only one side has can be skipped, since its caller differs too.
            let Some(theirs) = unmatched.get_mut(&unnumbered(&function.name)) else { continue };
            let (trace, drops) = self.trace(function);
            match theirs.iter().position(|it| *it == trace) {
                Some(at) => drop(theirs.swap_remove(at)),
                None => odd_ones.push((function, trace, drops)),
            }
        }
        let line_in = |(function, ours, drops): (&Function, Trace, BTreeMap<Step, u32>)| {
            let theirs = unmatched[&unnumbered(&function.name)].first();
            let moved =
                drops.iter().find(|it| theirs.is_some_and(|theirs| has_moved(it.0, &ours, theirs)));
            moved.map(|it| *it.1).or(function.line)
        };
        odd_ones.into_iter().filter_map(line_in).collect()
    }

    /// The lines of the values whose drop can be observed.
    pub fn dropped(&self) -> Vec<u32> {
        self.ours().flat_map(|it| self.trace(it).1.into_values()).collect()
    }

    fn ours(&self) -> impl Iterator<Item = &'a Function> {
        self.code.functions.iter().filter(|it| it.line.is_some())
    }

    /// Adds the destructors with an effect that dropping through `name` can run, in their order.
    fn destructors(&self, name: &'a str, seen: &mut FxHashSet<&'a str>, found: &mut Vec<&'a str>) {
        let function = self.by_name.get(name);
        let dropped =
            name.strip_prefix('<').filter(|_| name.ends_with(" as core::ops::drop::Drop>::drop"));
        let is_container =
            |it: &str| CONTAINERS.iter().any(|start| it.trim_start_matches('<').starts_with(start));
        if name.is_empty() || dropped.is_some_and(|it| !is_container(it)) {
            found.push(name);
        } else if let Some(function) = function
            .filter(|_| !name.contains("drop_in_place::<std::io::error::") && seen.insert(name))
        {
            for call in function.blocks.iter().flat_map(|block| &block.calls) {
                // Only the glue of a `dyn` type calls a destructor through a pointer.
                if !call.callee.is_empty() || name.contains("dyn ") {
                    self.destructors(&call.callee, seen, found);
                }
            }
        } else if function.is_none()
            && name.strip_prefix("core::ptr::drop_in_place::<").is_some_and(|it| !is_container(it))
        {
            found.push(name);
        }
    }

    /// What a call does that can be observed, and what tells it from others that do the same.
    fn describe(&self, call: &'a Call) -> Option<(String, (u32, String))> {
        let callee = call.callee.as_str();
        let is_drop = callee.starts_with("core::ptr::drop_in_place")
            || callee.ends_with(" as core::ops::drop::Drop>::drop");
        if is_drop {
            let mut found = Vec::new();
            self.destructors(callee, &mut FxHashSet::default(), &mut found);
            return (!found.is_empty())
                .then(|| (unnumbered(&found.join(", ")), call.subject.clone()));
        }
        // In older editions, `.into_iter()` on an array or a boxed slice is its `.iter()`.
        let is_borrowed = callee.starts_with("<&[") || callee.starts_with("<&alloc::boxed::Box<[");
        let borrows = (is_borrowed && callee.ends_with("::into_iter"))
            || (callee.starts_with("<[") && callee.ends_with("]>::iter"));
        let name = if borrows { "iter" } else { callee };
        (!callee.starts_with("llvm.")).then(|| {
            (
                format!("call {}", unnumbered(name)),
                (if name.ends_with("iter") { 0 } else { call.line }, String::new()),
            )
        })
    }

    /// The trace of a function, and the line of each value that it drops.
    fn trace(&self, function: &'a Function) -> (Trace, BTreeMap<Step, u32>) {
        let described: Vec<Vec<_>> = function
            .blocks
            .iter()
            .map(|it| it.calls.iter().filter_map(|it| self.describe(it)).collect())
            .collect();
        let mut alike: BTreeMap<&str, BTreeSet<&(u32, String)>> = BTreeMap::new();
        for (action, place) in described.iter().flatten() {
            alike.entry(action).or_default().insert(place);
        }
        let step = |(action, place): &(String, (u32, String))| {
            (action.clone(), alike[&**action].range::<&_, _>(..place).count())
        };
        let steps: Vec<Vec<Step>> =
            described.iter().map(|block| block.iter().map(step).collect()).collect();

        // The first steps that can be met from the start of any of some blocks.
        let first_from = |blocks: &[usize]| {
            let (mut open, mut seen, mut first) =
                (blocks.to_vec(), FxHashSet::default(), Vec::new());
            first.extend(blocks.is_empty().then(Step::default));
            while let Some(block) = open.pop() {
                match (steps[block].first(), &function.blocks[block].successors) {
                    _ if !seen.insert(block) => {}
                    (Some(step), _) => first.push(step.clone()),
                    (None, next) if next.is_empty() => {
                        first.extend(function.blocks[block].returns.then(Step::default))
                    }
                    (None, next) => open.extend(next),
                }
            }
            first
        };
        let mut trace: Trace =
            first_from(&[0]).into_iter().map(|first| (Step::default(), first)).collect();
        for (block, steps) in function.blocks.iter().zip(&steps) {
            trace.extend(steps.windows(2).map(|pair| (pair[0].clone(), pair[1].clone())));
            if let Some(last) = steps.last() {
                trace.extend(
                    first_from(&block.successors).into_iter().map(|next| (last.clone(), next)),
                );
            }
        }
        let drops =
            described.iter().flatten().filter(|it| !it.0.starts_with("call ") && it.1.0 > 0);
        (trace, drops.map(|it| (step(it), it.1.0)).collect())
    }
}

/// Removes the numbers from a name such as `main::{closure#2}`. rustc numbers the closures that
/// macros write after the others, and the reference text that the bundle is compared with has more
/// macros, so the same closure can have different numbers.
fn unnumbered(name: &str) -> String {
    let mut parts = name.split('#');
    let first = parts.next().into_iter();
    first.chain(parts.map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit()))).collect()
}

/// Whether both what comes before a step and what comes after it differ.
fn has_moved(step: &Step, one: &Trace, other: &Trace) -> bool {
    let changed = || one.symmetric_difference(other);
    changed().any(|it| it.0 == *step) && changed().any(|it| it.1 == *step)
}
