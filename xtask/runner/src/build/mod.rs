//! Turns solvers and helpers into programs.

mod batches;
mod builder;
mod cargo;
mod clean;
mod compiled;
mod diagnostics;
mod foreign;
mod headers;
mod library_cases;
mod order;
mod programs;
mod receipts;
mod rust;
mod store;

pub use self::builder::Builder;
pub use self::order::Profile;
pub use self::programs::JuryBuild;
pub use self::store::{ProgramFolder, sources_of_programs};
