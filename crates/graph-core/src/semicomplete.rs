//! Tournaments with ties.

use std::convert::TryFrom;

use crate::table::{self, Format, Input, Parsed, ReadError};
use crate::{BuildError, Digraph, Tournament};

/// A tournament with ties: one vertex or more, every two joined by one arc or, for a tie, by both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Semicomplete {
    pub(crate) graph: Digraph,
}

impl Semicomplete {
    /// Checks in O(n²) that `graph` has a vertex, and an arc between every two.
    ///
    /// ```
    /// use graph_core::{BuildError, Digraph, Semicomplete};
    /// let graph = Digraph::from_arcs(3, [(0, 1), (1, 0), (1, 2)])?;
    /// assert_eq!(Semicomplete::new(graph), Err(BuildError::NoArc(0, 2)));
    /// # Ok::<(), BuildError>(())
    /// ```
    pub fn new(graph: Digraph) -> Result<Self, BuildError> {
        match graph.find_pair(|there, back| !there && !back) {
            Some((a, b)) => Err(BuildError::NoArc(a, b)),
            None if graph.vertex_count() == 0 => Err(BuildError::Empty),
            None => Ok(Self { graph }),
        }
    }

    /// Reads a table in which a win mirrors a loss and a tie mirrors a tie, in time linear in it.
    ///
    /// ```
    /// use graph_core::{Format, Semicomplete};
    /// let format = Format::new(b'*', b'.').with_tie(b'0');
    /// let tied = Semicomplete::read("2 X0 0X".as_bytes(), format)?.value;
    /// assert!(tied.has_arc(0, 1) && tied.has_arc(1, 0));
    /// # Ok::<(), graph_core::ReadError>(())
    /// ```
    pub fn read<'a>(
        input: impl Into<Input<'a>>,
        format: Format,
    ) -> Result<Parsed<Self>, ReadError> {
        let parsed = table::read_matrix(input.into(), format)?;
        Ok(parsed.map(|graph| Self { graph }))
    }

    /// As [`Digraph::add_arc`]. An arc the other way stays, so the two vertices then tie.
    pub fn add_arc(&mut self, from: usize, to: usize) -> Result<(), BuildError> {
        self.graph.add_arc(from, to)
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
    /// use graph_core::{Digraph, Semicomplete};
    /// let graph = Semicomplete::new(Digraph::from_arcs(2, [(0, 1)])?)?;
    /// assert_eq!(graph.reversed().into_digraph(), Digraph::from_arcs(2, [(1, 0)])?);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn reversed(&self) -> Self {
        Self { graph: self.graph.reversed() }
    }
}

/// As [`Semicomplete::new`].
impl TryFrom<Digraph> for Semicomplete {
    type Error = BuildError;

    fn try_from(graph: Digraph) -> Result<Self, BuildError> {
        Self::new(graph)
    }
}

impl From<Semicomplete> for Digraph {
    fn from(graph: Semicomplete) -> Self {
        graph.into_digraph()
    }
}

/// In O(1): a tournament is one without ties.
impl From<Tournament> for Semicomplete {
    fn from(tournament: Tournament) -> Self {
        Self { graph: tournament.graph }
    }
}
