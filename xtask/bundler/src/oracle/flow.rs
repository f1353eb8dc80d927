//! A function's control flow as a graph of steps, and whether two graphs can take the same
//! sequences of steps.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

/// Following the drop flags can double a graph for each of them, so it is given up at this size.
const MAX_NODES: usize = 200_000;

/// Something that a function does, and that may be observed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Holds the callee's plain name, which is empty for a call through a pointer.
    Call(String),
    /// Holds the instruction without its registers.
    Compute(String),
    Drop {
        /// The plain names of the destructors that it runs.
        destructors: String,
        /// The value's rank among those with the same destructors.
        rank: usize,
        /// Whether it runs only code of the standard library.
        is_standard: bool,
    },
    /// A drop that only frees memory.
    Free,
    /// A read or a write of memory that other code could reach too.
    Access(Memory),
    Return,
    Panic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Memory {
    Static,
    /// A variable of the function, whose address it has handed out.
    Variable,
    /// A number behind a pointer that a call has returned. No layout has a bearing on these.
    Returned,
    /// Anything else behind a pointer.
    Other,
}

/// A use of a drop flag: the hidden variable that says whether a value is still to be dropped.
#[derive(Clone, Copy, Debug)]
pub enum FlagUse<'a> {
    Set(&'a str),
    Clear(&'a str),
    /// Goes on to the first of the next nodes if the flag is set, and else to the second.
    Test(&'a str),
}

#[derive(Debug)]
pub struct Node<'a> {
    pub step: Option<Step>,
    pub flag: Option<FlagUse<'a>>,
    /// The positions of the nodes that may come next.
    pub next: Vec<usize>,
}

/// A graph that starts at its first node.
#[derive(Debug)]
pub struct Flow<'a> {
    pub nodes: Vec<Node<'a>>,
}

/// A node, together with the drop flags that are set when it is reached.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State<'a> {
    node: usize,
    set_flags: BTreeSet<&'a str>,
}

/// The nodes at which a function may be after some sequence of steps.
type NodeSet = BTreeSet<usize>;

impl Flow<'_> {
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.nodes.iter().filter_map(|node| node.step.as_ref())
    }

    /// Whether the two can take the same sequences of steps, if only the relevant steps are
    /// counted.
    pub fn agrees_with(&self, other: &Self, is_relevant: &dyn Fn(&Step) -> bool) -> bool {
        if self.has_same_paths(other, is_relevant) {
            return true;
        }
        // The paths that differ may be ones that the drop flags rule out.
        let Some(own) = self.following_flags() else { return false };
        let Some(other) = other.following_flags() else { return false };
        own.has_same_paths(&other, is_relevant)
    }

    /// The graph without the paths that its drop flags rule out. It has a copy of each node for
    /// each state of the flags. Returns `None` if it grows too large.
    fn following_flags(&self) -> Option<Self> {
        let mut states = vec![State { node: 0, set_flags: BTreeSet::new() }];
        let mut positions: FxHashMap<State, usize> = FxHashMap::default();
        // Each state becomes the node at the same position.
        let mut nodes = Vec::new();

        while let Some(State { node, mut set_flags }) = states.get(nodes.len()).cloned() {
            if states.len() >= MAX_NODES {
                return None;
            }
            let node = self.nodes.get(node)?;

            let mut successors = node.next.as_slice();
            match node.flag {
                Some(FlagUse::Set(flag)) => {
                    set_flags.insert(flag);
                }
                Some(FlagUse::Clear(flag)) => {
                    set_flags.remove(flag);
                }
                Some(FlagUse::Test(flag)) => {
                    let (if_set, if_clear) = successors.split_at_checked(1)?;
                    successors = if set_flags.contains(flag) { if_set } else { if_clear };
                }
                None => {}
            }

            let mut next = Vec::with_capacity(successors.len());
            for &successor in successors {
                let state = State { node: successor, set_flags: set_flags.clone() };
                let position = positions.entry(state).or_insert_with_key(|state| {
                    states.push(state.clone());
                    states.len() - 1
                });
                next.push(*position);
            }
            nodes.push(Node { step: node.step.clone(), flag: None, next });
        }
        Some(Self { nodes })
    }

    /// Runs both graphs at once, as in the subset construction for automata. After any sequence of
    /// steps, they have to offer the same next steps.
    fn has_same_paths(&self, other: &Self, is_relevant: &dyn Fn(&Step) -> bool) -> bool {
        let start = NodeSet::from([0]);
        let mut pending = vec![(start.clone(), start)];
        let mut seen = BTreeSet::new();
        while let Some((own_nodes, other_nodes)) = pending.pop() {
            if !seen.insert((own_nodes.clone(), other_nodes.clone())) {
                continue;
            }
            let own_steps = self.next_steps(&own_nodes, is_relevant);
            let other_steps = other.next_steps(&other_nodes, is_relevant);
            if !own_steps.keys().eq(other_steps.keys()) {
                return false;
            }
            pending.extend(own_steps.into_values().zip(other_steps.into_values()));
        }
        true
    }

    /// Each relevant step that can come first from some nodes on, with the nodes that follow it.
    fn next_steps(
        &self,
        from: &NodeSet,
        is_relevant: &dyn Fn(&Step) -> bool,
    ) -> BTreeMap<&Step, NodeSet> {
        let mut steps: BTreeMap<&Step, NodeSet> = BTreeMap::new();
        let mut pending: Vec<usize> = from.iter().copied().collect();
        let mut seen = FxHashSet::default();
        while let Some(position) = pending.pop() {
            if !seen.insert(position) {
                continue;
            }
            let Some(node) = self.nodes.get(position) else { continue };
            match &node.step {
                Some(step) if is_relevant(step) => {
                    steps.entry(step).or_default().extend(&node.next);
                }
                _ => pending.extend(&node.next),
            }
        }
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(name: &str, next: &[usize]) -> Node<'static> {
        Node { step: Some(Step::Call(name.to_owned())), flag: None, next: next.to_vec() }
    }

    fn use_flag(flag: FlagUse<'static>, next: &[usize]) -> Node<'static> {
        Node { step: None, flag: Some(flag), next: next.to_vec() }
    }

    #[test]
    fn only_the_order_of_relevant_steps_counts() {
        let one = Flow { nodes: vec![call("a", &[1]), call("b", &[])] };
        let other = Flow { nodes: vec![call("b", &[1]), call("a", &[])] };
        assert!(!one.agrees_with(&other, &|_| true));
        assert!(one.agrees_with(&other, &|step| *step == Step::Call("a".to_owned())));
    }

    #[test]
    fn a_path_that_a_flag_rules_out_does_not_count() {
        let branch_after = |first| {
            let test = use_flag(FlagUse::Test("flag"), &[2, 3]);
            Flow { nodes: vec![use_flag(first, &[1]), test, call("a", &[]), call("b", &[])] }
        };
        let only_a = Flow { nodes: vec![call("a", &[])] };
        assert!(branch_after(FlagUse::Set("flag")).agrees_with(&only_a, &|_| true));
        assert!(!branch_after(FlagUse::Clear("flag")).agrees_with(&only_a, &|_| true));
    }
}
