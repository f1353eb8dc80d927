//! Hands problems to the tool as the browser extension Competitive Companion does.

use serde_json::Value;

use super::outcome::Outcome;
use super::scratch::Scratch;

/// Saves a problem as `task.json`, and imports that file.
pub fn import_task(scratch: &Scratch, task: &Value) -> Outcome {
    scratch.write("task.json", task.to_string());
    scratch.run(&["new", "--from", "task.json"])
}
