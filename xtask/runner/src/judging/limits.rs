//! The limits that helpers run under.

use std::time::Duration;

use crate::process::Limits;

/// These are generous, since a helper may be a brute force. They only stop one that would never end.
pub const HELPER_LIMITS: Limits =
    Limits { time: Duration::from_secs(20), memory: 4 << 30, output: 4 << 30, stack: 256 << 20 };

/// For a package's own generators and model solution, which run once.
pub const GENERATION_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), stack: 1 << 30, ..HELPER_LIMITS };
