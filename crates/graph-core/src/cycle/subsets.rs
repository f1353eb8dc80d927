//! Held–Karp with one bit for each subset, 64 subsets to a word.
//!
//! Takes O(n² 2ⁿ/64) whatever the arcs. Checked against all permutations on every digraph of up
//! to four vertices and on random ones of up to nine.

use std::fmt;

use crate::Digraph;

pub(super) const MAX_VERTICES: usize = 20;

/// The subset method was given more than 20 vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooManyVertices;

impl fmt::Display for TooManyVertices {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the subset method takes at most {MAX_VERTICES} vertices")
    }
}

impl std::error::Error for TooManyVertices {}

/// Whether a path from a vertex covers exactly a set, which holds that vertex, and goes on to 0.
///
/// Vertex 0 is in no set, so here vertex `v + 1` is called `v`. The low six bits of a set choose
/// a bit of a word, and the others choose a block, which has a word for each vertex.
struct Paths(Vec<[u64; MAX_VERTICES - 1]>);

impl Paths {
    fn new(graph: &Digraph) -> Self {
        let others = graph.vertex_count() - 1;
        let mut arcs = [[0; MAX_VERTICES - 1]; MAX_VERTICES - 1];
        for (from, masks) in arcs.iter_mut().enumerate() {
            for (to, mask) in masks.iter_mut().enumerate() {
                *mask = if graph.has_arc(from + 1, to + 1) { u64::MAX } else { 0 };
            }
        }
        // The sets of block `high` that a path can cover after starting at `from`.
        let onward = |from: usize, high: usize, block: &[u64]| {
            let closes = u64::from(high == 0 && graph.has_arc(from + 1, 0));
            block.iter().zip(&arcs[from]).fold(closes, |sets, (word, mask)| sets | (word & mask))
        };

        let block_count = 1 << others.saturating_sub(6);
        let mut blocks: Vec<[u64; MAX_VERTICES - 1]> = Vec::with_capacity(block_count);
        for high in 0..block_count {
            let mut block = [0; MAX_VERTICES - 1];
            let mut rest = high;
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize;
                let without = high ^ (1 << bit);
                block[bit + 6] = onward(bit + 6, without, &blocks[without]);
                rest &= rest - 1;
            }
            // Each round lets a path begin with one more of the six low vertices.
            let mut low = [0, 1, 2, 3, 4, 5].map(|from| onward(from, high, &block));
            for _ in 0..6 {
                for from in 0..6 {
                    let sets_without = u64::MAX / ((1 << (1 << from)) + 1);
                    low[from] |= onward(from, high, &block[..6]);
                    block[from] = (low[from] & sets_without) << (1 << from);
                }
            }
            blocks.push(block);
        }
        Self(blocks)
    }

    fn covers(&self, start: usize, set: usize) -> bool {
        (self.0[set / 64][start] >> (set % 64)) & 1 == 1
    }
}

impl Digraph {
    /// The lexicographically smallest cycle through all vertices, for up to 20 of them.
    ///
    /// It starts at 0, and needs two vertices or more. Takes O(n² 2ⁿ/64) and up to 1.3 MB.
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_fn(4, |from, to| (from, to) != (1, 2))?;
    /// assert_eq!(graph.smallest_cycle_by_subsets(), Ok(Some(vec![0, 1, 3, 2])));
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn smallest_cycle_by_subsets(&self) -> Result<Option<Vec<usize>>, TooManyVertices> {
        match self.vertex_count() {
            0 | 1 => Ok(None),
            2..=MAX_VERTICES => Ok(smallest_cycle(self)),
            _ => Err(TooManyVertices),
        }
    }
}

fn smallest_cycle(graph: &Digraph) -> Option<Vec<usize>> {
    let paths = Paths::new(graph);
    let others = graph.vertex_count() - 1;
    let (mut cycle, mut left) = (vec![0], (1 << others) - 1);
    for index in 0..others {
        let fits =
            |&next: &usize| graph.has_arc(cycle[index], next + 1) && paths.covers(next, left);
        let next = (0..others).find(fits)?;
        left ^= 1 << next;
        cycle.push(next + 1);
    }
    Some(cycle)
}
