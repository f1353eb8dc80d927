//! The search and each of its rules against the subset method.

use std::collections::HashMap;

use fastrand::Rng;

use super::support::{
    assert_spans, random_permutation, smallest_by_branching, smallest_by_subsets,
};
use crate::cycle::cover::Cover;
use crate::cycle::cuts;
use crate::cycle::reduced::Reduced;
use crate::{Digraph, Obstacle};

/// Thousands of graphs, each with its smallest cycle.
fn graphs() -> impl Iterator<Item = (Digraph, Option<Vec<usize>>)> {
    (0..6000).map(|seed| {
        let graph = random_graph(seed);
        let cycle = smallest_by_subsets(&graph);
        (graph, cycle)
    })
}

/// A graph of any density. An odd seed gives groups that only hubs join.
fn random_graph(seed: u64) -> Digraph {
    let mut random = Rng::with_seed(seed);
    let n = random.usize(2..=20);
    let has_groups = !seed.is_multiple_of(2);
    let groups = if has_groups { random.usize(2..5) } else { 1 };
    let hubs = if has_groups { random.usize(1..4) } else { 0 };
    let rank = random_permutation(n, &mut random);

    let degree = 1.5 + random.f64().powi(3) * n as f64;
    let density = degree * groups as f64 / n as f64;
    let is_allowed = |a: usize, b: usize| a.min(b) < hubs || a % groups == b % groups;
    let graph = Digraph::from_fn(n, |a, b| is_allowed(rank[a], rank[b]) && random.f64() < density);
    if !seed.is_multiple_of(4) {
        return graph.unwrap();
    }

    // Mutual wins make many short cycles, which the rules alone do not see through.
    let one_way = Digraph::from_fn(n, |a, b| b == rank[a] || random.usize(..3 * n) == 0).unwrap();
    one_way.reversed().union(&one_way)
}

#[test]
fn branching_agrees_with_subsets() {
    let mut with_cycle = 0;
    for (graph, cycle) in graphs() {
        with_cycle += usize::from(cycle.is_some());
        assert_eq!(smallest_by_branching(&graph), cycle, "{graph:?}");
    }
    assert!((1000..5000).contains(&with_cycle), "{with_cycle}");
}

#[cfg(feature = "sat")]
mod with_sat {
    use std::time::Duration;

    use super::graphs;
    use crate::cycle::branching;
    use crate::cycle::race::Race;
    use crate::cycle::sat::Sat;
    use crate::cycle::smallest::smallest_cycle;
    use crate::cycle::stop::Stop;

    /// The solver may be made at any question, so it joins after a varying number of them.
    #[test]
    fn the_sat_solver_agrees_with_subsets() {
        let stop = Stop::after(Duration::MAX);
        for (index, (graph, cycle)) in graphs().enumerate() {
            let mut sat = None;
            let mut asked = 0;
            let found = smallest_cycle(&graph, |question| {
                asked += 1;
                if asked <= index % 3 {
                    return branching::any_cycle(question, &stop);
                }
                let sat = sat.get_or_insert_with(|| Sat::new(question.settled));
                sat.any_cycle(question, &stop)
            });
            assert_eq!(found, Ok(cycle), "{graph:?}");
        }
    }

    #[test]
    fn the_answer_is_the_same_whichever_method_wins() {
        let stop = Stop::after(Duration::MAX);
        for (graph, cycle) in graphs().take(2000) {
            let mut race = Race::default();
            let found = smallest_cycle(&graph, |question| race.side_by_side(question, &stop));
            assert_eq!(found, Ok(cycle), "{graph:?}");
        }
    }
}

