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

#[derive(Debug)]
pub struct File {
    pub content: Vec<u8>,
    /// The permissions of the template's file, kept so that a script stays executable.
    pub permissions: Option<Permissions>,
}

impl File {
    fn with_text(text: &str) -> Self {
        Self { content: text.into(), permissions: None }
    }
}

/// Files by their paths in the new crate.
pub type Files = BTreeMap<String, File>;

/// The files for a new crate that will be in `crate_folder`.
pub fn files(
    workspace: &Workspace,
    origin: &Origin,
    root_manifest: &DocumentMut,
    crate_folder: &Path,
    name: &str,
    draft: &Draft,
) -> Result<Files> {
    let mut manifest = manifest::built_in(workspace, origin, root_manifest)?;
    let mut files = match origin.template()? {
        Some(template) => {
            let values = Values {
                name,
                title: if draft.title.is_empty() { name } else { &draft.title },
                url: draft.table.url.as_deref().unwrap_or_default(),
            };
            read_template(&template, crate_folder, &values, &mut manifest)?
        }
        None => built_in_files(draft),
    };

    manifest::fill(&mut manifest, name, draft).context("the template's manifest")?;
    files.insert(MANIFEST.to_owned(), File::with_text(&manifest.to_string()));
    Ok(files)
}

fn built_in_files(draft: &Draft) -> Files {
    let solver = match draft.table.interactive {
        Some(true) => templates::INTERACTIVE_SOLVER,
        _ => templates::SOLVER,
    };
    Files::from([(MAIN.to_owned(), File::with_text(solver))])
}

/// Reads the user's template, with its placeholders filled. If it has a manifest, that one replaces
/// `manifest` and is not among the returned files.
fn read_template(
    template: &Path,
    crate_folder: &Path,
    values: &Values,
    manifest: &mut DocumentMut,
) -> Result<Files> {
    ensure!(
        !crate_folder.starts_with(template),
        "the template {} holds the problems themselves; set template in the judge table to a folder of its own",
        template.display()
    );

    let walk = Walk { shows_hidden: true, stays_inside: false };
    let mut files = Files::new();
    for file in walk.files(template)? {
        if is_left_out(&file.name) {
            continue;
        }
        let short_path = text::display_path(&file.path);
        if let Some(fault) = file.fault {
            bail!("{short_path} {fault}");
        }

        if file.name == MANIFEST {
            let text = String::from_utf8(files::read_text(&file.path)?)?;
            let mut own_manifest = manifest::without_identity(&text)
                .and_then(|text| values.in_toml(&text))
                .context(short_path)?;
            manifest::adapt(&mut own_manifest, manifest, template, crate_folder);
            *manifest = own_manifest;
        } else {
            let content =
                values.in_file(&file.name, files::read(&file.path)?).context(short_path)?;
            let permissions = permissions_to_copy(&file.path)?;
            files.insert(values.in_path(&file.name), File { content, permissions });
        }
    }
    ensure!(
        files.contains_key(MAIN),
        "the template {} has no {MAIN}; add that file, which each new solver starts from",
        text::display_path(template)
    );
    Ok(files)
}

/// Whether a template's file is one that Cargo or Git has made.
fn is_left_out(name: &str) -> bool {
    name.starts_with("target/") || name.starts_with(".git/") || name == "Cargo.lock"
}

/// The copy of a read-only file gets the default permissions, so that the user can edit it.
fn permissions_to_copy(path: &Path) -> Result<Option<Permissions>> {
    let permissions = path.metadata()?.permissions();
    Ok(if permissions.readonly() { None } else { Some(permissions) })
}
