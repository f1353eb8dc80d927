//! Notices that a file has changed, by its dates or by a digest of its content.

use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::SystemTime;

/// The size of a file and the time when it was last modified.
pub type Stamp = (u64, SystemTime);

/// Returns `None` if the file is missing or its metadata cannot be read.
pub fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    let modified = metadata.modified().ok()?;
    Some((metadata.len(), modified))
}

/// A quick hash that is the same in each run, but may differ in another build of the tool.
pub fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// SHA-256 in hexadecimal, for a digest that outlives this build of the tool.
pub fn sha256(bytes: &[u8]) -> String {
    let hash = hmac_sha256::Hash::hash(bytes);
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether a file was written or moved to its path between `moment` and now.
pub fn has_changed_since(path: &Path, moment: SystemTime) -> bool {
    let Ok(metadata) = fs::metadata(path) else {
        return false;
    };
    let Some(changed) = change_time(&metadata) else {
        return false;
    };
    moment <= changed && changed < SystemTime::now()
}

/// The file's `ctime`. Unlike the modification time, it cannot be set back.
#[cfg(unix)]
fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    use std::time::Duration;

    let since_epoch = Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32);
    Some(SystemTime::UNIX_EPOCH + since_epoch)
}

/// Only Unix keeps a `ctime`, so the modification time has to do.
#[cfg(not(unix))]
fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sha256_gives_the_standards_example() {
        let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(sha256(b"abc"), expected);
    }
}
