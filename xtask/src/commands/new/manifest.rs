//! A new problem's manifest, from the template's or else from our own.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{DocumentMut, Item, KeyMut, Table, TableLike, value};
use xtask_runner::problem::table::key;
use xtask_runner::problem::templates;
use xtask_runner::workspace::Workspace;
use xtask_support::judges::Edition;
use xtask_support::{files, text};

use super::origin::Origin;
use crate::import::{Draft, MAX_MESSAGE_LENGTH};

/// Our own manifest for a new crate. It inherits the lints and the judge keys that the workspace
/// sets, `graph-core` if the workspace offers it, and its edition too if the judge has that.
pub fn built_in(
    workspace: &Workspace,
    origin: &Origin,
    root_manifest: &DocumentMut,
) -> Result<DocumentMut> {
    let shared_edition = workspace_item(root_manifest, &["package", "edition"])
        .and_then(Item::as_str)
        .and_then(|year| year.parse().ok());
    let edition = origin.edition(shared_edition.unwrap_or(Edition::E2021))?;
    let edition_line = if Some(edition) == shared_edition {
        "edition.workspace = true".to_owned()
    } else {
        format!("edition = \"{edition}\"")
    };

    let mut text = templates::MANIFEST.replace("edition = \"2021\"", &edition_line);
    if workspace_item(root_manifest, &["dependencies", "graph-core"]).is_some() {
        text += "graph-core.workspace = true\n";
    }
    if workspace_item(root_manifest, &["lints"]).is_some() {
        text += "\n[lints]\nworkspace = true\n";
    }
    let mut manifest: DocumentMut = text.parse()?;

    // A default here would hide the workspace's own.
    let table = judge_table(&mut manifest)?;
    for key in workspace.settings.inherited.keys() {
        table.remove(key);
    }
    Ok(manifest)
}

/// The item at a path of keys below `[workspace]`.
fn workspace_item<'a>(root_manifest: &'a DocumentMut, path: &[&str]) -> Option<&'a Item> {
    let mut item = root_manifest.get("workspace")?;
    for key in path {
        item = item.get(key)?;
    }
    Some(item)
}

/// A template may have begun as a copy of a problem. This removes the keys that tell which problem
/// that was, except those that have a placeholder.
pub fn without_identity(template: &str) -> Result<String> {
    let mut manifest: DocumentMut = template.parse()?;
    if let Some(package) = child_table(manifest.as_table_mut(), "package") {
        remove_unless_placeholder(package, "description");
        if let Some(metadata) = child_table(package, "metadata")
            && let Some(table) = child_table(metadata, "judge")
        {
            for key in [key::URL, key::CONTEST, key::UNSETTLED] {
                remove_unless_placeholder(table, key);
            }
        }
    }
    Ok(manifest.to_string())
}

fn child_table<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    table.get_mut(key)?.as_table_like_mut()
}

fn remove_unless_placeholder(table: &mut dyn TableLike, key: &str) {
    let text = table.get(key).and_then(Item::as_str).unwrap_or_default();
    if !text.contains("{{") {
        table.remove(key);
    }
}

/// Makes a template's manifest fit to be that of a member in `crate_folder`. What it lacks comes
/// from `built_in`.
pub fn adapt(
    manifest: &mut DocumentMut,
    built_in: &DocumentMut,
    template: &Path,
    crate_folder: &Path,
) {
    // A template may be a package of its own, so that an editor understands it.
    manifest.remove("workspace");
    if !manifest.contains_key("package") {
        add_package_table(manifest, built_in);
    }
    if let Some(package) = manifest["package"].as_table_like_mut() {
        package.entry("edition").or_insert(built_in["package"]["edition"].clone());
    }

    let mut paths = DependencyPaths { template, crate_folder };
    for (key, item) in manifest.iter_mut() {
        if key.ends_with("dependencies") || key == "target" {
            paths.visit_item_mut(item);
        }
    }
}

/// Puts the built-in `[package]`, without the tables below it, at the top of the manifest.
fn add_package_table(manifest: &mut DocumentMut, built_in: &DocumentMut) {
    let mut package = Table::new();
    if let Some(built_in_package) = built_in["package"].as_table() {
        for (key, item) in built_in_package {
            // `edition.workspace = true` is a table too, and has to be kept.
            if item.is_value() || key == "edition" {
                package.insert(key, item.clone());
            }
        }
    }
    package.set_position(Some(-1));
    manifest["package"] = Item::Table(package);

    // The table that used to come first now needs a blank line above it.
    if let Some(first_table) = manifest.iter_mut().find_map(|(_, item)| item.as_table_mut()) {
        let decor = first_table.decor_mut();
        let prefix = decor.prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default();
        decor.set_prefix(format!("\n{prefix}"));
    }
}

/// Corrects each `path` of a dependency that is written as seen from the template, and not from the
/// new crate.
#[derive(Debug)]
struct DependencyPaths<'a> {
    template: &'a Path,
    crate_folder: &'a Path,
}

