//! Writes a new problem's files: all of them or none.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use xtask_runner::problem::contest::UNKNOWN;
use xtask_runner::problem::{
    Catalog, JudgeTable, Layer, Role, has_letter, lacks_interactor, templates,
};
use xtask_runner::workspace::{Members, RawTable, Workspace};
use xtask_support::files::{self, usable_name};
use xtask_support::text;

use super::line_endings::LfWriter;
use super::options::Options;
use super::origin::Origin;
use super::{helpers, template};
use crate::commands::interruption::InterruptibleWriter;
use crate::commands::moves::{self, Move, STAGING, is_taken};
use crate::commands::output;
use crate::import::{Archive, Content, Draft, MAX_MESSAGE_LENGTH, Place};

pub fn create(
    workspace: &Workspace,
    origin: &Origin,
    name: &str,
    mut draft: Draft,
    options: &Options,
) -> Result<()> {
    if options.interactive {
        draft.table.interactive = Some(true);
    }
    if let Some(contest) = origin.contest() {
        draft.table.contest = Some(contest.to_owned());
    }
    let table = JudgeTable::of(draft.table.clone())
        .context("its limits and settings do not make a valid judge table")?;
    let is_interactive = table.interactive == Some(true);
    if is_interactive {
        draft.add_samples_as_dialogues();
    } else {
        draft.add_samples_as_cases();
    }

    let member = origin.folder(name)?;
    let crate_folder = workspace.root().join(&member);
    ensure!(
        !is_taken(&crate_folder),
        "the name {name:?} is taken: {member} exists; choose another name"
    );
    let mut members = Members::read(workspace.root())?;
    members.add(&members_entry(&member, &members, workspace))?;
    if let Some(contest) = origin.contest() {
        members.set_current_contest(Some(contest))?;
    } else if has_letter(name, &draft.title) && has_contests(workspace) {
        // A letter must not go on meaning last week's problem once today's has come without a contest.
        members.set_current_contest(Some(UNKNOWN))?;
    }
    note_inherited_keys(workspace, &mut draft)?;

    let mut template =
        template::files(workspace, origin, &members.manifest, &crate_folder, name, &draft)?;
    for role in options.roles(is_interactive) {
        if !draft.has_helper(role) && helper_in(&template, name, role).is_none() {
            add_starting_point(&mut draft, role, &table);
        }
    }
    remove_replaced_helpers(&mut template, name, &draft);

    let staging = Staging::create(workspace)?;
    staging.write_draft(name, &mut draft)?;
    staging.write_template(&template)?;
    let moves = [
        Move { from: staging.fixtures(), to: workspace.fixtures().join(name) },
        Move { from: staging.crate_folder(), to: crate_folder.clone() },
    ];
    moves::make(workspace, &moves, members)?;
    moves::keep_folders_of(&[&crate_folder])?;

    let noun = if draft.archive.is_some() { "case" } else { "sample" };
    outln!("created {member} and fixtures/{name}, with {}", text::count(draft.case_count(), noun));
    print_warnings(&draft, &table);
    let has_interactor =
        draft.has_helper(Role::Interact) || helper_in(&template, name, Role::Interact).is_some();
    if is_interactive && !has_interactor {
        output::warning(&lacks_interactor(name));
    }
    Ok(())
}

fn has_contests(workspace: &Workspace) -> bool {
    workspace.recorded_contest().is_some() || !Catalog::of(workspace).contests().is_empty()
}

/// A package describes its judging in full, so a key that it inherits from the workspace may change a
/// verdict. Only a package sets the protocol.
fn note_inherited_keys(workspace: &Workspace, draft: &mut Draft) -> Result<()> {
    if draft.table.protocol.is_none() {
        return Ok(());
    }
    // Each key is read alone, so that a mistake in one hides no other. Loading a problem reports it.
    let mut inherited = Layer::default();
    for (key, value) in &workspace.settings.inherited {
        let mut single = RawTable::new();
        single.insert(key.clone(), value.clone());
        if let Ok(layer) = Layer::parse(&single) {
            inherited = inherited.merge(&layer);
        }
    }
    let about_verdicts = Layer {
        compare: inherited.compare,
        ignore_case: inherited.ignore_case,
        float_tolerance: inherited.float_tolerance,
        absolute_tolerance: inherited.absolute_tolerance,
        relative_tolerance: inherited.relative_tolerance,
        input_file: inherited.input_file,
        output_file: inherited.output_file,
        checker_args: inherited.checker_args,
        validator_args: inherited.validator_args,
        ..Layer::default()
    };

    for key in about_verdicts.without(&draft.table).to_raw()?.keys() {
        let message =
            format!("the workspace's {key} holds for it, though the package does not ask for that");
        draft.leave_unsettled(key, message);
    }
    Ok(())
}

