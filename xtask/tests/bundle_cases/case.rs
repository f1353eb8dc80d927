//! Reads the files in `tests/cases`.
//!
//! Each is an [`archive`] of a workspace. These files in the archive are meant for the test:
//!
//! | File | Holds |
//! |---|---|
//! | `expected.txt` | what the program prints |
//! | `refusal.txt` | phrases of the error, one to a line, if the program must not bundle |
//! | `flags.txt` | more arguments for `xtask bundle` |
//! | `judge-has.txt` | the dependencies that the bundle is built with |
//! | `test.toml` | the [`Settings`] |
//!
//! A case that uses registry crates has a lock file of its own name in `tests/locks`.

use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::support::archive;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// Why the case is left out of a plain `cargo test`.
    pub not_quick: Option<String>,
    /// Whether the case uses registry crates, and so needs a lock file.
    pub registry: bool,
    pub max_minified_bytes: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub archive: String,
    pub settings: Settings,
}

impl Case {
    /// Every case, in the order of the names.
    pub fn load_all() -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
        let mut cases = Vec::new();
        for entry in fs::read_dir(folder).unwrap() {
            cases.push(Self::load(&entry.unwrap().path()));
        }
        assert!(!cases.is_empty(), "tests/cases is empty");
        cases.sort_by(|left, right| left.name.cmp(&right.name));
        cases
    }

    fn load(path: &Path) -> Self {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let archive = fs::read_to_string(path).unwrap();
        let settings = find_file(&archive, "test.toml").unwrap_or_default();
        let settings = toml_edit::de::from_str(settings)
            .unwrap_or_else(|error| panic!("test.toml of {name}: {error}"));
        Self { name, archive, settings }
    }

    /// The content of a file in the case's archive.
    pub fn file(&self, path: &str) -> Option<&str> {
        find_file(&self.archive, path)
    }
}

fn find_file<'a>(archive: &'a str, path: &str) -> Option<&'a str> {
    let file = archive::files(archive).into_iter().find(|file| file.path == path)?;
    Some(file.content)
}
