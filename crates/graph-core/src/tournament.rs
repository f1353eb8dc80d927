//! Tournaments without ties.

use std::convert::TryFrom;

use crate::table::{self, Format, Input, Parsed, ReadError};
use crate::{BuildError, Digraph, words};

/// One vertex or more, every two joined by exactly one arc.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tournament {
    pub(crate) graph: Digraph,
}

impl Tournament {
    /// The tournament on `0..n` with these `(winner, loser)` arcs, in O(n² + arcs).
    ///
    /// Fails as [`Digraph::from_arcs`] does, on `n = 0`, and on a pair with no arc or with both.
    ///
    /// ```
    /// use graph_core::{BuildError, Tournament};
    /// assert!(Tournament::from_arcs(3, [(0, 1), (1, 2), (2, 0)]).is_ok());
    /// assert_eq!(Tournament::from_arcs(3, [(0, 1), (1, 2)]), Err(BuildError::NoArc(0, 2)));
    /// ```
    pub fn from_arcs(
        n: usize,
        arcs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, BuildError> {
        Self::new(Digraph::from_arcs(n, arcs)?)
    }

    /// Checks in O(n²) that `graph` has a vertex, and exactly one arc between every two.
    /// [`into_digraph`](Self::into_digraph) gives it back.
    ///
    /// ```
    /// use graph_core::{BuildError, Digraph, Tournament};
    /// let graph = Digraph::from_arcs(2, [(1, 0)])?;
    /// assert_eq!(Tournament::new(graph.clone())?.into_digraph(), graph);
    /// assert_eq!(Tournament::new(Digraph::from_arcs(2, [])?), Err(BuildError::NoArc(0, 1)));
    /// # Ok::<(), BuildError>(())
    /// ```
    pub fn new(graph: Digraph) -> Result<Self, BuildError> {
        match graph.find_pair(|there, back| there == back) {
            Some((a, b)) if graph.has_arc(a, b) => Err(BuildError::BothArcs(a, b)),
            Some((a, b)) => Err(BuildError::NoArc(a, b)),
            None if graph.vertex_count() == 0 => Err(BuildError::Empty),
            None => Ok(Self { graph }),
        }
    }

    /// The tournament on `0..n` in which `a` beats `b` if `beats(a, b)`, and else loses.
    ///
    /// Asks once about each pair `a < b`. Fails on `n = 0` and on an `n` too large to store.
    ///
    /// ```
    /// let strength = [5, 9, 2];
    /// let tournament = graph_core::Tournament::from_fn(3, |a, b| strength[a] > strength[b])?;
    /// assert!(tournament.has_arc(1, 0));
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn from_fn(
        n: usize,
        mut beats: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, BuildError> {
        let mut graph = Digraph::from_arcs(n, [])?;
        for a in 0..n {
            for b in a + 1..n {
                if beats(a, b) {
                    graph.add_arc(a, b)?;
                } else {
                    graph.add_arc(b, a)?;
                }
            }
        }
        Self::new(graph)
    }

    /// Reads a table in which a win mirrors a loss, in time linear in it. A tie is refused.
    ///
    /// ```
    /// use graph_core::{Format, ReadError, Tournament};
    /// let result = Tournament::read("2\n-W\nW-\n".as_bytes(), Format::new(b'W', b'L'));
    /// assert!(matches!(result, Err(ReadError::Contradiction { row: 1, column: 2, .. })));
    /// ```
    pub fn read<'a>(
        input: impl Into<Input<'a>>,
        format: Format,
    ) -> Result<Parsed<Self>, ReadError> {
        let parsed = table::read_matrix(input.into(), format.without_tie())?;
        Ok(parsed.map(|graph| Self { graph }))
    }

    /// Makes `winner` beat `loser`, in O(1). An arc the other way is **removed**, since a
    /// tournament has only one of the two. Fails as [`Digraph::add_arc`] does.
    ///
    /// ```
    /// let mut tournament = graph_core::Tournament::from_arcs(2, [(0, 1)])?;
    /// tournament.add_arc(1, 0)?;
    /// assert!(tournament.has_arc(1, 0) && !tournament.has_arc(0, 1));
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn add_arc(&mut self, winner: usize, loser: usize) -> Result<(), BuildError> {
        self.graph.add_arc(winner, loser)?;
        words::remove(self.graph.row_mut(loser), winner);
        Ok(())
    }

    /// As [`Digraph::vertex_count`].
    pub fn vertex_count(&self) -> usize {
        self.graph.vertex_count()
    }

    /// As [`Digraph::has_arc`].
    pub fn has_arc(&self, from: usize, to: usize) -> bool {
        self.graph.has_arc(from, to)
    }

    /// As [`Digraph::arcs`].
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.graph.arcs()
    }

    /// The graph as a [`Digraph`], which has more algorithms.
    pub fn as_digraph(&self) -> &Digraph {
        &self.graph
    }

    /// The graph as a [`Digraph`], in O(1).
    pub fn into_digraph(self) -> Digraph {
        self.graph
    }

    /// The same games with the other winner, in O(n²/64).
    ///
    /// ```
    /// let tournament = graph_core::Tournament::from_fn(3, |a, b| a < b)?;
    /// assert_eq!(tournament.reversed().scores(), [0, 1, 2]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn reversed(&self) -> Self {
        Self { graph: self.graph.reversed() }
    }

    /// Each vertex's number of wins, in O(n²/64).
    ///
    /// ```
    /// let tournament = graph_core::Tournament::from_fn(3, |a, b| a < b)?;
    /// assert_eq!(tournament.scores(), [2, 1, 0]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn scores(&self) -> Vec<usize> {
        (0..self.vertex_count()).map(|vertex| self.graph.out_degree(vertex)).collect()
    }
}

/// As [`Tournament::new`].
impl TryFrom<Digraph> for Tournament {
    type Error = BuildError;

    fn try_from(graph: Digraph) -> Result<Self, BuildError> {
        Self::new(graph)
    }
}

impl From<Tournament> for Digraph {
    fn from(graph: Tournament) -> Self {
        graph.into_digraph()
    }
}
