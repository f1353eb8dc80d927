//! Moves problems from `archive/` back to the workspace.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xtask_runner::problem::archive_layout::{self, short_path};
use xtask_runner::workspace::{Members, Workspace};
use xtask_support::text;

use crate::commands::moves::{self, Move, is_taken};

pub fn run(workspace: &Workspace, names: &[String]) -> Result<()> {
    let mut members = Members::read(workspace.root())?;
    let mut selected = Vec::new();
    for name in names {
        selected.extend(find(&workspace.archive(), name)?);
    }
    selected.sort();
    selected.dedup();

    let moves = plan_moves(workspace, &selected, &mut members)?;
    moves::make(workspace, &moves, members)?;
    for Move { from, to } in &moves {
        moves::remove_empty_folders_above(from);
        outln!("restored {}", text::display_path(to));
    }
    Ok(())
}

/// The moves that bring back the `selected` packages. Their crates are added to `members`.
fn plan_moves(
    workspace: &Workspace,
    selected: &[PathBuf],
    members: &mut Members,
) -> Result<Vec<Move>> {
    let mut package_names: Vec<String> =
        workspace.metadata.packages.iter().map(|package| package.name.to_string()).collect();
    let mut moves: Vec<Move> = Vec::new();
    for archived in selected {
        // The crate returns first.
        let mut paths = archive_layout::contents(archived);
        paths.sort_by_key(|path| !archive_layout::is_crate(&archived.join(path)));

        for path in paths {
            let from = archived.join(&path);
            let to = workspace.root().join(&path);
            if let Some(earlier) = moves.iter().find(|earlier| earlier.to == to) {
                bail!(
                    "{} is in the way of {}, since both would return to {}; \
                     name only one of the two, out of {}",
                    text::display_path(&earlier.from),
                    text::display_path(&from),
                    text::display_path(&to),
                    short_paths(&workspace.archive(), selected).join(", ")
                );
            }
            ensure!(
                !is_taken(&to),
                "{} is in the way of {}; archive, move or rename the first, then try again",
                text::display_path(&to),
                text::display_path(&from)
            );

            if archive_layout::is_crate(&from) {
                let name = archive_layout::package_name(&from)
                    .with_context(|| text::display_path(&from.join("Cargo.toml")))?;
                ensure!(
                    !package_names.contains(&name),
                    "the workspace has another package named {name}; rename or archive that one first"
                );
                package_names.push(name);
                members.add(&text::slashed(&path))?;
            }
            moves.push(Move { from, to });
        }
    }
    Ok(moves)
}

/// The archived package that has this name or path, or else those of the contest that has it.
fn find(archive: &Path, name: &str) -> Result<Vec<PathBuf>> {
    let all = archive_layout::archived_packages(archive);
    ensure!(!all.is_empty(), "nothing is archived, so there is nothing to restore");
    if let Some(archived) = find_by_name(archive, &all, name)? {
        return Ok(vec![archived]);
    }

    let mut of_contest = all.clone();
    of_contest.retain(|archived| archive_layout::is_of_contest(archive, archived, name));
    ensure!(
        !of_contest.is_empty(),
        "{name:?} is not in the archive, which has: {}",
        text::clip(&short_paths(archive, &all).join(", "), 400)
    );
    Ok(of_contest)
}

/// If several packages have the same name, only a path tells them apart.
fn find_by_name(archive: &Path, all: &[PathBuf], name: &str) -> Result<Option<PathBuf>> {
    let mut same_name = all.to_vec();
    same_name.retain(|archived| archived.file_name() == Path::new(name).file_name());
    if same_name.len() <= 1 {
        return Ok(same_name.pop());
    }

    let real_path = Path::new(name).canonicalize().ok();
    for archived in &same_name {
        let is_same_folder = real_path.is_some() && archived.canonicalize().ok() == real_path;
        if is_same_folder || short_path(archive, archived) == name {
            return Ok(Some(archived.clone()));
        }
    }
    bail!("{name:?} may be {}; name one of them", short_paths(archive, &same_name).join(" or "))
}

fn short_paths(archive: &Path, packages: &[PathBuf]) -> Vec<String> {
    packages.iter().map(|archived| short_path(archive, archived)).collect()
}
