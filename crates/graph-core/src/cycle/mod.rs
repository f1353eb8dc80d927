//! The lexicographically smallest Hamiltonian cycle: by subsets when small, else by search.

mod cover;
mod cuts;
mod frontier;
mod links;
mod obstacle;
mod patching;
mod reduced;
mod search;
mod subsets;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_links;

pub use obstacle::Obstacle;
pub use search::GaveUp;
pub use subsets::TooManyVertices;

/// How a bounded look for a cycle has ended.
enum Outcome<T> {
    Found(T),
    Refuted,
    OutOfBudget,
}
