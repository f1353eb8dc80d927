//! Kings: the vertices of a tournament that reach all others within two arcs.
//!
//! A vertex with most wins is one, since a vertex out of its reach would have more wins (Landau,
//! "On dominance relations and the structure of animal societies III", 1953).
//! Checked against Floyd–Warshall on every tournament of up to six vertices.

use crate::table::{self, Format, Input, Parsed, ReadError};
use crate::{Tournament, distance, words};

/// A vertex of least eccentricity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct King {
    /// The lowest-numbered vertex with most wins.
    pub vertex: usize,
    /// Its greatest distance to a vertex: 0 if it is alone, 1 if it beat all, else 2.
    pub eccentricity: usize,
}

impl King {
    /// `scores` has each vertex's number of wins, and is not empty.
    pub(crate) fn from_scores(scores: &[usize]) -> Self {
        let mut vertex = 0;
        for rival in 1..scores.len() {
            if scores[rival] > scores[vertex] {
                vertex = rival;
            }
        }
        let others = scores.len() - 1;
        let eccentricity = if scores[vertex] == others { others.min(1) } else { 2 };
        Self { vertex, eccentricity }
    }
}

impl Tournament {
    /// The lowest-numbered vertex with most wins, in O(n²/64).
    ///
    /// ```
    /// use graph_core::{King, Tournament};
    /// let tournament = Tournament::from_fn(3, |a, b| a > b)?;
    /// assert_eq!(tournament.king(), King { vertex: 2, eccentricity: 1 });
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn king(&self) -> King {
        King::from_scores(&self.scores())
    }

    /// [`read`](Self::read) and [`king`](Self::king) in one pass and a quarter of the memory.
    ///
    /// ```
    /// use graph_core::{Format, Tournament};
    /// let king = Tournament::read_king("2\n-L\nW-\n".as_bytes(), Format::new(b'W', b'L'))?;
    /// assert_eq!(king.value.vertex, 1);
    /// # Ok::<(), graph_core::ReadError>(())
    /// ```
    pub fn read_king<'a>(
        input: impl Into<Input<'a>>,
        format: Format,
    ) -> Result<Parsed<King>, ReadError> {
        let mut scores = Vec::new();
        let mut add_score = |row: &[u64]| scores.push(words::count(row));
        let parsed = table::read_mirrored(input.into(), format.without_tie(), &mut add_score)?;
        Ok(parsed.map(|_| King::from_scores(&scores)))
    }

    /// All kings in ascending order. They share the least eccentricity, since a vertex that beat
    /// all others is the only king.
    ///
    /// Takes O(n³/64) at worst, and O(n² log n / 64) on a random tournament.
    ///
    /// ```
    /// let arcs = [(0, 1), (1, 2), (2, 0), (0, 3), (1, 3), (2, 3)];
    /// assert_eq!(graph_core::Tournament::from_arcs(4, arcs)?.kings(), [0, 1, 2]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn kings(&self) -> Vec<usize> {
        let n = self.vertex_count();
        let is_king = distance::map_vertices(n, |vertex| self.is_king(vertex));
        (0..n).filter(|&vertex| is_king[vertex]).collect()
    }

    fn is_king(&self, vertex: usize) -> bool {
        let within_two_arcs = self.graph.levels(vertex).take(3);
        let reached: usize = within_two_arcs.map(|level| level.count_ones()).sum();
        reached == self.vertex_count()
    }
}
