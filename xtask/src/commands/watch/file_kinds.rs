//! Tells from a file's path what a change of it means to a watch.

use std::path::Path;

use xtask_runner::problem::{Language, is_included};

/// Whether a change of the file may change a program. Other files are ignored unless they are
/// cases or a build reads them, since one may be a log that the run itself writes.
pub fn is_source(path: &Path) -> bool {
    is_code(path) || is_among_helpers(path)
}

/// Whether it is a file that a helper may read, or write, as it runs.
pub fn is_helper_data(path: &Path) -> bool {
    is_among_helpers(path) && !is_code(path) && !path.is_dir()
}

/// Whether it is a hidden file, a folder of snapshots, or a file that an editor makes as it saves.
pub fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_hidden = name.starts_with('.') && name != ".cargo";
    // Vim makes a file called 4913 to see whether it can write to the folder.
    let is_editor_file = name.starts_with('#')
        || name == "4913"
        || ["~", ".swp", ".tmp", "___"].iter().any(|suffix| name.ends_with(suffix));
    is_hidden || is_editor_file || name == "snapshots"
}

fn is_code(path: &Path) -> bool {
    let is_script = (path.ends_with("build") || path.ends_with("run")) && is_among_helpers(path);
    let is_settings =
        path.extension().is_some_and(|extension| extension == "toml" || extension == "yml");
    is_script || is_settings || Language::of(path).is_some() || is_included(path)
}

/// Whether it lies in a crate's `examples/`.
fn is_among_helpers(path: &Path) -> bool {
    path.ancestors()
        .any(|folder| folder.ends_with("examples") && folder.with_file_name("Cargo.toml").is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_of_editors_are_ignored() {
        for path in ["src/.main.rs.swp", "src/main.rs~", "src/#main.rs#", "src/4913", ".git"] {
            assert!(is_ignored(Path::new(path)), "{path}");
        }
        for path in ["src/main.rs", ".cargo", "fixtures/a/4913.in"] {
            assert!(!is_ignored(Path::new(path)), "{path}");
        }
    }
}
