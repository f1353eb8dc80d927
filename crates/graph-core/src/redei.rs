//! A Hamiltonian path of a tournament, with or without ties, by insertion (Rédei, "Ein
//! kombinatorischer Satz", 1934).
//!
//! Placing a vertex takes O(log n) look-ups, all in its own row, so it can happen as the row is
//! read. Checked on every tournament with ties of up to five vertices.

use crate::table::{self, Format, Input, Parsed, ReadError};
use crate::{Digraph, Semicomplete, Tournament, words};

/// A path through the vertices so far. They are stored as `u32`, so that an insertion has fewer
/// bytes to shift.
#[derive(Default)]
pub(crate) struct Path {
    order: Vec<u32>,
    /// Whether the latest vertex has an arc to the next one. The next row cannot tell, since a tie
    /// and a win look the same in it.
    beats_next: bool,
    /// Whether `0, 1, …` has stopped being a path. Until then, each new vertex goes last.
    reordered: bool,
}

impl Path {
    /// Adds the next vertex, given which of the vertices below `row_len` it has arcs to.
    pub(crate) fn insert(&mut self, row_len: usize, has_arc_to: impl Fn(usize) -> bool) {
        let vertex = self.order.len();
        self.reordered |= vertex > 0 && !self.beats_next;
        self.beats_next = vertex + 1 < row_len && has_arc_to(vertex + 1);

        // The new vertex loses to the one before `start` and has an arc to the one at `end`, so
        // when they meet it fits between them. Galloping from the back keeps most shifts short.
        let precedes = |place: usize| has_arc_to(self.order[place] as usize);
        let mut end = vertex;
        let mut step = 1;
        while self.reordered && step <= end && precedes(end - step) {
            end -= step;
            step *= 2;
        }
        let mut start = (end + 1).saturating_sub(step);
        let mut len = end - start;
        // This bisection has no branch, since a random table would mispredict it.
        while len > 0 {
            let loses = usize::from(!precedes(start + len / 2));
            start += loses * (len / 2 + 1);
            len = (len - loses) / 2;
        }
        self.order.insert(start, vertex as u32);
    }

    fn insert_row(&mut self, row: &[u64]) {
        self.insert(64 * row.len(), |to| words::contains(row, to));
    }

    pub(crate) fn into_vertices(self) -> Vec<usize> {
        self.order.iter().map(|&vertex| vertex as usize).collect()
    }
}

fn hamiltonian_path(graph: &Digraph) -> Vec<usize> {
    let mut path = Path::default();
    for vertex in 0..graph.vertex_count() {
        path.insert_row(graph.row(vertex));
    }
    path.into_vertices()
}

impl Semicomplete {
    /// All vertices, each with an arc to the next. If `0, 1, …` is such an order, that one.
    ///
    /// Takes O(n log n) look-ups and n insertions into a vector.
    ///
    /// ```
    /// use graph_core::{Digraph, Semicomplete};
    /// let graph = Digraph::from_arcs(3, [(1, 0), (2, 0), (1, 2), (2, 1)])?;
    /// assert_eq!(Semicomplete::new(graph)?.hamiltonian_path(), [2, 1, 0]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn hamiltonian_path(&self) -> Vec<usize> {
        hamiltonian_path(self.as_digraph())
    }

    /// [`read`](Self::read) and [`hamiltonian_path`](Self::hamiltonian_path) in one pass and half
    /// the memory.
    ///
    /// ```
    /// use graph_core::{Format, Semicomplete};
    /// let format = Format::new(b'*', b'.').with_tie(b'0');
    /// let path = Semicomplete::read_hamiltonian_path("2 X. *X".as_bytes(), format)?;
    /// assert_eq!(path.value, [1, 0]);
    /// # Ok::<(), graph_core::ReadError>(())
    /// ```
    pub fn read_hamiltonian_path<'a>(
        input: impl Into<Input<'a>>,
        format: Format,
    ) -> Result<Parsed<Vec<usize>>, ReadError> {
        let mut path = Path::default();
        let parsed = table::read_mirrored(input.into(), format, &mut |row| path.insert_row(row))?;
        Ok(parsed.map(|_| path.into_vertices()))
    }
}

impl Tournament {
    /// As [`Semicomplete::hamiltonian_path`].
    ///
    /// ```
    /// let tournament = graph_core::Tournament::from_fn(3, |a, b| a > b)?;
    /// assert_eq!(tournament.hamiltonian_path(), [2, 1, 0]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn hamiltonian_path(&self) -> Vec<usize> {
        hamiltonian_path(self.as_digraph())
    }
}
