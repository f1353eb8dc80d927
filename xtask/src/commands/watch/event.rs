//! What wakes a watch.

use std::path::PathBuf;
use std::time::SystemTime;

pub(super) enum Event {
    Changed(PathBuf),
    /// The run that began at this time has ended.
    Ended(SystemTime),
}
