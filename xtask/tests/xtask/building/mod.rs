//! How solvers are built: which binary is a problem, when it is built again, and what is kept.

mod binaries;
mod freshness;
mod launcher;
mod target_folder;
