//! Turns a cover into a Hamiltonian cycle by joining its cycles (after Karp, "A patching algorithm
//! for the nonsymmetric traveling-salesman problem", 1979).
//!
//! This only finds cycles. Its failure proves nothing.

use super::cover::Cover;
use crate::{Digraph, words};

impl Cover {
    /// Joins the cover's cycles, and says whether a single one is left. When no swap of two
    /// successors joins two cycles, it reroutes an arc instead, at most `tries` times.
    pub(super) fn patch(&mut self, graph: &Digraph, tries: usize) -> bool {
        let (n, mut tried) = (self.next.len(), 0);
        let (mut cycle, mut count) = self.shortest_cycle();
        while count > 1 {
            let (previous, inside) = (self.predecessors(), words::set_of(n, &cycle));
            let exits_of = |from: usize| {
                let outside =
                    words::members(graph.row(from)).filter(|&to| !words::contains(&inside, to));
                outside.map(move |to| (from, to))
            };
            let exits = || cycle.iter().flat_map(|&from| exits_of(from));
            let mut changed = self.clone();
            if let Some((from, to)) =
                exits().find(|&(from, to)| graph.has_arc(previous[to], self.next[from]))
            {
                changed.next.swap(from, previous[to]);
            } else if tried < tries {
                tried += 1;
                // A large prime picks the exits in no regular order, and the same on every run.
                let Some((from, to)) = exits().nth(tried * 7919 % exits().count().max(1)) else {
                    return false;
                };
                changed.reroute(graph, &previous, from, to);
            } else {
                return false;
            }
            let (new_cycle, new_count) = changed.shortest_cycle();
            if new_count <= count {
                (*self, cycle, count) = (changed, new_cycle, new_count);
            }
        }
        true
    }

    /// Gives `from` the successor `to`, and has the fewest other vertices make way. Does nothing if
    /// no cover has that arc.
    fn reroute(&mut self, graph: &Digraph, previous: &[usize], from: usize, to: usize) {
        let (n, freed) = (self.next.len(), self.next[from]);
        let (mut unseen, mut wanted_by) = (words::full(n), vec![from; n]);
        words::remove(&mut unseen, to);
        let (mut queue, mut done) = (vec![previous[to]], 0);
        while let Some(&displaced) = queue.get(done) {
            done += 1;
            if graph.has_arc(displaced, freed) {
                let (mut vertex, mut successor) = (displaced, freed);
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

    /// The cover's shortest cycle, and how many cycles the cover has.
    fn shortest_cycle(&self) -> (Vec<usize>, usize) {
        let cycles = self.cycles();
        let count = cycles.len();
        (cycles.into_iter().min_by_key(Vec::len).unwrap_or_default(), count)
    }
}
