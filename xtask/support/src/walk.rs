//! Lists the files below a folder, following links, and reports those that cannot be read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::text;

const MAX_ENTRIES: usize = 200_000;

/// A few links to folders can multiply each other, and each is slow to follow.
const MAX_LINKED_FOLDERS: usize = 2000;

const LINK_IN_LOOP: &str = "is a link that leads in a loop";
const LINK_TO_NOWHERE: &str = "is a link that leads nowhere";
const LINK_TO_OUTSIDE: &str = "is a link that leads out of the package";
const NOT_A_FILE: &str = "is not a plain file";

/// A file that a walk has found, or something in its place that cannot be read.
#[derive(Debug)]
pub struct FoundFile {
    /// The path from the walked folder, with `/` between its parts.
    pub name: String,
    pub path: PathBuf,
    /// Why it cannot be read, in words that follow its name: "is a link that leads nowhere".
    pub fault: Option<&'static str>,
}

/// The options of a walk.
#[derive(Clone, Copy, Debug, Default)]
pub struct Walk {
    /// Whether to include the files and folders whose names start with a dot.
    pub shows_hidden: bool,
    /// Whether a link that leads out of the walked folder is a fault.
    pub stays_inside: bool,
}

/// A file, a folder or a broken link that a walk has come to.
#[derive(Debug)]
struct Visit {
    path: PathBuf,
    is_folder: bool,
    fault: Option<&'static str>,
}

/// The files and folders that lie directly in `folder`, sorted by name. A folder that cannot be
/// read counts as empty.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let Ok(listing) = folder.read_dir() else {
        return Vec::new();
    };
    let mut paths: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// [`Walk::files`] with the usual options: it skips hidden files, and follows links even out of
/// the folder.
pub fn files(folder: &Path) -> Result<Vec<FoundFile>> {
    Walk::default().files(folder)
}

impl Walk {
    /// The files at any depth below `folder`, sorted by name. A missing folder counts as empty.
    pub fn files(self, folder: &Path) -> Result<Vec<FoundFile>> {
        if !folder.exists() {
            return Ok(Vec::new());
        }
        // With the dot, this fails for a path that is not a folder.
        let real_root = folder.join(".").canonicalize().with_context(|| cannot_list(folder))?;

        let mut files = Vec::new();
        let mut entry_count = 0;
        let mut linked_folder_count = 0;
        let mut walker = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        while let Some(step) = walker.next() {
            entry_count += 1;
            ensure!(
                entry_count <= MAX_ENTRIES,
                "{} has over {MAX_ENTRIES} entries",
                text::display_path(folder)
            );

            let Visit { path, is_folder, fault } = match step {
                Ok(entry) => self.visit(entry, &real_root),
                Err(error) => visit_broken_link(error).with_context(|| cannot_list(folder))?,
            };
            let relative = path.strip_prefix(folder)?;

            if is_folder && path.is_symlink() {
                linked_folder_count += 1;
                ensure!(
                    linked_folder_count <= MAX_LINKED_FOLDERS,
                    "{} has over {MAX_LINKED_FOLDERS} links to folders",
                    text::display_path(folder)
                );
            }

            let is_shown = self.shows_hidden || !is_hidden(relative);
            let has_fault = fault.is_some();
            if is_folder && (has_fault || !is_shown) {
                walker.skip_current_dir();
            }
            if is_shown && (has_fault || !is_folder) {
                files.push(FoundFile { name: text::slashed(relative), path, fault });
            }
        }

        files.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(files)
    }

    /// `real_root` is the canonical path of the walked folder.
    fn visit(self, entry: DirEntry, real_root: &Path) -> Visit {
        let fault = self.fault(&entry, real_root);
        let is_folder = entry.file_type().is_dir();
        Visit { path: entry.into_path(), is_folder, fault }
    }

    fn fault(self, entry: &DirEntry, real_root: &Path) -> Option<&'static str> {
        if entry.path_is_symlink()
            && let Ok(target) = entry.path().canonicalize()
        {
            if self.stays_inside && !target.starts_with(real_root) {
                return Some(LINK_TO_OUTSIDE);
            }
            if leads_above_walk(entry, &target) {
                return Some(LINK_IN_LOOP);
            }
        }

