//! Decides whether an undirected graph has a Hamiltonian cycle by sweeping across its edges
//! (Knuth's Simpath, in The Art of Computer Programming 7.1.4).
//!
//! Only the frontier, the nodes with edges on both sides of the sweep, can affect the rest. So the
//! time is exponential in the frontier's width alone, which is small for a grid or a ring.

use rustc_hash::FxHashSet;

use super::sweep_order::{MAX_WIDTH, narrow_order};
use super::undirected::{Edge, Undirected};

/// A sweep that has stored this many frontiers, in under 100 MB, stops.
const MAX_FRONTIERS: usize = 2_500_000;

/// In a slot: its node has no edge of the cycle yet.
const BARE: usize = 0;
/// In a slot: its node has both of its edges.
const FULL: usize = 1;
/// In a slot, `MATE + other`: its node ends a path whose far end is in the slot `other`.
const MATE: usize = 2;

/// How a bounded look for a cycle has ended.
#[derive(Debug)]
pub(super) enum Outcome<T> {
    Found(T),
    Refuted,
    OutOfBudget,
}

/// The state of the nodes on the frontier, in `MAX_WIDTH` slots of five bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Frontier(u128);

impl Frontier {
    const ALL_BARE: Self = Self(0);

    fn get(self, slot: usize) -> usize {
        (self.0 >> (5 * slot)) as usize % 32
    }

    fn with(self, slot: usize, value: usize) -> Self {
        let change = (self.get(slot) ^ value) as u128;
        Self(self.0 ^ (change << (5 * slot)))
    }

    /// The far end of the path that ends in `slot`, which is the slot itself for a bare node.
    /// Returns `None` for a full node.
    fn mate(self, slot: usize) -> Option<usize> {
        match self.get(slot) {
            BARE => Some(slot),
            FULL => None,
            value => Some(value - MATE),
        }
    }
}

/// The turn of one edge in the sweep.
#[derive(Debug)]
struct Step {
    edge: usize,
    is_forced: bool,
    /// The slots of the edge's two ends.
    slots: [usize; 2],
    /// How many edges of each end come later.
    later_edges: [usize; 2],
    /// The frontier that is left if the edge closes a cycle through all nodes, if it may do so.
    closing: Option<Frontier>,
}

impl Step {
    /// The frontier after taking the edge, or `None` if it cannot be taken or would close a cycle.
    fn take(&self, frontier: Frontier) -> Option<Frontier> {
        let [a, b] = self.slots;
        let mate_of_a = frontier.mate(a)?;
        if mate_of_a == b {
            return None;
        }
        let mate_of_b = frontier.mate(b)?;

        // The edge joins two paths. A bare end is its own mate, so the mates are written last.
        let joined = frontier
            .with(a, FULL)
            .with(b, FULL)
            .with(mate_of_a, MATE + mate_of_b)
            .with(mate_of_b, MATE + mate_of_a);
        self.free_slots(joined)
    }

    /// The frontier after leaving the edge out, or `None` if the cycle needs it.
    fn skip(&self, frontier: Frontier) -> Option<Frontier> {
        if self.is_forced {
            return None;
        }
        self.free_slots(frontier)
    }

    /// Whether taking the edge completes a Hamiltonian cycle.
    fn closes(&self, frontier: Frontier) -> bool {
        let [a, b] = self.slots;
        frontier.mate(a) == Some(b) && self.closing == Some(frontier.with(a, FULL).with(b, FULL))
    }

    /// Frees the slot of each end that has no later edge. Returns `None` if an end has too few
    /// edges left to become full.
    fn free_slots(&self, mut frontier: Frontier) -> Option<Frontier> {
        for (&slot, &later_edges) in self.slots.iter().zip(&self.later_edges) {
            match (frontier.get(slot), later_edges) {
                (FULL, 0) => frontier = frontier.with(slot, BARE),
                (_, 0) | (BARE, 1) => return None,
                _ => {}
            }
        }
        Some(frontier)
    }
}

/// A place from which the sweep has yet to go on.
#[derive(Debug)]
struct State {
    /// The index of the step that comes next.
    step: usize,
    /// The frontier before that step.
    frontier: Frontier,
    took_previous_edge: bool,
}

/// A sweep that can be taken up again with a further budget.
#[derive(Debug)]
pub(super) struct Sweep {
    steps: Vec<Step>,
    /// For each step, the frontiers that it has met.
    seen: Vec<FxHashSet<Frontier>>,
    /// What is left to try, as a stack.
    open: Vec<State>,
    /// For each edge, whether it was taken on the way to the latest state.
    is_used: Vec<bool>,
    /// How many more frontiers it may store.
    room: usize,
}

