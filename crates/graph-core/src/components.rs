//! Strong components: by two searches, a word at a time (Kosaraju; Sharir, 1981), or from a
//! tournament's scores (Landau, 1953).
//!
//! Checked against Floyd–Warshall on every digraph of up to four vertices and every tournament of
//! up to six.

use std::cmp::Reverse;

use crate::{Digraph, Tournament, words};

impl Digraph {
    /// The strong components, each ascending, ordered so that no arc leads to an earlier one.
    ///
    /// Takes O(n²/64), and a second matrix while it runs.
    ///
    /// ```
    /// let graph = graph_core::Digraph::from_arcs(3, [(2, 0), (0, 1), (1, 0)])?;
    /// assert_eq!(graph.strong_components(), [vec![2], vec![0, 1]]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn strong_components(&self) -> Vec<Vec<usize>> {
        let n = self.vertex_count();
        let mut unseen = words::full(n);
        let mut finished = Vec::with_capacity(n);
        let mut stack = Vec::new();
        for root in 0..n {
            self.depth_first(root, &mut unseen, &mut stack, &mut finished);
        }

        // Against the arcs, and from the vertex that finished last, each search finds one component.
        let reversed = self.reversed();
        let mut unseen = words::full(n);
        let mut components = Vec::new();
        for &root in finished.iter().rev() {
            let mut component = Vec::new();
            reversed.depth_first(root, &mut unseen, &mut stack, &mut component);
            if !component.is_empty() {
                component.sort_unstable();
                components.push(component);
            }
        }
        components
    }

    /// Moves what `root` reaches from `unseen` to `finished`, each vertex after its descendants.
    ///
    /// `stack` is empty before and after. The caller passes it in to save an allocation for each root.
    fn depth_first(
        &self,
        root: usize,
        unseen: &mut [u64],
        stack: &mut Vec<usize>,
        finished: &mut Vec<usize>,
    ) {
        if words::contains(unseen, root) {
            words::remove(unseen, root);
            stack.push(root);
        }
        while let Some(&vertex) = stack.last() {
            if let Some(next) = words::first_common(self.row(vertex), unseen) {
                words::remove(unseen, next);
                stack.push(next);
            } else {
                finished.push(vertex);
                stack.pop();
            }
        }
    }
}

impl Tournament {
    /// The strong components, each ascending, ordered so that each beats all later ones.
    ///
    /// Takes O(n²/64) for the scores and O(n log n) after that.
    ///
    /// ```
    /// let arcs = [(0, 1), (1, 2), (2, 0), (3, 0), (3, 1), (3, 2)];
    /// let tournament = graph_core::Tournament::from_arcs(4, arcs)?;
    /// assert_eq!(tournament.strong_components(), [vec![3], vec![0, 1, 2]]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn strong_components(&self) -> Vec<Vec<usize>> {
        let scores = self.scores();
        let mut ranking: Vec<usize> = (0..scores.len()).collect();
        ranking.sort_by_key(|&vertex| Reverse(scores[vertex]));

        // A component ends where the vertices so far have won every game that they played in.
        let mut components = Vec::new();
        let mut component = Vec::new();
        let mut wins = 0;
        let mut games = 0;
        for (rank, &vertex) in ranking.iter().enumerate() {
            component.push(vertex);
            wins += scores[vertex];
            games += scores.len() - 1 - rank;
            if wins == games {
                component.sort_unstable();
                components.push(std::mem::take(&mut component));
            }
        }
        components
    }
}
