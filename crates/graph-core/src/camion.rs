//! A Hamiltonian cycle of a strong tournament, grown along a Hamiltonian path (Camion, "Chemins et
//! circuits hamiltoniens des graphes complets", 1959).
//!
//! Checked against the subset method on every tournament of up to six vertices.

use crate::Tournament;

impl Tournament {
    /// A cycle through all vertices that starts at 0, in O(n²).
    ///
    /// There is one exactly when the tournament is strong and has three vertices or more.
    ///
    /// ```
    /// use graph_core::Tournament;
    /// let circle = Tournament::from_arcs(3, [(0, 2), (2, 1), (1, 0)])?;
    /// assert_eq!(circle.hamiltonian_cycle(), Some(vec![0, 2, 1]));
    /// assert_eq!(Tournament::from_fn(3, |a, b| a < b)?.hamiltonian_cycle(), None);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn hamiltonian_cycle(&self) -> Option<Vec<usize>> {
        let graph = self.as_digraph();
        let path = self.hamiltonian_path();
        let mut cycle = vec![path[0]];
        // The stretch of the path from `cycle.len()` to `last` joins as soon as `last` beats a
        // vertex of the cycle. Until then, the whole cycle beats the whole stretch.
        for last in 1..path.len() {
            let stretch = &path[cycle.len()..=last];
            let fits_after = |&index: &usize| {
                graph.has_arc(cycle[index], stretch[0])
                    && graph.has_arc(path[last], cycle[(index + 1) % cycle.len()])
            };
            if let Some(index) = (0..cycle.len()).find(fits_after) {
                cycle.splice(index + 1..index + 1, stretch.iter().copied());
            }
        }
        let start = cycle.iter().position(|&vertex| vertex == 0)?;
        cycle.rotate_left(start);
        (cycle.len() == path.len() && cycle.len() > 1).then_some(cycle)
    }
}
