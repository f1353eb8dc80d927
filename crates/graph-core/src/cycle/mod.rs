//! The lexicographically smallest Hamiltonian cycle: by subsets when small, else by search.

mod cover;
mod cuts;
mod obstacle;
mod reduced;
mod search;
mod subsets;
#[cfg(test)]
mod tests;

pub use obstacle::Obstacle;
pub use search::GaveUp;
pub use subsets::TooManyVertices;
