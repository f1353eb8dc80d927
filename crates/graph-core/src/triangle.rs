//! Cycles of three vertices.
//!
//! Checked against trying all triples on every digraph of up to four vertices and every tournament
//! of up to six.

use crate::{Digraph, Tournament, words};

impl Digraph {
    /// The lexicographically smallest cycle `a → b → c → a`, in O(n³/64).
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_arcs(4, [(0, 1), (1, 3), (3, 2), (2, 1)])?;
    /// assert_eq!(graph.three_cycle(), Some([1, 3, 2]));
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn three_cycle(&self) -> Option<[usize; 3]> {
        let reversed = self.reversed();
        (0..self.vertex_count()).find_map(|a| self.three_cycle_from(a, reversed.row(a)))
    }

    /// The smallest cycle that starts at `a`. `predecessors` are the vertices with an arc to `a`.
    fn three_cycle_from(&self, a: usize, predecessors: &[u64]) -> Option<[usize; 3]> {
        for b in words::members(self.row(a)) {
            if let Some(c) = words::first_common(self.row(b), predecessors) {
                return Some([a, b, c]);
            }
        }
        None
    }
}

impl Tournament {
    /// As [`Digraph::three_cycle`], in O(n²/64). There is none exactly when all scores differ.
    ///
    /// Each vertex of a strong component of three or more lies on one (Moon, "On subtournaments of
    /// a tournament", 1966), so only the least such vertex is tried.
    ///
    /// ```
    /// use graph_core::Tournament;
    /// assert_eq!(Tournament::from_fn(3, |a, b| b == a + 1)?.three_cycle(), Some([0, 1, 2]));
    /// assert_eq!(Tournament::from_fn(3, |a, b| a < b)?.three_cycle(), None);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn three_cycle(&self) -> Option<[usize; 3]> {
        let components = self.strong_components();
        let cyclic_components = components.iter().filter(|component| component.len() > 1);
        let a = cyclic_components.map(|component| component[0]).min()?;

        // The complement also holds `a` itself, which is harmless: no successor of `a` beats `a`.
        let predecessors: Vec<u64> = self.graph.row(a).iter().map(|word| !word).collect();
        self.graph.three_cycle_from(a, &predecessors)
    }
}