/// What to list among the members. A folder that holds nothing of the user's yet is listed by a
/// pattern, so that Cargo itself goes on working when a problem in it is deleted.
fn members_entry(member: &str, members: &Members, workspace: &Workspace) -> String {
    let top_folder = member.split('/').next().unwrap_or(member);
    let is_in_use = workspace.root().join(top_folder).exists()
        || members.covers(top_folder)
        || members.covers(member);
    if is_in_use {
        return member.to_owned();
    }
    let depth = member.matches('/').count();
    format!("{top_folder}{}", "/*".repeat(depth))
}

/// The path of the template's file for the helper of the problem `name`, if it has one.
fn helper_in<'t>(template: &'t template::Files, name: &str, role: Role) -> Option<&'t String> {
    let prefix = format!("examples/{name}-{}.", role.suffix());
    template.keys().find(|path| path.starts_with(&prefix))
}

fn add_starting_point(draft: &mut Draft, role: Role, table: &JudgeTable) {
    let code = templates::helper(role, table.interactive == Some(true));
    draft.files.push((Place::Helper(role, ".rs".to_owned()), Content::Text(code.to_owned())));
    if let Some(warning) = helpers::protocol_warning(role, table.protocol) {
        draft.remarks.push(warning);
    }
}

/// An imported helper wins over the template's helper in the same role.
fn remove_replaced_helpers(template: &mut template::Files, name: &str, draft: &Draft) {
    for role in Role::ALL {
        if draft.has_helper(role)
            && let Some(path) = helper_in(template, name, role).cloned()
        {
            template.remove(&path);
        }
    }
}

fn print_warnings(draft: &Draft, table: &JudgeTable) {
    let mut warnings: Vec<String> = draft.unsettled.values().cloned().collect();
    warnings.extend_from_slice(&draft.remarks);
    warnings.extend(table.warnings().iter().map(ToString::to_string));
    for warning in warnings {
        let clipped = text::clip(&warning, MAX_MESSAGE_LENGTH);
        output::warning(&text::printable(clipped.as_bytes()));
    }
}

/// The folder where the files are written before they move into place. It is deleted when dropped.
#[derive(Debug)]
struct Staging(TempDir);

impl Staging {
    fn create(workspace: &Workspace) -> Result<Self> {
        // An import that was killed outright leaves this folder. The workspace's lock keeps others out.
        _ = fs::remove_dir_all(workspace.root().join(STAGING));
        let folder = tempfile::Builder::new()
            .prefix(STAGING)
            .rand_bytes(0)
            .tempdir_in(workspace.root())
            .context("cannot write in the workspace")?;
        let staging = Self(folder);
        fs::create_dir(staging.fixtures())?;
        Ok(staging)
    }

    fn crate_folder(&self) -> PathBuf {
        self.0.path().join("crate")
    }

    fn fixtures(&self) -> PathBuf {
        self.0.path().join("fixtures")
    }

    fn path_of(&self, name: &str, place: &Place) -> Result<PathBuf> {
        let path = match place {
            Place::Fixture(path) => self.fixtures().join(usable_name(path)?),
            Place::Helper(role, ending) => {
                let path = format!("examples/{name}-{}{}", role.suffix(), usable_name(ending)?);
                self.crate_folder().join(path)
            }
            Place::BesideHelpers(file) => {
                self.crate_folder().join("examples").join(usable_name(file)?)
            }
            Place::Solution(path) => self.crate_folder().join("solutions").join(usable_name(path)?),
        };
        Ok(path)
    }

    fn write_draft(&self, name: &str, draft: &mut Draft) -> Result<()> {
        for (place, content) in &draft.files {
            write_new_file(&self.path_of(name, place)?, content, draft.archive.as_mut())?;
        }
        Ok(())
    }

    /// This comes after `write_draft`, since an imported file wins over the template's at the same path.
    fn write_template(&self, template: &template::Files) -> Result<()> {
        for (path, file) in template {
            let path = self.crate_folder().join(path);
            if path.exists() {
                continue;
            }
            files::write(&path, &file.content)?;
            if let Some(permissions) = &file.permissions {
                fs::set_permissions(&path, permissions.clone())?;
            }
        }
        Ok(())
    }
}

fn write_new_file(path: &Path, content: &Content, archive: Option<&mut Archive>) -> Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    let file_name = path.file_name().unwrap_or_default().display();
    let file = File::create_new(path).with_context(|| format!("cannot create {file_name}"))?;
    let mut file = BufWriter::new(InterruptibleWriter(file));

    match content {
        Content::Text(text) => file.write_all(text.as_bytes())?,
        Content::Member(name) => archive.context("there is no package")?.copy(name, &mut file)?,
        Content::MemberWithLf(name) => {
            let mut writer = LfWriter::new(&mut file);
            archive.context("there is no package")?.copy(name, &mut writer)?;
            writer.finish()?;
        }
    }
    file.flush()?;
    Ok(())
}
