//! Distances by breadth-first search (Moore, 1959) over bitvec vertex sets, a level at a time.
//!
//! Checked against Floyd–Warshall on every digraph of up to four vertices.

use crate::{BitSlice, BitVec, Digraph};

impl Digraph {
    /// The set of vertices that `vertex` has arcs to, n bits long, in O(1).
    ///
    /// # Panics
    /// If `vertex` is not in the graph.
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_arcs(4, [(0, 1), (0, 3)])?;
    /// assert_eq!(graph.successors(0).iter_ones().collect::<Vec<_>>(), [1, 3]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn successors(&self, vertex: usize) -> &BitSlice<u64> {
        &BitSlice::from_slice(self.row(vertex))[..self.vertex_count()]
    }

    /// The fewest arcs from `source` to each vertex, or `None` if no path leads there.
    ///
    /// Takes O(n²/64).
    ///
    /// # Panics
    /// If `source` is not in the graph.
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_arcs(3, [(0, 1), (1, 2)])?;
    /// assert_eq!(graph.distances_from(1), [None, Some(0), Some(1)]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn distances_from(&self, source: usize) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.vertex_count()];
        for (distance, level) in self.levels(source).enumerate() {
            for vertex in level.iter_ones() {
                distances[vertex] = Some(distance);
            }
        }
        distances
    }

    /// Each vertex's greatest distance to another, or `None` if it does not reach them all.
    ///
    /// Takes O(n³/64) at worst. A search stops once it has seen every vertex, which on a random
    /// tournament is after O(log n) rows.
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_arcs(3, [(0, 1), (1, 0), (1, 2)])?;
    /// assert_eq!(graph.eccentricities(), [Some(2), Some(1), None]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn eccentricities(&self) -> Vec<Option<usize>> {
        map_vertices(self.vertex_count(), |source| self.eccentricity(source))
    }

    fn eccentricity(&self, source: usize) -> Option<usize> {
        let mut reached = 0;
        let mut greatest_distance = 0;
        for (distance, level) in self.levels(source).enumerate() {
            reached += level.count_ones();
            greatest_distance = distance;
        }
        if reached == self.vertex_count() { Some(greatest_distance) } else { None }
    }

    /// The vertices at distance 0, 1, … from `source`, for as long as there are any.
    pub(crate) fn levels(&self, source: usize) -> impl Iterator<Item = BitVec<u64>> + '_ {
        let mut first = BitVec::repeat(false, self.vertex_count());
        first.set(source, true);

        let mut unseen = !first.clone();
        // `take_successors` looks at whole words, so the bits past the last vertex must be zero.
        unseen.set_uninitialized(false);

        let mut previous: Option<BitVec<u64>> = None;
        std::iter::from_fn(move || {
            let level = match &previous {
                Some(previous) => self.take_successors(previous, &mut unseen),
                None => first.clone(),
            };
            previous = Some(level.clone());
            if level.any() { Some(level) } else { None }
        })
    }

    /// Takes the successors of `level` out of `unseen`, and returns those that were in it.
    ///
    /// It works on words, since bitvec's own `&=` is too slow.
    fn take_successors(&self, level: &BitSlice<u64>, unseen: &mut BitVec<u64>) -> BitVec<u64> {
        let mut taken = unseen.clone();
        let unseen = unseen.as_raw_mut_slice();
        for vertex in level.iter_ones() {
            let mut any_left = 0;
            for (word, row) in unseen.iter_mut().zip(self.row(vertex)) {
                *word &= !row;
                any_left |= *word;
            }
            if any_left == 0 {
                break;
            }
        }

        for (word, still_unseen) in taken.as_raw_mut_slice().iter_mut().zip(unseen) {
            *word ^= *still_unseen;
        }
        taken
    }
}

/// The results of `job` for the vertices `0..n`, in order.
pub(crate) fn map_vertices<T: Send>(n: usize, job: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    #[cfg(feature = "parallel")]
    {
        use rayon::prelude::*;
        (0..n).into_par_iter().map(job).collect()
    }
    #[cfg(not(feature = "parallel"))]
    (0..n).map(job).collect()
}
