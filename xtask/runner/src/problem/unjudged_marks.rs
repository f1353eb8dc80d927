//! Finds the files that have a verification mark and are not judged as a problem.

use std::path::{Path, PathBuf};

use xtask_support::{text, walk};

use super::catalog::Catalog;
use super::marks::{self, Marks};
use crate::workspace::{Template, Workspace};

impl Catalog<'_> {
    /// Each marked file that is not judged as a problem, by its path, and why.
    pub fn unjudged_marks(&self) -> Vec<(String, String)> {
        if marks::are_enabled(self.workspace) {
            let reason = "it has a mark, but Cargo does not take it for a binary or an example; \
                list it under [[bin]] or [[example]] in Cargo.toml";
            return self.unjudged_among(rust_files(self.workspace), reason);
        }
        let sources = self.listings.iter().map(|listing| listing.binary.src_path.clone().into());
        let reason = "marks are read only if the workspace's judge table has library-checker";
        self.unjudged_among(sources.collect(), reason)
    }

    fn unjudged_among(&self, sources: Vec<PathBuf>, reason: &str) -> Vec<(String, String)> {
        let problems = self.problems();
        let mut unjudged = Vec::new();
        for source in sources {
            let is_judged = problems.iter().any(|problem| problem.binary.src_path == source);
            if !is_judged && Marks::read(&source).is_some() {
                unjudged.push((text::display_path(&source), reason.to_owned()));
            }
        }
        unjudged
    }
}

/// The Rust files in the workspace, apart from what is built, archived or hidden.
fn rust_files(workspace: &Workspace) -> Vec<PathBuf> {
    let mut skipped_folders = vec![workspace.archive(), workspace.fixtures()];
    if let Some(Template::ForAll(path)) = workspace.settings.template.get() {
        skipped_folders.push(workspace.root().join(path));
    }

    let mut found = Vec::new();
    let mut pending = walk::children(workspace.root());
    while let Some(path) = pending.pop() {
        if is_hidden(&path)
            || skipped_folders.contains(&path)
            || path.is_symlink()
            || is_cache(&path)
        {
            continue;
        }
        if path.is_dir() {
            pending.extend(walk::children(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Cargo puts this tag in every target folder, whatever its name.
fn is_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}
