//! Which files a C or C++ helper is made of. Only the preprocessor knows, so its answer is cached for as
//! long as nothing changes that could bear on it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use xtask_support::files::{Stamp, digest, stamp};
use xtask_support::walk;

#[derive(Debug, Serialize, Deserialize)]
pub struct Headers {
    /// Each file that was read, and whether it is the system's.
    files: BTreeMap<PathBuf, bool>,
    /// A digest of the preprocessed text.
    #[serde(rename = "text")]
    pub text_digest: u64,
    /// A digest of all that the text depended on.
    #[serde(rename = "circumstances")]
    inputs_digest: u64,
}

impl Headers {
    /// Reads the output of a `command` that ran in `folder`.
    pub fn of(preprocessed: &[u8], command: &[String], folder: &Path) -> Self {
        let mut files = BTreeMap::new();
        for line in preprocessed.split(|&byte| byte == b'\n') {
            let Some((name, is_system)) = parse_line_marker(line) else { continue };
            let path = folder.join(name);
            if path.is_file() {
                // A file of the user's is marked as the system's wherever it uses one of the system's
                // macros. So a file counts as the system's only if all its markers say so.
                *files.entry(path).or_insert(true) &= is_system;
            }
        }
        let mut headers = Self { files, text_digest: digest(&preprocessed), inputs_digest: 0 };
        headers.inputs_digest = headers.digest_inputs(command, folder);
        headers
    }

    pub fn is_current(&self, command: &[String], folder: &Path) -> bool {
        self.inputs_digest == self.digest_inputs(command, folder)
    }

    /// The files that are not the system's.
    pub fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().filter(|&(_, is_system)| !is_system).map(|(path, _)| path.clone())
    }

    fn digest_inputs(&self, command: &[String], folder: &Path) -> u64 {
        let variables = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "PATH"].map(env::var_os);
        let [include_variables @ .., _path] = &variables;

        let mut contents = Vec::new();
        for (path, &is_system) in &self.files {
            // System headers are too many to read each time, so their dates stand in for them.
            let content =
                if is_system { digest(&stamp(path)) } else { digest(&fs::read(path).ok()) };
            contents.push(content);
        }

        let folder_stamps = self.folder_stamps(command, folder, include_variables);
        let neighbours = walk::files(folder).unwrap_or_default();
        let names: Vec<String> = neighbours.into_iter().map(|file| file.name).collect();
        digest(&(command, folder, &variables, contents, folder_stamps, names))
    }

    /// The dates of the folders that are searched for headers. A new header may hide one that was read,
    /// and it changes the date of the folder that gets it.
    fn folder_stamps(
        &self,
        command: &[String],
        folder: &Path,
        include_variables: &[Option<OsString>],
    ) -> Vec<Option<Stamp>> {
        let mut candidates = Vec::new();
        for argument in command {
            candidates.push(folder.join(argument.trim_start_matches("-I")));
        }
        for value in include_variables.iter().flatten() {
            candidates.extend(env::split_paths(value).map(|path| folder.join(path)));
        }
        for file in self.own_files() {
            if let Some(parent) = file.parent() {
                candidates.push(parent.to_owned());
            }
        }
        candidates.iter().filter(|path| path.is_dir()).map(|path| stamp(path)).collect()
    }
}

/// Reads a line such as `# 1 "a.h" 1 3`. It gives the file's name, and whether the flag 3 marks that as
/// the system's.
fn parse_line_marker(line: &[u8]) -> Option<(String, bool)> {
    let marker = str::from_utf8(line.strip_prefix(b"# ")?).ok()?;
    let (_, after_quote) = marker.split_once('"')?;
    let (name, flags) = after_quote.rsplit_once('"')?;
    // A name such as `<built-in>` is no file.
    if name.starts_with('<') {
        return None;
    }
    Some((name.replace(r"\\", r"\"), flags.contains('3')))
}

#[cfg(test)]
mod tests {
    use super::parse_line_marker;

    #[test]
    fn a_line_marker_names_a_file() {
        assert_eq!(parse_line_marker(br#"# 3 "a3.h" 1"#), Some(("a3.h".into(), false)));
        assert_eq!(parse_line_marker(br#"# 1 "c:\\b.h" 1 3"#), Some((r"c:\b.h".into(), true)));
        assert_eq!(parse_line_marker(br#"# 0 "<built-in>""#), None);
        assert_eq!(parse_line_marker(br#"puts("a.h");"#), None);
    }
}
