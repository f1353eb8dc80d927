//! A new problem's manifest, from the template's or else from our own.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{DocumentMut, Item, KeyMut, Table, value};
use xtask_runner::problem::table::key;
use xtask_runner::problem::templates;
use xtask_runner::workspace::Workspace;
use xtask_support::judges::Edition;
use xtask_support::{files, text};

use super::origin::Origin;
use crate::import::{Draft, MAX_MESSAGE_LENGTH};

/// Our own manifest for a new crate. It inherits the lints and the judge keys that the workspace
/// sets, `graph-core` if the workspace offers it, and its edition too if the judge has that.
pub fn built_in(workspace: &Workspace, origin: &Origin, root: &DocumentMut) -> Result<DocumentMut> {
    let shared = root.get("workspace");
    let inherited = shared.and_then(|it| it.get("package")?.get("edition")?.as_str()?.parse().ok());
    let edition = match origin.edition(inherited.unwrap_or(Edition::E2021))? {
        edition if Some(edition) == inherited => "edition.workspace = true".to_owned(),
        edition => format!("edition = \"{edition}\""),
    };
    let mut text = templates::MANIFEST.replace("edition = \"2021\"", &edition);
    if shared.and_then(|table| table.get("dependencies")?.get("graph-core")).is_some() {
        text += "graph-core.workspace = true\n";
    }
    if shared.and_then(|it| it.get("lints")).is_some() {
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

/// A template may have begun as a copy of a problem. Takes out of its manifest what tells which
/// problem that was, unless it has a placeholder.
pub fn without_identity(template: &str) -> Result<String> {
    let mut manifest: DocumentMut = template.parse()?;
    let is_fixed = |item: &Item| item.as_str().is_none_or(|text| !text.contains("{{"));
    if let Some(package) = manifest.get_mut("package").and_then(Item::as_table_like_mut) {
        if package.get("description").is_some_and(is_fixed) {
            package.remove("description");
        }
        let metadata = package.get_mut("metadata").and_then(Item::as_table_like_mut);
        if let Some(table) = metadata.and_then(|it| it.get_mut("judge")?.as_table_like_mut()) {
            for name in [key::URL, key::CONTEST, key::UNSETTLED] {
                if table.get(name).is_some_and(is_fixed) {
                    table.remove(name);
                }
            }
        }
    }
    Ok(manifest.to_string())
}

/// Makes a template's manifest fit to be that of a member in `home`.
pub fn adapt(manifest: &mut DocumentMut, built_in: &DocumentMut, template: &Path, home: &Path) {
    // A template may be a package of its own, so that an editor understands it.
    manifest.remove("workspace");
    if !manifest.contains_key("package") {
        let mut package = Table::new();
        package.extend(
            built_in["package"]
                .as_table()
                .into_iter()
                .flatten()
                .filter(|(key, item)| item.is_value() || *key == "edition")
                .map(|(key, it)| (key, it.clone())),
        );
        package.set_position(Some(-1));
        manifest["package"] = Item::Table(package);
        let first =
            manifest.iter_mut().find_map(|(_, item)| Some(item.as_table_mut()?.decor_mut()));
        if let Some(decor) = first {
            let before = decor.prefix().and_then(|it| it.as_str()).unwrap_or_default();
            decor.set_prefix(format!("\n{before}"));
        }
    }
    if let Some(package) = manifest["package"].as_table_like_mut() {
        package.entry("edition").or_insert(built_in["package"]["edition"].clone());
    }
    for (key, item) in manifest.iter_mut() {
        if key.ends_with("dependencies") || key == "target" {
            Paths { template, home }.visit_item_mut(item);
        }
    }
}

/// A path to a dependency may be written as seen from the template, or from the new crate.
struct Paths<'a> {
    template: &'a Path,
    home: &'a Path,
}

impl VisitMut for Paths<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut, item: &mut Item) {
        let Some(path) = item.as_str().filter(|_| key == "path") else {
            return visit_mut::visit_table_like_kv_mut(self, key, item);
        };
        let [from_home, from_template] =
            [self.home, self.template].map(|it| files::without_dots(&it.join(path)));
        if !from_home.exists()
            && from_template.exists()
            && !from_template.starts_with(self.template)
        {
            let shared = self.home.iter().zip(&from_template).take_while(|(a, b)| a == b).count();
            let up = self.home.iter().skip(shared).map(|_| "..".into());
            let down = from_template.iter().skip(shared).map(|it| it.to_string_lossy());
            *item = value(up.chain(down).collect::<Vec<_>>().join("/"));
        }
    }
}

pub fn fill(manifest: &mut DocumentMut, name: &str, draft: &Draft) -> Result<()> {
    let table = judge_table(manifest)?;
    let imported = draft.table.to_raw()?;
    for (name, setting) in &imported {
        let mut setting = setting.serialize(toml_edit::ser::ValueSerializer::new())?;
        if name == key::GROUPS
            && let Some(groups) = setting.as_array_mut()
        {
            put_on_lines(groups);
        }
        table.insert(name, value(setting));
    }
    let mut unsettled = Table::new();
    unsettled.set_dotted(true);
    for (topic, text) in &draft.unsettled {
        // A default would pass for the user's answer.
        if !imported.contains_key(topic) {
            table.remove(topic);
        }
        unsettled.insert(topic, value(text::clip(text, MAX_MESSAGE_LENGTH)));
    }
    if !unsettled.is_empty() {
        table.insert(key::UNSETTLED, Item::Table(unsettled));
    }
    manifest["package"]["name"] = value(name);
    if !draft.title.is_empty() {
        manifest["package"]["description"] = value(&draft.title);
    }
    Ok(())
}

/// Gives each group a line that starts with its name.
fn put_on_lines(groups: &mut toml_edit::Array) {
    for group in groups.iter_mut().filter_map(|it| it.as_inline_table_mut()) {
        let rank = |key: &str| (key != "name", key == "cases");
        group.sort_values_by(|a, _, b, _| rank(a).cmp(&rank(b)));
        group.decor_mut().set_prefix("\n    ");
    }
    groups.set_trailing_comma(true);
    groups.set_trailing("\n");
}

/// The manifest's judge table. A missing one is added, since it marks the package as a problem.
fn judge_table(manifest: &mut DocumentMut) -> Result<&mut dyn toml_edit::TableLike> {
    let mut table: &mut dyn toml_edit::TableLike = manifest.as_table_mut();
    for key in ["package", "metadata", "judge"] {
        let mut empty = Table::new();
        empty.set_implicit(key == "metadata");
        let item = table.entry(key).or_insert(Item::Table(empty));
        table = item.as_table_like_mut().with_context(|| format!("{key} is not a table"))?;
    }
    Ok(table)
}
