//! How a solver gets its verdict and its score: the cases, the limits, the helpers and their protocols.

mod cargo_compete;
mod cases;
mod comparison;
mod failing_test;
mod helpers;
mod heuristic_tester;
mod interactive;
mod library_checker;
mod limits;
mod passes;
mod scores;
mod solutions;
