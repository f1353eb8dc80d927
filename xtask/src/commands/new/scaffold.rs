//! Writes a new problem's files: all of them or none.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xtask_runner::problem::contest::UNKNOWN;
use xtask_runner::problem::{
    Catalog, JudgeTable, Layer, Role, has_letter, lacks_interactor, templates,
};
use xtask_runner::workspace::{Members, Workspace};
use xtask_support::files::{self, usable_name};
use xtask_support::text;

use super::options::Options;
use super::origin::Origin;
use super::{helpers, template};
use crate::commands::interruption::Stoppable;
use crate::commands::moves::{self, Move, STAGING};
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
    let table =
        JudgeTable::of(draft.table.clone()).context("it cannot be judged as it is described")?;
    let is_interactive = table.interactive == Some(true);
    if is_interactive {
 draft.add_samples_as_dialogues();
 } else {
 draft.add_samples_as_cases();
 }
    let member = origin.folder(name)?;
    let home = workspace.root().join(&member);
    ensure!(home.symlink_metadata().is_err(), "the name {name:?} is taken: {member} exists");
    let mut members = Members::read(workspace.root())?;
    members.add(&entry_for(&member, &members, workspace))?;

    if let Some(contest) = origin.contest() {
        members.set_current_contest(Some(contest))?;
    } else if has_letter(name, &draft.title) && has_contests(workspace) {
        // A letter must not go on meaning last week's problem once today's has come without a contest.
        members.set_current_contest(Some(UNKNOWN))?;
    }
    note_inherited_keys(workspace, &mut draft)?;

    let starters = template::files(workspace, origin, &members.manifest, &home, name, &draft)?;
    let in_template = |role: Role| {
        starters.keys().find(|it| it.starts_with(&format!("examples/{name}-{}.", role.suffix())))
    };
    for role in options.roles(is_interactive) {
        if !draft.has_helper(role) && in_template(role).is_none() {
            let code = Content::Text(templates::helper(role, is_interactive).to_owned());
            draft.files.push((Place::Helper(role, ".rs".into()), code));
            draft.remarks.extend(helpers::mismatch(role, table.protocol));
        }
    }

    // An import that was killed outright leaves this folder. The workspace's lock keeps others out.
    let _ = fs::remove_dir_all(workspace.root().join(STAGING));
    let staging = tempfile::Builder::new()
        .prefix(STAGING)
        .rand_bytes(0)
        .tempdir_in(workspace.root())
        .context("cannot write in the workspace")?;
    let (package, fixtures) = (staging.path().join("crate"), staging.path().join("fixtures"));
    fs::create_dir(&fixtures)?;
    for (place, content) in &draft.files {
        let path = match place {
            Place::Fixture(path) => fixtures.join(usable_name(path)?),
            Place::Helper(role, rest) => {
                package.join(format!("examples/{name}-{}{}", role.suffix(), usable_name(rest)?))
            }
            Place::BesideHelpers(file) => package.join("examples").join(usable_name(file)?),
            Place::Solution(path) => package.join("solutions").join(usable_name(path)?),
        };
        write(&path, content, draft.archive.as_mut())?;
    }
    // An imported file wins over a template's file with the same path or the same helper role.
    let replaced: Vec<_> =
        Role::ALL.into_iter().filter(|&it| draft.has_helper(it)).filter_map(in_template).collect();
    for (path, file) in starters.iter().filter(|(path, _)| !replaced.contains(path)) {
        let path = package.join(path);
        if !path.exists() {
            files::write(&path, &file.content)?;
            file.permissions.clone().map_or(Ok(()), |it| fs::set_permissions(&path, it))?;
        }
    }

    let moves = [
        Move { from: fixtures, to: workspace.fixtures().join(name) },
        Move { from: package, to: home.clone() },
    ];
    moves::make(workspace, &moves, members)?;
    moves::keep_folders_of(&[&home])?;

    let noun = if draft.archive.is_some() { "case" } else { "sample" };
    outln!("created {member} and fixtures/{name}, with {}", text::count(draft.case_count(), noun));
    let tolerance = table.warnings().into_iter().map(|warning| warning.to_string());
    for warning in draft.unsettled.values().chain(&draft.remarks).cloned().chain(tolerance) {
        output::warning(&text::printable(text::clip(&warning, MAX_MESSAGE_LENGTH).as_bytes()));
    }
    if is_interactive && !draft.has_helper(Role::Interact) && in_template(Role::Interact).is_none()
    {
        output::warning(&lacks_interactor(name));
    }
    Ok(())
}

fn has_contests(workspace: &Workspace) -> bool {
    workspace.recorded_contest().is_some() || !Catalog::of(workspace).contests().is_empty()
}

/// A package says all about how it is judged, so a key of the workspace's may change a verdict.
fn note_inherited_keys(workspace: &Workspace, draft: &mut Draft) -> Result<()> {
    if draft.table.protocol.is_none() {
        return Ok(());
    }
    // A mistake in the workspace's table is reported when a problem is loaded.
    let Ok(inherited) = Layer::parse(&workspace.settings.inherited) else { return Ok(()) };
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
        let text =
            format!("the workspace's {key} holds for it, though the package does not ask for that");
        draft.leave_unsettled(key, text);
    }
    Ok(())
}

/// What to list among the members. A folder that holds nothing of the user's yet is listed by a
/// pattern, so that Cargo itself goes on working when a problem in it is deleted.
fn entry_for(member: &str, members: &Members, workspace: &Workspace) -> String {
    let top = member.split('/').next().unwrap_or(member);
    match workspace.root().join(top).exists() || members.covers(top) || members.covers(member) {
        true => member.to_owned(),
        false => top.to_owned() + &"/*".repeat(member.matches('/').count()),
    }
}

fn write(path: &Path, content: &Content, archive: Option<&mut Archive>) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let name = path.file_name().unwrap_or_default().display();
    let file = File::create_new(path).with_context(|| format!("cannot create {name}"))?;
    let mut file = BufWriter::new(Stoppable(file));
    match content {
        Content::Text(text) => file.write_all(text.as_bytes())?,
        Content::Member(name) => archive.context("there is no package")?.copy(name, &mut file)?,
        Content::MemberWithLf(name) => {
            let mut sink = WithLf { file: &mut file, holds_return: false };
            archive.context("there is no package")?.copy(name, &mut sink)?;
            sink.flush()?;
        }
    }
    Ok(file.flush()?)
}

/// Turns CRLF into LF.
struct WithLf<'a> {
    file: &'a mut dyn Write,
    holds_return: bool,
}

impl Write for WithLf<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\r') {
            if self.holds_return && piece[0] != b'\n' {
                self.file.write_all(b"\r")?;
            }
            self.holds_return = piece.ends_with(b"\r");
            self.file.write_all(piece.strip_suffix(b"\r").unwrap_or(piece))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.write_all(if std::mem::take(&mut self.holds_return) { b"\r" } else { b"" })
    }
}
