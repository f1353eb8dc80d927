//! Decides whether there is a Hamiltonian cycle by branching on an arc being in it or not.
//!
//! The rules of `reduced` prune each branch. If that gets stuck, `cuts` looks for a simple proof,
//! and then a sweep takes turns with the branching, since either may be far the quicker.

use super::cover::Cover;
use super::cuts;
use super::frontier::{Outcome, Sweep};
use super::reduced::{Question, Reduced, Successors};
use super::stop::{GaveUp, Stop};
use super::undirected::{Groups, Undirected};

/// How many dead ends the branching may meet in one turn.
const DEAD_ENDS_PER_TURN: u64 = 4;
/// A sweep visits about this many frontiers in the time of such a turn.
const FRONTIERS_PER_TURN: u64 = 8000;

/// Finds a cycle that answers `question`, or returns `None` if there is none.
pub(super) fn any_cycle(question: &Question, stop: &Stop) -> Result<Option<Successors>, GaveUp> {
    stop.check()?;
    let mut problem = question.problem();

    // In a large graph, mending the last cycle mostly works and costs far less than reducing.
    let Ok(cover) = Cover::find(&problem.graph, &problem.cover.next) else { return Ok(None) };
    problem.cover = cover;
    if problem.cover.patch(&problem.graph, problem.paths.len() / 8) {
        return Ok(Some(problem.successors()));
    }
    if problem.reduce().is_err() {
        return Ok(None);
    }

    let mut branches = vec![problem.clone()];
    match explore(&mut branches, stop)? {
        Outcome::Found(successors) => return Ok(Some(successors)),
        Outcome::Refuted => return Ok(None),
        Outcome::OutOfBudget => {}
    }
    if cuts::find(&problem.graph).is_some() {
        return Ok(None);
    }
    sweep_and_explore(&problem, branches, stop)
}

/// Gives a sweep and the open `branches` a turn each, until either has the answer.
fn sweep_and_explore(
    problem: &Reduced,
    mut branches: Vec<Reduced>,
    stop: &Stop,
) -> Result<Option<Successors>, GaveUp> {
    let mut sweeps = sweeps_of(problem);
    loop {
        if let Some((mut sweep, undirected)) = sweeps.pop() {
            match sweep.run(FRONTIERS_PER_TURN) {
                Outcome::Refuted => return Ok(None),
                Outcome::OutOfBudget if sweep.has_room() => sweeps.push((sweep, undirected)),
                Outcome::OutOfBudget => {}
                // The sweep's cycle ignores directions and the insides of groups, so it may not be
                // a real one. Its edges are the next place to look.
                Outcome::Found(is_used) => branches.extend(undirected.narrow(problem, &is_used)),
            }
        }
        match explore(&mut branches, stop)? {
            Outcome::Found(successors) => return Ok(Some(successors)),
            Outcome::Refuted => return Ok(None),
            Outcome::OutOfBudget => {}
        }
    }
}

/// The sweeps that are worth trying, each with its graph. The one with groups shrunk comes last,
/// and is tried first.
fn sweeps_of(problem: &Reduced) -> Vec<(Sweep, Undirected)> {
    let mut graphs =
        vec![Undirected::of(problem, Groups::Keep), Undirected::of(problem, Groups::Shrink)];
    // With no group to shrink, the two are the same.
    graphs.dedup_by_key(|graph| graph.node_count);

    let mut sweeps = Vec::new();
    for graph in graphs {
        if let Some(sweep) = Sweep::new(&graph) {
            sweeps.push((sweep, graph));
        }
    }
    sweeps
}

/// Takes one turn at the `branches` that are still open, depth first.
fn explore(branches: &mut Vec<Reduced>, stop: &Stop) -> Result<Outcome<Successors>, GaveUp> {
    let mut dead_ends = 0;
    while dead_ends < DEAD_ENDS_PER_TURN {
        stop.check()?;
        let Some(mut problem) = branches.pop() else { return Ok(Outcome::Refuted) };
        if problem.reduce().is_err() {
            dead_ends += 1;
            continue;
        }
        if problem.cover.patch(&problem.graph, problem.paths.len() / 64) {
            return Ok(Outcome::Found(problem.successors()));
        }

        // Branch on the last of the vertices with fewest successors, and try its cover's arc first.
        let vertices = (0..problem.paths.len()).rev();
        let from = vertices.min_by_key(|&vertex| problem.graph.out_degree(vertex)).unwrap_or(0);
        let to = problem.cover.next[from];

        let mut with_arc = problem.clone();
        with_arc.force(from, to);
        problem.forbid(from, to);
        branches.push(problem);
        branches.push(with_arc);
    }
    Ok(Outcome::OutOfBudget)
}
