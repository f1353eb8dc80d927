//! Short proofs, fit to show a person, that a digraph has no Hamiltonian cycle.

use super::cover::Cover;
use super::cuts;
use crate::Digraph;

/// A reason why no cycle passes through all vertices. Its sets are ascending.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// No arc enters this vertex.
    Source(usize),
    /// No arc leaves these vertices for the others.
    ClosedGroup(Vec<usize>),
    /// Some vertices have too few successors to take one each.
    TooFewSuccessors {
        /// The vertices.
        vertices: Vec<usize>,
        /// All that they have arcs to.
        successors: Vec<usize>,
    },
    /// Removing some vertices splits the rest into more groups than there are removed vertices, so
    /// no cycle can pass through every group.
    Cut {
        /// The vertices.
        vertices: Vec<usize>,
        /// How many groups the others fall into without them.
        groups: usize,
    },
}

impl Digraph {
    /// A simple reason why there is no Hamiltonian cycle, in O(n³/64).
    ///
    /// `None` proves nothing: some digraphs without a cycle have no simple reason.
    ///
    /// ```
    /// use graph_core::{Digraph, Obstacle};
    /// let graph = Digraph::from_arcs(3, [(0, 1), (1, 0), (2, 0)])?;
    /// assert_eq!(graph.cycle_obstacle(), Some(Obstacle::Source(2)));
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn cycle_obstacle(&self) -> Option<Obstacle> {
        let n = self.vertex_count();
        let reversed = self.reversed();
        if let Some(source) = (0..n).find(|&vertex| reversed.out_degree(vertex) == 0) {
            return Some(Obstacle::Source(source));
        }

        // No arc leaves the last component.
        let mut components = self.strong_components();
        if components.len() > 1 {
            return components.pop().map(Obstacle::ClosedGroup);
        }

        if let Err(violator) = Cover::find(self, &[]) {
            let mut vertices = violator.vertices;
            vertices.sort_unstable();
            let is_successor = |&to: &usize| vertices.iter().any(|&from| self.has_arc(from, to));
            let successors = (0..n).filter(is_successor).collect();
            return Some(Obstacle::TooFewSuccessors { vertices, successors });
        }

        let cut = cuts::find(self)?;
        Some(Obstacle::Cut { vertices: cut.vertices, groups: cut.pieces })
    }
}
