//! Reads the `.d` files in which rustc and Cargo list what a build has read. They have Make's syntax:
//!
//! ```text
//! target/debug/solver: src/main.rs src/my\ notes.txt
//! # env-dep:CARGO_PKG_NAME=solver
//! ```

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The text of the `.d` file that lies beside a compiled file, if there is one.
pub fn beside(compiled: &Path) -> Option<String> {
    let stem = compiled.file_stem()?.to_str()?;

    // The list for `libname.rlib` is `name.d`. An executable's own name may start with `lib`.
    let is_library = compiled.extension().is_some_and(|extension| extension != "exe");
    if is_library
        && let Some(crate_name) = stem.strip_prefix("lib")
        && let Some(text) = read_sibling(compiled, crate_name)
    {
        return Some(text);
    }

    if let Some(text) = read_sibling(compiled, stem) {
        return Some(text);
    }

    // Cargo renames a build script, but gives it a folder to itself.
    if stem.starts_with("build-script-") {
        return read_any_in(compiled.parent()?);
    }
    None
}

/// Reads `STEM.d` in the folder of `compiled`.
fn read_sibling(compiled: &Path, stem: &str) -> Option<String> {
    let path = compiled.with_file_name(format!("{stem}.d"));
    fs::read_to_string(path).ok()
}

/// Reads the first readable `.d` file in a folder.
fn read_any_in(folder: &Path) -> Option<String> {
    for entry in folder.read_dir().ok()?.flatten() {
        let path = entry.path();
        let is_dep_info = path.extension().is_some_and(|extension| extension == "d");
        if is_dep_info && let Ok(text) = fs::read_to_string(path) {
            return Some(text);
        }
    }
    None
}

/// The files that the build has read, from the text of a `.d` file.
pub fn files(text: &str) -> BTreeSet<PathBuf> {
    // A space within a name is escaped, and one between names is not. No name has a NUL, so that
    // stands for an escaped space until the names are split.
    let text = text.replace("\\ ", "\0");

    let mut files = BTreeSet::new();
    for line in text.lines() {
        if line.starts_with('#') {
            continue;
        }
        let Some((_target, sources)) = line.split_once(": ") else {
            continue;
        };
        for name in sources.split(' ') {
            if !name.is_empty() {
                files.insert(PathBuf::from(name.replace('\0', " ")));
            }
        }
    }
    files
}

/// The names and values of the environment variables that the build has read and found set. Only
/// rustc's own `.d` files list them.
pub fn variables(text: &str) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    for line in text.lines() {
        if let Some(assignment) = line.strip_prefix("# env-dep:")
            && let Some((name, value)) = assignment.split_once('=')
        {
            variables.push((name.to_owned(), unescape(value)));
        }
    }
    variables
}

/// Undoes the escapes `\\`, `\n` and `\r`.
fn unescape(value: &str) -> String {
    // Splitting at `\\` first keeps its second backslash from starting another escape.
    let mut parts = Vec::new();
    for part in value.split(r"\\") {
        parts.push(part.replace(r"\n", "\n").replace(r"\r", "\r"));
    }
    parts.join(r"\")
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEP_INFO: &str = r"out/a.d: src/main.rs src/my\ notes.txt

out/a: src/main.rs C:\lib\b.rs

src/main.rs:

# env-dep:GREETING=say: a=b\nc\\n
# env-dep:UNSET
";

    #[test]
    fn each_source_is_listed_once() {
        let expected = [r"C:\lib\b.rs", "src/main.rs", "src/my notes.txt"].map(PathBuf::from);
        assert_eq!(files(DEP_INFO), BTreeSet::from(expected));
    }

    #[test]
    fn a_variable_that_is_set_is_listed_without_escapes() {
        assert_eq!(variables(DEP_INFO), [("GREETING".to_owned(), "say: a=b\nc\\n".to_owned())]);
    }

    #[test]
    fn only_a_library_loses_its_prefix() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("ra.d"), "of ra").unwrap();
        fs::write(folder.path().join("libra.d"), "of libra").unwrap();

        assert_eq!(beside(&folder.path().join("libra.rlib")).unwrap(), "of ra");
        assert_eq!(beside(&folder.path().join("libra.exe")).unwrap(), "of libra");
        assert_eq!(beside(&folder.path().join("libra")).unwrap(), "of libra");
    }

    #[test]
    fn only_a_build_script_takes_a_list_of_another_name() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("build_script_build-1f.d"), "of the script").unwrap();

        assert_eq!(beside(&folder.path().join("build-script-build")).unwrap(), "of the script");
        assert_eq!(beside(&folder.path().join("solver")), None);
    }
}
