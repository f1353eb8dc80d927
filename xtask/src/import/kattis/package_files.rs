//! Reads the files of a Kattis package.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xtask_runner::problem::yaml;

use crate::import::archive::Archive;

/// Reads a map of keys. A missing file gives null, as an empty one does.
pub fn read_yaml(archive: &mut Archive, yaml: &mut yaml::Reader, name: &str) -> Result<Value> {
    if !archive.has(name) {
        return Ok(Value::Null);
    }
    let text = archive.text(name)?;
    let value = yaml.read(&text).with_context(|| format!("cannot read {name}"))?;
    ensure!(value.is_object() || value.is_null(), "{name} is not a map of keys");
    Ok(value)
}

/// The settings of a case such as `data/secret/g1/1`, or of a folder if `path` ends with a slash.
/// The keys of a case's own file win over those of its folder, and those over the folders above.
pub fn settings_of(
    archive: &mut Archive,
    yaml: &mut yaml::Reader,
    path: &str,
) -> Result<yaml::Map> {
    let mut files = Vec::new();
    for (slash, _) in path.match_indices('/') {
        let folder = &path[..slash];
        files.push(format!("{folder}/testdata.yaml"));
        files.push(format!("{folder}/test_group.yaml"));
    }
    files.push(format!("{path}.yaml"));

    let mut settings = yaml::Map::new();
    for file in files {
        if let Value::Object(keys) = read_yaml(archive, yaml, &file)? {
            settings.extend(keys);
        }
    }
    Ok(settings)
}

/// The files below `folder` that the format does not ignore, as paths from that folder.
pub fn visible_files_in(archive: &Archive, folder: &str) -> Vec<String> {
    let mut files = archive.files_in(folder);
    files.retain(|file| !is_ignored(file));
    files
}

fn is_ignored(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with(['.', '-']))
}
