//! `xtask new`: a crate and a fixtures folder for a new problem.

mod editor;
mod helpers;
mod http;
mod line_endings;
mod listen;
mod manifest;
mod name;
mod options;
mod origin;
mod placeholders;
mod progress;
mod scaffold;
mod slug;
mod template;

use anyhow::Result;
use xtask_runner::problem::Catalog;
use xtask_runner::workspace::Workspace;

use self::listen::Until;
pub use self::options::Options;
use self::origin::Origin;
use self::progress::ShownGeneration;
use super::{interruption, pick};
use crate::import::companion::Task;
use crate::import::{Draft, read_draft};

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let catalog = Catalog::of(workspace);
    if let Some(name) = &options.name {
        if options.wants_only_helpers()
            && let Some(found) = catalog.find_unless_new(name)?
        {
            for listing in pick::announce(found) {
                helpers::add_missing(&listing.load()?, options)?;
            }
            return Ok(true);
        }
        name::ensure_available(workspace, name)?;
    }

    if let Some(port) = options.listen {
        let until = if options.keep { Until::Stopped } else { Until::FirstBatchEnds };
        return listen::receive(port, until, |task| import_task(workspace, task, options));
    }

    let draft = match &options.from {
        Some(path) if options.generate => read_draft(path, Some(&ShownGeneration { workspace }))?,
        Some(path) => read_draft(path, None)?,
        None => Draft::default(),
    };
    let naming = match &options.name {
        Some(name) => Naming::Exact(name),
        None => Naming::ByTitle,
    };
    create(workspace, draft, naming, options)?;
    Ok(true)
}

/// How a new problem gets its name.
#[derive(Clone, Copy, Debug)]
enum Naming<'a> {
    Exact(&'a str),
    ByTitle,
    /// By its title, after this prefix. One name could not serve several problems.
    Prefixed(&'a str),
}

/// Creates a problem that the browser extension has sent.
fn import_task(workspace: &Workspace, task: &Task, options: &Options) -> Result<()> {
    // The listener may outlive many edits of the manifests.
    let reopened = workspace.reopen();
    let workspace = reopened.as_ref().unwrap_or(workspace);

    let is_one_of_many = options.keep || task.batch_size() > 1;
    let naming = match &options.name {
        Some(prefix) if is_one_of_many => Naming::Prefixed(prefix),
        Some(name) => Naming::Exact(name),
        None => Naming::ByTitle,
    };
    create(workspace, task.draft()?, naming, options)
}

/// Names and creates one problem, and opens it in the editor.
fn create(workspace: &Workspace, draft: Draft, naming: Naming, options: &Options) -> Result<()> {
    // Another `new` may be choosing a name or rewriting the root manifest.
    let lock = workspace.lock()?;
    let origin = Origin::of(workspace, &draft);
    let title = draft.short_name.as_ref().unwrap_or(&draft.title);
    let name = match naming {
        Naming::Exact(name) => {
            name::ensure_available(workspace, name)?;
            name.to_owned()
        }
        Naming::ByTitle => name::choose(workspace, &origin, title, &draft)?,
        Naming::Prefixed(prefix) => {
            name::choose(workspace, &origin, &format!("{prefix} {title}"), &draft)?
        }
    };

    let solver = workspace.root().join(origin.folder(&name)?).join(template::MAIN);
    let editor = editor::command(workspace, &solver)?;
    interruption::defer(|| scaffold::create(workspace, &origin, &name, draft, options))?;
    drop(lock);

    match editor {
        // The listener must not wait, since more problems may come.
        Some(editor) if options.listen.is_some() => editor::open_in_background(editor),
        Some(editor) => editor::open(editor),
        None => {}
    }
    Ok(())
}
