//! Lists the files below a folder, following links, and reports the entries that cannot be read.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::text;

pub struct Entry {
    /// The path from the folder, with `/` between its parts.
    pub name: String,
    pub path: PathBuf,
    /// Why it cannot be read, as with a link that leads nowhere.
    pub fault: Option<&'static str>,
}

#[derive(Clone, Copy, Default)]
pub struct Walk {
    pub shows_hidden: bool,
    /// Whether a link that leads out of the folder is a fault.
    pub stays_inside: bool,
}

/// The files below `folder`, skipping hidden ones and following links even out of the folder.
pub fn files(folder: &Path) -> Result<Vec<Entry>> {
    Walk::default().files(folder)
}

impl Walk {
    /// The files below `folder`, sorted by name. A missing folder has none.
    pub fn files(self, folder: &Path) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        if folder.exists() {
            self.visit(folder, "", &mut Vec::new(), &mut entries)?;
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    /// `above` has the real path of each folder on the way here.
    fn visit(
        self,
        folder: &Path,
        prefix: &str,
        above: &mut Vec<PathBuf>,
        entries: &mut Vec<Entry>,
    ) -> Result<()> {
        let unlisted = || format!("cannot list {}", text::short(folder));
        above.push(folder.canonicalize().with_context(unlisted)?);
        for entry in fs::read_dir(folder).with_context(unlisted)? {
            let entry = entry.with_context(unlisted)?;
            let (path, kind) = (entry.path(), entry.file_type().with_context(unlisted)?);
            let own_name = entry.file_name().to_string_lossy().into_owned();
            if own_name.starts_with('.') && !self.shows_hidden {
                continue;
            }
            let name = format!("{prefix}{own_name}");
            let fault = match kind.is_symlink().then(|| path.canonicalize()) {
                Some(Err(_)) => Some("is a link that leads nowhere"),
                Some(Ok(real)) if self.stays_inside && !real.starts_with(&above[0]) => {
                    Some("is a link that leads out of the package")
                }
                Some(Ok(real)) if above.iter().any(|it| it.starts_with(&real)) => {
                    Some("is a link that leads in a loop")
                }
                Some(Ok(real)) if real.is_file() || real.is_dir() => None,
                None if kind.is_file() || kind.is_dir() => None,
                _ => Some("is not a plain file"),
            };
            if fault.is_none() && (kind.is_dir() || kind.is_symlink() && path.is_dir()) {
                self.visit(&path, &format!("{name}/"), above, entries)?;
            } else {
                entries.push(Entry { name, path, fault });
            }
        }
        above.pop();
        Ok(())
    }
}
