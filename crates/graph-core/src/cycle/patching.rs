//! Turns a cover into a Hamiltonian cycle by joining its cycles (after Karp, "A patching algorithm
//! for the nonsymmetric traveling-salesman problem", 1979).
//!
//! This only finds cycles. Its failure proves nothing.

use super::cover::Cover;
use crate::{Digraph, words};

/// What patching needs to know about the cycles of a cover.
#[derive(Debug)]
struct CycleSummary {
    count: usize,
    shortest: Vec<usize>,
}

impl Cover {
    /// Joins the cover's cycles, and says whether a single one is left. When no swap of two
    /// successors joins two cycles, it reroutes an arc instead, at most `max_reroutes` times.
    pub(super) fn patch(&mut self, graph: &Digraph, max_reroutes: usize) -> bool {
        let mut reroutes = 0;
        let mut cycles = self.summary();
        while cycles.count > 1 {
            let previous = self.predecessors();
            let inside = words::set_of(self.next.len(), &cycles.shortest);
            // These are the arcs that leave the shortest cycle.
            let exits = || {
                let arcs = cycles.shortest.iter().flat_map(|&from| graph.arcs_from(from));
                arcs.filter(|&(_, to)| !words::contains(&inside, to))
            };
            let swap = exits().find(|&(from, to)| graph.has_arc(previous[to], self.next[from]));

            let mut changed = self.clone();
            if let Some((from, to)) = swap {
                changed.next.swap(from, previous[to]);
            } else if reroutes < max_reroutes {
                reroutes += 1;
                // A large prime picks the exits in no regular order, and the same on every run.
                let pick = reroutes * 7919 % exits().count().max(1);
                let Some((from, to)) = exits().nth(pick) else { return false };
                changed.reroute(graph, &previous, from, to);
            } else {
                return false;
            }

            let changed_cycles = changed.summary();
            if changed_cycles.count <= cycles.count {
                *self = changed;
                cycles = changed_cycles;
            }
        }
        true
    }

    /// Gives `from` the successor `to`, and has the fewest other vertices make way. Does nothing if
    /// no cover has that arc.
    fn reroute(&mut self, graph: &Digraph, previous: &[usize], from: usize, to: usize) {
        let n = self.next.len();
        let freed = self.next[from];
        let mut unseen = words::full(n);
        words::remove(&mut unseen, to);
        // For each vertex that the search has reached, who would take it as a successor.
        let mut wanted_by = vec![from; n];

        // Search breadth first for a displaced vertex that can take the successor that `from` frees.
        let mut queue = vec![previous[to]];
        let mut done = 0;
        while let Some(&displaced) = queue.get(done) {
            done += 1;
            if graph.has_arc(displaced, freed) {
                // Each vertex on the way back passes its old successor to the one that wants it.
                let mut vertex = displaced;
                let mut successor = freed;
                while vertex != from {
                    successor = std::mem::replace(&mut self.next[vertex], successor);
                    vertex = wanted_by[successor];
                }
                self.next[from] = to;
                return;
            }
            while let Some(next) = words::first_common(graph.row(displaced), &unseen) {
                words::remove(&mut unseen, next);
                wanted_by[next] = displaced;
                queue.push(previous[next]);
            }
        }
    }

    fn summary(&self) -> CycleSummary {
        let cycles = self.cycles();
        let count = cycles.len();
        let shortest = cycles.into_iter().min_by_key(Vec::len).unwrap_or_default();
        CycleSummary { count, shortest }
    }
}
