//! Reads the files of a Kattis package.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xtask_runner::problem::yaml;

use crate::import::archive::Archive;

/// A file that the package lacks is null, as an empty one is.
pub(super) fn read_yaml(
    archive: &mut Archive,
    yaml: &mut yaml::Reader,
    name: &str,
) -> Result<Value> {
    if !archive.has(name) {
        return Ok(Value::Null);
    }
    let value = yaml.read(&archive.text(name)?).with_context(|| format!("cannot read {name}"))?;
    ensure!(value.is_object() || value.is_null(), "{name} is not a map of keys");
    Ok(value)
}

pub(super) fn is_ignored(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with(['.', '-']))
}
