//! Finds the files that have a verification mark and are not judged as a problem.

use std::path::PathBuf;

use xtask_support::{text, walk};

use super::catalog::Catalog;
use super::marks::{Marks, are_wanted};
use crate::workspace::{Template, Workspace};

impl Catalog<'_> {
    /// Each marked file that is not judged as a problem, by its path, and why.
    pub fn unjudged_marks(&self) -> Vec<(String, String)> {
        let workspace = self.workspace;
        let (mut sources, reason) = if are_wanted(workspace) {
            (
                rust_files(workspace),
                "it has a mark, but Cargo does not take it for a binary or an example",
            )
        } else {
            let roots = self.listings.iter().map(|listing| listing.binary.src_path.clone().into());
            (
                roots.collect(),
                "marks are read only if the workspace's judge table has library-checker",
            )
        };
        let problems = self.problems();
        sources.retain(|source| problems.iter().all(|problem| problem.binary.src_path != *source));
        sources.retain(|source| Marks::read(source).is_some());
        sources.iter().map(|source| (text::short(source), reason.to_owned())).collect()
    }
}

/// The Rust files in the workspace, apart from what is built, archived or hidden.
fn rust_files(workspace: &Workspace) -> Vec<PathBuf> {
    let template = match workspace.settings.template.get() {
        Some(Template::ForAll(path)) => Some(workspace.root().join(path)),
        _ => None,
    };
    let mut found = Vec::new();
    let mut waiting = walk::entries(workspace.root());
    while let Some(path) = waiting.pop() {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_set_aside = path == workspace.archive()
            || path == workspace.fixtures()
            || Some(&path) == template.as_ref();
        if is_hidden || is_set_aside || path.is_symlink() || path.join("CACHEDIR.TAG").exists() {
            continue;
        } else if path.is_dir() {
            waiting.extend(walk::entries(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
    found.sort();
    found
}
