//! Holds a bundle to what the judge has: its operating system, its compiler and its flags.

pub mod age;
pub mod system;
pub mod target;
pub mod toolchain;
pub mod warnings;
