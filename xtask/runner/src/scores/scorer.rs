//! Tells one version of a problem's scoring helpers from another.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xtask_support::{files, walk};

use crate::problem::{Helper, Problem, Role, is_header};

/// A digest of the helpers that give the scores, which is the same on any machine. `None` if there
/// is no such helper.
pub fn scorer_digest(problem: &Problem) -> Result<Option<String>> {
    let mut paths = Vec::new();
    for role in [Role::Check, Role::Interact] {
        match problem.helper(role)? {
            Some(Helper::Example(example)) => {
                let own = with_own_folder(example.src_path.into())?;
                let library = library_used_by(&own, problem)?;
                paths.extend(own);
                paths.extend(library);
            }
            Some(Helper::Foreign(program)) => {
                paths.extend(with_own_folder(program.folder.join(&program.sources[0]))?);
                paths.extend(shared_code(problem)?);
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

/// The files of the package's library, if one of `sources` names it.
fn library_used_by(sources: &[PathBuf], problem: &Problem) -> Result<Vec<PathBuf>> {
    let targets = &problem.package.targets;
    let Some(library) = targets.iter().find(|target| target.is_lib()) else {
        return Ok(Vec::new());
    };
    let mut code = String::new();
    for path in sources {
        code += &String::from_utf8_lossy(&files::read(path)?);
    }
    let is_library = |(at, _): (usize, &str)| {
        !code[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_')
    };
    if !code.match_indices(&format!("{}::", library.name)).any(is_library) {
        return Ok(Vec::new());
    }
    let folder = library.src_path.parent().map_or(problem.folder(), |folder| folder.as_std_path());
    let mut entries = walk::files(folder)?;
    entries.retain(|entry| {
        let is_program =
            targets.iter().any(|target| target.is_bin() && target.src_path == entry.path);
        entry.name.ends_with(".rs") && !is_program && !entry.name.starts_with("bin/")
    });
    Ok(entries.into_iter().map(|entry| entry.path).collect())
}

/// The headers and the Python modules beside the helpers. A helper itself has a `-` in its name.
fn shared_code(problem: &Problem) -> Result<Vec<PathBuf>> {
    let mut entries = walk::files(&problem.folder().join("examples"))?;
    entries.retain(|walk::Entry { name, .. }| {
        let (top, is_nested) =
            name.split_once('/').map_or((name.as_str(), false), |(top, _)| (top, true));
        if top.contains('-') {
            is_header(name) && !is_nested
        } else {
            is_header(name) || name.ends_with(".py")
        }
    });
    Ok(entries.into_iter().map(|entry| entry.path).collect())
}
