//! Tells one version of a problem's scoring helpers from another.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xtask_support::{files, walk};

use crate::problem::{Helper, Problem, Role};

/// A digest of the helpers that give the scores, which is the same on any machine. `None` if there
/// is no such helper.
pub fn digest(problem: &Problem) -> Result<Option<String>> {
    let mut paths = Vec::new();
    for role in [Role::Check, Role::Interact] {
        match problem.helper(role)? {
            Some(Helper::Example(example)) => {
                paths.extend(with_own_folder(example.src_path.into())?)
            }
            Some(Helper::Foreign(program)) => {
                paths.extend(with_own_folder(program.folder.join(&program.sources[0]))?);
                paths.extend(shared_code(problem));
            }
            None => {}
        }
    }
    if paths.is_empty() {
        return Ok(None);
    }
    let mut all = problem.table.checker_args.join("\n").into_bytes();
    for path in paths {
        // Git may change line ends.
        all.extend(files::with_lf(files::read(&path)?));
    }
    Ok(Some(files::sha256(&all)[..16].to_owned()))
}

/// A helper's main file, or all the code in its folder if it has one in `examples/`.
fn with_own_folder(main: PathBuf) -> Result<Vec<PathBuf>> {
    let is_own = |folder: &&Path| folder.parent().is_some_and(|it| it.ends_with("examples"));
    let Some(folder) = main.ancestors().skip(1).find(is_own) else { return Ok(vec![main]) };
    let code = folder.join("src");
    let entries = walk::files(if code.is_dir() { &code } else { folder })?;
    Ok(entries.into_iter().map(|entry| entry.path).collect())
}

/// The headers and the Python modules beside the helpers. A helper itself has a `-` in its name.
fn shared_code(problem: &Problem) -> Vec<PathBuf> {
    let mut paths = walk::entries(&problem.folder().join("examples"));
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        [".h", ".hh", ".hpp"].iter().any(|ending| name.ends_with(ending))
            || (name.ends_with(".py") && !name.contains('-'))
    });
    paths
}
