//! Lists the files below a folder, following links, and reports the entries that cannot be read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::text;

const MOST_ENTRIES: usize = 200_000;
/// A few links to folders can multiply each other, and each is slow to follow.
const MOST_LINKED_FOLDERS: usize = 2000;
const LOOP: &str = "is a link that leads in a loop";

#[derive(Debug)]
pub struct Entry {
    /// The path from the folder, with `/` between its parts.
    pub name: String,
    pub path: PathBuf,
    /// Why it cannot be read, as with a link that leads nowhere.
    pub fault: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Walk {
    pub shows_hidden: bool,
    /// Whether a link that leads out of the folder is a fault.
    pub stays_inside: bool,
}

/// What lies directly in `folder`, by name. One that cannot be read has nothing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()));
    paths.sort();
    paths
}

/// The files below `folder`, skipping hidden ones and following links even out of the folder.
pub fn files(folder: &Path) -> Result<Vec<Entry>> {
    Walk::default().files(folder)
}

impl Walk {
    /// The files below `folder`, sorted by name. A missing folder has none.
    pub fn files(self, folder: &Path) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        if !folder.exists() {
            return Ok(entries);
        }
        let unlisted = || format!("cannot list {}", text::short(folder));
        let root = folder.join(".").canonicalize().with_context(unlisted)?;
        let mut walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        let mut linked_folders = 0;
        for number in 1.. {
            let Some(found) = walk.next() else { break };
            ensure!(
                number <= MOST_ENTRIES,
                "{} has over {MOST_ENTRIES} entries",
                text::short(folder)
            );
            let (path, fault) = match &found {
                Ok(entry) => (entry.path(), self.fault(entry, &root)),
                Err(error) => match error.path() {
                    Some(path) if error.loop_ancestor().is_some() => (path, Some(LOOP)),
                    Some(path) if path.is_symlink() && !path.exists() => {
                        (path, Some("is a link that leads nowhere"))
                    }
                    _ => return found.map(|_| entries).with_context(unlisted),
                },
            };
            let parts =
                Vec::from_iter(path.strip_prefix(folder)?.iter().map(|it| it.to_string_lossy()));
            let is_shown = self.shows_hidden || !parts.iter().any(|it| it.starts_with('.'));
            let is_folder = found.as_ref().is_ok_and(|it| it.file_type().is_dir());
            linked_folders += usize::from(is_folder && path.is_symlink());
            ensure!(
                linked_folders <= MOST_LINKED_FOLDERS,
                "{} has over {MOST_LINKED_FOLDERS} links to folders",
                text::short(folder)
            );
            if is_folder && (fault.is_some() || !is_shown) {
                walk.skip_current_dir();
            }
            if is_shown && (fault.is_some() || !is_folder) {
                entries.push(Entry { name: parts.join("/"), path: path.to_owned(), fault });
            }
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    /// `root` is the real path of the folder that is walked.
    fn fault(self, entry: &DirEntry, root: &Path) -> Option<&'static str> {
        let mut above =
            entry.path().ancestors().skip(1).take(entry.depth()).flat_map(Path::canonicalize);
        match entry.path_is_symlink().then(|| entry.path().canonicalize()) {
            Some(Ok(real)) if self.stays_inside && !real.starts_with(root) => {
                Some("is a link that leads out of the package")
            }
            Some(Ok(real)) if above.any(|it| it.starts_with(&real)) => Some(LOOP),
            _ if entry.file_type().is_file() || entry.file_type().is_dir() => None,
            _ => Some("is not a plain file"),
        }
    }
}