impl VisitMut for DependencyPaths<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut, item: &mut Item) {
        if key == "path"
            && let Some(path) = item.as_str()
        {
            if let Some(corrected) = self.corrected(path) {
                *item = value(corrected);
            }
        } else {
            visit_mut::visit_table_like_kv_mut(self, key, item);
        }
    }
}

impl DependencyPaths<'_> {
    fn corrected(&self, path: &str) -> Option<String> {
        let from_crate = files::normalize(&self.crate_folder.join(path));
        let from_template = files::normalize(&self.template.join(path));
        // A dependency within the template is copied along with it.
        let is_copied = from_template.starts_with(self.template);
        if from_crate.exists() || !from_template.exists() || is_copied {
            return None;
        }
        Some(relative_path(self.crate_folder, &from_template))
    }
}

/// The path that leads from one absolute path to another, with `/` between its parts.
fn relative_path(from: &Path, to: &Path) -> String {
    let shared_parts = from.iter().zip(to).take_while(|(left, right)| left == right).count();
    let up = from.iter().skip(shared_parts).map(|_| "..".into());
    let down = to.iter().skip(shared_parts).map(|part| part.to_string_lossy());
    let parts: Vec<_> = up.chain(down).collect();
    parts.join("/")
}

/// Writes the problem's name, title and judge table into the manifest.
pub fn fill(manifest: &mut DocumentMut, name: &str, draft: &Draft) -> Result<()> {
    fill_judge_table(judge_table(manifest)?, draft)?;
    manifest["package"]["name"] = value(name);
    if !draft.title.is_empty() {
        manifest["package"]["description"] = value(&draft.title);
    }
    Ok(())
}

fn fill_judge_table(table: &mut dyn TableLike, draft: &Draft) -> Result<()> {
    let imported = draft.table.to_raw()?;
    for (name, setting) in &imported {
        let mut setting = setting.serialize(toml_edit::ser::ValueSerializer::new())?;
        if name == key::GROUPS
            && let Some(groups) = setting.as_array_mut()
        {
            format_groups(groups);
        }
        table.insert(name, value(setting));
    }

    let mut unsettled = Table::new();
    unsettled.set_dotted(true);
    for (topic, message) in &draft.unsettled {
        // The template's value for this key would look as if the user had settled the topic.
        if !imported.contains_key(topic) {
            table.remove(topic);
        }
        unsettled.insert(topic, value(text::clip(message, MAX_MESSAGE_LENGTH)));
    }
    if !unsettled.is_empty() {
        table.insert(key::UNSETTLED, Item::Table(unsettled));
    }
    Ok(())
}

/// Gives each group a line that starts with its name and ends with its cases.
fn format_groups(groups: &mut toml_edit::Array) {
    let rank = |key: &str| match key {
        "name" => 0,
        "cases" => 2,
        _ => 1,
    };
    for group in groups.iter_mut().filter_map(|group| group.as_inline_table_mut()) {
        group.sort_values_by(|left, _, right, _| rank(left).cmp(&rank(right)));
        group.decor_mut().set_prefix("\n    ");
    }
    groups.set_trailing_comma(true);
    groups.set_trailing("\n");
}

/// The manifest's judge table. A missing one is added, since it marks the package as a problem.
fn judge_table(manifest: &mut DocumentMut) -> Result<&mut dyn TableLike> {
    let mut table: &mut dyn TableLike = manifest.as_table_mut();
    for key in ["package", "metadata", "judge"] {
        let mut empty = Table::new();
        empty.set_implicit(key == "metadata");
        let item = table.entry(key).or_insert(Item::Table(empty));
        table = item.as_table_like_mut().with_context(|| format!("{key} is not a table"))?;
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copied_problem_loses_its_identity_but_keeps_its_placeholders() {
        let template = "[package]\ndescription = 'Old'\n\
                        [package.metadata.judge]\ncontest = '1'\nurl = '{{url}}'\n";
        let expected = "[package]\n[package.metadata.judge]\nurl = '{{url}}'\n";
        assert_eq!(without_identity(template).unwrap(), expected);
    }

    #[test]
    fn an_unsettled_key_loses_the_templates_value() {
        let mut manifest = "[package.metadata.judge]\ntime-limit-ms = 1000".parse().unwrap();
        let mut draft = Draft::default();
        draft.title = "A. Sum".to_owned();
        draft.leave_unsettled(key::TIME_LIMIT_MS, "unknown");
        fill(&mut manifest, "sum", &draft).unwrap();

        assert_eq!(manifest["package"]["description"].as_str(), Some("A. Sum"));
        let table = &manifest["package"]["metadata"]["judge"];
        assert!(table.get("time-limit-ms").is_none());
        assert_eq!(table["unsettled"]["time-limit-ms"].as_str(), Some("unknown"));
    }

    #[test]
    fn a_relative_path_goes_up_and_then_down() {
        let path = relative_path(Path::new("/w/crates/sum"), Path::new("/w/lib/io"));
        assert_eq!(path, "../../lib/io");
    }
}
