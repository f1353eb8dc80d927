//! `xtask archive`: moves problems out of the workspace, and back.
//!
//! Each folder moves in one step, and the crate is the last to leave and the first to return. If the tool
//! is killed in between, either command finishes the work.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Package;
use xtask_runner::problem::{Catalog, Listing, list};
use xtask_runner::workspace::{Members, Workspace, folder_of};
use xtask_support::{text, walk};

use super::interruption;
use super::moves::{self, Move};
use super::shelves::{self, contents, is_crate, package_name};
use crate::commands::pick;

/// Move problems and their fixtures to archive/, out of the workspace
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask archive 2102\n  cargo xtask archive --restore b-present-from-lena"
)]
pub struct Options {
    /// Problems or contests
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<String>,
    /// Bring them back, by their names in archive/ or by their contest
    #[arg(long)]
    restore: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let _turn = workspace.lock()?;
    interruption::put_off(|| match options.restore {
        true => restore(workspace, &options.problems),
        false => archive(workspace, &options.problems),
    })?;
    Ok(true)
}

fn archive(workspace: &Workspace, names: &[String]) -> Result<()> {
    let (root, catalog) = (workspace.root(), Catalog::of(workspace));
    let packages = packages_named(&catalog, names)?;
    let crates: Vec<&Path> = packages.iter().map(|package| folder_of(package)).collect();
    moves::keep_folders_of(&crates)?;
    let mut members = Members::read(root)?;
    let (mut moves, mut shelves) = (Vec::new(), Vec::new());
    for package in packages {
        let listings = catalog.listings.iter().filter(|it| it.package.id == package.id);
        let mut folders: Vec<PathBuf> = listings.flat_map(Listing::case_folders).collect();
        folders.retain(|it| it.parent() == Some(&workspace.fixtures()) && is_there(it));
        folders.push(folder_of(package).to_owned());
        let paths =
            folders.iter().map(|it| it.strip_prefix(root)).collect::<Result<Vec<_>, _>>()?;

        let is_free = |shelf: &PathBuf| {
            !shelves.iter().any(|(_, taken)| taken == shelf)
                && paths.iter().all(|it| !is_there(&shelf.join(it)))
                && !is_crate(shelf)
                && !contents(shelf).iter().any(|it| is_crate(&shelf.join(it)))
        };
        let numbered = (2_u32..).map(|number| format!("{}-{number}", package.name));
        let names = [package.name.to_string()].into_iter().chain(numbered);
        let folder = folder_in_archive(&catalog, package);
        let shelf =
            names.map(|name| folder.join(name)).find(is_free).context("every name is taken")?;
        for path in paths {
            members.keep_out(&text::slashed(&shelf.strip_prefix(root)?.join(path)))?;
            moves.push(Move { from: root.join(path), to: shelf.join(path) });
        }
        shelves.push((&package.name, shelf));
    }
    moves::make(workspace, &moves, members)?;
    shelves.iter().for_each(|(name, shelf)| outln!("moved {name} to {}", text::short(shelf)));
    remove_emptied_folders(workspace, &crates)
}

/// The problems of a contest stay together.
fn folder_in_archive(catalog: &Catalog, package: &Package) -> PathBuf {
    let contest = catalog.of_package(&package.name).first().and_then(|listing| listing.contest());
    let contest = contest.filter(|id| *id != package.name.to_lowercase());
    shelves::folder_for(&catalog.workspace.archive(), contest.as_deref())
}

/// Removes the folders that held only these crates, but not the one where `new` starts its paths.
fn remove_emptied_folders(workspace: &Workspace, crates: &[&Path]) -> Result<()> {
    let pattern = workspace.settings.folder.get().map_or("crates/", String::as_str);
    let fixed_part =
        pattern.split("{{").next().unwrap_or_default().rsplit_once('/').unwrap_or_default().0;
    let standing = workspace.root().join(fixed_part);
    for folder in crates.iter().flat_map(|own| own.ancestors().skip(1)) {
        let keeper = folder.join(moves::KEEPER);
        let is_empty = walk::entries(folder).iter().all(|entry| *entry == keeper);
        if is_empty && folder.starts_with(workspace.root()) && !standing.starts_with(folder) {
            _ = fs::remove_file(keeper);
            _ = fs::remove_dir(folder);
        }
    }
    _ = fs::remove_dir(workspace.fixtures());

    // Cargo refuses a pattern among the members that matches nothing.
    let mut members = Members::read(workspace.root())?;
    for (key, entry) in members.missing() {
        members.remove(key, &entry);
    }
    members.save()
}

