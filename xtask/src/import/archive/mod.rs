//! The files of a package, in a folder or a zip. No file outside the package can be read through it.

mod members;
mod paths;
mod zip_directory;
mod zip_listing;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use xtask_support::files;
use xtask_support::walk::Walk;

use self::members::{Member, Members};
pub use self::paths::{file_name, resolve};
use self::zip_listing::{MAX_UNPACKED_BYTES, Zip};

/// The size limit for a file that is read into memory, such as `problem.yaml`.
const MAX_TEXT_BYTES: u64 = 16 << 20;

#[derive(Debug)]
pub struct Archive {
    /// The name of the package's folder or zip.
    pub name: String,
    members: Members,
    zip: Option<Zip>,
    /// How many more bytes may be taken from the zip, whatever its directory claims.
    remaining_bytes: u64,
    /// The folder for generated files, which the package itself lacks.
    scratch: Option<TempDir>,
}

impl Archive {
    /// Opens a folder or a zip. The package's root is the outermost folder that has a file named in
    /// `marks`, at most one level down.
    pub fn open(path: &Path, marks: &[&str]) -> Result<Self> {
        let real_path = path.canonicalize()?;
        let mut archive = if real_path.is_dir() {
            let name = real_path.file_name().unwrap_or_default();
            Self::new(&name.to_string_lossy(), list_folder(&real_path)?, None)
        } else {
            let name = path.file_stem().unwrap_or_default();
            let (zip, members) = zip_listing::open(path)?;
            Self::new(&name.to_string_lossy(), members, Some(zip))
        };

        if let Some(root) = archive.inner_root(marks)? {
            archive.members = archive.members.subtree(&root);
            archive.name = root;
        }
        Ok(archive)
    }

    fn new(name: &str, members: Members, zip: Option<Zip>) -> Self {
        Self {
            name: name.to_owned(),
            members,
            zip,
            remaining_bytes: MAX_UNPACKED_BYTES,
            scratch: None,
        }
    }

    /// The folder one level down that has one of `marks`, unless the top level has one itself.
    fn inner_root(&self, marks: &[&str]) -> Result<Option<String>> {
        if marks.iter().any(|mark| self.has(mark)) {
            return Ok(None);
        }

        let mut roots = Vec::new();
        for path in self.files() {
            if let Some((folder, file)) = path.split_once('/')
                && marks.contains(&file)
            {
                roots.push(folder.to_owned());
            }
        }
        roots.dedup();
        ensure!(
            roots.len() < 2,
            "it holds several packages; import them one by one: {}",
            roots.join(", ")
        );
        Ok(roots.pop())
    }

    pub fn has(&self, name: &str) -> bool {
        self.members.get(name).is_some()
    }

    /// The path of every file, in order.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.members.names()
    }

    /// The files below `folder`, in order, as paths from that folder.
    pub fn files_in(&self, folder: &str) -> Vec<String> {
        self.members.below(folder).map(|(name, _)| name.to_owned()).collect()
    }

    /// Creates a folder in `parent`, which is deleted when the archive is dropped.
    pub fn scratch_in(&mut self, parent: &Path) -> Result<PathBuf> {
        let scratch = tempfile::tempdir_in(parent)?;
        let path = scratch.path().to_owned();
        self.scratch = Some(scratch);
        Ok(path)
    }

    /// Lists the file at `path` as if the package had it under `name`.
    pub fn add_file(&mut self, path: PathBuf, name: String) {
        self.members.add(name, Member::OnDisk(path));
    }

    /// Lists a file under another name. Nothing changes on disk.
    pub fn rename(&mut self, old: &str, new: String) {
        if let Some(member) = self.members.remove(old) {
            self.members.add(new, member);
        }
    }

    /// Fails if the file or folder `name`, or anything below it, must not be read.
    pub fn ensure_readable(&self, name: &str) -> Result<()> {
        if let Some(Member::Unreadable(reason)) = self.members.get(name) {
            bail!("{name} {reason}");
        }
        for (inner_name, member) in self.members.below(name) {
            if let Member::Unreadable(reason) = member {
                bail!("{name}/{inner_name} {reason}");
            }
        }
        Ok(())
    }

    /// Reads a small file into memory.
    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_at_most(name, &mut bytes, MAX_TEXT_BYTES)
            .with_context(|| format!("cannot take {name}"))?;
        Ok(bytes)
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        let decoded = files::decode(self.bytes(name)?);
        String::from_utf8(decoded).with_context(|| format!("{name} is not UTF-8"))
    }

    /// Copies a file of any size. All copies from one zip share a limit, and a folder has none.
    pub fn copy(&mut self, name: &str, sink: &mut dyn Write) -> Result<()> {
        let max_bytes = if self.zip.is_some() { self.remaining_bytes } else { u64::MAX - 1 };
        let length = self
            .copy_at_most(name, sink, max_bytes)
            .with_context(|| format!("cannot take {name}"))?;
        self.remaining_bytes = self.remaining_bytes.saturating_sub(length);
        Ok(())
    }

    /// Returns the number of bytes copied.
    fn copy_at_most(&mut self, name: &str, sink: &mut dyn Write, max_bytes: u64) -> Result<u64> {
        let mut stated_length = max_bytes;
        let source: Box<dyn Read> = match (self.members.get(name), &mut self.zip) {
            (Some(Member::OnDisk(path)), _) => Box::new(File::open(path)?),
            (Some(Member::Zipped { index }), Some(zip)) => {
                let file = zip.by_index(*index)?;
                stated_length = max_bytes.min(file.size());
                Box::new(file)
            }
            (Some(Member::Unreadable(reason)), _) => bail!("it {reason}"),
            _ => bail!("the package has no such file"),
        };

        // One byte more than is allowed shows that the file is too long.
        let length = io::copy(&mut source.take(stated_length + 1), sink)?;
        ensure!(length <= max_bytes, "it is over {} MiB", max_bytes >> 20);
        ensure!(length <= stated_length, "it is longer than the zip says");
        Ok(length)
    }
}

fn list_folder(root: &Path) -> Result<Members> {
    let walk = Walk { shows_hidden: true, stays_inside: true };
    let mut members = Members::default();
    for file in walk.files(root)? {
        let member = match file.fault {
            Some(reason) => Member::Unreadable(reason),
            None => Member::OnDisk(file.path),
        };
        members.add(file.name, member);
    }
    Ok(members)
}

#[cfg(test)]
impl Archive {
    /// A package in a temporary folder, from the path and the text of each file.
    pub fn of_files(contents: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in contents {
            files::write(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        let mut archive = Self::open(folder.path(), &[]).unwrap();
        archive.scratch = Some(folder);
        archive
    }
}
