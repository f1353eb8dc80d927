//! What a C or C++ helper is made of. Only the preprocessor knows, so its answer is kept for as long
//! as nothing changes that could bear on it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xtask_support::files::{digest, stamp};
use xtask_support::walk;

#[derive(Debug, Serialize, Deserialize)]
pub struct Headers {
    /// Each file that was read, and whether it is the system's.
    files: BTreeMap<PathBuf, bool>,
    /// A digest of the preprocessed text.
    pub text: u64,
    /// A digest of all that the text depended on.
    circumstances: u64,
}

impl Headers {
    /// Reads the output of a `command` that ran in `folder`. Lines such as `# 1 "a.h" 1` name the
    /// files, and the flag 3 marks the system's.
    pub fn of(preprocessed: &[u8], command: &[String], folder: &Path) -> Self {
        let files = preprocessed.split(|&it| it == b'\n').filter_map(|line| {
            let (_, marker) = str::from_utf8(line.strip_prefix(b"# ")?).ok()?.split_once('"')?;
            let (name, flags) = marker.rsplit_once('"')?;
            let path = folder.join(name.replace(r"\\", r"\"));
            (!name.starts_with('<') && path.is_file()).then(|| (path, flags.contains('3')))
        });
        // A file of the user's is marked as the system's wherever it uses one of the system's macros.
        let mut all = BTreeMap::new();
        files.for_each(|(path, is_system)| *all.entry(path).or_insert(true) &= is_system);
        let mut headers = Self { files: all, text: digest(&preprocessed), circumstances: 0 };
        headers.circumstances = headers.circumstances_now(command, folder);
        headers
    }

    pub fn is_current(&self, command: &[String], folder: &Path) -> bool {
        self.circumstances == self.circumstances_now(command, folder)
    }

    pub fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().filter(|&(_, is_system)| !is_system).map(|(path, _)| path.clone())
    }

    fn circumstances_now(&self, command: &[String], folder: &Path) -> u64 {
        let variables =
            ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "PATH"].map(std::env::var_os);
        // System headers are too many to read each time, so their dates stand in for them.
        let contents = self.files.iter().map(|(path, &is_system)| {
            if is_system { digest(&stamp(path)) } else { digest(&fs::read(path).ok()) }
        });
        // A new header may hide one that was read. It changes the date of the folder that gets it.
        let on_paths = variables[..3].iter().flatten().flat_map(std::env::split_paths);
        let named = command
            .iter()
            .map(|it| it.trim_start_matches("-I").into())
            .chain(on_paths)
            .map(|it: PathBuf| folder.join(it));
        let beside = self.own_files().filter_map(|it| Some(it.parent()?.to_owned()));
        let dates = named.chain(beside).filter(|it| it.is_dir()).map(|it| stamp(&it));
        let names = walk::files(folder).unwrap_or_default().into_iter().map(|it| it.name);
        digest(&(
            command,
            folder,
            &variables,
            Vec::from_iter(contents),
            Vec::from_iter(dates),
            Vec::from_iter(names),
        ))
    }
}
