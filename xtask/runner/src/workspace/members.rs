//! Edits the root manifest's list of members and its current contest, and leaves every other byte of it as it was.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, Table, Value};
use xtask_support::{files, text};

use super::toml_layout;

/// The key in `workspace.metadata`.
pub(super) const CURRENT_CONTEST: &str = "current-contest";

// These are the keys of Cargo's lists in `[workspace]`.
const MEMBERS: &str = "members";
const DEFAULT_MEMBERS: &str = "default-members";
const EXCLUDE: &str = "exclude";

/// The root manifest, open for editing. The caller must hold the workspace's lock while it edits.
///
/// Each folder is given as a path from the root, with `/` between its parts.
#[derive(Debug)]
pub struct Members {
    root: PathBuf,
    old_text: String,
    pub manifest: DocumentMut,
    is_changed: bool,
}

impl Members {
    pub fn read(root: &Path) -> Result<Self> {
        let bytes = files::read(&root.join("Cargo.toml"))?;
        Self::parse(root, String::from_utf8(bytes)?)
    }

    fn parse(root: &Path, text: String) -> Result<Self> {
        let manifest = text.parse()?;
        Ok(Self { root: root.to_owned(), old_text: text, manifest, is_changed: false })
    }

    /// Whether an entry of `members` is this folder, or a pattern that matches it.
    pub fn covers(&self, folder: &str) -> bool {
        self.list_matches(MEMBERS, folder)
    }

    /// Adds a folder or a pattern to `members`, unless it is covered already.
    pub fn add(&mut self, entry: &str) -> Result<()> {
        if self.covers(entry) {
            return Ok(());
        }
        if let Some((parent, _)) = entry.rsplit_once('/') {
            self.exclude_if_matched(parent)?;
        }
        self.push(MEMBERS, entry)
    }

    /// Excludes `folder`, or a folder above it, if a pattern matches it and it has no manifest.
    ///
    /// Cargo takes each folder that a pattern matches for a package, and fails if it is not one.
    pub fn exclude_if_matched(&mut self, folder: &str) -> Result<()> {
        // For `a/b/c` this visits `a`, `a/b` and `a/b/c`.
        for (end, _) in format!("{folder}/").match_indices('/') {
            let ancestor = &folder[..end];
            if self.list_matches(EXCLUDE, ancestor) {
                break;
            }
            if self.covers(ancestor) && !has_manifest(&self.root.join(ancestor)) {
                return self.push(EXCLUDE, ancestor);
            }
        }
        Ok(())
    }

    /// The entries that match nothing on disk, each after the key of its list.
    pub fn missing(&self) -> Vec<(&'static str, String)> {
        let mut missing = Vec::new();
        for key in [MEMBERS, DEFAULT_MEMBERS] {
            for entry in self.entries(key) {
                if paths_of(&self.root, entry).is_empty() {
                    missing.push((key, entry.to_owned()));
                }
            }
        }
        missing
    }

    /// Removes `entry` from the list `workspace.<key>`, if it is there.
    pub fn remove(&mut self, key: &str, entry: &str) {
        let Some(list) = self.list_mut(key) else { return };
        let index = list.iter().position(|listed| listed.as_str() == Some(entry));
        if let Some(index) = index {
            toml_layout::remove(list, index);
            self.is_changed = true;
        }
    }

    /// `None` leaves the workspace with no current contest.
    pub fn set_current_contest(&mut self, id: Option<&str>) -> Result<()> {
        if self.current_contest() == id {
            return Ok(());
        }

        let mut implicit_table = Table::new();
        implicit_table.set_implicit(true);
        let workspace = self.manifest.entry("workspace").or_insert(toml_edit::table());
        let metadata = workspace["metadata"].or_insert(Item::Table(implicit_table));
        // A dotted key needs no heading, which would take in the lines that a user adds below it.
        if let Some(table) = metadata.as_table_mut()
            && table.is_implicit()
        {
            table.set_dotted(true);
        }

        let metadata = metadata.as_table_like_mut().context("workspace.metadata is not a table")?;
        match id {
            Some(id) => metadata.insert(CURRENT_CONTEST, toml_edit::value(id)),
            None => metadata.remove(CURRENT_CONTEST),
        };
        self.is_changed = true;
        Ok(())
    }

    fn current_contest(&self) -> Option<&str> {
        let metadata = self.manifest.get("workspace")?.get("metadata")?;
        metadata.get(CURRENT_CONTEST)?.as_str()
    }

    /// A folder that Cargo takes for a member, though it has no manifest.
    pub fn folder_without_manifest(&self) -> Option<PathBuf> {
        for entry in self.entries(MEMBERS) {
            for path in paths_of(&self.root, entry) {
                if path.is_dir() && !has_manifest(&path) && !self.is_excluded(&path) {
                    return Some(path);
                }
            }
        }
        None
    }

    fn is_excluded(&self, path: &Path) -> bool {
        self.entries(EXCLUDE).any(|excluded| path.starts_with(self.root.join(excluded)))
    }

    pub fn save(&self) -> Result<()> {
        self.write_if_changed(&self.text())
    }

    /// Puts the manifest back as it was read.
    pub fn undo(&self) -> Result<()> {
        self.write_if_changed(&self.old_text)
    }

    fn write_if_changed(&self, text: &str) -> Result<()> {
        if !self.is_changed {
            return Ok(());
        }
        files::write(&self.root.join("Cargo.toml"), text.as_bytes())
    }

    fn text(&self) -> String {
        toml_layout::with_old_line_ends(&self.old_text, &self.manifest.to_string())
    }

