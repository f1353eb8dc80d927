//! `xtask archive`: moves problems out of the workspace, and back.
//!
//! A problem's folders keep their paths below `archive/NAME`, so nothing else has to be recorded.
//! Each moves in one step, and the crate is the last to leave and the first to return. If the tool
//! is killed in between, either command finishes the work.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Package;
use xtask_runner::commands::pick;
use xtask_runner::problem::{Catalog, Listing, list};
use xtask_runner::workspace::{Members, Workspace, folder_of};
use xtask_support::{files, text, walk};

use super::interruption;
use super::moves::{self, Move};

/// Move problems and their fixtures to archive/, out of the workspace
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask archive a b c\n  cargo xtask archive --restore b-present-from-lena"
)]
pub struct Options {
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<String>,
    /// Bring them back, by their names in archive/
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
    moves::keep_folders_of(&Vec::from_iter(packages.iter().map(|it| folder_of(it))))?;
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
        let shelf = names
            .map(|it| workspace.archive().join(it))
            .find(is_free)
            .context("every name is taken")?;
        for path in paths {
            members.keep_out(&text::slashed(&shelf.strip_prefix(root)?.join(path)))?;
            moves.push(Move { from: root.join(path), to: shelf.join(path) });
        }
        shelves.push((&package.name, shelf));
    }
    moves::make(workspace, &moves, members)?;
    shelves.iter().for_each(|(name, shelf)| say!("moved {name} to {}", text::short(shelf)));
    Ok(())
}

/// The packages of the named problems. It is an error if one cannot leave without harm to the rest.
fn packages_named<'c>(catalog: &'c Catalog, names: &[String]) -> Result<Vec<&'c Package>> {
    let (workspace, mut named) = (catalog.workspace, Vec::new());
    for name in names {
        named.extend(pick::announce(catalog.find(name)?));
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
        let is_half_moved = is_there(&workspace.archive().join(name.as_str()));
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
    let mut shelves =
        names.iter().map(|it| shelf_named(workspace, it)).collect::<Result<Vec<_>>>()?;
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
        say!("restored {}", text::short(to));
    }
    Ok(())
}

/// The folder in the archive that has this name. A path to it will do.
fn shelf_named(workspace: &Workspace, name: &str) -> Result<PathBuf> {
    let mut shelves = walk::entries(&workspace.archive());
    shelves.retain(|it| !contents(it).is_empty());
    if let Some(shelf) = shelves.iter().find(|it| it.file_name() == Path::new(name).file_name()) {
        return Ok(shelf.clone());
    }
    ensure!(!shelves.is_empty(), "nothing is archived");
    let names = Vec::from_iter(shelves.iter().filter_map(|it| it.file_name()?.to_str()));
    bail!("{name:?} is not in the archive, which has: {}", text::clip(&names.join(", "), 400))
}

/// The crate and the folders of fixtures on a shelf, as paths from it.
fn contents(shelf: &Path) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), walk::entries(shelf));
    while let Some(path) = pending.pop() {
        if is_crate(&path)
            || path.parent() == Some(&shelf.join("fixtures"))
                && (path.is_dir() || path.is_symlink())
        {
            found.extend(path.strip_prefix(shelf).map(Path::to_owned));
        } else if !path.is_symlink() {
            pending.extend(walk::entries(&path));
        }
    }
    found
}

fn package_name(folder: &Path) -> Result<String> {
    let manifest: serde_json::Value =
        toml_edit::de::from_slice(&files::read_text(&folder.join("Cargo.toml"))?)?;
    manifest["package"]["name"].as_str().map(str::to_owned).context("it names no package")
}

fn is_crate(folder: &Path) -> bool {
    folder.join("Cargo.toml").is_file()
}

/// Whether the name is taken, if only by a link that leads nowhere.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