/// The packages of the named problems. It is an error if one cannot leave without harm to the rest.
fn packages_named<'c>(catalog: &'c Catalog, names: &[String]) -> Result<Vec<&'c Package>> {
    let (workspace, mut named) = (catalog.workspace, Vec::new());
    for name in names {
        named.extend(pick::announce(catalog.find_all(name)?));
    }
    let (leaving, staying): (Vec<_>, Vec<_>) = workspace
        .metadata
        .packages
        .iter()
        .partition(|package| named.iter().any(|it| it.package.id == package.id));
    let all_problems = catalog.problems();
    for package in &leaving {
        let (name, folder) = (&package.name, folder_of(package));
        let mut problems = all_problems.clone();
        problems.retain(|it| it.package.id == package.id);
        let is_half_moved = is_there(&folder_in_archive(catalog, package).join(name.as_str()));
        ensure!(!problems.is_empty() || is_half_moved, "{name} is not a problem");
        ensure!(
            names.contains(name)
                || problems
                    .iter()
                    .all(|problem| named.iter().any(|it| it.binary == problem.binary)),
            "{} are one package; to archive them all, name {name}",
            list(&problems, ", ")
        );
        // A link would lead nowhere from the archive.
        ensure!(
            folder.starts_with(workspace.root())
                && folder != workspace.root()
                && !folder.is_symlink(),
            "{name} is not in a folder of its own within the workspace"
        );
        for other in &staying {
            let mut dependencies =
                other.dependencies.iter().filter_map(|it| Some(it.path.as_ref()?.as_std_path()));
            // A library within the folder goes along.
            let is_needed = match folder_of(other).starts_with(folder) {
                true => all_problems.iter().any(|it| it.package.id == other.id),
                false => dependencies.any(|it| it.starts_with(folder)),
            };
            ensure!(!is_needed, "{} needs what is in {}", other.name, text::short(folder));
        }
    }
    Ok(leaving)
}

fn restore(workspace: &Workspace, names: &[String]) -> Result<()> {
    let (root, mut members) = (workspace.root(), Members::read(workspace.root())?);
    let mut packages =
        Vec::from_iter(workspace.metadata.packages.iter().map(|it| it.name.to_string()));
    let mut shelves = Vec::new();
    for name in names {
        shelves.extend(shelves_named(workspace, name)?);
    }
    shelves.sort();
    shelves.dedup();
    let mut moves: Vec<Move> = Vec::new();
    for shelf in &shelves {
        let mut paths = contents(shelf);
        paths.sort_by_key(|it| !is_crate(&shelf.join(it)));
        for path in paths {
            let (from, to) = (shelf.join(&path), root.join(&path));
            let is_taken = is_there(&to) || moves.iter().any(|it| it.to == to);
            ensure!(!is_taken, "{} is in the way of {}", text::short(&to), text::short(&from));
            if is_crate(&from) {
                let name =
                    package_name(&from).with_context(|| text::short(&from.join("Cargo.toml")))?;
                ensure!(
                    !packages.contains(&name),
                    "the workspace has another package named {name}"
                );
                packages.push(name);
                members.add(&text::slashed(&path))?;
            }
            moves.push(Move { from, to });
        }
    }
    moves::make(workspace, &moves, members)?;
    for Move { from, to } in &moves {
        moves::remove_empty_folders_above(from);
        outln!("restored {}", text::short(to));
    }
    Ok(())
}

/// The shelf that has this name or path, or else those of the contest that has it.
fn shelves_named(workspace: &Workspace, name: &str) -> Result<Vec<PathBuf>> {
    let archive = workspace.archive();
    let all = shelves::all(&archive);
    ensure!(!all.is_empty(), "nothing is archived");
    let path_of = |shelf: &PathBuf| text::slashed(shelf.strip_prefix(&archive).unwrap_or(shelf));
    let real = Path::new(name).canonicalize().ok();
    let is_exact = |shelf: &&PathBuf| {
        path_of(shelf) == name || (real.is_some() && shelf.canonicalize().ok() == real)
    };
    let namesakes: Vec<&PathBuf> =
        all.iter().filter(|shelf| shelf.file_name() == Path::new(name).file_name()).collect();
    match (namesakes.iter().copied().find(is_exact), &namesakes[..]) {
        (_, [shelf]) => return Ok(vec![(*shelf).clone()]),
        (Some(shelf), _) => return Ok(vec![shelf.clone()]),
        (None, []) => {}
        (None, _) => bail!(
            "{name:?} may be {}",
            Vec::from_iter(namesakes.into_iter().map(path_of)).join(" or ")
        ),
    }

    let mut found = all.clone();
    found.retain(|shelf| shelves::is_of_contest(&archive, shelf, name));
    let names = Vec::from_iter(all.iter().map(path_of)).join(", ");
    ensure!(
        !found.is_empty(),
        "{name:?} is not in the archive, which has: {}",
        text::clip(&names, 400)
    );
    Ok(found)
}

/// Whether the name is taken, if only by a link that leads nowhere.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
