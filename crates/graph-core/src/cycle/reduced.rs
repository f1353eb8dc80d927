//! A graph whose forced paths have been shrunk to single vertices, and the rules that shrink it.

use super::cover::Cover;
use crate::{Digraph, words};

/// Each original vertex's successor in a Hamiltonian cycle.
pub(super) type Successors = Vec<usize>;

/// Asks whether `settled` has a Hamiltonian cycle, and one through `arc` if that is given.
#[derive(Debug)]
pub(super) struct Question<'a> {
    pub(super) settled: &'a Reduced,
    /// From one path of `settled` to another.
    pub(super) arc: Option<(usize, usize)>,
}

impl Question<'_> {
    /// The graph whose Hamiltonian cycles are those in question.
    pub(super) fn problem(&self) -> Reduced {
        let mut problem = self.settled.clone();
        if let Some((from, to)) = self.arc {
            problem.force(from, to);
        }
        problem
    }

    /// The arc in question, between vertices of the original graph.
    #[cfg(feature = "sat")]
    pub(super) fn original_arc(&self) -> Option<(usize, usize)> {
        let (from, to) = self.arc?;
        Some((self.settled.paths[from].last, self.settled.paths[to].first))
    }
}

/// Each vertex of this graph stands for a path of one or more vertices of the original graph.
#[derive(Clone, Debug)]
pub(super) struct Reduced {
    /// Has an arc wherever the end of one path has an arc to the start of another.
    pub(super) graph: Digraph,
    /// In the order of their first vertices.
    pub(super) paths: Vec<ForcedPath>,
    /// A valid cycle cover right after `reduce`. At other times, only a hint for finding the next.
    pub(super) cover: Cover,
    /// The successor of each original vertex, valid inside the paths.
    next: Vec<usize>,
}

/// The original vertices at the two ends of a path that every cycle has to take.
#[derive(Clone, Copy, Debug)]
pub(super) struct ForcedPath {
    pub(super) first: usize,
    pub(super) last: usize,
}

/// There is no Hamiltonian cycle.
#[derive(Debug)]
pub(super) struct DeadEnd;

impl Reduced {
    pub(super) fn new(graph: &Digraph) -> Self {
        let n = graph.vertex_count();
        let paths = (0..n).map(|vertex| ForcedPath { first: vertex, last: vertex }).collect();
        let cover = Cover { next: (1..=n).map(|next| next % n).collect() };
        Self { graph: graph.clone(), paths, cover, next: vec![0; n] }
    }

    /// The number of vertices in the original graph.
    pub(super) fn original_count(&self) -> usize {
        self.next.len()
    }

    #[cfg(feature = "sat")]
    pub(super) fn arc_count(&self) -> usize {
        (0..self.paths.len()).map(|from| self.graph.out_degree(from)).sum()
    }

    /// The arcs of the original graph that are left, within the paths and between them.
    #[cfg(feature = "sat")]
    pub(super) fn original_arcs(&self) -> Digraph {
        let mut original = Digraph::without_arcs(self.original_count());
        for path in &self.paths {
            let mut vertex = path.first;
            while vertex != path.last {
                words::insert(original.row_mut(vertex), self.next[vertex]);
                vertex = self.next[vertex];
            }
        }
        for (from, to) in self.graph.arcs() {
            words::insert(original.row_mut(self.paths[from].last), self.paths[to].first);
        }
        original
    }

    /// Makes `to` the only successor of `from`.
    pub(super) fn force(&mut self, from: usize, to: usize) {
        self.graph.row_mut(from).fill(0);
        words::insert(self.graph.row_mut(from), to);
    }

    /// Removes the arc `from → to`.
    pub(super) fn forbid(&mut self, from: usize, to: usize) {
        words::remove(self.graph.row_mut(from), to);
    }

    /// Takes a cycle of the original graph, given by its successors, as the hint for a cover.
    pub(super) fn follow(&mut self, cycle: &[usize]) {
        let next = self.paths.iter().map(|path| self.path_starting_at(cycle[path.last])).collect();
        self.cover = Cover { next };
    }

    fn path_starting_at(&self, original_vertex: usize) -> usize {
        self.paths.partition_point(|path| path.first < original_vertex)
    }

    /// Drops arcs and shrinks forced paths until nothing changes. No Hamiltonian cycle is lost.
    pub(super) fn reduce(&mut self) -> Result<(), DeadEnd> {
        loop {
            self.cover = Cover::find(&self.graph, &self.cover.next).map_err(|_| DeadEnd)?;
            self.cover.drop_unusable_arcs(&mut self.graph);
            if !self.shrink()? {
                break;
            }
        }
        if self.graph.strong_components().len() > 1 {
            return Err(DeadEnd);
        }
        Ok(())
    }

    /// Joins each vertex that has one successor to it, and says whether any was joined.
    ///
    /// A path keeps no arc to its own start, which would close the cycle early.
    fn shrink(&mut self) -> Result<bool, DeadEnd> {
        let n = self.paths.len();
        let successor = &self.cover.next;
        let is_forced: Vec<bool> = (0..n).map(|from| self.graph.out_degree(from) == 1).collect();

        // A joined path starts at each vertex that no forced arc enters.
        let mut is_start = vec![true; n];
        for (from, &to) in successor.iter().enumerate() {
            is_start[to] = !is_forced[from];
        }
        let starts: Vec<usize> = (0..n).filter(|&vertex| is_start[vertex]).collect();
        // There is nothing to join if no arc is forced. If all are, this cover is the only one, and
        // the connectivity test in `reduce` decides whether it is a single cycle.
        if starts.len() == n || starts.is_empty() {
            return Ok(false);
        }

        let mut ends = Vec::new();
        let mut new_index = vec![None; n];
        for (index, &start) in starts.iter().enumerate() {
            let mut end = start;
            new_index[end] = Some(index);
            while is_forced[end] {
                self.next[self.paths[end].last] = self.paths[successor[end]].first;
                end = successor[end];
                new_index[end] = Some(index);
            }
            ends.push(end);
        }
        // A vertex on no path is on a short cycle of forced arcs.
        if new_index.contains(&None) {
            return Err(DeadEnd);
        }

        let next = ends.iter().filter_map(|&end| new_index[successor[end]]).collect();
        self.cover = Cover { next };
        self.graph = self.graph.arcs_between(&ends, &starts);
        let mut paths = Vec::with_capacity(starts.len());
        for (&start, &end) in starts.iter().zip(&ends) {
            paths.push(ForcedPath { first: self.paths[start].first, last: self.paths[end].last });
        }
        self.paths = paths;
        Ok(true)
    }

    /// The successor of each original vertex in the cover.
    pub(super) fn successors(&self) -> Successors {
        let mut next = self.next.clone();
        for (path, &to) in self.paths.iter().zip(&self.cover.next) {
            next[path.last] = self.paths[to].first;
        }
        next
    }
}
