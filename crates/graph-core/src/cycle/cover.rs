//! Cycle covers: a different successor for every vertex, which is a perfect bipartite matching.
//!
//! A Hamiltonian cycle is a cover with one cycle, so what rules out covers rules it out too.

use crate::{Digraph, words};

#[derive(Clone)]
pub(super) struct Cover {
    /// Each vertex's successor.
    pub(super) next: Vec<usize>,
}

/// A set of k vertices with fewer than k successors in all, which rules out a cover (Hall, 1935).
pub(super) struct HallViolator {
    pub(super) vertices: Vec<usize>,
}

impl Cover {
    /// A cover of `graph` that keeps what it can of `hint`, each vertex's preferred successor.
    pub(super) fn find(graph: &Digraph, hint: &[usize]) -> Result<Self, HallViolator> {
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
                let Some(&from) = queue.get(done) else {
                    return Err(HallViolator { vertices: queue });
                };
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
        Ok(Self { next: next.into_iter().flatten().collect() })
    }

    pub(super) fn cycles(&self) -> Vec<Vec<usize>> {
        let mut is_seen = vec![false; self.next.len()];
        let mut cycles = Vec::new();
        for start in 0..self.next.len() {
            let mut cycle = Vec::new();
            let mut vertex = start;
            while !is_seen[vertex] {
                is_seen[vertex] = true;
                cycle.push(vertex);
                vertex = self.next[vertex];
            }
            if !cycle.is_empty() {
                cycles.push(cycle);
            }
        }
        cycles
    }

    pub(super) fn predecessors(&self) -> Vec<usize> {
        let mut previous = vec![0; self.next.len()];
        self.next.iter().enumerate().for_each(|(from, &to)| previous[to] = from);
        previous
    }

    /// Removes the arcs that lie in no cover.
    ///
    /// A vertex can change its successor only if a ring of others pass theirs along, so the old
    /// and the new one must share a strong component of the graph of such changes (Régin, 1994).
    pub(super) fn drop_unusable_arcs(&self, graph: &mut Digraph) {
        let n = graph.vertex_count();
        let previous = self.predecessors();
        let rows = previous.iter().flat_map(|&from| graph.row(from)).copied();
        for component in Digraph::from_rows(n, rows.collect()).strong_components() {
            let set = words::set_of(n, &component);
            component.iter().for_each(|&to| words::intersect(graph.row_mut(previous[to]), &set));
        }
    }
}
