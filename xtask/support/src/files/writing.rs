//! Writes files atomically, so that no reader sees half of one.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{self, Path};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::text;

/// The paths at or below which a process finds its own open streams.
const STREAM_PATHS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// Replaces a file atomically and keeps its permissions. A missing file is created, with its folder.
pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    replace(path, content).with_context(|| cannot_write(path))
}

/// Creates a file atomically, unless its name is taken. Returns whether it was created.
pub fn write_new(path: &Path, content: &[u8]) -> Result<bool> {
    let temporary = write_beside(path, content).with_context(|| cannot_write(path))?;
    match temporary.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(failure).with_context(|| cannot_write(path)),
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", text::display_path(path))
}

fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let old_metadata = fs::metadata(path).ok();

    // A device or a pipe must be appended to, not replaced. So must a path such as `/dev/stderr`,
    // which may lead to a plain file when the stream is redirected.
    let is_special = old_metadata.as_ref().is_some_and(|metadata| !metadata.is_file());
    let is_stream = STREAM_PATHS.iter().any(|stream| path.starts_with(stream));
    if is_special || is_stream {
        let mut file = File::options().append(true).open(path)?;
        file.write_all(content)?;
        return Ok(());
    }

    // If the path is a link, its target is replaced and the link stays.
    let target = match fs::canonicalize(path) {
        Ok(target) => target,
        Err(_) => path::absolute(path)?,
    };
    let temporary = write_beside(&target, content)?;
    if let Some(old_metadata) = old_metadata {
        temporary.as_file().set_permissions(old_metadata.permissions())?;
    }
    temporary.persist(target)?;
    Ok(())
}

/// Writes a hidden temporary file in the folder of `path`, which is created if it is missing.
fn write_beside(path: &Path, content: &[u8]) -> Result<NamedTempFile> {
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;

    // `create_new` gives the usual permissions. A plain temporary file would be private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(content)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn write_replaces_a_file_and_write_new_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file");

        assert!(write_new(&path, b"first").unwrap());
        assert!(!write_new(&path, b"second").unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"first");

        write(&path, b"third").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"third");

        let files_in_folder = fs::read_dir(folder.path().join("new")).unwrap().count();
        assert_eq!(files_in_folder, 1);
    }
}
