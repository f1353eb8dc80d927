//! Finds a problem's helpers: `examples/<problem>-<role>`, in Rust, C++, C or Python.

use std::path::PathBuf;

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
const BY_PRODUCTS: [&str; 11] =
    ["", "o", "obj", "d", "exe", "out", "pdb", "pyc", "dSYM", "bak", "txt"];

impl Problem {
    pub fn helper(&self, role: Role) -> Result<Option<Helper>> {
        let names: Vec<String> =
            self.helper_prefixes.iter().map(|it| format!("{it}-{}", role.suffix())).collect();
        let examples = self.package.targets.iter().filter(|it| it.is_example());
        let mut examples: Vec<&Target> = examples.filter(|it| names.contains(&it.name)).collect();

        let mut paths = walk::entries(&self.folder().join("examples"));
        paths.retain(|path| {
            names.iter().any(|name| path.file_stem() == Some(name.as_ref()))
                && !extension(path).ends_with('~')
                && extension(path) != "md"
                && !examples.iter().any(|it| it.src_path.starts_with(path))
        });
        let is_by_product = |path: &PathBuf| {
            let is_program_folder = path.is_dir() && extension(path).is_empty();
            is_header(path) || (BY_PRODUCTS.contains(&extension(path)) && !is_program_folder)
        };
        if !examples.is_empty() || !paths.iter().all(is_by_product) {
            paths.retain(|path| !is_by_product(path));
        }
        if examples.len() + paths.len() > 1 {
            examples
                .retain(|example| !templates::is_untouched(example.src_path.as_std_path(), role));
        }
        match (&examples[..], &paths[..]) {
            ([], []) => Ok(self
                .library()
                .filter(|_| role == Role::Check)
                .map(|it| Helper::Foreign(it.program("checker.cpp")))),
            ([example], []) => Ok(Some(Helper::Example((*example).clone()))),
            ([], [path]) => {
                let mut program = Foreign::helper(path, role)?;
                program.set_cpp_standard(self.table.cpp_standard(role.suffix()));
                Ok(Some(Helper::Foreign(program)))
            }
            _ => {
                let all = examples.iter().map(|it| it.src_path.as_std_path());
                let all: Vec<_> =
                    all.chain(paths.iter().map(|it| &**it)).map(text::short).collect();
                bail!("{} are each a {}; keep one", all.join(" and "), role.noun())
            }
        }
    }
}

/// Warns of each file in `examples/` that looks like a checker, an interactor or a validator, but
/// whose name ties it to no binary of the package.
pub fn strays(package: &Package) -> Vec<String> {
    const WORDS: [&str; 6] =
        ["check", "checker", "interact", "interactor", "validate", "validator"];
    let own = package
        .targets
        .iter()
        .flat_map(|it| [it.name.clone(), format!("{}-{}", package.name, it.name)]);
    let prefixes: Vec<String> =
        own.chain(main_binary(package).map(|_| package.name.to_string())).collect();
    let is_stray = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_claimed = stem.rsplit_once('-').is_some_and(|(prefix, role)| {
            prefixes.iter().any(|it| it == prefix) && Role::ALL.iter().any(|it| it.suffix() == role)
        });
        let last_word = stem.split('.').next().and_then(|it| it.rsplit(['-', '_']).next());
        let is_aside = is_header(path)
            || matches!(extension(path), "md" | "bak")
            || extension(path).ends_with('~');
        !is_claimed && !is_aside && last_word.is_some_and(|it| WORDS.contains(&it))
    };
    let paths = walk::entries(&folder_of(package).join("examples")).into_iter().filter(is_stray);
    paths
        .map(|it| {
            format!(
                "{} is not used: a helper is named <problem>-check, -interact or -validate",
                text::short(&it)
            )
        })
        .collect()
}
