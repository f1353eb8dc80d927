//! Finds the smallest Hamiltonian cycle, given a way to find any.

use std::time::Duration;

use super::reduced::{Question, Reduced, Successors};
use super::stop::{GaveUp, Stop};
use crate::{Digraph, words};

impl Digraph {
    /// The lexicographically smallest cycle through all vertices, or `None` if there is none.
    ///
    /// It starts at 0, and needs two vertices or more. Up to 20 vertices this is
    /// [`Self::smallest_hamiltonian_cycle_by_subsets`] and never gives up. Past that the time is
    /// exponential at worst, hence the limit, and the memory is O(n³/64).
    ///
    /// With the feature `sat`, a SAT solver on a second thread decides many more sparse graphs.
    /// The answer is the same with it and without.
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_fn(100, |from, to| to != 0 || from == 1)?;
    /// let cycle = graph.smallest_hamiltonian_cycle(std::time::Duration::from_secs(60))?.unwrap();
    /// assert_eq!((&cycle[..3], cycle[99]), (&[0, 2, 3][..], 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn smallest_hamiltonian_cycle(
        &self,
        time_limit: Duration,
    ) -> Result<Option<Vec<usize>>, GaveUp> {
        if let Ok(cycle) = self.smallest_hamiltonian_cycle_by_subsets() {
            return Ok(cycle);
        }
        let stop = Stop::after(time_limit);
        #[cfg(feature = "sat")]
        {
            let mut race = super::race::Race::default();
            smallest_cycle(self, |question| race.any_cycle(question, &stop))
        }
        #[cfg(not(feature = "sat"))]
        smallest_cycle(self, |question| super::branching::any_cycle(question, &stop))
    }
}

/// Fixes the cycle one arc at a time. The result does not depend on which cycles `any_cycle` finds.
pub(super) fn smallest_cycle(
    graph: &Digraph,
    mut any_cycle: impl FnMut(&Question) -> Result<Option<Successors>, GaveUp>,
) -> Result<Option<Vec<usize>>, GaveUp> {
    // Every cycle of `settled` starts as `cycle` does, and `witness` is one of them.
    let mut settled = Reduced::new(graph);
    let Some(mut witness) = any_cycle(&Question { settled: &settled, arc: None })? else {
        return Ok(None);
    };

    let mut cycle = vec![0];
    let mut last = 0;
    while cycle.len() < graph.vertex_count() {
        // Inside a forced path the successor is already fixed, so only a path's end has a choice.
        if let Some(from) = settled.paths.iter().position(|path| path.last == last) {
            settled.follow(&witness);
            let successors: Vec<usize> = words::members(settled.graph.row(from)).collect();
            // Take the lowest successor that some cycle has. The witness vouches for its own.
            for to in successors {
                if settled.paths[to].first != witness[last] {
                    let question = Question { settled: &settled, arc: Some((from, to)) };
                    let Some(smaller) = any_cycle(&question)? else { continue };
                    witness = smaller;
                }
                settled.force(from, to);
                break;
            }

            settled.follow(&witness);
            let has_cycle = settled.reduce().is_ok();
            debug_assert!(has_cycle, "the witness is still there");
        }
        last = witness[last];
        cycle.push(last);
    }
    Ok(Some(cycle))
}
