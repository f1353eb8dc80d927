//! The search for the smallest Hamiltonian cycle of a graph that is too large for `held_karp`.
//!
//! `smallest` fixes the cycle one arc at a time, and asks of each smaller successor whether any
//! cycle uses it. `branching` answers such a question exactly, and so does `sat`. Each is quick on
//! graphs where the other is hopeless, so `race` runs them side by side.
//!
//! | File | Its part in `branching` |
//! |---|---|
//! | `cover` | finds a different successor for every vertex, or proves that there is none |
//! | `reduced` | drops useless arcs and shrinks forced paths |
//! | `patching` | tries to join the cycles of a cover into one |
//! | `cuts` | looks for a few vertices that hold too many pieces together |
//! | `undirected`, `sweep_order`, `frontier` | decide a narrow graph by a sweep across its edges |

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
mod sweep_order;
#[cfg(test)]
mod tests;
mod undirected;

pub use obstacle::Obstacle;
pub use stop::GaveUp;
