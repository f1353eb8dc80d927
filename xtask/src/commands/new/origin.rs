//! The judge and the contest that a new problem is from, and what they decide: its folder, its
//! template and its edition.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xtask_runner::problem::Preview;
use xtask_runner::problem::contest::UNKNOWN;
use xtask_runner::workspace::{Setting, Template, Workspace};
use xtask_support::judges::{self, Edition, Judge};
use xtask_support::{cargo, files, text};

use super::slug::{slug, words};
use crate::import::Draft;

/// The first Cargo that reads a manifest of edition 2024 is 1.85.
const FIRST_WITH_2024: u32 = 85;

/// `judge` and `contest` are slugs, so a stranger's text cannot lead a path astray.
pub struct Origin<'a> {
    workspace: &'a Workspace,
    judge: String,
    contest: String,
    /// Tells its contest from every other, which the short `contest` may not.
    contest_id: Option<String>,
    /// The profile that its bundle will be made for.
    profile: Option<Judge>,
}

impl<'a> Origin<'a> {
    pub fn of(workspace: &'a Workspace, draft: &Draft) -> Self {
        let shared = Preview::of(&workspace.metadata.workspace_metadata);
        let shared_judge = shared.judge.get().map(String::as_str);
        let imported_judge = draft.table.judge.as_deref();
        let url = draft.table.url.as_deref();

        // Competitive Companion's group is "Judge - Contest", or the judge alone.
        let (site, contest) = draft.group.split_once(" - ").unwrap_or((&draft.group, ""));
        let first = |names: &[Option<&str>]| {
            names
                .iter()
                .flatten()
                .map(|it| slug(it))
                .find(|it| !it.is_empty())
                .unwrap_or(UNKNOWN.into())
        };
        let judge = first(&[imported_judge, Some(site), shared_judge]);
        let title = words(contest);
        let id_by_title = (!title.is_empty()).then(|| format!("{judge}-{title}"));
        Self {
            workspace,
            judge,
            contest_id: url.and_then(judges::contest_id).or(id_by_title),
            contest: first(&[url.and_then(judges::contest_at), Some(contest)]),
            profile: imported_judge.or(shared_judge).and_then(|it| judges::named(it).ok()),
        }
    }

    /// The id of its contest, if that is known.
    pub fn contest(&self) -> Option<&str> {
        self.contest_id.as_deref()
    }

    /// The new crate's folder, as a path from the root with `/`.
    pub fn folder(&self, name: &str) -> Result<String> {
        let setting = self.workspace.settings.folder.checked().ok();
        let setting = setting.context("folder in the judge table is not a path")?;
        let pattern = setting.map_or("crates/{{name}}", String::as_str);
        let fill = |name: &str| {
            text::fill(pattern.trim_start_matches("./").trim_end_matches('/'), |tag| match tag {
                "judge" => Ok(self.judge.clone()),
                "contest" => Ok(self.contest.clone()),
                "name" => Ok(name.to_owned()),
                _ => bail!(
                    "{{{{{tag}}}}} is none of {{{{judge}}}}, {{{{contest}}}} and {{{{name}}}}"
                ),
            })
        };
        let checked = || {
            let folder = fill(name)?.replace('\\', "/");
            let path = Path::new(files::usable_name(&folder)?);
            ensure!(
                path.file_name() != Path::new(&fill("")?).file_name(),
                "its last part needs {{{{name}}}}"
            );
            ensure!(
                path.components().all(|it| matches!(it, Component::Normal(_))),
                "it must stay within the workspace"
            );
            let (workspace, home) = (self.workspace, self.workspace.root().join(path));
            let taken = [workspace.fixtures(), workspace.archive(), workspace.target().into()];
            let taken = taken.iter().find(|it| home.starts_with(it));
            taken.map_or(Ok(folder), |it| bail!("{} is not for crates", text::short(it)))
        };
        checked().with_context(|| format!("folder = {pattern:?} in the judge table"))
    }

    /// The folder of the user's template, if there is one for this judge.
    pub fn template(&self) -> Result<Option<PathBuf>> {
        let path = match &self.workspace.settings.template {
            Setting::Unset => return Ok(None),
            Setting::Invalid(_) => None,
            Setting::Set(Template::ForAll(path)) => Some(path),
            Setting::Set(Template::ByJudge(paths)) => {
                let for_judge = |judge| paths.iter().find(|(name, _)| slug(name) == judge);
                let Some((_, path)) = for_judge(&*self.judge).or(for_judge("default")) else {
                    return Ok(None);
                };
                path.get()
            }
        };
        let path = path.context("template in the judge table is not a folder's path")?;
        let folder = files::without_dots(&self.workspace.root().join(path));
        ensure!(folder.is_dir(), "the template {path:?} is not a folder");
        Ok(Some(folder))
    }

    /// The edition that the judge will compile the problem in: `usual`, if it offers that one.
    pub fn edition(&self, usual: Edition) -> Result<Edition> {
        let shared = Preview::of(&self.workspace.metadata.workspace_metadata);
        let nearest = match shared.edition.checked()? {
            Some(&edition) => Some(edition),
            None => self.profile.as_ref().and_then(|judge| judge.edition_for(usual)),
        };
        // An older Cargo would refuse the whole workspace.
        let is_too_new =
            |edition| edition == Edition::E2024 && self.cargo_minor() < Some(FIRST_WITH_2024);
        Ok(nearest.filter(|&it| it == usual || !is_too_new(it)).unwrap_or(usual))
    }

    fn cargo_minor(&self) -> Option<u32> {
        let mut command = cargo::command(self.workspace.root());
        command.arg("--version");
        log::debug!("running {command:?}");
        let stdout = command.output().ok()?.stdout;
        judges::minor_version(str::from_utf8(&stdout).ok()?)
    }
}
