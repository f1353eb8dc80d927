//! Decides whether an undirected graph has a Hamiltonian cycle by sweeping across its edges
//! (Knuth's Simpath, in The Art of Computer Programming 7.1.4).
//!
//! Only the frontier, the nodes with edges on both sides of the sweep, can affect the rest. So the
//! time is exponential in the frontier's width alone, which is small for a grid or a ring.

use rustc_hash::FxHashSet;

use super::undirected::Undirected;

/// The most nodes that a frontier may have. Each gets a slot of five bits.
const SLOTS: usize = 25;
/// A sweep that has stored this many frontiers, in under 100 MB, stops.
const MOST_FRONTIERS: usize = 2_500_000;
/// A slot's node has no edge yet, or has both. Any other value is `MATE` plus the slot of the node
/// at the far end of its path.
const BARE: usize = 0;
const FULL: usize = 1;
const MATE: usize = 2;

/// How a bounded look for a cycle has ended.
pub(super) enum Outcome<T> {
    Found(T),
    Refuted,
    OutOfBudget,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frontier(u128);

impl Frontier {
    fn get(self, slot: usize) -> usize {
        (self.0 >> (5 * slot)) as usize % 32
    }

    fn with(self, slot: usize, value: usize) -> Self {
        Self(self.0 ^ (((self.get(slot) ^ value) as u128) << (5 * slot)))
    }

    /// The far end of the path that ends in `slot`, which is the slot itself for a bare node.
    fn mate(self, slot: usize) -> Option<usize> {
        match self.get(slot) {
            BARE => Some(slot),
            FULL => None,
            value => Some(value - MATE),
        }
    }
}

/// The turn of one edge in the sweep.
struct Step {
    edge: usize,
    is_forced: bool,
    slots: [usize; 2],
    /// How many edges of each end come later.
    later: [usize; 2],
    /// The frontier that is left if the edge closes a cycle through all nodes, if it may do so.
    closing: Option<Frontier>,
}

impl Step {
    /// `None` if the edge cannot be taken, or would close a cycle.
    fn take(&self, frontier: Frontier) -> Option<Frontier> {
        let [a, b] = self.slots;
        let (x, y) = (frontier.mate(a).filter(|&it| it != b)?, frontier.mate(b)?);
        self.leave(frontier.with(a, FULL).with(b, FULL).with(x, MATE + y).with(y, MATE + x))
    }

    fn closes(&self, frontier: Frontier) -> bool {
        let [a, b] = self.slots;
        frontier.mate(a) == Some(b) && self.closing == Some(frontier.with(a, FULL).with(b, FULL))
    }

    /// Frees the slot of an end that has no later edge. `None` if an end cannot get both of its own.
    fn leave(&self, mut frontier: Frontier) -> Option<Frontier> {
        for (slot, later) in self.slots.into_iter().zip(self.later) {
            match (frontier.get(slot), later) {
                (FULL, 0) => frontier = frontier.with(slot, BARE),
                (_, 0) | (BARE, 1) => return None,
                _ => {}
            }
        }
        Some(frontier)
    }
}

/// A sweep that can be taken up again with a further budget.
pub(super) struct Sweep {
    steps: Vec<Step>,
    /// For each step, the frontiers that it has met.
    seen: Vec<FxHashSet<Frontier>>,
    /// What is left to try: a step, the frontier before it, and whether the edge before was taken.
    open: Vec<(usize, Frontier, bool)>,
    is_used: Vec<bool>,
    /// How many more frontiers it may store.
    room: usize,
}

impl Sweep {
    /// `None` if no order was found that keeps the frontier narrow enough.
    pub(super) fn new(graph: &Undirected) -> Option<Self> {
        let steps = steps(graph, &narrow_order(graph)?)?;
        let (seen, is_used) = (vec![FxHashSet::default(); steps.len()], vec![false; steps.len()]);
        Some(Self {
            steps,
            seen,
            open: vec![(0, Frontier(0), false)],
            is_used,
            room: MOST_FRONTIERS,
        })
    }

    pub(super) fn has_room(&self) -> bool {
        self.room > 0
    }

