//! The files that a new crate starts with: those of the user's template, or else our own.

use std::collections::BTreeMap;
use std::fs::Permissions;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::DocumentMut;
use xtask_runner::problem::templates;
use xtask_runner::workspace::Workspace;
use xtask_support::walk::Walk;
use xtask_support::{files, text};

use super::manifest;
use super::origin::Origin;
use super::placeholders::Values;
use crate::import::Draft;

const MANIFEST: &str = "Cargo.toml";
pub const MAIN: &str = "src/main.rs";

pub struct File {
    pub content: Vec<u8>,
    /// The permissions of the template's file, kept so that a script stays executable.
    pub permissions: Option<Permissions>,
}

/// The new crate's files, keyed by their paths in it. `root` is the workspace's manifest, and
/// `home` is where the crate will be.
pub fn files(
    workspace: &Workspace,
    origin: &Origin,
    root: &DocumentMut,
    home: &Path,
    name: &str,
    draft: &Draft,
) -> Result<BTreeMap<String, File>> {
    let plain = |text: &str| File { content: text.into(), permissions: None };
    let url = draft.table.url.as_deref().unwrap_or_default();
    let values =
        Values { name, title: if draft.title.is_empty() { name } else { &draft.title }, url };
    let mut manifest = manifest::built_in(workspace, origin, root)?;
    let mut files = BTreeMap::new();
    if let Some(folder) = origin.template()? {
        ensure!(
            !home.starts_with(&folder),
            "the template {} holds the problems themselves",
            folder.display()
        );
        for entry in (Walk { shows_hidden: true, stays_inside: false }).files(&folder)? {
            let shown = text::short(&entry.path);
            if ["target/", ".git/"].iter().any(|it| entry.name.starts_with(it))
                || entry.name == "Cargo.lock"
            {
                continue;
            } else if let Some(fault) = entry.fault {
                bail!("{shown} {fault}");
            } else if entry.name == MANIFEST {
                let text = String::from_utf8(files::read_text(&entry.path)?)?;
                let own = manifest::without_identity(&text).and_then(|text| values.in_toml(&text));
                let mut own = own.context(shown)?;
                manifest::adapt(&mut own, &manifest, &folder, home);
                manifest = own;
            } else {
                let content =
                    values.in_file(&entry.name, files::read(&entry.path)?).context(shown)?;
                let permissions =
                    Some(entry.path.metadata()?.permissions()).filter(|it| !it.readonly());
                files.insert(values.in_path(&entry.name), File { content, permissions });
            }
        }
        ensure!(files.contains_key(MAIN), "the template {} has no {MAIN}", text::short(&folder));
    } else if draft.table.interactive == Some(true) {
        files.insert(MAIN.to_owned(), plain(templates::INTERACTIVE_SOLVER));
    } else {
        files.insert(MAIN.to_owned(), plain(templates::SOLVER));
    }
    manifest::fill(&mut manifest, name, draft).context("the template's manifest")?;
    files.insert(MANIFEST.to_owned(), plain(&manifest.to_string()));
    Ok(files)
}
