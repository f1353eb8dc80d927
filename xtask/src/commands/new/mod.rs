//! `xtask new`: a crate and a fixtures folder for a new problem.

mod editor;
mod helpers;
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

pub use self::options::Options;
use self::origin::Origin;
use self::progress::ShownGeneration;
use super::{interruption, pick};
use crate::import::{Draft, read_draft};

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let catalog = Catalog::of(workspace);
    let wants_only_helpers =
        options.from.is_none() && options.listen.is_none() && !options.roles(false).is_empty();
    if let Some(name) = &options.name {
        if wants_only_helpers && let Some(found) = catalog.find_unless_new(name)? {
            return pick::announce(found)
                .iter()
                .try_for_each(|it| helpers::add_missing(&it.load()?, options))
                .map(|()| true);
        }
        name::ensure_available(workspace, name)?;
    }
    if let Some(port) = options.listen {
        return listen::receive(port, options.keep, |task| {
            // The listener may outlive many edits of the manifests.
            let now = workspace.reopen();
            create(
                now.as_ref().unwrap_or(workspace),
                task.draft()?,
                options.keep || task.batch_size() > 1,
                options,
            )
        });
    }
    let shown = ShownGeneration { workspace };
    let draft = match &options.from {
        Some(path) if options.generate => read_draft(path, Some(&shown))?,
        Some(path) => read_draft(path, None)?,
        None => Draft::default(),
    };
    create(workspace, draft, false, options)?;
    Ok(true)
}

/// Names and creates one problem. If it is one of many, the name that the user gave is a prefix.
fn create(
    workspace: &Workspace,
    draft: Draft,
    is_one_of_many: bool,
    options: &Options,
) -> Result<()> {
    // Another `new` may be choosing a name or rewriting the root manifest.
    let turn = workspace.lock()?;
    let origin = &Origin::of(workspace, &draft);
    let title = draft.short_name.as_ref().unwrap_or(&draft.title);
    let name = match &options.name {
        Some(prefix) if is_one_of_many => {
            name::choose(workspace, origin, &format!("{prefix} {title}"), &draft)?
        }
        Some(name) => name::ensure_available(workspace, name).map(|()| name.clone())?,
        None => name::choose(workspace, origin, title, &draft)?,
    };
    let solver = workspace.root().join(origin.folder(&name)?).join(template::MAIN);
    let editor = editor::command(workspace, &solver)?;
    interruption::put_off(|| scaffold::create(workspace, origin, &name, draft, options))?;
    drop(turn);
    if let Some(editor) = editor {
        editor::open(editor, options.listen.is_none());
    }
    Ok(())
}
