//! Keeps a slip in `-o` from replacing a file of the user's.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use xtask_support::{files, walk};

use crate::build::sources_of_programs;
use crate::problem::case_files::CaseFile;
use crate::problem::{Catalog, Language, Source, is_header};
use crate::workspace::{Workspace, folder_of};

/// The folders of a package in which every file counts as the user's source.
const SOURCE_FOLDERS: [&str; 11] = [
    "src",
    "examples",
    "tests",
    "benches",
    "snapshots",
    "solutions",
    "scores",
    "fixtures",
    "archive",
    ".cargo",
    ".git",
];

/// The extensions of settings, of documents, and of code in languages that the tool cannot build.
const OTHER_CODE_EXTENSIONS: [&str; 15] = [
    "java", "kt", "go", "cs", "js", "ts", "rb", "hs", "pas", "sh", "md", "tex", "toml", "yaml",
    "yml",
];

/// Whether `path` leads to the same plain file as one of `others`.
pub fn is_among(path: &Path, others: &[PathBuf]) -> bool {
    plain_file(path)
        .is_some_and(|real| others.iter().any(|it| plain_file(it).as_ref() == Some(&real)))
}

/// Whether `path` leads to code, a manifest, a case or a kept run.
pub fn is_users_work(workspace: &Workspace, path: &Path) -> bool {
    let Some(real) = plain_file(path) else { return false };
    // A link counts where it lies, as well as where it leads.
    let absolute = std::path::absolute(path).unwrap_or_default();
    let link = absolute.parent().and_then(|folder| folder.canonicalize().ok());
    let link = link.unwrap_or_default().join(path.file_name().unwrap_or_default());
    is_code(&real)
        || is_source(workspace, &real)
        || (link != real && is_source(workspace, &link))
        || is_case(workspace, &real)
}

/// Whether a file in `folder` would lie among the cases of some problem. The folder need not exist.
pub fn is_among_cases(workspace: &Workspace, folder: &Path) -> bool {
    let real = |path: &Path| {
        let path = files::without_dots(&std::path::absolute(path).unwrap_or_default());
        let existing = path.ancestors().find_map(|above| Some((above, above.canonicalize().ok()?)));
        existing.map_or(path.clone(), |(above, real)| {
            real.join(path.strip_prefix(above).unwrap_or(&path))
        })
    };
    let catalog = Catalog::of(workspace);
    let mut places = vec![workspace.fixtures(), workspace.archive()];
    places.extend(catalog.problems().into_iter().flat_map(|listing| listing.case_folders()));
    places.iter().any(|place| real(folder).starts_with(real(place)))
}

/// Whether `path` is named as one half of a case, and the other half lies beside it.
pub fn is_half_of_a_case(path: &Path) -> bool {
    let Some(real) = plain_file(path) else { return false };
    let siblings = walk::entries(real.parent().unwrap_or(&real));
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let names: HashSet<String> = siblings.iter().map(|sibling| name_of(sibling)).collect();
    let case_file = |name: &str| CaseFile::at(name, |other| names.contains(other));
    let Some(own) = case_file(&name_of(&real)) else { return false };
    let mut others = names.iter().filter_map(|name| case_file(name));
    others.any(|other| other.name == own.name && other.part != own.part)
}

/// Whether `path` leads to a file that a package may include.
pub fn is_mentioned(workspace: &Workspace, path: &Path) -> bool {
    plain_file(path)
        .is_some_and(|real| packages(workspace, &real).iter().any(|it| mentions(it, &real)))
}

/// A device or a pipe has nothing to lose, and must not be read.
fn plain_file(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|it| it.is_file())
}

/// Whether it is somebody's work, even if nothing builds it.
pub fn is_code(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let content = || String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    let language = Language::of(&name);
    if language == Some(Language::Rust) {
        // A file of this name may hold a mere placeholder for a bundle.
        return content().contains(['{', ';']);
    }
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    let has_name_of_code = name.starts_with('.')
        || language.is_some()
        || is_header(&name)
        || OTHER_CODE_EXTENSIONS.contains(&extension);
    has_name_of_code && !content().is_empty()
}

/// The folders of the members, of their dependencies, and of the packages around `path`.
fn packages<'a>(workspace: &'a Workspace, path: &'a Path) -> Vec<&'a Path> {
    let members = &workspace.metadata.packages;
    let dependencies = members.iter().flat_map(|it| &it.dependencies);
    let mut packages: Vec<&Path> =
        path.ancestors().filter(|it| it.join("Cargo.toml").is_file()).collect();
    packages.extend(members.iter().map(folder_of));
    packages.extend(dependencies.filter_map(|it| Some(it.path.as_ref()?.as_std_path())));
    packages.sort();
    packages.dedup();
    packages
}

fn is_source(workspace: &Workspace, path: &Path) -> bool {
    let (members, packages) = (&workspace.metadata.packages, packages(workspace, path));

    let roots = members.iter().flat_map(|it| &it.targets).map(|it| it.src_path.clone().into());
    let folders = packages.iter().flat_map(|package| SOURCE_FOLDERS.map(|it| package.join(it)));
    let built_from =
        members.iter().flat_map(|package| sources_of_programs(workspace, package, |_| true));
    let library = workspace.settings.library_checker.get().map(|path| workspace.root().join(path));
    let mut guarded = roots
        .chain(folders)
        .chain(built_from)
        .chain(library)
        .chain([workspace.fixtures(), workspace.archive()]);
    ["Cargo.toml", "Cargo.lock", "build.rs"].iter().any(|name| path.ends_with(name))
        || guarded.any(|it: PathBuf| it.canonicalize().is_ok_and(|it| path.starts_with(it)))
}

/// Whether a file is among the cases of any problem. A link or another tool's suite may lead anywhere.
fn is_case(workspace: &Workspace, path: &Path) -> bool {
    let catalog = Catalog::of(workspace);
    for listing in catalog.problems() {
        let mut places = listing.case_folders();
        let cases = listing.load().and_then(|problem| problem.suite()).map(|suite| suite.cases);
        for case in cases.unwrap_or_default() {
            if let Source::Stored { input, answers } = case.source {
                places.push(input);
                places.extend(answers);
            }
        }
        if places.iter().any(|place| place.canonicalize().is_ok_and(|real| path.starts_with(real)))
        {
            return true;
        }
    }
    false
}

/// Whether the package's code or manifest names a file like this one, as a module or in a string.
fn mentions(package: &Path, path: &Path) -> bool {
    let [name, stem] =
        [path.file_name(), path.file_stem()].map(|it| it.unwrap_or_default().display());
    let signs = [format!("/{name}\""), format!("\"{name}\""), format!("mod {stem};")];
    let is_text = |it: &walk::Entry| {
        (it.name.ends_with(".rs") || it.name == "Cargo.toml") && !it.name.starts_with("target/")
    };
    let entries = walk::files(package).unwrap_or_default().into_iter().filter(is_text);
    let mut texts =
        entries.filter(|it| it.fault.is_none()).filter_map(|it| fs::read_to_string(it.path).ok());
    texts.any(|code| signs.iter().any(|sign| code.contains(sign)))
}
