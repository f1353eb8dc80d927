//! The commands: flags in, a report out.

pub mod bench;
pub mod bundle;
pub mod judges;
pub mod new;
pub mod run;
pub mod stress;
pub mod test;