    /// Depth first, through at most `budget` new frontiers. A cycle comes back as a flag for each
    /// edge, and the sweep must not be run again after that.
    pub(super) fn run(&mut self, mut budget: u64) -> Outcome<Vec<bool>> {
        while budget > 0 && self.has_room() {
            let Some((index, frontier, was_taken)) = self.open.pop() else {
                return Outcome::Refuted;
            };
            if index > 0 {
                self.is_used[self.steps[index - 1].edge] = was_taken;
            }
            let Some(step) = self.steps.get(index).filter(|_| self.seen[index].insert(frontier))
            else {
                continue;
            };
            budget -= 1;
            self.room -= 1;
            if step.closes(frontier) {
                self.steps[index..]
                    .iter()
                    .for_each(|it| self.is_used[it.edge] = it.edge == step.edge);
                return Outcome::Found(self.is_used.clone());
            }
            self.open.extend(
                step.leave(frontier).filter(|_| !step.is_forced).map(|it| (index + 1, it, false)),
            );
            self.open.extend(step.take(frontier).map(|it| (index + 1, it, true)));
        }
        Outcome::OutOfBudget
    }
}

/// Each node's place in a sweep with a narrow frontier: the best of greedy sweeps from many starts.
fn narrow_order(graph: &Undirected) -> Option<Vec<usize>> {
    let n = graph.node_count;
    let mut neighbours = vec![Vec::new(); n];
    for &[a, b] in graph.edges.iter().map(|it| &it.ends) {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let sweep_from = |start: usize| {
        let (mut place, mut is_reached) = (vec![n; n], vec![false; n]);
        let (mut frontier, mut cost) = (vec![start], 0.0);
        is_reached[start] = true;
        for turn in 0..n {
            // The node that brings in fewest others goes next, and of those the oldest.
            let newcomers = |&at: &usize| {
                neighbours[frontier[at]].iter().filter(|&&it| !is_reached[it]).count()
            };
            let node = frontier.remove((0..frontier.len()).min_by_key(newcomers)?);
            place[node] = turn;
            frontier.extend(
                neighbours[node]
                    .iter()
                    .filter(|&&it| !std::mem::replace(&mut is_reached[it], true)),
            );
            // Each node on the frontier has no edge, one or two, so it triples the work.
            cost += 3f64.powi(i32::try_from(frontier.len()).ok().filter(|&it| it < SLOTS as i32)?);
        }
        Some((cost, place))
    };
    let sweeps = (0..n).step_by(n / 64 + 1).filter_map(sweep_from);
    sweeps.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, place)| place)
}

/// The edges in the order of their earlier end, each with the slots of its ends.
fn steps(graph: &Undirected, place: &[usize]) -> Option<Vec<Step>> {
    let mut order: Vec<usize> = (0..graph.edges.len()).collect();
    order.sort_by_key(|&edge| {
        let [a, b] = graph.edges[edge].ends.map(|it| place[it]);
        (a.min(b), a.max(b))
    });
    let mut later = vec![0; graph.node_count];
    graph.edges.iter().flat_map(|it| it.ends).for_each(|node| later[node] += 1);
    let (mut unreached, mut forced) =
        (graph.node_count, graph.edges.iter().filter(|it| it.is_forced).count());
    let mut holders: [Option<usize>; SLOTS] = [None; SLOTS];
    let mut steps = Vec::new();
    for edge in order {
        let (ends, is_forced, mut slots) =
            (graph.edges[edge].ends, graph.edges[edge].is_forced, [0; 2]);
        for (slot, node) in slots.iter_mut().zip(ends) {
            let position = |holder| holders.iter().position(|&it| it == holder);
            *slot = position(Some(node)).or_else(|| position(None))?;
            unreached -= usize::from(holders[*slot].replace(node).is_none());
            later[node] -= 1;
        }
        forced -= usize::from(is_forced);
        let all_full = (0..SLOTS)
            .filter(|&it| holders[it].is_some())
            .fold(Frontier(0), |all, it| all.with(it, FULL));
        let closing = (unreached == 0 && forced == 0).then_some(all_full);
        steps.push(Step { edge, is_forced, slots, later: ends.map(|it| later[it]), closing });
        holders.iter_mut().for_each(|holder| *holder = holder.filter(|&it| later[it] > 0));
    }
    // A cycle through two vertices takes their one edge twice, which a sweep cannot.
    (steps.len() > 1).then_some(steps)
}
