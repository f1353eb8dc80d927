//! A problem of cargo-compete: its entry in the manifest, and its test suite.

mod case_globs;
mod case_settings;
mod manifest_entry;
mod test_suite;

pub use self::manifest_entry::ManifestEntry;
pub use self::test_suite::TestSuite;

/// A suite cannot give a memory limit, so it gets AtCoder's.
pub const MEMORY_LIMIT_MIB: u32 = 1024;
