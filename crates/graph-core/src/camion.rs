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
        let path = self.hamiltonian_path();
        let mut cycle = vec![path[0]];

        // The stretch of the path from `cycle.len()` to `last` joins as soon as `last` beats a
        // vertex of the cycle. Until then, the whole cycle beats the whole stretch.
        for last in 1..path.len() {
            let stretch = &path[cycle.len()..=last];
            if let Some(place) = self.place_in_cycle(&cycle, stretch[0], path[last]) {
                cycle.splice(place..place, stretch.iter().copied());
            }
        }
        if cycle.len() < path.len() || cycle.len() == 1 {
            return None;
        }

        let start = cycle.iter().position(|&vertex| vertex == 0)?;
        cycle.rotate_left(start);
        Some(cycle)
    }

    /// The first index at which a path from `first` to `last` can be inserted into `cycle`.
    fn place_in_cycle(&self, cycle: &[usize], first: usize, last: usize) -> Option<usize> {
        (1..=cycle.len()).find(|&place| {
            self.has_arc(cycle[place - 1], first) && self.has_arc(last, cycle[place % cycle.len()])
        })
    }
}
