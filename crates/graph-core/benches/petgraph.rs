//! Strong components and all eccentricities beside petgraph, taking turns in one run.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use graph_core::{Digraph, Tournament};
use petgraph::graph::DiGraph;
use rayon::prelude::*;

const N: usize = 3000;
const MAX_ROUNDS: usize = 7;
/// No further round starts once petgraph has taken this long in all.
const TIME_BUDGET: Duration = Duration::from_secs(3);

fn main() {
    println!("{:44} {:>11} {:>11} {:>7}", format!("n = {N}"), "petgraph", "graph-core", "ratio");
    let mut random = fastrand::Rng::with_seed(1);
    compare_on("random", Tournament::from_fn(N, |_, _| random.bool()).unwrap().as_digraph());
    compare_on("ranked", Tournament::from_fn(N, |_, _| true).unwrap().as_digraph());
}

fn compare_on(shape: &str, ours: &Digraph) {
    let theirs = to_petgraph(ours);
    race(
        &format!("components, {shape}"),
        || petgraph::algo::tarjan_scc(&theirs).len(),
        || ours.strong_components().len(),
    );

    for threads in [1, rayon::current_num_threads()] {
        let name = format!("eccentricities, {shape}, threads: {threads}");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| race(&name, || eccentricities(&theirs), || ours.eccentricities()));
    }
}

fn eccentricities(graph: &DiGraph<(), ()>) -> Vec<Option<usize>> {
    (0..N as u32).into_par_iter().map(|source| eccentricity(graph, source)).collect()
}

fn to_petgraph(graph: &Digraph) -> DiGraph<(), ()> {
    DiGraph::from_edges(graph.arcs().map(|(from, to)| (from as u32, to as u32)))
}

/// Breadth first, which is faster than petgraph's `dijkstra` or `floyd_warshall` on unit arcs.
/// Like ours, it stops once it has seen every vertex.
fn eccentricity(graph: &DiGraph<(), ()>, source: u32) -> Option<usize> {
    let mut seen = vec![false; graph.node_count()];
    seen[source as usize] = true;
    let mut unseen = graph.node_count() - 1;

    let mut queue = VecDeque::from([(source.into(), 0)]);
    while let Some((vertex, distance)) = queue.pop_front() {
        for next in graph.neighbors(vertex) {
            if !seen[next.index()] {
                seen[next.index()] = true;
                unseen -= 1;
                queue.push_back((next, distance + 1));
            }
        }
        if unseen == 0 {
            return Some(distance + 1);
        }
    }
    None
}

/// Times both functions in turns, checks that they agree, and prints a row of the table.
fn race<T: PartialEq>(name: &str, theirs: impl Fn() -> T, ours: impl Fn() -> T) {
    let mut their_times = Vec::new();
    let mut our_times = Vec::new();
    while their_times.len() < MAX_ROUNDS && their_times.iter().sum::<Duration>() < TIME_BUDGET {
        let start = Instant::now();
        let expected = theirs();
        their_times.push(start.elapsed());

        let start = Instant::now();
        let found = ours();
        our_times.push(start.elapsed());

        assert!(expected == found, "{name}: the answers differ");
    }

    let their_time = median(their_times);
    let our_time = median(our_times);
    let ratio = their_time.div_duration_f64(our_time);
    println!("{name:44} {their_time:>11.2?} {our_time:>11.2?} {ratio:>6.0}×");
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
