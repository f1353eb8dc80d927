//! Answers from earlier runs, under `target/`.
//!
//! A key holds all that its answer depends on, so an entry cannot be stale. A damaged entry fails
//! its checksum, and files are replaced in one step. Any failure only costs the time to ask again.
//! Compiled crates are kept as whole folders, with no checksum.

use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;
use xtask_support::files::{self, Stamp, stamp};

/// When the cache has more entries than this, the older half is removed.
const MAX_ENTRIES: usize = 2000;

#[derive(Debug)]
pub struct Cache {
    folder: PathBuf,
    /// The size and modification time of this tool's executable. They are part of every key, since
    /// another build of the tool may mean something else by the same key.
    tool: Option<Stamp>,
}

/// A 128-bit hash as 32 hexadecimal digits.
pub fn digest(value: &impl Hash) -> String {
    let high = files::digest(&(0u8, value));
    let low = files::digest(&(1u8, value));
    format!("{high:016x}{low:016x}")
}

impl Cache {
    pub fn open(folder: PathBuf) -> Self {
        remove_old_entries(&folder);
        let tool = env::current_exe().ok().and_then(|executable| stamp(&executable));
        Self { folder, tool }
    }

    pub fn get<T: DeserializeOwned>(&self, key: &impl Hash) -> Option<T> {
        let json = self.get_bytes(key)?;
        serde_json::from_slice(&json).ok()
    }

    pub fn put(&self, key: &impl Hash, value: &impl Serialize) {
        if let Ok(json) = serde_json::to_vec(value) {
            self.put_bytes(key, &json);
        }
    }

    /// The answer from an earlier run, or else that of `ask`, which is then kept.
    pub fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Hash,
        ask: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(answer) = self.get(key) {
            return Ok(answer);
        }
        let answer = ask()?;
        self.put(key, &answer);
        Ok(answer)
    }

    pub fn get_bytes(&self, key: &impl Hash) -> Option<Vec<u8>> {
        let name = self.file_name(key);
        let contents = fs::read(self.folder.join(&name)).ok()?;

        // The file starts with its checksum, which is a digest and so as long as its name.
        let (stored_checksum, bytes) = contents.split_at_checked(name.len())?;
        if stored_checksum != checksum(&name, bytes).as_bytes() {
            return None;
        }
        Some(bytes.to_vec())
    }

    pub fn put_bytes(&self, key: &impl Hash, bytes: &[u8]) {
        // A failure only means that the next run has to ask again.
        _ = self.write_entry(&self.file_name(key), bytes);
    }

    /// The folder that `fill` makes for `key`. It replaces that of any other key in the same
    /// `slot`, since compiled crates are too large to keep for every edit.
    pub fn folder(
        &self,
        slot: &impl Hash,
        key: &impl Hash,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let all_slots = self.folder.with_file_name("bundle-crates");
        let slot = all_slots.join(digest(slot));
        let folder = slot.join(digest(key));
        if folder.is_dir() {
            return Ok(folder);
        }

        fs::create_dir_all(&slot)?;
        let fresh = tempfile::tempdir_in(&all_slots)?;
        fill(fresh.path())?;

        for other in fs::read_dir(&slot)?.flatten() {
            if other.path() != folder {
                _ = fs::remove_dir_all(other.path());
            }
        }
        // This fails if another run has just made the same folder, which will do as well.
        _ = fs::rename(fresh.path(), &folder);
        Ok(folder)
    }

    fn file_name(&self, key: &impl Hash) -> String {
        digest(&(self.tool, key))
    }

    fn write_entry(&self, name: &str, bytes: &[u8]) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(checksum(name, bytes).as_bytes())?;
        file.write_all(bytes)?;
        file.persist(self.folder.join(name))?;
        Ok(())
    }
}

/// The checksum covers the file's name too, so that an entry under another name is rejected.
fn checksum(name: &str, bytes: &[u8]) -> String {
    digest(&(name, bytes))
}

fn remove_old_entries(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    if paths.len() <= MAX_ENTRIES {
        return;
    }

    paths.sort_by_cached_key(|path| fs::metadata(path).and_then(|file| file.modified()).ok());
    for path in &paths[..paths.len() / 2] {
        _ = fs::remove_file(path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_or_misplaced_entry_is_no_entry() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(folder.path().to_owned());
        let path_of = |key: &str| folder.path().join(cache.file_name(&key));

        cache.put(&"one", &[17]);
        assert_eq!(cache.get(&"one"), Some([17]));

        fs::copy(path_of("one"), path_of("two")).unwrap();
        assert_eq!(cache.get::<[u8; 1]>(&"two"), None);

        let damaged = fs::read_to_string(path_of("one")).unwrap().replace("[17]", "[18]");
        fs::write(path_of("one"), damaged).unwrap();
        assert_eq!(cache.get::<[u8; 1]>(&"one"), None);

        fs::write(path_of("one"), "cut").unwrap();
        assert_eq!(cache.get_bytes(&"one"), None);
    }
}
