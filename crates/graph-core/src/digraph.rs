//! The bit matrix under every graph type.

use std::fmt;

use crate::{tile, words};

/// A directed graph without loops, stored in n² bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digraph {
    len: usize,
    /// Rows of whole words. The diagonal and the bits past `len` are zero.
    bits: Vec<u64>,
}

/// Why some arcs do not make the graph that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// The matrix of this many vertices does not fit in memory.
    TooLarge(usize),
    /// This arc has an end outside `0..n`.
    OutOfRange(usize, usize),
    /// This vertex has an arc to itself.
    Loop(usize),
    /// A tournament has no vertex.
    Empty,
    /// A tournament has no arc between these vertices.
    NoArc(usize, usize),
    /// A tournament without ties has both arcs between these vertices.
    BothArcs(usize, usize),
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge(n) => write!(f, "a matrix of {n} vertices does not fit in memory"),
            Self::OutOfRange(a, b) => write!(f, "the arc from {a} to {b} leaves the graph"),
            Self::Loop(vertex) => write!(f, "vertex {vertex} has an arc to itself"),
            Self::Empty => write!(f, "a tournament needs at least one vertex"),
            Self::NoArc(a, b) => write!(f, "no arc joins vertices {a} and {b}"),
            Self::BothArcs(a, b) => write!(f, "vertices {a} and {b} have arcs both ways"),
        }
    }
}

impl std::error::Error for BuildError {}

impl Digraph {
    /// The digraph on `0..n` with these `(from, to)` arcs. Repeats count once.
    ///
    /// Takes O(n²/64 + arcs). Fails on a loop, an end outside `0..n`, or an `n` too large to store.
    ///
    /// ```
    /// use graph_core::{BuildError, Digraph};
    /// assert!(Digraph::from_arcs(3, [(0, 1), (1, 2)])?.has_arc(1, 2));
    /// assert_eq!(Digraph::from_arcs(3, [(0, 3)]), Err(BuildError::OutOfRange(0, 3)));
    /// # Ok::<(), BuildError>(())
    /// ```
    pub fn from_arcs(
        n: usize,
        arcs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, BuildError> {
        let size = n.saturating_mul(words::needed(n));
        let mut bits = Vec::new();
        bits.try_reserve_exact(size).map_err(|_| BuildError::TooLarge(n))?;
        bits.resize(size, 0);
        let mut graph = Self::from_rows(n, bits);
        for (from, to) in arcs {
            graph.add_arc(from, to)?;
        }
        Ok(graph)
    }

    /// The digraph on `0..n` with an arc wherever `has_arc(from, to)`.
    ///
    /// Asks once about each ordered pair of different vertices, row by row. Fails only on an `n`
    /// too large to store.
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_fn(4, |from, to| to == from + 1)?;
    /// assert!(graph.has_arc(2, 3) && !graph.has_arc(3, 2));
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn from_fn(
        n: usize,
        mut has_arc: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self, BuildError> {
        let mut graph = Self::from_arcs(n, [])?;
        for from in 0..n {
            for to in 0..n {
                if from != to && has_arc(from, to) {
                    words::insert(graph.row_mut(from), to);
                }
            }
        }
        Ok(graph)
    }

    /// Adds the arc `from → to` unless it is there, in O(1).
    ///
    /// Fails on a loop or an end outside the graph, and then changes nothing.
    ///
    /// ```
    /// let mut graph = graph_core::Digraph::from_arcs(3, [])?;
    /// graph.add_arc(2, 0)?;
    /// assert!(graph.has_arc(2, 0) && graph.add_arc(2, 3).is_err());
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn add_arc(&mut self, from: usize, to: usize) -> Result<(), BuildError> {
        self.check_ends(from, to)?;
        words::insert(self.row_mut(from), to);
        Ok(())
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.len
    }

    /// Whether there is an arc `from → to`, in O(1). A vertex outside the graph has none.
    pub fn has_arc(&self, from: usize, to: usize) -> bool {
        from < self.len && to < self.len && words::contains(self.row(from), to)
    }

    /// Every arc as `(from, to)`, in ascending order, in O(n²/64 + arcs).
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_arcs(3, [(2, 0), (0, 1)])?;
    /// assert_eq!(graph.arcs().collect::<Vec<_>>(), [(0, 1), (2, 0)]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.len).flat_map(move |from| self.arcs_from(from))
    }

    /// The same graph with every arc turned round, in O(n²/64).
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_arcs(2, [(0, 1)])?.reversed();
    /// assert!(graph.has_arc(1, 0) && !graph.has_arc(0, 1));
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn reversed(&self) -> Self {
        Self::from_rows(self.len, tile::transposed(&self.bits, self.len, self.len))
    }

    /// `bits` holds `len` rows of whole words, with zeros on the diagonal and past `len`.
    pub(crate) fn from_rows(len: usize, bits: Vec<u64>) -> Self {
        Self { len, bits }
    }

    /// The graph on `0..len` with no arc.
    pub(crate) fn without_arcs(len: usize) -> Self {
        Self::from_rows(len, vec![0; len * words::needed(len)])
    }

    /// The arcs that leave one vertex, in ascending order.
    pub(crate) fn arcs_from(&self, from: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        words::members(self.row(from)).map(move |to| (from, to))
    }

    pub(crate) fn out_degree(&self, vertex: usize) -> usize {
        words::count(self.row(vertex))
    }

    /// Fails unless the graph could have an arc `from → to`.
    pub(crate) fn check_ends(&self, from: usize, to: usize) -> Result<(), BuildError> {
        if from >= self.len || to >= self.len {
            Err(BuildError::OutOfRange(from, to))
        } else if from == to {
            Err(BuildError::Loop(from))
        } else {
            Ok(())
        }
    }

    /// The set of vertices that `vertex` has arcs to.
    pub(crate) fn row(&self, vertex: usize) -> &[u64] {
        let stride = words::needed(self.len);
        &self.bits[vertex * stride..][..stride]
    }

    pub(crate) fn row_mut(&mut self, vertex: usize) -> &mut [u64] {
        let stride = words::needed(self.len);
        &mut self.bits[vertex * stride..][..stride]
    }

    /// The graph with the arcs of both.
    pub(crate) fn union(mut self, other: &Self) -> Self {
        words::unite(&mut self.bits, &other.bits);
        self
    }

    /// The first pair `a < b` for which `is_faulty(has_arc(a, b), has_arc(b, a))`.
    pub(crate) fn find_pair(&self, is_faulty: fn(bool, bool) -> bool) -> Option<(usize, usize)> {
        // With a reversed copy, both look-ups run along a row.
        let reversed = self.reversed();
        for a in 0..self.len {
            for b in a + 1..self.len {
                if is_faulty(self.has_arc(a, b), reversed.has_arc(a, b)) {
                    return Some((a, b));
                }
            }
        }
        None
    }
}
