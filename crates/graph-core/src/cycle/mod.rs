//! The search for the smallest Hamiltonian cycle of a graph that is too large for `held_karp`.
//!
//! `smallest` fixes the cycle one arc at a time, and asks of each smaller successor whether any
//! cycle uses it. `branching` answers such a question exactly, and so does `sat`. Each is quick on
//! graphs where the other is hopeless, so `race` runs them side by side.

mod branching;
mod cover;
mod cuts;
mod frontier;
mod obstacle;
mod patching;
#[cfg(feature = "sat")]
mod race;
mod reduced;
#[cfg(feature = "sat")]
mod sat;
mod smallest;
mod stop;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_sweep;
mod undirected;

pub use obstacle::Obstacle;
pub use stop::GaveUp;
