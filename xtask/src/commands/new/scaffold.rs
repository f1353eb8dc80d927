//! Writes a new problem's files: all of them or none.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, value};

use super::Options;
use super::companion::Task;
use crate::text;
use crate::workspace::Workspace;
use crate::{judges, output};

pub fn create(workspace: &Workspace, name: &str, task: &Task, options: &Options) -> Result<()> {
    let root_path = workspace.root().join("Cargo.toml");
    let mut root: DocumentMut = fs::read_to_string(&root_path)?.parse()?;
    let staging = tempfile::tempdir_in(workspace.root())?;
    let (package, fixtures) = (staging.path().join("crate"), staging.path().join("fixtures"));

    let write = |path: String, text: &str| output::write_file(&package.join(path), text.as_bytes());
    write("Cargo.toml".to_owned(), &manifest(name, task, &root)?.to_string())?;
    write("src/main.rs".to_owned(), include_str!("templates/main.rs"))?;
    for (is_wanted, role, text) in [
        (options.stress, "generate", include_str!("templates/generate.rs")),
        (options.stress, "reference", include_str!("templates/reference.rs")),
        (options.checker, "check", include_str!("templates/check.rs")),
    ] {
        if is_wanted {
            write(format!("examples/{name}-{role}.rs"), text)?;
        }
    }
    fs::create_dir(&fixtures)?;
    for (number, sample) in (1..).zip(&task.tests) {
        fs::write(fixtures.join(format!("sample-{number}.in")), &sample.input)?;
        fs::write(fixtures.join(format!("sample-{number}.out")), &sample.output)?;
    }

    let member = format!("crates/{name}");
    let is_new_member = add_member(&mut root, &member)?;
    let (package_home, fixtures_home) = (workspace.root().join(&member), workspace.fixtures(name));
    move_folder(&fixtures, &fixtures_home)?;
    move_folder(&package, &package_home)
        .inspect_err(|_| drop(fs::rename(&fixtures_home, &fixtures)))?;
    if is_new_member {
        output::write_file(&root_path, root.to_string().as_bytes())?;
    }

    say!("created {member} and fixtures/{name}, with {}", text::count(task.tests.len(), "sample"));
    if task.interactive == Some(true) {
        output::warning(&format!("{name} is interactive, and cannot be tested yet"));
    }
    Ok(())
}

fn move_folder(from: &Path, to: &Path) -> Result<()> {
    let moved = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to));
    moved.with_context(|| format!("cannot create {}", text::short(to)))
}

fn manifest(name: &str, task: &Task, root: &DocumentMut) -> Result<DocumentMut> {
    let mut text = include_str!("templates/manifest.toml").to_owned();
    let shared = root.get("workspace");
    if shared.and_then(|it| it.get("package")?.get("edition")).is_some() {
        text = text.replace("edition = \"2021\"", "edition.workspace = true");
    }
    if shared.and_then(|it| it.get("lints")).is_some() {
        text += "\n[lints]\nworkspace = true\n";
    }
    let mut manifest: DocumentMut = text.parse()?;
    manifest["package"]["name"] = value(name);
    if !task.name.is_empty() {
        manifest["package"]["description"] = value(&task.name);
    }
    let table = &mut manifest["package"]["metadata"]["judge"];
    for (key, limit) in
        [("time-limit-ms", task.time_limit), ("memory-limit-mib", task.memory_limit)]
    {
        if let Some(limit) = limit.filter(|&limit| limit >= 1.0) {
            table[key] = value(i64::from(limit.round() as u32));
        }
    }
    if let Some(url) = &task.url {
        if let Some(judge) = judges::at_url(url)? {
            table["judge"] = value(judge.name);
        }
        table["url"] = value(url);
    }
    if task.interactive == Some(true) {
        table["interactive"] = value(true);
    }
    Ok(manifest)
}

/// Lists the folder among the workspace's members, unless a pattern there covers it already.
fn add_member(root: &mut DocumentMut, member: &str) -> Result<bool> {
    let workspace = root.entry("workspace").or_insert(toml_edit::table());
    let members = workspace["members"].or_insert(Item::Value(Array::new().into()));
    let members = members.as_array_mut().context("workspace.members is not a list")?;
    let covers = |pattern: &str| {
        glob::Pattern::new(pattern.trim_start_matches("./").trim_end_matches('/')).is_ok_and(|it| {
            it.matches_with(
                member,
                glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() },
            )
        })
    };
    let is_covered = members.iter().filter_map(|it| it.as_str()).any(covers);
    if !is_covered {
        members.push(member);
    }
    Ok(!is_covered)
}
