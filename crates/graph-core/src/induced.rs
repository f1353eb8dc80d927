//! The subgraph on a set of vertices.
//!
//! Checked against arc-by-arc copying on random graphs and sets.

use crate::{BitSlice, BuildError, Digraph, Semicomplete, Tournament, tile, words};

impl Digraph {
    /// The graph on the k members of `vertices`, which keep their order and are numbered from 0.
    ///
    /// Takes O(kn/64 + n). A bit at n or past it is no vertex, and is ignored.
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_arcs(4, [(0, 1), (0, 3), (3, 1), (1, 2)])?;
    /// let beaten_by_0 = graph.induced(graph.successors(0));
    /// assert_eq!(beaten_by_0, graph_core::Digraph::from_arcs(2, [(1, 0)])?);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn induced(&self, vertices: &BitSlice<u64>) -> Self {
        let n = self.vertex_count();
        let members: Vec<usize> = vertices.iter_ones().take_while(|&vertex| vertex < n).collect();
        self.arcs_between(&members, &members)
    }

    /// The graph with an arc `i → j` wherever this has one from `tails[i]` to `heads[j]`, `i ≠ j`.
    pub(crate) fn arcs_between(&self, tails: &[usize], heads: &[usize]) -> Self {
        let len = tails.len();
        let rows: Vec<u64> = tails.iter().flat_map(|&tail| self.row(tail)).copied().collect();

        // Rows can be copied a word at a time, so the columns are picked from the transpose.
        let columns = tile::transposed(&rows, len, self.vertex_count());
        let stride = words::needed(len);
        let mut kept_columns = Vec::with_capacity(len * stride);
        for &head in heads {
            kept_columns.extend_from_slice(&columns[head * stride..][..stride]);
        }

        let mut graph = Self::from_rows(len, kept_columns).reversed();
        for vertex in 0..len {
            words::remove(graph.row_mut(vertex), vertex);
        }
        graph
    }
}

impl Tournament {
    /// As [`Digraph::induced`]. Fails if the set has no vertex.
    ///
    /// ```
    /// let tournament = graph_core::Tournament::from_fn(4, |a, b| a < b)?;
    /// let beaten_by_1 = tournament.induced(tournament.as_digraph().successors(1))?;
    /// assert_eq!(beaten_by_1.scores(), [1, 0]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn induced(&self, vertices: &BitSlice<u64>) -> Result<Self, BuildError> {
        let graph = non_empty(self.graph.induced(vertices))?;
        Ok(Self { graph })
    }
}

impl Semicomplete {
    /// As [`Tournament::induced`].
    pub fn induced(&self, vertices: &BitSlice<u64>) -> Result<Self, BuildError> {
        let graph = non_empty(self.graph.induced(vertices))?;
        Ok(Self { graph })
    }
}

fn non_empty(graph: Digraph) -> Result<Digraph, BuildError> {
    if graph.vertex_count() == 0 { Err(BuildError::Empty) } else { Ok(graph) }
}
