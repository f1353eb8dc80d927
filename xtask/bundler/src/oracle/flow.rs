//! A function's control flow as a graph of steps, and whether two can take the same sequences of them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

/// Following the drop flags can double a graph for each of them, so it is given up at this size.
const MOST_NODES: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// The callee's plain name, which is empty for a call through a pointer.
    Call(String),
    Compute(String),
    Drop {
        destructors: String,
        /// The value's rank among those with the same destructors.
        rank: usize,
        /// No code of the program's own runs in it.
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
#[derive(Clone, Copy)]
pub enum FlagUse<'a> {
    Set(&'a str),
    Clear(&'a str),
    /// Goes on to the first of the next nodes if the flag is set, and else to the second.
    Test(&'a str),
}

pub struct Node<'a> {
    pub step: Option<Step>,
    pub flag: Option<FlagUse<'a>>,
    pub next: Vec<usize>,
}

/// It starts at the first node.
pub struct Flow<'a>(pub Vec<Node<'a>>);

impl Flow<'_> {
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.0.iter().filter_map(|it| it.step.as_ref())
    }

    /// Whether the two can take the same sequences of the steps that `count`.
    pub fn agrees_with(&self, other: &Self, counts: &dyn Fn(&Step) -> bool) -> bool {
        self.has_same_paths(other, counts)
            || (self.following_flags().zip(other.following_flags()))
                .is_some_and(|(one, other)| one.has_same_paths(&other, counts))
    }

    /// The graph without the paths that its drop flags rule out. It has a copy of each node for each
    /// state of the flags.
    fn following_flags(&self) -> Option<Self> {
        let (mut states, mut nodes) = (vec![(0, BTreeSet::new())], Vec::new());
        let mut copies = FxHashMap::default();
        while let Some((at, mut set)) = states.get(nodes.len()).cloned() {
            let node = self.0.get(at).filter(|_| states.len() < MOST_NODES)?;
            let mut next = &node.next[..];
            match node.flag {
                Some(FlagUse::Set(flag)) => _ = set.insert(flag),
                Some(FlagUse::Clear(flag)) => _ = set.remove(flag),
                Some(FlagUse::Test(flag)) if set.contains(flag) => next = next.get(..1)?,
                Some(FlagUse::Test(_)) => next = next.get(1..)?,
                None => {}
            }
            let copy_of = |&to: &usize| {
                *copies.entry((to, set.clone())).or_insert_with_key(|state| {
                    states.push(state.clone());
                    states.len() - 1
                })
            };
            let next = next.iter().map(copy_of).collect();
            nodes.push(Node { step: node.step.clone(), flag: None, next });
        }
        Some(Self(nodes))
    }

    fn has_same_paths(&self, other: &Self, counts: &dyn Fn(&Step) -> bool) -> bool {
        let (mut open, mut seen) =
            (vec![[BTreeSet::from([0]), BTreeSet::from([0])]], BTreeSet::new());
        while let Some(pair) = open.pop() {
            if seen.insert(pair.clone()) {
                let [ours, theirs] =
                    [self.next_steps(&pair[0], counts), other.next_steps(&pair[1], counts)];
                if !ours.keys().eq(theirs.keys()) {
                    return false;
                }
                open.extend(ours.into_values().zip(theirs.into_values()).map(<[_; 2]>::from));
            }
        }
        true
    }

    /// Each step that can come first from some nodes on, with the nodes that follow it.
    fn next_steps(
        &self,
        from: &BTreeSet<usize>,
        counts: &dyn Fn(&Step) -> bool,
    ) -> BTreeMap<&Step, BTreeSet<usize>> {
        let (mut open, mut seen, mut steps) =
            (Vec::from_iter(from), FxHashSet::default(), BTreeMap::<_, BTreeSet<_>>::new());
        while let Some(&at) = open.pop() {
            match self.0.get(at).filter(|_| seen.insert(at)) {
                Some(Node { step: Some(step), next, .. }) if counts(step) => {
                    steps.entry(step).or_default().extend(next)
                }
                Some(node) => open.extend(&node.next),
                None => {}
            }
        }
        steps
    }
}
