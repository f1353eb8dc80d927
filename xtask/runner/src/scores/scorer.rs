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
    let mut content = problem.table.checker_args.join("\n").into_bytes();
    for path in paths {
        // Git may change line ends.
        content.extend(files::with_lf(files::read(&path)?));
    }
    Ok(Some(files::sha256(&content)[..16].to_owned()))
}

/// A helper's main file, or all the code in its folder if it has one in `examples/`.
fn with_own_folder(main: PathBuf) -> Result<Vec<PathBuf>> {
    let Some(folder) = main.ancestors().skip(1).find(|folder| is_in_examples(folder)) else {
        return Ok(vec![main]);
    };
    let src = folder.join("src");
    let code_folder = if src.is_dir() { &src } else { folder };
    Ok(walk::files(code_folder)?.into_iter().map(|file| file.path).collect())
}

fn is_in_examples(path: &Path) -> bool {
    path.parent().is_some_and(|parent| parent.ends_with("examples"))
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
    if !names_crate(&code, &library.name) {
        return Ok(Vec::new());
    }

    let folder = library.src_path.parent().map_or(problem.folder(), |folder| folder.as_std_path());
    let mut paths = Vec::new();
    for file in walk::files(folder)? {
        let is_binary = file.name.starts_with("bin/")
            || targets.iter().any(|target| target.is_bin() && target.src_path == file.path);
        if file.name.ends_with(".rs") && !is_binary {
            paths.push(file.path);
        }
    }
    Ok(paths)
}

/// Whether `code` has a path such as `name::item`, in which `name` is a whole word.
fn names_crate(code: &str, name: &str) -> bool {
    let is_part_of_word = |character: char| character.is_alphanumeric() || character == '_';
    let prefix = format!("{name}::");
    code.match_indices(&prefix).any(|(start, _)| !code[..start].ends_with(is_part_of_word))
}

/// The headers and the Python modules beside the helpers.
fn shared_code(problem: &Problem) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for file in walk::files(&problem.folder().join("examples"))? {
        if is_shared(&file.name) {
            paths.push(file.path);
        }
    }
    Ok(paths)
}

/// `name` is a path in `examples/`. A helper, be it a file or a folder, has a `-` in its name.
fn is_shared(name: &str) -> bool {
    match name.split_once('/') {
        Some((folder, _)) if folder.contains('-') => false,
        None if name.contains('-') => is_header(name),
        _ => is_header(name) || name.ends_with(".py"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_is_named_by_a_whole_word() {
        assert!(names_crate("use maze::score;", "maze"));
        assert!(!names_crate("use big_maze::score; // maze", "maze"));
    }

    #[test]
    fn another_helpers_files_are_not_shared() {
        for name in ["testlib.h", "my-lib.h", "common.py", "lib/my-graph.py"] {
            assert!(is_shared(name), "{name}");
        }
        for name in ["a-gen.py", "a-gen/random.h", "notes.txt"] {
            assert!(!is_shared(name), "{name}");
        }
    }
}
