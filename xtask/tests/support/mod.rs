//! What the tests share: scratch workspaces, running programs, and assertions on their output.

pub mod archive;
mod bundles;
pub mod companion;
mod locks;
mod outcome;
pub mod process;
mod scratch;
mod workspaces;

pub use bundles::run_bundle;
pub use outcome::Outcome;
pub use process::{Running, repository, wait_until};
pub use scratch::Scratch;
pub use workspaces::{ECHO_SOLVER, SUM_MAIN, SUM_MANIFEST};
