//! What the tests of the search share.

use std::time::Duration;

use fastrand::Rng;

use crate::Digraph;
use crate::cycle::branching;
use crate::cycle::smallest::smallest_cycle;
use crate::cycle::stop::Stop;

pub(super) fn smallest_by_subsets(graph: &Digraph) -> Option<Vec<usize>> {
    graph.smallest_hamiltonian_cycle_by_subsets().unwrap()
}

pub(super) fn smallest_by_branching(graph: &Digraph) -> Option<Vec<usize>> {
    let stop = Stop::after(Duration::MAX);
    smallest_cycle(graph, |question| branching::any_cycle(question, &stop)).unwrap()
}

pub(super) fn random_permutation(n: usize, random: &mut Rng) -> Vec<usize> {
    let mut permutation: Vec<usize> = (0..n).collect();
    random.shuffle(&mut permutation);
    permutation
}

/// Asserts that `arcs` are arcs of `graph`, and lead from every vertex to every other.
#[track_caller]
pub(super) fn assert_spans(graph: &Digraph, arcs: impl Iterator<Item = (usize, usize)>) {
    let walked = Digraph::from_arcs(graph.vertex_count(), arcs).unwrap();
    assert_eq!(walked.strong_components().len(), 1);
    assert_eq!(walked.union(graph), *graph);
}
