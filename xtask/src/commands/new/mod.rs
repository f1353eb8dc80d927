//! `xtask new`: a crate and a fixtures folder for a new problem.

mod editor;
mod helpers;
mod listen;
mod manifest;
mod name;
mod origin;
mod placeholders;
mod scaffold;
mod template;

use std::path::PathBuf;

use anyhow::Result;
use xtask_runner::problem::{Catalog, Role};
use xtask_runner::workspace::Workspace;

use self::origin::Origin;
use super::interruption;
use crate::commands::pick;
use crate::import::Draft;

/// Start a problem: empty, from Competitive Companion, or from a setter's package
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask new two-sum --stress\n  cargo xtask new --listen\n  cargo xtask new --from hello.zip"
)]
pub struct Options {
    /// The crate's name, or a problem to add helpers to [default: from what is imported]
    #[arg(required_unless_present_any = ["from", "listen"])]
    name: Option<String>,
    /// Add starting points for a generator and a reference
    #[arg(long)]
    stress: bool,
    /// Add a starting point for a checker
    #[arg(long)]
    checker: bool,
    /// Add a starting point for an interactor
    #[arg(long)]
    interactive: bool,
    /// Import Competitive Companion's JSON, or a folder or a zip: samples, a Kattis or Polygon package, a Library
    /// Checker problem, or a heuristic contest's tools
    #[arg(long, value_name = "PATH", conflicts_with = "listen")]
    from: Option<PathBuf>,
    /// Let the package's own code run, to make the cases that it does not store
    #[arg(long, requires = "from")]
    generate: bool,
    /// Import one problem or one contest from the browser extension, then stop
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "10045")]
    listen: Option<u16>,
    /// Go on listening until stopped
    #[arg(long, requires = "listen")]
    keep: bool,
}

impl Options {
    /// The helpers that the flags ask for. An interactor takes the place of a reference.
    fn roles(&self, is_interactive: bool) -> Vec<Role> {
        let wishes = [
            (Role::Generate, self.stress),
            (Role::Reference, self.stress && !is_interactive),
            (Role::Check, self.checker),
            (Role::Interact, self.interactive),
        ];
        wishes.into_iter().filter(|&(_, is_wanted)| is_wanted).map(|(role, _)| role).collect()
    }
}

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
    let draft = options
        .from
        .as_deref()
        .map(|it| Draft::from_path(it, options.generate.then_some(workspace)))
        .transpose()?;
    create(workspace, draft.unwrap_or_default(), false, options)?;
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
