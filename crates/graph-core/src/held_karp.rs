//! The dynamic programme over subsets (Bellman, 1962; Held and Karp, 1962), with one bit for each
//! subset and 64 subsets to a word.
//!
//! Takes O(n² 2ⁿ/64) whatever the arcs. Checked against all permutations on every digraph of up
//! to four vertices and on random ones of up to nine.

use std::array::from_fn;
use std::fmt;

use crate::{Digraph, words};

pub(crate) const MAX_VERTICES: usize = 20;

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

/// A word for each vertex but 0, so that index `v` is vertex `v + 1`, and one word to spare.
/// Each bit of a word stands for one set of vertices.
type Block = [u64; MAX_VERTICES];

/// How many vertices are "low". The low members of a set pick one of a word's 64 bits, and the
/// other, "high" members pick the block.
const LOW: usize = 6;

/// Records, for each set and each vertex in it, whether a path from that vertex can visit exactly
/// the set and then go on to vertex 0.
struct Paths {
    /// The vertices with an arc to each vertex, as words of all ones or none.
    arcs_to: [Block; MAX_VERTICES],
    /// The vertices with an arc to 0, as words that hold only the empty set.
    closing: Block,
    /// The number of high vertices.
    high_len: usize,
    /// The words of the high vertices. The rest of a block is cheaper to work out than to store.
    table: Vec<u64>,
}

impl Paths {
    fn new(n: usize, has_arc: impl Fn(usize, usize) -> bool) -> Self {
        let arc = |from: usize, to: usize| from < n && to < n && has_arc(from, to);
        let arcs_to = |to: usize| from_fn(|from| u64::from(arc(from + 1, to)));
        let high_len = n.saturating_sub(1 + LOW);
        let mut paths = Self {
            arcs_to: from_fn(|to| arcs_to(to + 1).map(u64::wrapping_neg)),
            closing: arcs_to(0),
            high_len,
            table: vec![0; (high_len << high_len) / 2],
        };
        for high in 0..1 << high_len {
            let onward = paths.onward(high);
            // Each high vertex that is not in the set can be put in front of it.
            for bit in words::ones(!high as u64 % (1 << high_len)) {
                let slot = paths.slot(high, bit);
                paths.table[slot] = onward[LOW + bit];
            }
        }
        paths
    }

    /// Where the word of high vertex `bit` lies, for the block of `high` with that vertex added.
    ///
    /// That vertex is in every such set, so its bit is cut out of `high`, which halves the table.
    fn slot(&self, high: usize, bit: usize) -> usize {
        let below = (1 << bit) - 1;
        (bit << (self.high_len - 1)) | ((high >> 1) & !below) | (high & below)
    }

    /// For each vertex, the sets of block `high` that a path can cover after leaving it.
    fn onward(&self, high: usize) -> Block {
        let mut onward = if high == 0 { self.closing } else { [0; MAX_VERTICES] };
        for bit in words::ones(high as u64) {
            self.spread(&mut onward, LOW + bit, self.table[self.slot(high, bit)]);
        }
        // Each round lets a path begin with one more of the low vertices.
        let mut low: [u64; LOW] = from_fn(|vertex| onward[vertex]);
        for _ in 1..LOW {
            let before = low;
            for (to, &sets) in before.iter().enumerate() {
                self.spread(&mut low, to, with_member(sets, to));
            }
            if low == before {
                break;
            }
        }
        for (to, &sets) in low.iter().enumerate() {
            self.spread(&mut onward, to, with_member(sets, to));
        }
        onward
    }

    /// Adds `sets` to the word of each vertex that has an arc to `to`.
    fn spread(&self, onward: &mut [u64], to: usize, sets: u64) {
        for (word, arc) in onward.iter_mut().zip(&self.arcs_to[to]) {
            *word |= sets & arc;
        }
    }

    /// Whether a path can cover exactly `set` after leaving `vertex`.
    fn continues(&self, vertex: usize, set: usize) -> bool {
        (self.onward(set >> LOW)[vertex] >> (set % 64)) & 1 == 1
    }
}

/// Adds the low `vertex` to each of `sets` that lacks it, and drops the sets that have it.
///
/// Bit `s` of a word stands for the set `s`. For vertex 1, the mask `…00110011` keeps the sets that
/// lack it, and the shift by 2 turns each `s` into `s + 2`.
fn with_member(sets: u64, vertex: usize) -> u64 {
    let shift = 1 << vertex;
    let lacking = u64::MAX / ((1 << shift) + 1);
    (sets & lacking) << shift
}

impl Digraph {
    /// The lexicographically smallest cycle through all vertices, for up to 20 of them.
    ///
    /// It starts at 0, and needs two vertices or more. Takes O(n² 2ⁿ/64) and up to 0.5 MB.
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_fn(4, |from, to| (from, to) != (1, 2))?;
    /// assert_eq!(graph.smallest_hamiltonian_cycle_by_subsets(), Ok(Some(vec![0, 1, 3, 2])));
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn smallest_hamiltonian_cycle_by_subsets(
        &self,
    ) -> Result<Option<Vec<usize>>, TooManyVertices> {
        let n = self.vertex_count();
        if n > MAX_VERTICES {
            return Err(TooManyVertices);
        }
        Ok(smallest_cycle(n, |from, to| self.has_arc(from, to)))
    }
}

/// Takes at each step the lowest vertex from which the rest can be covered. `n` must be at most
/// `MAX_VERTICES`.
pub(crate) fn smallest_cycle(
    n: usize,
    has_arc: impl Fn(usize, usize) -> bool,
) -> Option<Vec<usize>> {
    if n < 2 {
        return None;
    }
    let paths = Paths::new(n, &has_arc);
    let mut cycle = vec![0];
    // The vertices that are left to visit. As in a `Block`, bit `v` is vertex `v + 1`.
    let mut left = (1 << (n - 1)) - 1;
    for index in 0..n - 1 {
        let fits = |&next: &usize| {
            has_arc(cycle[index], next + 1) && paths.continues(next, left ^ (1 << next))
        };
        let next = words::ones(left as u64).find(fits)?;
        left ^= 1 << next;
        cycle.push(next + 1);
    }
    Some(cycle)
}
