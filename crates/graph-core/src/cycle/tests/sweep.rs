//! The sweep and the shrinking of groups against the subset method, and on shapes with known answers.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;

use super::support::{
    assert_spans, random_permutation, smallest_by_branching, smallest_by_subsets,
};
use crate::Digraph;
use crate::cycle::frontier::{Outcome, Sweep};
use crate::cycle::reduced::Reduced;
use crate::cycle::undirected::{Groups, Undirected};

/// An undirected graph.
#[derive(Debug)]
struct Shape {
    vertex_count: usize,
    edges: Vec<(usize, usize)>,
}

impl Shape {
    /// The generalised Petersen graph G(`ring`, 2).
    fn petersen(ring: usize) -> Self {
        let mut edges = Vec::new();
        for outer in 0..ring {
            let inner = ring + outer;
            edges.push((outer, (outer + 1) % ring));
            edges.push((outer, inner));
            edges.push((inner, ring + (outer + 2) % ring));
        }
        Self { vertex_count: 2 * ring, edges }
    }

    fn grid(height: usize, width: usize) -> Self {
        let vertex_count = height * width;
        let mut edges = Vec::new();
        for vertex in 0..vertex_count {
            if !(vertex + 1).is_multiple_of(width) {
                edges.push((vertex, vertex + 1));
            }
        }
        for vertex in width..vertex_count {
            edges.push((vertex - width, vertex));
        }
        Self { vertex_count, edges }
    }

    /// Three edges at each vertex, of which some may be loops or repeats.
    fn random_cubic(vertex_count: usize, random: &mut Rng) -> Self {
        let mut ends: Vec<usize> = (0..3 * vertex_count).map(|index| index / 3).collect();
        random.shuffle(&mut ends);
        Self { vertex_count, edges: ends.chunks(2).map(|pair| (pair[0], pair[1])).collect() }
    }

    /// Each vertex becomes a clique, whose members take its edges in turn.
    fn with_cliques(&self, sizes: &[usize]) -> Self {
        let mut starts = Vec::new();
        let mut vertex_count = 0;
        for size in sizes {
            starts.push(vertex_count);
            vertex_count += size;
        }

        let mut turns = vec![0; sizes.len()];
        let mut next_member = |vertex: usize| {
            turns[vertex] += 1;
            starts[vertex] + turns[vertex] % sizes[vertex]
        };
        let mut edges = Vec::new();
        for &(a, b) in &self.edges {
            edges.push((next_member(a), next_member(b)));
        }

        for (&start, size) in starts.iter().zip(sizes) {
            for a in start..start + size {
                edges.extend((start..a).map(|b| (a, b)));
            }
        }
        Self { vertex_count, edges }
    }

    /// The vertices are shuffled, and each arc of an edge is dropped by the chance `loss`.
    fn to_digraph(&self, loss: f64, random: &mut Rng) -> Digraph {
        let number = random_permutation(self.vertex_count, random);
        let mut graph = Digraph::without_arcs(self.vertex_count);
        for &(a, b) in &self.edges {
            for (from, to) in [(a, b), (b, a)] {
                if from != to && random.f64() >= loss {
                    graph.add_arc(number[from], number[to]).unwrap();
                }
            }
        }
        graph
    }
}

/// A graph of at most 20 vertices.
fn small_graph(seed: u64, loss: f64) -> Digraph {
    let mut random = Rng::with_seed(seed);
    let mut base = Shape::random_cubic(2 * random.usize(2..=7), &mut random);
    if seed.is_multiple_of(5) {
        base = Shape::petersen(5);
    }

    let mut sizes = vec![1; base.vertex_count];
    for vertex in 0..base.vertex_count {
        let size = random.usize(1..=5);
        if sizes.iter().sum::<usize>() + size <= 21 {
            sizes[vertex] = size;
        }
    }
    base.with_cliques(&sizes).to_digraph(loss, &mut random)
}

/// The graph with up to `arc_count` arcs from vertex 0 fixed, as the search fixes them.
fn with_fixed_start(graph: &Digraph, arc_count: u64) -> Reduced {
    let mut problem = Reduced::new(graph);
    for _ in 0..arc_count {
        let Some(from) = problem.paths.iter().position(|path| path.first == 0) else { break };
        let to = problem.graph.successors(from).last_one().unwrap_or(from);
        problem.force(from, to);
        if problem.reduce().is_err() {
            problem = Reduced::new(graph);
        }
    }
    problem
}

fn has_cycle(problem: &Reduced) -> bool {
    smallest_by_subsets(&problem.graph).is_some()
}

#[test]
fn a_sweep_refutes_only_what_has_no_cycle_and_is_exact_on_returned_arcs() {
    let mut counts = BTreeMap::new();
    for seed in 0..3000u64 {
        let are_arcs_returned = !seed.is_multiple_of(3);
        let graph = small_graph(seed, if are_arcs_returned { 0.0 } else { 0.1 });
        let problem = with_fixed_start(&graph, seed % 4);
        let is_solvable = has_cycle(&problem);
        let unshrunk_count = Undirected::of(&problem, Groups::Keep).node_count;

        for groups in [Groups::Keep, Groups::Shrink] {
            let undirected = Undirected::of(&problem, groups);
            let is_shrunk = undirected.node_count < unshrunk_count;
            let Some(mut sweep) = Sweep::new(&undirected) else { continue };

            let outcome = sweep.run(u64::MAX);
            match &outcome {
                Outcome::Found(is_used) if are_arcs_returned && !is_shrunk => {
                    let narrowed = undirected.narrow(&problem, is_used);
                    assert!(narrowed.iter().any(has_cycle), "seed {seed}");
                }
                Outcome::Found(_) => {}
                Outcome::Refuted | Outcome::OutOfBudget => assert!(!is_solvable, "seed {seed}"),
            }
            let is_refuted = matches!(outcome, Outcome::Refuted);
            *counts.entry((is_shrunk, is_refuted)).or_insert(0) += 1;
        }
        assert_eq!(smallest_by_branching(&graph), smallest_by_subsets(&graph), "seed {seed}");
    }
    assert_eq!(counts.len(), 4, "{counts:?}");
    assert!(counts.values().all(|&count| count >= 100), "{counts:?}");
}

/// A generalised Petersen graph G(n, 2) has a Hamiltonian cycle unless n is 5 modulo 6,
/// cliques in place of its vertices change nothing, and a grid has one if its size is even.
#[test]
fn sparse_shapes_of_up_to_130_vertices_are_decided() {
    let mut shapes =
        vec![(Shape::grid(10, 13), true), (Shape::grid(11, 11), false), (Shape::grid(4, 32), true)];
    for ring in [47, 61, 64, 65] {
        shapes.push((Shape::petersen(ring), ring % 6 != 5));
    }
    for (ring, clique_size) in [(5, 5), (5, 13), (9, 7), (11, 5)] {
        let sizes = vec![clique_size; 2 * ring];
        shapes.push((Shape::petersen(ring).with_cliques(&sizes), ring % 6 != 5));
    }

    let mut random = Rng::with_seed(1);
    for _ in 0..3 {
        for (shape, has_cycle) in &shapes {
            let graph = shape.to_digraph(0.0, &mut random);
            let cycle = graph.smallest_hamiltonian_cycle(Duration::MAX).unwrap();
            assert_eq!(cycle.is_some(), *has_cycle);
            if let Some(cycle) = cycle {
                let n = cycle.len();
                assert_spans(&graph, (0..n).map(|index| (cycle[index], cycle[(index + 1) % n])));
            }
        }
    }
}