        let file_type = entry.file_type();
        if file_type.is_file() || file_type.is_dir() { None } else { Some(NOT_A_FILE) }
    }
}

fn cannot_list(folder: &Path) -> String {
    format!("cannot list {}", text::display_path(folder))
}

fn is_hidden(relative: &Path) -> bool {
    relative.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// Turns an error about a link that cannot be followed into a fault. Any other error is returned.
fn visit_broken_link(error: walkdir::Error) -> walkdir::Result<Visit> {
    let Some(path) = error.path() else {
        return Err(error);
    };
    let fault = if error.loop_ancestor().is_some() {
        LINK_IN_LOOP
    } else if path.is_symlink() && !path.exists() {
        LINK_TO_NOWHERE
    } else {
        return Err(error);
    };
    Ok(Visit { path: path.to_owned(), is_folder: false, fault: Some(fault) })
}

/// Whether a link's canonical `target` contains a folder that the walk went through to reach it.
///
/// walkdir only notices a link to one of those folders themselves. It would follow a link to a
/// folder above the root, such as `..` or `/`, and list all that lies there.
fn leads_above_walk(link: &DirEntry, target: &Path) -> bool {
    let walked_folders = link.path().ancestors().skip(1).take(link.depth());
    for folder in walked_folders {
        if let Ok(real_folder) = folder.canonicalize()
            && real_folder.starts_with(target)
        {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;

    fn folder_with(names: &[&str]) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    /// The name of each file that is found, followed by its fault if it has one.
    fn listing(walk: Walk, folder: &Path) -> Vec<String> {
        let mut lines = Vec::new();
        for file in walk.files(folder).unwrap() {
            match file.fault {
                Some(fault) => lines.push(format!("{} {fault}", file.name)),
                None => lines.push(file.name),
            }
        }
        lines
    }

    #[test]
    fn files_are_sorted_and_hidden_ones_are_shown_on_request() {
        let folder = folder_with(&["b", "a/z", "a/.y", ".git/x"]);
        assert_eq!(listing(Walk::default(), folder.path()), ["a/z", "b"]);

        let with_hidden = Walk { shows_hidden: true, ..Walk::default() };
        assert_eq!(listing(with_hidden, folder.path()), [".git/x", "a/.y", "a/z", "b"]);
    }

    #[test]
    fn a_missing_folder_counts_as_empty() {
        let folder = folder_with(&[]);
        let missing = folder.path().join("missing");
        assert!(files(&missing).unwrap().is_empty());
        assert!(children(&missing).is_empty());
    }

    #[cfg(unix)]
    mod links {
        use std::os::unix::fs::symlink;

        use super::*;

        #[test]
        fn a_link_to_nowhere_to_the_root_or_above_it_is_a_fault() {
            let folder = folder_with(&["root/file", "neighbour"]);
            let root = folder.path().join("root");
            symlink("missing", root.join("broken")).unwrap();
            symlink(".", root.join("here")).unwrap();
            symlink("..", root.join("up")).unwrap();

            let expected = [
                "broken is a link that leads nowhere",
                "file",
                "here is a link that leads in a loop",
                "up is a link that leads in a loop",
            ];
            assert_eq!(listing(Walk::default(), &root), expected);
        }

        #[test]
        fn a_link_out_of_the_folder_is_followed_unless_the_walk_stays_inside() {
            let folder = folder_with(&["root/file", "other/case"]);
            let root = folder.path().join("root");
            symlink("../other", root.join("link")).unwrap();
            assert_eq!(listing(Walk::default(), &root), ["file", "link/case"]);

            let inside = Walk { stays_inside: true, ..Walk::default() };
            let expected = ["file", "link is a link that leads out of the package"];
            assert_eq!(listing(inside, &root), expected);
        }

        #[test]
        fn two_thousand_links_to_folders_are_allowed_and_no_more() {
            let folder = folder_with(&["target/file"]);
            for number in 0..2000 {
                symlink("target", folder.path().join(number.to_string())).unwrap();
            }
            assert_eq!(files(folder.path()).unwrap().len(), 2001);

            symlink("target", folder.path().join("last")).unwrap();
            let error = files(folder.path()).unwrap_err().to_string();
            assert!(error.ends_with("has over 2000 links to folders"), "{error}");
        }
    }
}
