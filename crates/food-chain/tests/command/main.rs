//! The binary as a person runs it.

mod exports;
mod games;
mod run;
mod tables;
