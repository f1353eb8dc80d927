//! Finds a problem's helpers: `examples/<problem>-<role>`, in Rust, C++, C or Python.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cargo_metadata::{Package, Target};
use xtask_support::{text, walk};

use super::foreign::Foreign;
use super::language::{extension, is_header};
use super::loaded::Problem;
use super::role::Role;
use super::templates;
use crate::workspace::{folder_of, main_binary};

#[derive(Debug)]
pub enum Helper {
    Example(Target),
    Foreign(Foreign),
}

/// The extensions of what compilers and editors may leave beside a helper under its name.
const BY_PRODUCT_EXTENSIONS: [&str; 11] =
    ["", "o", "obj", "d", "exe", "out", "pdb", "pyc", "dSYM", "bak", "txt"];

impl Problem {
    /// The problem's helper for `role`. It is an error if there are several.
    pub fn helper(&self, role: Role) -> Result<Option<Helper>> {
        let suffix = role.suffix();
        let names: Vec<String> =
            self.helper_prefixes.iter().map(|prefix| format!("{prefix}-{suffix}")).collect();
        let mut examples = self.examples_named(&names);
        let mut paths = self.foreign_paths_named(&names, &examples);

        // A by-product with no helper beside it is kept, so that it gets an error.
        if !examples.is_empty() || !paths.iter().all(|path| is_by_product(path)) {
            paths.retain(|path| !is_by_product(path));
        }
        // An unedited template gives way to a helper that the user has added.
        if examples.len() + paths.len() > 1 {
            examples
                .retain(|example| !templates::is_untouched(example.src_path.as_std_path(), role));
        }

        match (&examples[..], &paths[..]) {
            ([], []) => Ok(self.library_helper(role)),
            (&[example], []) => Ok(Some(Helper::Example(example.clone()))),
            ([], [path]) => {
                let mut program = Foreign::helper(path, role)?;
                program.set_cpp_standard(self.table.cpp_standard(suffix));
                Ok(Some(Helper::Foreign(program)))
            }
            _ => {
                let mut shown = Vec::new();
                shown.extend(
                    examples
                        .iter()
                        .map(|example| text::display_path(example.src_path.as_std_path())),
                );
                shown.extend(paths.iter().map(|path| text::display_path(path)));
                bail!("{} are each a {}; keep one", shown.join(" and "), role.noun())
            }
        }
    }

    fn examples_named(&self, names: &[String]) -> Vec<&Target> {
        let targets = self.package.targets.iter();
        targets.filter(|target| target.is_example() && names.contains(&target.name)).collect()
    }

    /// The files and folders in `examples/` that have one of `names`, and hold none of `examples`.
    fn foreign_paths_named(&self, names: &[String], examples: &[&Target]) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for path in walk::children(&self.folder().join("examples")) {
            let has_name = names.iter().any(|name| path.file_stem() == Some(name.as_ref()));
            let is_example = examples.iter().any(|example| example.src_path.starts_with(&path));
            if has_name && !is_example && !is_note_or_editor_backup(&path) {
                paths.push(path);
            }
        }
        paths
    }

    /// A problem of Library Checker comes with a checker, and with no other helper.
    fn library_helper(&self, role: Role) -> Option<Helper> {
        if role != Role::Check {
            return None;
        }
        Some(Helper::Foreign(self.library()?.program("checker.cpp")))
    }
}

fn is_note_or_editor_backup(path: &Path) -> bool {
    extension(path) == "md" || extension(path).ends_with('~')
}

fn is_by_product(path: &Path) -> bool {
    let is_program_folder = path.is_dir() && extension(path).is_empty();
    is_header(path) || (BY_PRODUCT_EXTENSIONS.contains(&extension(path)) && !is_program_folder)
}

/// A warning for each file in `examples/` that looks like a checker, an interactor or a validator,
/// but whose name ties it to no target of the package.
pub fn stray_helper_warnings(package: &Package) -> Vec<String> {
    let mut prefixes = Vec::new();
    for target in &package.targets {
        prefixes.push(target.name.clone());
        prefixes.push(format!("{}-{}", package.name, target.name));
    }
    if main_binary(package).is_some() {
        prefixes.push(package.name.to_string());
    }

    let mut warnings = Vec::new();
    for path in walk::children(&folder_of(package).join("examples")) {
        if is_stray(&path, &prefixes) {
            warnings.push(format!(
                "{} is not used: a helper is named <problem>-check, -interact or -validate",
                text::display_path(&path)
            ));
        }
    }
    warnings
}

/// Whether the file's name sounds like a helper's, but is not one of `prefixes` with a role.
fn is_stray(path: &Path, prefixes: &[String]) -> bool {
    if is_header(path) || is_note_or_editor_backup(path) || extension(path) == "bak" {
        return false;
    }

    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if let Some((prefix, suffix)) = stem.rsplit_once('-')
        && prefixes.iter().any(|known| known == prefix)
        && Role::ALL.iter().any(|role| role.suffix() == suffix)
    {
        return false;
    }

    let before_dot = stem.split('.').next().unwrap_or_default();
    let last_word = before_dot.rsplit(['-', '_']).next().unwrap_or_default();
    matches!(last_word, "check" | "checker" | "interact" | "interactor" | "validate" | "validator")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misnamed_helper_is_a_stray() {
        let prefixes = ["sum".to_owned()];
        for name in ["checker.cpp", "sum_check.py", "sum-checker.rs", "other-interact.rs"] {
            assert!(is_stray(Path::new(name), &prefixes), "{name}");
        }
        for name in ["sum-check.cpp", "checker.h", "check.md", "check.rs~", "demo.rs"] {
            assert!(!is_stray(Path::new(name), &prefixes), "{name}");
        }
    }
}
