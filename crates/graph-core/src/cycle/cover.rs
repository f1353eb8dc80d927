//! Cycle covers: a different successor for every vertex, which is a perfect bipartite matching.
//!
//! A Hamiltonian cycle is a cover with one cycle, so what rules out covers rules it out too.

use crate::{Digraph, words};

/// Each vertex's successor.
#[derive(Clone)]
pub(super) struct Cover(pub(super) Vec<usize>);

/// Vertices that between them have fewer successors than they are many (Hall).
pub(super) struct Shortage(pub(super) Vec<usize>);

impl Cover {
    /// A cover of `graph` that keeps what it can of `hint`, each vertex's preferred successor.
    pub(super) fn find(graph: &Digraph, hint: &[usize]) -> Result<Self, Shortage> {
        let n = graph.vertex_count();
        let (mut next, mut previous) = (vec![None; n], vec![None; n]);
        let mut free = words::full(n);
        for (from, &to) in hint.iter().enumerate() {
            if graph.has_arc(from, to) && previous[to].is_none() {
                (next[from], previous[to]) = (Some(to), Some(from));
                words::remove(&mut free, to);
            }
        }

        let mut wanted_by = vec![0; n];
        for start in 0..n {
            if next[start].is_some() {
                continue;
            }
            // Breadth first, through vertices that could give up their successor for another.
            let (mut queue, mut done, mut unseen) = (vec![start], 0, words::full(n));
            let end = loop {
                let Some(&from) = queue.get(done) else { return Err(Shortage(queue)) };
                done += 1;
                if let Some(to) = words::first_common(graph.row(from), &free) {
                    wanted_by[to] = from;
                    break to;
                }
                while let Some(to) = words::first_common(graph.row(from), &unseen) {
                    words::remove(&mut unseen, to);
                    wanted_by[to] = from;
                    queue.extend(previous[to]);
                }
            };
            words::remove(&mut free, end);
            let mut released = Some(end);
            while let Some(to) = released {
                previous[to] = Some(wanted_by[to]);
                released = next[wanted_by[to]].replace(to);
            }
        }
        Ok(Self(next.into_iter().flatten().collect()))
    }

    fn predecessors(&self) -> Vec<usize> {
        let mut previous = vec![0; self.0.len()];
        self.0.iter().enumerate().for_each(|(from, &to)| previous[to] = from);
        previous
    }

    /// Removes the arcs that lie in no cover.
    ///
    /// A vertex can change its successor only if a ring of others pass theirs along, so the old
    /// and the new one must share a strong component of the graph of such changes (Régin).
    pub(super) fn drop_unusable_arcs(&self, graph: &mut Digraph) {
        let n = graph.vertex_count();
        let previous = self.predecessors();
        let rows = previous.iter().flat_map(|&from| graph.row(from)).copied();
        for component in Digraph::from_rows(n, rows.collect()).strong_components() {
            let set = words::set_of(n, &component);
            component.iter().for_each(|&to| words::intersect(graph.row_mut(previous[to]), &set));
        }
    }

    /// Joins the shortest cycle to another by swapping two vertices' successors, for as long as
    /// that works. Says whether one cycle is left.
    pub(super) fn patch(&mut self, graph: &Digraph) -> bool {
        let n = self.0.len();
        loop {
            let cycle = self.shortest_cycle();
            if cycle.len() == n {
                return true;
            }
            let (previous, inside) = (self.predecessors(), words::set_of(n, &cycle));
            let swap = cycle.iter().find_map(|&from| {
                let exits =
                    words::members(graph.row(from)).filter(|&to| !words::contains(&inside, to));
                let mut partners = exits.map(|to| previous[to]);
                Some((from, partners.find(|&other| graph.has_arc(other, self.0[from]))?))
            });
            let Some((a, b)) = swap else { return false };
            self.0.swap(a, b);
        }
    }

    fn shortest_cycle(&self) -> Vec<usize> {
        let mut seen = vec![false; self.0.len()];
        let cycles = (0..self.0.len()).map(|mut vertex| {
            let mut cycle = Vec::new();
            while !std::mem::replace(&mut seen[vertex], true) {
                cycle.push(vertex);
                vertex = self.0[vertex];
            }
            cycle
        });
        cycles.filter(|cycle| !cycle.is_empty()).min_by_key(Vec::len).unwrap_or_default()
    }
}