impl Sweep {
    /// Returns `None` if no order was found that keeps the frontier narrow enough.
    pub(super) fn new(graph: &Undirected) -> Option<Self> {
        let places = narrow_order(graph)?;
        let steps = plan_steps(graph, &places)?;
        Some(Self {
            seen: vec![FxHashSet::default(); steps.len()],
            open: vec![State { step: 0, frontier: Frontier::ALL_BARE, took_previous_edge: false }],
            is_used: vec![false; steps.len()],
            room: MAX_FRONTIERS,
            steps,
        })
    }

    pub(super) fn has_room(&self) -> bool {
        self.room > 0
    }

    /// Searches depth first, through at most `budget` new frontiers. A cycle comes back as a flag
    /// for each edge, and the sweep must not be run again after that.
    pub(super) fn run(&mut self, mut budget: u64) -> Outcome<Vec<bool>> {
        while budget > 0 && self.has_room() {
            let Some(State { step: index, frontier, took_previous_edge }) = self.open.pop() else {
                return Outcome::Refuted;
            };
            if index > 0 {
                self.is_used[self.steps[index - 1].edge] = took_previous_edge;
            }
            let Some(step) = self.steps.get(index) else { continue };
            let is_new = self.seen[index].insert(frontier);
            if !is_new {
                continue;
            }
            budget -= 1;
            self.room -= 1;

            if step.closes(frontier) {
                self.is_used[step.edge] = true;
                for later_step in &self.steps[index + 1..] {
                    self.is_used[later_step.edge] = false;
                }
                return Outcome::Found(self.is_used.clone());
            }
            if let Some(frontier) = step.skip(frontier) {
                self.open.push(State { step: index + 1, frontier, took_previous_edge: false });
            }
            if let Some(frontier) = step.take(frontier) {
                self.open.push(State { step: index + 1, frontier, took_previous_edge: true });
            }
        }
        Outcome::OutOfBudget
    }
}

/// Which node holds each slot of the frontier, at one point of the sweep.
#[derive(Debug, Default)]
struct Slots {
    holders: [Option<usize>; MAX_WIDTH],
    /// How many nodes have had a slot so far.
    reached_count: usize,
}

impl Slots {
    /// The slot of `node`, which gets a free one if it has none. Returns `None` if none is free.
    fn assign(&mut self, node: usize) -> Option<usize> {
        if let Some(slot) = self.holders.iter().position(|&holder| holder == Some(node)) {
            return Some(slot);
        }
        let slot = self.holders.iter().position(Option::is_none)?;
        self.holders[slot] = Some(node);
        self.reached_count += 1;
        Some(slot)
    }

    /// The frontier in which every node that holds a slot is full.
    fn all_full(&self) -> Frontier {
        let mut frontier = Frontier::ALL_BARE;
        for (slot, holder) in self.holders.iter().enumerate() {
            if holder.is_some() {
                frontier = frontier.with(slot, FULL);
            }
        }
        frontier
    }
}

/// A step for each edge, in the order of the `places` of their earlier ends. Returns `None` if the
/// slots do not suffice.
fn plan_steps(graph: &Undirected, places: &[usize]) -> Option<Vec<Step>> {
    // A cycle through two vertices takes their one edge twice, which a sweep cannot.
    if graph.edges.len() < 2 {
        return None;
    }
    let mut order: Vec<usize> = (0..graph.edges.len()).collect();
    order.sort_by_key(|&edge| {
        let [a, b] = graph.edges[edge].ends.map(|node| places[node]);
        (a.min(b), a.max(b))
    });

    let mut edges_left = vec![0; graph.node_count];
    for node in graph.edges.iter().flat_map(|edge| edge.ends) {
        edges_left[node] += 1;
    }
    let mut forced_left = graph.edges.iter().filter(|edge| edge.is_forced).count();

    let mut assigned = Slots::default();
    let mut steps = Vec::new();
    for edge in order {
        let Edge { ends: [a, b], is_forced } = graph.edges[edge];
        let slots = [assigned.assign(a)?, assigned.assign(b)?];
        edges_left[a] -= 1;
        edges_left[b] -= 1;
        let later_edges = [edges_left[a], edges_left[b]];
        if is_forced {
            forced_left -= 1;
        }

        let may_close = assigned.reached_count == graph.node_count && forced_left == 0;
        let closing = if may_close { Some(assigned.all_full()) } else { None };
        steps.push(Step { edge, is_forced, slots, later_edges, closing });

        for (&slot, &later_edges) in slots.iter().zip(&later_edges) {
            if later_edges == 0 {
                assigned.holders[slot] = None;
            }
        }
    }
    Some(steps)
}
