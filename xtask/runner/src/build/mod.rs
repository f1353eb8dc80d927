//! Turns solvers and helpers into programs.

mod batches;
mod builder;
mod cargo;
mod clean;
mod compiled;
mod diagnostics;
mod fingerprints;
mod foreign;
mod headers;
mod library_cases;
mod native;
mod programs;
mod python;
mod request;
mod rust;
mod scripts;
mod store;
mod tool;

pub use self::builder::Builder;
pub use self::programs::JuryBuild;
pub use self::request::Profile;
pub use self::store::{ProgramFolder, sources_of_programs};
