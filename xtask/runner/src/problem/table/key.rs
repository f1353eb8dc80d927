//! The names of those keys of a `Layer` that code needs as text: to edit a manifest, or as the topic
//! of something unsettled. Most keys need no entry here.

pub const CONTEST: &str = "contest";
pub const GROUPS: &str = "groups";
pub const INPUT_FILE: &str = "input-file";
pub const OBJECTIVE: &str = "objective";
pub const OUTPUT_FILE: &str = "output-file";
pub const TIME_LIMIT_MS: &str = "time-limit-ms";
pub const UNSETTLED: &str = "unsettled";
pub const URL: &str = "url";