/// The rules that change something on `graph`, each checked against its true smallest `cycle`.
fn sound_rules(graph: &Digraph, cycle: Option<Vec<usize>>) -> Vec<&'static str> {
    let mut fired = Vec::new();
    match refuting_rule(graph) {
        Some(rule) => {
            assert!(cycle.is_none(), "{rule}: {graph:?}");
            fired.push(rule);
        }
        None if cycle.is_none() => fired.push("only branching refutes"),
        None => {}
    }
    let Ok(mut cover) = Cover::find(graph, &[]) else { return fired };

    let mut reduced = Reduced::new(graph);
    if reduced.reduce().is_ok() && reduced.paths.len() < graph.vertex_count() {
        fired.push("forced path");
        assert_eq!(smallest_by_subsets(&reduced.graph).is_some(), cycle.is_some());
    }

    let mut thinned = graph.clone();
    cover.drop_unusable_arcs(&mut thinned);
    if thinned != *graph {
        fired.push("arc in no cover");
        assert_eq!(smallest_by_subsets(&thinned), cycle);
    }

    let mut unpatched = cover.clone();
    if cover.patch(graph, 4) && cover.next != unpatched.next {
        let needs_only_swaps = unpatched.patch(graph, 0);
        fired.push(if needs_only_swaps { "patch" } else { "reroute" });
        assert_spans(graph, cover.next.iter().copied().enumerate());
    }
    fired
}

/// The first rule that says that `graph` has no cycle.
fn refuting_rule(graph: &Digraph) -> Option<&'static str> {
    if Cover::find(graph, &[]).is_err() {
        return Some("no cover");
    }
    let mut reduced = Reduced::new(graph);
    if reduced.reduce().is_err() {
        let is_strong = graph.strong_components().len() == 1;
        return Some(if is_strong { "dead end after shrinking" } else { "not strong" });
    }
    match cuts::find(&reduced.graph)?.vertices.len() {
        1 => Some("cut of one"),
        2 => Some("cut of two"),
        3 => Some("cut of three"),
        _ => Some("larger cut"),
    }
}

#[test]
fn every_rule_fires_and_is_sound() {
    let mut counts = HashMap::new();
    for (graph, cycle) in graphs() {
        for rule in sound_rules(&graph, cycle) {
            *counts.entry(rule).or_insert(0) += 1;
        }
    }
    // Graphs this small seldom need a larger cut.
    counts.remove("larger cut");
    assert_eq!(counts.len(), 11, "{counts:?}");
    assert!(counts.values().all(|&count| count >= 10), "{counts:?}");
}

/// The vertices that some member of `set` has an arc to.
fn successors_of(graph: &Digraph, set: &[usize]) -> Vec<usize> {
    let is_successor = |&to: &usize| set.iter().any(|&from| graph.has_arc(from, to));
    (0..graph.vertex_count()).filter(is_successor).collect()
}

/// How many pieces are left without `removed`, ignoring the arcs' directions.
fn pieces_without(graph: &Digraph, removed: &[usize]) -> usize {
    let rest = Digraph::from_fn(graph.vertex_count(), |a, b| {
        let is_joined = graph.has_arc(a, b) || graph.has_arc(b, a);
        is_joined && !removed.contains(&a) && !removed.contains(&b)
    });
    // Each removed vertex is still there, as a component of its own.
    rest.unwrap().strong_components().len() - removed.len()
}

fn holds(obstacle: &Obstacle, graph: &Digraph) -> bool {
    let n = graph.vertex_count();
    match obstacle {
        Obstacle::Source(to) => (0..n).all(|from| !graph.has_arc(from, *to)),
        Obstacle::ClosedGroup(set) => {
            set.len() < n && successors_of(graph, set).iter().all(|to| set.contains(to))
        }
        Obstacle::TooFewSuccessors { vertices, successors } => {
            successors_of(graph, vertices) == *successors && successors.len() < vertices.len()
        }
        Obstacle::Cut { vertices, groups } => {
            pieces_without(graph, vertices) == *groups && *groups > vertices.len()
        }
    }
}

#[test]
fn obstacles_are_true() {
    let mut counts = HashMap::new();
    for (graph, cycle) in graphs() {
        let Some(obstacle) = graph.cycle_obstacle() else { continue };
        assert!(holds(&obstacle, &graph), "{obstacle:?} in {graph:?}");
        assert!(cycle.is_none(), "{obstacle:?} in {graph:?}");
        *counts.entry(std::mem::discriminant(&obstacle)).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 4, "{counts:?}");
    assert!(counts.values().all(|&count| count >= 10), "{counts:?}");
}
