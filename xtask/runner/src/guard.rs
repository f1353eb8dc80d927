//! Tells the user's own files from others, so that a slip in `-o` cannot replace one.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use xtask_support::{files, walk};

use crate::build::sources_of_programs;
use crate::problem::case_files::CaseFile;
use crate::problem::{Catalog, Language, Source, is_header};
use crate::workspace::{ARCHIVE, Workspace, folder_of};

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
    ARCHIVE,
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
    let Some(real) = plain_file(path) else { return false };
    others.iter().any(|other| plain_file(other).as_ref() == Some(&real))
}

/// Whether `path` leads to code, a manifest, a case or a kept run.
pub fn is_users_work(workspace: &Workspace, path: &Path) -> bool {
    let Some(real) = plain_file(path) else { return false };
    // A link counts where it lies, as well as where it leads.
    let link = with_resolved_folder(path);
    is_code(&real)
        || is_source(workspace, &real)
        || (link != real && is_source(workspace, &link))
        || is_case(workspace, &real)
}

/// Whether a file in `folder` would lie among the cases of some problem. The folder need not exist.
pub fn is_among_cases(workspace: &Workspace, folder: &Path) -> bool {
    let catalog = Catalog::of(workspace);
    let mut case_folders = vec![workspace.fixtures(), workspace.archive()];
    for listing in catalog.problems() {
        case_folders.extend(listing.case_folders());
    }
    let folder = resolve_existing_part(folder);
    case_folders.iter().any(|case_folder| folder.starts_with(resolve_existing_part(case_folder)))
}

/// Whether `path` is named as one half of a case, and the other half lies beside it.
pub fn is_half_of_a_case(path: &Path) -> bool {
    let Some(real) = plain_file(path) else { return false };
    let siblings = walk::children(real.parent().unwrap_or(&real));
    let names: HashSet<String> = siblings.iter().map(|sibling| file_name(sibling)).collect();
    let exists = |name: &str| names.contains(name);

    let Some(own) = CaseFile::at(&file_name(&real), exists) else { return false };
    let mut others = names.iter().filter_map(|name| CaseFile::at(name, exists));
    others.any(|other| other.name == own.name && other.part != own.part)
}

/// Whether `path` leads to a file that a package may include.
pub fn is_mentioned(workspace: &Workspace, path: &Path) -> bool {
    let Some(real) = plain_file(path) else { return false };
    package_folders(workspace, &real).iter().any(|package| mentions(package, &real))
}

/// Where `path` leads, if that is a plain file. A device or a pipe has nothing to lose, and must not be read.
fn plain_file(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    if real.is_file() { Some(real) } else { None }
}

/// The absolute path with all links resolved, except the file's own name.
fn with_resolved_folder(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let folder = absolute.parent().and_then(|folder| folder.canonicalize().ok());
    folder.unwrap_or_default().join(path.file_name().unwrap_or_default())
}

/// The absolute path with links resolved as far as it exists.
fn resolve_existing_part(path: &Path) -> PathBuf {
    let path = files::normalize(&std::path::absolute(path).unwrap_or_default());
    for ancestor in path.ancestors() {
        if let Ok(real) = ancestor.canonicalize() {
            return real.join(path.strip_prefix(ancestor).unwrap_or(&path));
        }
    }
    path
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether a file holds code, settings or a document by its name, even if nothing builds it.
pub fn is_code(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    let language = Language::of(&name);
    if language == Some(Language::Rust) {
        // A file of this name may hold a mere placeholder for a bundle.
        let content = fs::read(path).unwrap_or_default();
        return content.contains(&b'{') || content.contains(&b';');
    }

    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    let has_name_of_code = name.starts_with('.')
        || language.is_some()
        || is_header(&name)
        || OTHER_CODE_EXTENSIONS.contains(&extension);
    has_name_of_code && fs::read(path).is_ok_and(|content| !content.is_empty())
}

/// The folders of the members, of their dependencies, and of the packages around `path`.
fn package_folders<'a>(workspace: &'a Workspace, path: &'a Path) -> Vec<&'a Path> {
    let mut folders: Vec<&Path> =
        path.ancestors().filter(|folder| folder.join("Cargo.toml").is_file()).collect();
    for member in &workspace.metadata.packages {
        folders.push(folder_of(member));
        for dependency in &member.dependencies {
            if let Some(folder) = &dependency.path {
                folders.push(folder.as_std_path());
            }
        }
    }
    folders.sort();
    folders.dedup();
    folders
}

/// Whether the file is a manifest, is read by a build, or lies in a folder of sources or of cases.
fn is_source(workspace: &Workspace, path: &Path) -> bool {
    if ["Cargo.toml", "Cargo.lock", "build.rs"].iter().any(|name| path.ends_with(name)) {
        return true;
    }

    let mut guarded = vec![workspace.fixtures(), workspace.archive()];
    if let Some(library) = workspace.settings.library_checker.get() {
        guarded.push(workspace.root().join(library));
    }
    for package in package_folders(workspace, path) {
        guarded.extend(SOURCE_FOLDERS.map(|name| package.join(name)));
    }
    for member in &workspace.metadata.packages {
        for target in &member.targets {
            guarded.push(target.src_path.clone().into());
        }
        guarded.extend(sources_of_programs(workspace, member, |_| true));
    }
    is_within_any(path, &guarded)
}

/// Whether `path`, which has no links, is what one of `places` leads to, or lies in that.
fn is_within_any(path: &Path, places: &[PathBuf]) -> bool {
    let mut resolved = places.iter().filter_map(|place| place.canonicalize().ok());
    resolved.any(|place| path.starts_with(place))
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
        if is_within_any(path, &places) {
            return true;
        }
    }
    false
}

/// Whether the package's code or manifest names a file like this one, as a module or in a string.
fn mentions(package: &Path, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().display();
    let stem = path.file_stem().unwrap_or_default().display();
    let patterns = [format!("/{name}\""), format!("\"{name}\""), format!("mod {stem};")];

    for file in walk::files(package).unwrap_or_default() {
        let is_code_or_manifest = file.name.ends_with(".rs") || file.name == "Cargo.toml";
        if !is_code_or_manifest || file.name.starts_with("target/") || file.fault.is_some() {
            continue;
        }
        let Ok(code) = fs::read_to_string(&file.path) else { continue };
        if patterns.iter().any(|pattern| code.contains(pattern)) {
            return true;
        }
    }
    false
}
