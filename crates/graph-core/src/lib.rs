//! Tournaments and dense digraphs as bit matrices, with readers for their tables.
//!
//! Vertices are `0..n`, and an arc `a → b` reads "a beat b". Only messages for people count from 1.
//!
//! | Type | Between two vertices | Gives |
//! |---|---|---|
//! | [`Digraph`] | any arcs | distances, strong components, a 3-cycle, the smallest Hamiltonian cycle |
//! | [`Semicomplete`] | one arc, or both for a tie | a Hamiltonian path |
//! | [`Tournament`] | exactly one arc | scores, kings, components, a Hamiltonian path and cycle |
//! | [`League`] | a home and an away game | the digraph of who beat whom |
//!
//! ```
//! use graph_core::{Format, Tournament};
//!
//! let text = "3\n-LW\nW-L\nLW-\n";
//! let tournament = Tournament::read(text.as_bytes(), Format::new(b'W', b'L'))?.value;
//! assert_eq!(tournament.kings(), [0, 1, 2]);
//! # Ok::<(), graph_core::ReadError>(())
//! ```
//!
//! All four have `vertex_count`, `has_arc`, `arcs` and `add_arc`. The first three have `reversed`
//! and `induced`, and both kinds of tournament convert to and from a [`Digraph`].
//!
//! **There are two readers.** The `read` functions check every cell, and take a table however a
//! person saved it. A matrix of zeros and ones needs [`Format::with_diagonal`], as in
//! `Format::new(b'1', b'0').with_diagonal(b'0')`.
//!
//! [`plain`] trusts its input, and makes a submission short. Use it for a judge:
//!
//! ```
//! let tournament = graph_core::plain::read_tournament("3 010 001 100".as_bytes(), b'1')?;
//! assert_eq!(tournament.hamiltonian_cycle(), Some(vec![0, 1, 2]));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! **A set of vertices** is a [`BitSlice<u64>`](BitSlice) or a [`BitVec<u64>`](BitVec). They and
//! [`bitvec`] itself are re-exported, so you need no dependency of your own.
//!
//! ```
//! use graph_core::{BitVec, Tournament};
//!
//! let even: BitVec<u64> = (0..5).map(|vertex| vertex % 2 == 0).collect();
//! assert_eq!(Tournament::from_fn(5, |a, b| a < b)?.induced(&even)?.scores(), [2, 1, 0]);
//! # Ok::<(), graph_core::BuildError>(())
//! ```
//!
//! **It is for dense graphs.** A graph takes n²/8 bytes and a search O(n²/64) however few the arcs,
//! so a sparse graph of 100,000 vertices needs adjacency lists instead.
//!
//! **It builds for 64-bit targets with `std`,** since bitvec has sets of `u64` words only there. It
//! is tested on x86-64 Linux, and type-checked for x86-64 Windows and Arm macOS. AVX2 is used if the
//! processor turns out to have it.
//!
//! Three features are for programs that people run, and `terminal` turns on all of them. A
//! submission should have none.
//!
//! | Feature | Does |
//! |---|---|
//! | `parallel` | runs [`Digraph::eccentricities`] and [`Tournament::kings`] on rayon |
//! | `sat` | has a SAT solver help [`Digraph::smallest_hamiltonian_cycle`] |
//! | `map` | has [`cli::Arguments::read_table`] map a regular file into memory |

#![warn(missing_docs)]

pub mod cli;
pub mod plain;

mod camion;
mod components;
mod cycle;
mod digraph;
mod distance;
mod held_karp;
mod induced;
mod king;
mod league;
#[cfg(all(feature = "map", unix))]
mod mapping;
mod redei;
mod row_count;
mod semicomplete;
mod table;
mod tile;
mod tournament;
mod triangle;
mod vector;
mod words;

pub use bitvec::{self, slice::BitSlice, vec::BitVec};
pub use cycle::{GaveUp, Obstacle};
pub use digraph::{BuildError, Digraph};
pub use held_karp::TooManyVertices;
pub use king::King;
pub use league::League;
pub use semicomplete::Semicomplete;
pub use table::{Format, Input, Parsed, ReadError};
pub use tournament::Tournament;
