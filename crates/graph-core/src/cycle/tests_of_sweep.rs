//! The sweep and the shrinking of groups against the subset method, and on shapes with known answers.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;

use super::frontier::{Outcome, Sweep};
use super::reduced::Reduced;
use super::tests::smallest_by_branching;
use super::undirected::Undirected;
use crate::Digraph;

type Shape = (usize, Vec<(usize, usize)>);

fn petersen(ring: usize) -> Shape {
    let edges = (0..ring).flat_map(|at| {
        [(at, (at + 1) % ring), (at, ring + at), (ring + at, ring + (at + 2) % ring)]
    });
    (2 * ring, edges.collect())
}

fn grid(height: usize, width: usize) -> Shape {
    let n = height * width;
    let across = (0..n).filter(|at| (at + 1) % width != 0).map(|at| (at, at + 1));
    (n, across.chain((width..n).map(|at| (at - width, at))).collect())
}

/// Each vertex becomes a clique, whose members take its edges in turn.
fn with_cliques((_, edges): Shape, sizes: &[usize]) -> Shape {
    let starts: Vec<usize> = (0..=sizes.len()).map(|at| sizes[..at].iter().sum()).collect();
    let mut taken = vec![0; sizes.len()];
    let mut port = |vertex: usize| {
        taken[vertex] += 1;
        starts[vertex] + taken[vertex] % sizes[vertex]
    };
    let mut edges: Vec<_> = edges.into_iter().map(|(a, b)| (port(a), port(b))).collect();
    for clique in starts.windows(2) {
        edges.extend((clique[0]..clique[1]).flat_map(|a| (clique[0]..a).map(move |b| (a, b))));
    }
    (starts[sizes.len()], edges)
}

/// With shuffled numbers, and without each arc by the chance `loss`.
fn digraph((n, edges): Shape, loss: f64, random: &mut Rng) -> Digraph {
    let mut number: Vec<usize> = (0..n).collect();
    random.shuffle(&mut number);
    let arcs =
        edges.into_iter().flat_map(|(a, b)| [(number[a], number[b]), (number[b], number[a])]);
    Digraph::from_arcs(n, arcs.filter(|arc| arc.0 != arc.1 && random.f64() >= loss)).unwrap()
}

/// A graph of at most 20 vertices, and whether all of its arcs are returned.
fn small_graph(seed: u64) -> (Digraph, bool) {
    let mut random = Rng::with_seed(seed);
    let n = 2 * random.usize(2..=7);
    let mut ends: Vec<usize> = (0..3 * n).map(|it| it / 3).collect();
    random.shuffle(&mut ends);
    let base = if seed.is_multiple_of(5) {
        petersen(5)
    } else {
        (n, ends.chunks(2).map(|it| (it[0], it[1])).collect())
    };
    let mut sizes = vec![1; base.0];
    for at in 0..base.0 {
        let size = random.usize(1..=5);
        if sizes.iter().sum::<usize>() + size <= 21 {
            sizes[at] = size;
        }
    }
    let loss = if seed.is_multiple_of(3) { 0.1 } else { 0.0 };
    (digraph(with_cliques(base, &sizes), loss, &mut random), loss == 0.0)
}

#[test]
fn a_sweep_refutes_only_what_has_no_cycle_and_is_exact_on_returned_arcs() {
    let mut counts = BTreeMap::new();
    for seed in 0..3000 {
        let (graph, is_returned) = small_graph(seed);
        let mut problem = Reduced::new(&graph);
        // A fixed start of the cycle, as the search makes.
        for _ in 0..seed % 4 {
            let Some(from) = problem.paths.iter().position(|it| it.first == 0) else { break };
            problem.force(from, problem.graph.successors(from).last_one().unwrap_or(from));
            if problem.reduce().is_err() {
                problem = Reduced::new(&graph);
            }
        }
        let has_cycle = |problem: &Reduced| {
            problem.graph.smallest_hamiltonian_cycle_by_subsets().unwrap().is_some()
        };
        let (truth, whole) = (has_cycle(&problem), Undirected::of(&problem, false).node_count);
        for undirected in [false, true].map(|shrinks| Undirected::of(&problem, shrinks)) {
            let Some(mut sweep) = Sweep::new(&undirected) else { continue };
            let (outcome, is_shrunk) = (sweep.run(u64::MAX), undirected.node_count < whole);
            match &outcome {
                Outcome::Found(is_used) if is_returned && !is_shrunk => {
                    assert!(
                        undirected.narrow(&problem, is_used).iter().any(has_cycle),
                        "seed {seed}"
                    );
                }
                Outcome::Found(_) => {}
                _ => assert!(!truth, "seed {seed}"),
            }
            *counts.entry((is_shrunk, matches!(outcome, Outcome::Refuted))).or_insert(0) += 1;
        }
        let expected = graph.smallest_hamiltonian_cycle_by_subsets().unwrap();
        assert_eq!(smallest_by_branching(&graph), expected, "seed {seed}");
    }
    assert!(counts.len() == 4 && counts.values().all(|&count| count >= 100), "{counts:?}");
}

/// A generalised Petersen graph G(n, 2) has a Hamiltonian cycle unless n is 5 modulo 6,
/// cliques in place of its vertices change nothing, and a grid has one if its size is even.
#[test]
fn sparse_shapes_of_up_to_130_vertices_are_decided() {
    let mut random = Rng::with_seed(1);
    let mut shapes = vec![(grid(10, 13), true), (grid(11, 11), false), (grid(4, 32), true)];
    shapes.extend([47, 61, 64, 65].map(|ring| (petersen(ring), ring % 6 != 5)));
    shapes.extend(
        [(5, 5), (5, 13), (9, 7), (11, 5)].map(|(ring, size)| {
            (with_cliques(petersen(ring), &vec![size; 2 * ring]), ring % 6 != 5)
        }),
    );
    for (shape, has_cycle) in shapes.iter().cycle().take(3 * shapes.len()) {
        let graph = digraph(shape.clone(), 0.0, &mut random);
        let cycle = graph.smallest_hamiltonian_cycle(Duration::MAX).unwrap();
        assert_eq!(cycle.is_some(), *has_cycle);
        if let Some(cycle) = cycle {
            let walked = Digraph::from_arcs(
                shape.0,
                cycle.iter().copied().zip(cycle.iter().copied().cycle().skip(1)),
            )
            .unwrap();
            assert!(walked.strong_components().len() == 1 && walked.union(&graph) == graph);
        }
    }
}