    /// Whether any entry of the list `workspace.<key>` matches `folder`.
    fn list_matches(&self, key: &str, folder: &str) -> bool {
        self.entries(key).any(|entry| entry_matches(entry, folder))
    }

    fn entries(&self, key: &str) -> impl Iterator<Item = &str> {
        self.list(key).into_iter().flatten().filter_map(Value::as_str)
    }

    fn list(&self, key: &str) -> Option<&Array> {
        self.manifest.get("workspace")?.get(key)?.as_array()
    }

    fn list_mut(&mut self, key: &str) -> Option<&mut Array> {
        let workspace = self.manifest.get_mut("workspace")?.as_table_like_mut()?;
        workspace.get_mut(key)?.as_array_mut()
    }

    /// Adds `entry` to the list `workspace.<key>`, which is made if it is missing.
    fn push(&mut self, key: &str, entry: &str) -> Result<()> {
        let manifest_path = text::display_path(&self.root.join("Cargo.toml"));
        let workspace = self.manifest.entry("workspace").or_insert(toml_edit::table());
        let list = workspace[key]
            .or_insert(toml_edit::value(Array::new()))
            .as_array_mut()
            .with_context(|| format!("workspace.{key} in {manifest_path} is not a list"))?;
        toml_layout::append(list, entry);
        self.is_changed = true;
        Ok(())
    }
}

fn has_manifest(folder: &Path) -> bool {
    folder.join("Cargo.toml").exists()
}

fn entry_matches(entry: &str, folder: &str) -> bool {
    let entry = entry.trim_start_matches("./").trim_end_matches('/');
    let Ok(pattern) = glob::Pattern::new(entry) else { return false };
    let options =
        glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    pattern.matches_with(folder, options)
}

/// What an entry matches on disk, both as a pattern and as a plain path.
fn paths_of(root: &Path, entry: &str) -> Vec<PathBuf> {
    let escaped_root = glob::Pattern::escape(&root.to_string_lossy());
    let pattern = Path::new(&escaped_root).join(entry);
    let mut paths = match glob::glob(&pattern.to_string_lossy()) {
        Ok(matches) => matches.filter_map(Result::ok).collect(),
        Err(_) => Vec::new(),
    };

    let plain_path = root.join(entry);
    if plain_path.exists() {
        paths.push(plain_path);
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::Members;

    fn edited(old: &str, edit: impl Fn(&mut Members)) -> String {
        let mut members = Members::parse(env!("CARGO_MANIFEST_DIR").as_ref(), old.into()).unwrap();
        edit(&mut members);
        members.text()
    }

    #[test]
    fn only_the_list_changes() {
        for (old, new) in [
            ("[workspace]\r\nmembers = []\r\n# end", "[workspace]\r\nmembers = [\"c/x\"]\r\n# end"),
            (
                "\u{FEFF}[workspace]\r\n\n[a]\n",
                "\u{FEFF}[workspace]\r\nmembers = [\"c/x\"]\n\n[a]\n",
            ),
            ("[workspace]", "[workspace]\nmembers = [\"c/x\"]\n"),
            (
                "[workspace]\r\nmembers = [\r\n  \"a\", # first\r\n]\r\n",
                "[workspace]\r\nmembers = [\r\n  \"a\", # first\r\n  \"c/x\",\r\n]\r\n",
            ),
            ("workspace.members = ['./c/*']\n", "workspace.members = ['./c/*']\n"),
        ] {
            assert_eq!(edited(old, |members| members.add("c/x").unwrap()), new);
        }
    }

    #[test]
    fn a_contest_folder_that_a_pattern_matches_is_excluded_once() {
        let add_two = |members: &mut Members| {
            members.add("crates/2102/a").unwrap();
            members.add("crates/2102/b").unwrap();
        };
        let text = edited("[workspace]\nmembers = [\"crates/*\"]\n", add_two);
        let expected = r#"[workspace]
members = ["crates/*", "crates/2102/a", "crates/2102/b"]
exclude = ["crates/2102"]
"#;
        assert_eq!(text, expected);
    }

    #[test]
    fn a_missing_member_goes_and_comments_stay() {
        for (old, new) in [
            ("['x', 'src', 'y/*', 's*', 'z']", "['src', 's*']"),
            ("[\n  'src', # one\n  'x',\n  's*',\n]", "[\n  'src', # one\n  's*',\n]"),
            ("[\n  'src', # one\n  'x',\n]", "[\n  'src', # one\n]"),
            ("[\n  'src',\n  'x'\n]", "[\n  'src'\n]"),
            ("['src', # one\n  'x']", "['src' # one\n]"),
        ] {
            let old = format!("[workspace]\nmembers = {old}\n");
            let new = format!("[workspace]\nmembers = {new}\n");
            let remove_missing = |members: &mut Members| {
                for (key, entry) in members.missing() {
                    members.remove(key, &entry);
                }
            };
            assert_eq!(edited(&old, remove_missing), new);
        }
    }

    #[test]
    fn the_current_contest_comes_and_goes_without_a_trace() {
        for rest in ["", "\n[workspace.metadata.judge]\njudge = 'cses'\n"] {
            let old = format!("[workspace]\nmembers = []\n{rest}");
            let new =
                format!("[workspace]\nmembers = []\nmetadata.current-contest = \"7\"\n{rest}");
            assert_eq!(
                edited(&old, |members| members.set_current_contest(Some("7")).unwrap()),
                new
            );
            assert_eq!(edited(&new, |members| members.set_current_contest(None).unwrap()), old);
        }
    }
}
