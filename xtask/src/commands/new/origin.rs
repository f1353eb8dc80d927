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
const FIRST_MINOR_WITH_2024: u32 = 85;

/// `judge` and `contest` are slugs, so imported text cannot send a path out of the workspace.
#[derive(Debug)]
pub struct Origin<'a> {
    workspace: &'a Workspace,
    judge: String,
    contest: String,
    /// The id that tells the contest from every other, which the short `contest` may not.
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
        let (site, contest_title) = draft.group.split_once(" - ").unwrap_or((&draft.group, ""));
        let judge = first_slug(&[imported_judge, Some(site), shared_judge]);
        let contest = first_slug(&[url.and_then(judges::contest_at), Some(contest_title)]);
        let contest_id = contest_id(url, &judge, contest_title);

        let profile_name = imported_judge.or(shared_judge);
        let profile = profile_name.and_then(|name| judges::named(name).ok());
        Self { workspace, judge, contest, contest_id, profile }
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
        self.checked_folder(pattern, name)
            .with_context(|| format!("folder = {pattern:?} in the judge table"))
    }

    fn checked_folder(&self, pattern: &str, name: &str) -> Result<String> {
        let folder = self.fill(pattern, name)?.replace('\\', "/");
        let path = Path::new(files::usable_name(&folder)?);

        let without_name = self.fill(pattern, "")?;
        ensure!(
            path.file_name() != Path::new(&without_name).file_name(),
            "its last part needs {{{{name}}}}"
        );
        ensure!(
            path.components().all(|component| matches!(component, Component::Normal(_))),
            "it must stay within the workspace"
        );

        let workspace = self.workspace;
        let crate_folder = workspace.root().join(path);
        for reserved in [workspace.fixtures(), workspace.archive(), workspace.target().into()] {
            ensure!(
                !crate_folder.starts_with(&reserved),
                "{} is not for crates; choose another folder",
                text::display_path(&reserved)
            );
        }
        Ok(folder)
    }

    /// Fills the placeholders of a pattern such as `{{judge}}/{{contest}}/{{name}}`.
    fn fill(&self, pattern: &str, name: &str) -> Result<String> {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        text::fill(pattern, |tag| match tag {
            "judge" => Ok(self.judge.clone()),
            "contest" => Ok(self.contest.clone()),
            "name" => Ok(name.to_owned()),
            _ => bail!("{{{{{tag}}}}} is none of {{{{judge}}}}, {{{{contest}}}} and {{{{name}}}}"),
        })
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
        let folder = files::normalize(&self.workspace.root().join(path));
        ensure!(
            folder.is_dir(),
            "the template {path:?} is not a folder; template in the judge table is a path from the workspace's root"
        );
        Ok(Some(folder))
    }

    /// The edition that the judge will compile the problem in: `usual`, if it offers that one.
    pub fn edition(&self, usual: Edition) -> Result<Edition> {
        let shared = Preview::of(&self.workspace.metadata.workspace_metadata);
        let wanted = match (shared.edition.checked()?, &self.profile) {
            (Some(&edition), _) => edition,
            (None, Some(judge)) => judge.edition_for(usual).unwrap_or(usual),
            (None, None) => usual,
        };
        // An older Cargo would refuse the whole workspace.
        if wanted == Edition::E2024 && wanted != usual && !self.cargo_reads_edition_2024() {
            return Ok(usual);
        }
        Ok(wanted)
    }

    fn cargo_reads_edition_2024(&self) -> bool {
        self.cargo_minor_version().is_some_and(|minor| minor >= FIRST_MINOR_WITH_2024)
    }

    fn cargo_minor_version(&self) -> Option<u32> {
        let mut command = cargo::command(self.workspace.root());
        command.arg("--version");
        log::debug!("running {command:?}");
        let stdout = command.output().ok()?.stdout;
        judges::minor_version(str::from_utf8(&stdout).ok()?)
    }
}

/// The slug of the first name that gives one.
fn first_slug(names: &[Option<&str>]) -> String {
    let mut slugs = names.iter().flatten().map(|name| slug(name));
    slugs.find(|slug| !slug.is_empty()).unwrap_or_else(|| UNKNOWN.to_owned())
}

/// The id that the URL tells, or else one that is made of the judge and the contest's title.
fn contest_id(url: Option<&str>, judge: &str, contest_title: &str) -> Option<String> {
    if let Some(id) = url.and_then(judges::contest_id) {
        return Some(id);
    }
    let title = words(contest_title);
    if title.is_empty() { None } else { Some(format!("{judge}-{title}")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_without_words_is_passed_over() {
        assert_eq!(first_slug(&[None, Some("../"), Some("My Judge")]), "my-judge");
        assert_eq!(first_slug(&[Some("")]), UNKNOWN);
    }

    #[test]
    fn a_contest_is_known_by_its_url_before_its_title() {
        let url = "https://atcoder.jp/contests/abc168/tasks/abc168_c";
        assert!(contest_id(Some(url), "atcoder", "Round 1").unwrap().ends_with("abc168"));
        assert_eq!(contest_id(None, "club", "Round #1").unwrap(), "club-round-1");
        assert_eq!(contest_id(None, "club", ""), None);
    }
}
