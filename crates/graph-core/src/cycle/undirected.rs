//! A problem with the directions of its arcs forgotten, and its tight groups shrunk to one node.
//!
//! Every Hamiltonian cycle of the problem is one of this graph too, so if it has none, nor has the
//! problem. If every arc has its reverse and nothing was shrunk, the converse holds as well.
//!
//! A "vertex" here is one of the original graph, and a "node" is one of the undirected graph.

use std::collections::BTreeSet;

use super::reduced::Reduced;
use crate::{Digraph, words};

/// A cycle crosses a group's border an even number of times. With at most this many edges across
/// it, that is twice, just as if the group were one node.
const MAX_CROSSINGS: usize = 3;

/// Two vertices, the smaller first.
type Pair = [usize; 2];

fn pair(a: usize, b: usize) -> Pair {
    [a.min(b), a.max(b)]
}

/// What becomes of each tight group of vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Groups {
    Keep,
    Shrink,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) ends: [usize; 2],
    /// Whether every cycle has it, as when it stands for a path that is already fixed.
    pub(super) is_forced: bool,
}

#[derive(Debug)]
pub(super) struct Undirected {
    pub(super) node_count: usize,
    /// Several may join the same two nodes.
    pub(super) edges: Vec<Edge>,
    /// For each edge, the two vertices that it joins. They are in ascending order.
    origins: Vec<Pair>,
}

/// The two ways in which a cycle of edges can be walked.
#[derive(Clone, Copy, Debug)]
enum Direction {
    Forward,
    Backward,
}

impl Undirected {
    pub(super) fn of(problem: &Reduced, groups: Groups) -> Self {
        // A forced path becomes a forced edge between its two ends.
        let paths = &problem.paths;
        let long_paths = paths.iter().filter(|path| path.first != path.last);
        let mut forced: BTreeSet<Pair> =
            long_paths.map(|path| pair(path.first, path.last)).collect();

        let arcs = problem.graph.arcs();
        let mut origins: Vec<Pair> =
            arcs.map(|(from, to)| pair(paths[from].last, paths[to].first)).collect();
        origins.extend(&forced);
        origins.sort_unstable();
        origins.dedup();

        // A vertex is its own leader, unless it is in a group that is shrunk.
        let mut leader: Vec<usize> = (0..problem.original_count()).collect();
        if groups == Groups::Shrink {
            for group in tight_groups(leader.len(), &origins) {
                for &vertex in &group.vertices {
                    leader[vertex] = group.vertices[0];
                }
                group.add_forced_crossings(&mut forced);
            }
        }
        origins.retain(|&[a, b]| leader[a] != leader[b]);

        // The nodes are the leaders of the paths' ends, in ascending order.
        let mut nodes: Vec<usize> =
            paths.iter().flat_map(|path| [leader[path.first], leader[path.last]]).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let node_of = |vertex: usize| nodes.partition_point(|&node| node < leader[vertex]);

        let mut edges = Vec::with_capacity(origins.len());
        for origin in &origins {
            edges.push(Edge { ends: origin.map(node_of), is_forced: forced.contains(origin) });
        }
        Self { node_count: nodes.len(), edges, origins }
    }

    /// Restricts `problem` to the cycle of edges that `is_used` marks, once for each direction in
    /// which that cycle can be walked.
    pub(super) fn narrow(&self, problem: &Reduced, is_used: &[bool]) -> [Reduced; 2] {
        let tails = self.walk(is_used);
        [
            self.narrow_along(problem, &tails, Direction::Forward),
            self.narrow_along(problem, &tails, Direction::Backward),
        ]
    }

    /// Walks the cycle of used edges from node 0. Returns the vertex at which the walk enters each
    /// edge, or `None` for an edge that is not used.
    fn walk(&self, is_used: &[bool]) -> Vec<Option<usize>> {
        let mut tails = vec![None; is_used.len()];
        let mut unwalked: Vec<usize> = (0..is_used.len()).filter(|&edge| is_used[edge]).collect();
        let mut node = 0;
        loop {
            let touches_node = |&edge: &usize| self.edges[edge].ends.contains(&node);
            let Some(index) = unwalked.iter().position(touches_node) else { return tails };
            let edge = unwalked.swap_remove(index);

            let ends = self.edges[edge].ends;
            let side = if ends[0] == node { 0 } else { 1 };
            tails[edge] = Some(self.origins[edge][side]);
            node = ends[1 - side];
        }
    }

    /// Forces the arcs that run along the walk, and forbids all others that an edge stands for.
    fn narrow_along(
        &self,
        problem: &Reduced,
        tails: &[Option<usize>],
        direction: Direction,
    ) -> Reduced {
        let mut narrowed = problem.clone();
        for (from, to) in problem.graph.arcs() {
            let tail = problem.paths[from].last;
            let head = problem.paths[to].first;
            // An arc inside a shrunk group has no edge, and stays open.
            let Ok(edge) = self.origins.binary_search(&pair(tail, head)) else { continue };

            let is_walked = match direction {
                Direction::Forward => tails[edge] == Some(tail),
                Direction::Backward => tails[edge] == Some(head),
            };
            if is_walked {
                narrowed.force(from, to);
            } else {
                narrowed.forbid(from, to);
            }
        }
        narrowed
    }
}

/// A set of over three vertices that triangles hold together, and that only a few edges leave.
#[derive(Debug)]
struct TightGroup {
    /// In ascending order.
    vertices: Vec<usize>,
    crossings: Vec<Crossing>,
}

/// An edge that leaves a group.
#[derive(Clone, Copy, Debug)]
struct Crossing {
    inside: usize,
    outside: usize,
}

impl TightGroup {
    /// If two of three crossings start at one vertex, a cycle that took both would miss the rest of
    /// the group. So it takes the third.
    fn add_forced_crossings(&self, forced: &mut BTreeSet<Pair>) {
        let [a, b, c] = self.crossings[..] else { return };
        for [first, second, third] in [[a, b, c], [b, c, a], [c, a, b]] {
            if first.inside == second.inside {
                forced.insert(pair(third.inside, third.outside));
            }
        }
    }
}

fn tight_groups(vertex_count: usize, edges: &[Pair]) -> Vec<TightGroup> {
    let graph = symmetric_graph(vertex_count, edges.iter().copied());
    let is_in_triangle = |&[a, b]: &Pair| words::first_common(graph.row(a), graph.row(b)).is_some();
    let triangles = symmetric_graph(vertex_count, edges.iter().copied().filter(is_in_triangle));

    let mut groups = Vec::new();
    for vertices in triangles.strong_components() {
        if vertices.len() <= 3 {
            continue;
        }
        let mut crossings = Vec::new();
        for (inside, outside) in vertices.iter().flat_map(|&vertex| graph.arcs_from(vertex)) {
            if vertices.binary_search(&outside).is_err() {
                crossings.push(Crossing { inside, outside });
            }
        }
        if (1..=MAX_CROSSINGS).contains(&crossings.len()) {
            groups.push(TightGroup { vertices, crossings });
        }
    }
    groups
}

/// The digraph with both arcs for each edge.
fn symmetric_graph(vertex_count: usize, edges: impl Iterator<Item = Pair>) -> Digraph {
    let mut graph = Digraph::without_arcs(vertex_count);
    for [a, b] in edges {
        words::insert(graph.row_mut(a), b);
        words::insert(graph.row_mut(b), a);
    }
    graph
}
