//! Moves problems from the workspace to `archive/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cargo_metadata::Package;
use xtask_runner::problem::{Catalog, Listing, archive_layout, list};
use xtask_runner::workspace::{Members, Workspace, folder_of};
use xtask_support::{text, walk};

use crate::commands::moves::{self, Move, is_taken};
use crate::commands::pick;

pub fn run(workspace: &Workspace, names: &[String]) -> Result<()> {
    let root = workspace.root();
    let catalog = Catalog::of(workspace);
    let packages = packages_named(&catalog, names)?;
    let crates: Vec<&Path> = packages.iter().map(|package| folder_of(package)).collect();
    moves::keep_folders_of(&crates)?;

    let mut members = Members::read(root)?;
    let mut moves = Vec::new();
    let mut destinations = Vec::new();
    for package in &packages {
        let paths = paths_to_move(&catalog, package)?;
        let destination = free_destination(&catalog, package, &paths, &destinations)?;
        for path in paths {
            let to = destination.join(&path);
            members.exclude_if_matched(&text::slashed(to.strip_prefix(root)?))?;
            moves.push(Move { from: root.join(path), to });
        }
        destinations.push(destination);
    }
    moves::make(workspace, &moves, members)?;

    for (package, destination) in packages.iter().zip(&destinations) {
        outln!("moved {} to {}", package.name, text::display_path(destination));
    }
    remove_emptied_folders(workspace, &crates);

    // Cargo refuses a pattern among the members that matches nothing.
    moves::remove_missing_members(&mut Members::read(root)?)
}

/// The package's folders of fixtures and then its crate, as paths from the workspace's root.
fn paths_to_move(catalog: &Catalog, package: &Package) -> Result<Vec<PathBuf>> {
    let fixtures = catalog.workspace.fixtures();
    let listings = catalog.listings.iter().filter(|listing| listing.package.id == package.id);
    let mut folders: Vec<PathBuf> = listings.flat_map(Listing::case_folders).collect();
    folders.retain(|folder| folder.parent() == Some(&fixtures) && is_taken(folder));
    folders.push(folder_of(package).to_owned());

    let mut paths = Vec::new();
    for folder in folders {
        paths.push(folder.strip_prefix(catalog.workspace.root())?.to_owned());
    }
    Ok(paths)
}

/// The first of `NAME`, `NAME-2` and so on that has room for `paths` and is not among `reserved`.
/// It may hold fixtures already, from a command that was killed before it moved the crate.
fn free_destination(
    catalog: &Catalog,
    package: &Package,
    paths: &[PathBuf],
    reserved: &[PathBuf],
) -> Result<PathBuf> {
    let parent = parent_in_archive(catalog, package);
    for number in 1..=u32::MAX {
        let destination = match number {
            1 => parent.join(package.name.as_str()),
            _ => parent.join(format!("{}-{number}", package.name)),
        };
        let is_free = !reserved.contains(&destination)
            && !paths.iter().any(|path| is_taken(&destination.join(path)))
            && !archive_layout::is_crate(&destination)
            && archive_layout::crates_in(&destination).is_empty();
        if is_free {
            return Ok(destination);
        }
    }
    bail!("every name is taken")
}

/// The problems of a contest stay together in a folder, unless one package is the whole contest.
fn parent_in_archive(catalog: &Catalog, package: &Package) -> PathBuf {
    let archive = catalog.workspace.archive();
    let contest = catalog.of_package(&package.name).first().and_then(|listing| listing.contest());
    match contest {
        Some(id) if id != package.name.to_lowercase() => {
            archive_layout::contest_folder(&archive, &id)
        }
        _ => archive,
    }
}

/// Removes the folders that held only these crates, but not the one where `new` starts its paths.
fn remove_emptied_folders(workspace: &Workspace, crates: &[&Path]) {
    let pattern = workspace.settings.folder.get().map_or("crates/", String::as_str);
    let before_placeholders = pattern.split("{{").next().unwrap_or_default();
    let (fixed_folder, _) = before_placeholders.rsplit_once('/').unwrap_or_default();
    let kept = workspace.root().join(fixed_folder);

    for folder in crates.iter().flat_map(|folder| folder.ancestors().skip(1)) {
        let gitkeep = folder.join(moves::GITKEEP);
        let is_empty = walk::children(folder).iter().all(|entry| *entry == gitkeep);
        if is_empty && folder.starts_with(workspace.root()) && !kept.starts_with(folder) {
            _ = fs::remove_file(gitkeep);
            _ = fs::remove_dir(folder);
        }
    }
    // This fails, as it should, unless the folder is empty.
    _ = fs::remove_dir(workspace.fixtures());
}

/// The packages of the named problems. It is an error if one cannot leave without harm to the rest.
fn packages_named<'c>(catalog: &'c Catalog, names: &[String]) -> Result<Vec<&'c Package>> {
    let mut named = Vec::new();
    for name in names {
        named.extend(pick::announce(catalog.find_all(name)?));
    }
    let is_named =
        |package: &&Package| named.iter().any(|listing| listing.package.id == package.id);
    let (leaving, staying): (Vec<_>, Vec<_>) =
        catalog.workspace.metadata.packages.iter().partition(is_named);

    let all_problems = catalog.problems();
    for package in &leaving {
        let name = &package.name;
        let mut problems = all_problems.clone();
        problems.retain(|problem| problem.package.id == package.id);
        // A package whose fixtures have moved already may no longer look like a problem.
        let is_half_moved = is_taken(&parent_in_archive(catalog, package).join(name.as_str()));
        ensure!(
            !problems.is_empty() || is_half_moved,
            "{name} is not a problem; `xtask list` shows the problems"
        );

        ensure_wholly_named(package, &problems, &named, names)?;
        ensure_has_own_folder(catalog.workspace, package)?;
        for other in &staying {
            let folder = folder_of(package);
            ensure!(
                !needs_folder(other, folder, &all_problems),
                "{} needs what is in {}; archive both together, or neither",
                other.name,
                text::display_path(folder)
            );
        }
    }
    Ok(leaving)
}

/// A package moves as a whole, so the user has to name either it or each of its problems.
fn ensure_wholly_named(
    package: &Package,
    problems: &[&Listing],
    named: &[&Listing],
    names: &[String],
) -> Result<()> {
    let is_named =
        |problem: &&Listing| named.iter().any(|listing| listing.binary == problem.binary);
    ensure!(
        names.contains(&package.name) || problems.iter().all(is_named),
        "{} are one package; to archive them all, name {}",
        list(problems, ", "),
        package.name
    );
    Ok(())
}

fn ensure_has_own_folder(workspace: &Workspace, package: &Package) -> Result<()> {
    let folder = folder_of(package);
    let is_below_root = folder.starts_with(workspace.root()) && folder != workspace.root();
    // A link would lead nowhere from the archive.
    ensure!(
        is_below_root && !folder.is_symlink(),
        "{} is not in a folder of its own within the workspace, so it cannot be archived",
        package.name
    );
    Ok(())
}

/// Whether `package` would be broken or lost if `folder` left the workspace.
fn needs_folder(package: &Package, folder: &Path, problems: &[&Listing]) -> bool {
    if folder_of(package).starts_with(folder) {
        // A library within the folder goes along, but a problem must not leave unasked.
        return problems.iter().any(|problem| problem.package.id == package.id);
    }
    let mut paths = package.dependencies.iter().filter_map(|dependency| dependency.path.as_ref());
    paths.any(|path| path.starts_with(folder))
}
