//! Cycle covers: a different successor for every vertex, which is a perfect bipartite matching.
//!
//! A Hamiltonian cycle is a cover with one cycle, so what rules out covers rules it out too.

use crate::{Digraph, words};

#[derive(Clone, Debug)]
pub(super) struct Cover {
    /// Each vertex's successor.
    pub(super) next: Vec<usize>,
}

/// A set of k vertices with fewer than k successors in all, which rules out a cover (Hall, 1935).
#[derive(Debug)]
pub(super) struct HallViolator {
    pub(super) vertices: Vec<usize>,
}

impl Cover {
    /// A cover of `graph` that keeps what it can of `hint`, each vertex's preferred successor.
    pub(super) fn find(graph: &Digraph, hint: &[usize]) -> Result<Self, HallViolator> {
        let mut matching = Matching::from_hint(graph, hint);
        for vertex in 0..graph.vertex_count() {
            if matching.next[vertex].is_none() {
                let end = matching.find_augmenting_path(graph, vertex)?;
                matching.augment(end);
            }
        }
        Ok(Self { next: matching.next.into_iter().flatten().collect() })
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
        for (from, &to) in self.next.iter().enumerate() {
            previous[to] = from;
        }
        previous
    }

    /// Removes the arcs that lie in no cover.
    ///
    /// A vertex can change its successor only if a ring of others pass theirs along, so the old
    /// and the new one must share a strong component of the graph of such changes (Régin, 1994).
    pub(super) fn drop_unusable_arcs(&self, graph: &mut Digraph) {
        let n = graph.vertex_count();
        let previous = self.predecessors();

        // An arc `a → b` of `changes` says that the predecessor of `a` could take `b` instead.
        let rows = previous.iter().flat_map(|&from| graph.row(from)).copied();
        let changes = Digraph::from_rows(n, rows.collect());
        for component in changes.strong_components() {
            let usable = words::set_of(n, &component);
            for &to in &component {
                words::intersect(graph.row_mut(previous[to]), &usable);
            }
        }
    }
}

/// A cover in the making, in which some vertices have no successor yet.
#[derive(Debug)]
struct Matching {
    next: Vec<Option<usize>>,
    previous: Vec<Option<usize>>,
    /// The set of vertices that are nobody's successor yet.
    free: Vec<u64>,
    /// For each vertex that the latest search has reached, who would take it as a successor.
    wanted_by: Vec<usize>,
}

impl Matching {
    fn from_hint(graph: &Digraph, hint: &[usize]) -> Self {
        let n = graph.vertex_count();
        let mut matching = Self {
            next: vec![None; n],
            previous: vec![None; n],
            free: words::full(n),
            wanted_by: vec![0; n],
        };
        for (from, &to) in hint.iter().enumerate() {
            if graph.has_arc(from, to) && matching.previous[to].is_none() {
                matching.next[from] = Some(to);
                matching.previous[to] = Some(from);
                words::remove(&mut matching.free, to);
            }
        }
        matching
    }

    /// Searches breadth first from `start`, through vertices that could give up their successor for
    /// another. Returns the free vertex at the path's end, and leaves the path in `wanted_by`.
    fn find_augmenting_path(
        &mut self,
        graph: &Digraph,
        start: usize,
    ) -> Result<usize, HallViolator> {
        let mut unseen = words::full(graph.vertex_count());
        let mut queue = vec![start];
        let mut done = 0;
        while let Some(&from) = queue.get(done) {
            done += 1;
            if let Some(to) = words::first_common(graph.row(from), &self.free) {
                self.wanted_by[to] = from;
                return Ok(to);
            }
            while let Some(to) = words::first_common(graph.row(from), &unseen) {
                words::remove(&mut unseen, to);
                self.wanted_by[to] = from;
                if let Some(holder) = self.previous[to] {
                    queue.push(holder);
                }
            }
        }
        Err(HallViolator { vertices: queue })
    }

    /// Gives each vertex on the path to `end` the successor that it wants, from the end backwards.
    fn augment(&mut self, end: usize) {
        words::remove(&mut self.free, end);
        let mut released = Some(end);
        while let Some(to) = released {
            let from = self.wanted_by[to];
            self.previous[to] = Some(from);
            released = self.next[from].replace(to);
        }
    }
}
