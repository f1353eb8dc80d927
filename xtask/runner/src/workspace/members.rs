//! Edits the root manifest's list of members and its current contest, and leaves every other byte of it as it was.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, RawString, Table, Value};
use xtask_support::{files, text};

/// The key in `workspace.metadata`.
pub(super) const CURRENT_CONTEST: &str = "current-contest";

/// Folders are paths from the root, with `/`. Whoever edits the list holds the workspace's lock.
#[derive(Debug)]
pub struct Members {
    root: PathBuf,
    old_text: String,
    pub manifest: DocumentMut,
    is_changed: bool,
}

impl Members {
    pub fn read(root: &Path) -> Result<Self> {
        Self::parse(root, String::from_utf8(files::read(&root.join("Cargo.toml"))?)?)
    }

    fn parse(root: &Path, text: String) -> Result<Self> {
        Ok(Self {
            root: root.to_owned(),
            manifest: text.parse()?,
            old_text: text,
            is_changed: false,
        })
    }

    /// Whether an entry of the list is this folder, or a pattern that matches it.
    pub fn covers(&self, folder: &str) -> bool {
        self.has("members", folder)
    }

    /// Lists a folder or a pattern, unless it is covered already.
    pub fn add(&mut self, entry: &str) -> Result<()> {
        if self.covers(entry) {
            return Ok(());
        }
        entry.rsplit_once('/').map_or(Ok(()), |(above, _)| self.keep_out(above))?;
        self.push("members", entry)
    }

    /// Cargo takes each folder that a pattern matches for a package, and fails if it is none. So
    /// `folder` is excluded if it would be matched, as are those above it.
    pub fn keep_out(&mut self, folder: &str) -> Result<()> {
        for (end, _) in format!("{folder}/").match_indices('/') {
            let part = &folder[..end];
            if self.has("exclude", part) {
                break;
            } else if self.covers(part) && !self.root.join(part).join("Cargo.toml").exists() {
                return self.push("exclude", part);
            }
        }
        Ok(())
    }

    /// The entries that match nothing on disk, each with the key of its list.
    pub fn missing(&self) -> Vec<(&'static str, String)> {
        let mut missing = Vec::new();
        for key in ["members", "default-members"] {
            let entries = self.entries(key).filter(|entry| paths_of(&self.root, entry).is_empty());
            missing.extend(entries.map(|entry| (key, entry.to_owned())));
        }
        missing
    }

    pub fn remove(&mut self, key: &str, entry: &str) {
        let workspace = self.manifest.get_mut("workspace").and_then(Item::as_table_like_mut);
        let Some(list) = workspace.and_then(|it| it.get_mut(key)?.as_array_mut()) else { return };
        let index = list.iter().position(|listed| listed.as_str() == Some(entry));
        if let Some(index) = index {
            remove(list, index);
            self.is_changed = true;
        }
    }

    /// `None` leaves the workspace with no current contest.
    pub fn set_current_contest(&mut self, id: Option<&str>) -> Result<()> {
        let recorded =
            self.manifest.get("workspace").and_then(|it| it.get("metadata")?.get(CURRENT_CONTEST));
        if recorded.and_then(Item::as_str) == id {
            return Ok(());
        }
        let mut unwritten = Table::new();
        unwritten.set_implicit(true);
        let workspace = self.manifest.entry("workspace").or_insert(toml_edit::table());
        let metadata = workspace["metadata"].or_insert(Item::Table(unwritten));
        // With no heading of its own, the key does not take in the lines that a user adds below it.
        if let Some(table) = metadata.as_table_mut().filter(|table| table.is_implicit()) {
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

    /// A folder that Cargo takes for a member, though it has no manifest.
    pub fn folder_without_manifest(&self) -> Option<PathBuf> {
        let is_excluded =
            |path: &Path| self.entries("exclude").any(|it| path.starts_with(self.root.join(it)));
        let mut paths = self.entries("members").flat_map(|it| paths_of(&self.root, it));
        paths.find(|it| it.is_dir() && !it.join("Cargo.toml").exists() && !is_excluded(it))
    }

    pub fn save(&self) -> Result<()> {
        self.write(&self.text())
    }

    /// Puts the manifest back as it was read.
    pub fn undo(&self) -> Result<()> {
        self.write(&self.old_text)
    }

    fn write(&self, text: &str) -> Result<()> {
        if self.is_changed {
            files::write(&self.root.join("Cargo.toml"), text.as_bytes())
        } else {
            Ok(())
        }
    }

    fn text(&self) -> String {
        in_old_line_ends(&self.old_text, &self.manifest.to_string())
    }

    fn has(&self, key: &str, folder: &str) -> bool {
        let options =
            glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        let matches = |entry: &str| {
            let pattern = glob::Pattern::new(entry.trim_start_matches("./").trim_end_matches('/'));
            pattern.is_ok_and(|it| it.matches_with(folder, options))
        };
        self.entries(key).any(matches)
    }

    fn entries(&self, key: &str) -> impl Iterator<Item = &str> {
        let list = self.manifest.get("workspace").and_then(|it| it.get(key)?.as_array());
        list.into_iter().flatten().filter_map(Value::as_str)
    }

    fn push(&mut self, key: &str, entry: &str) -> Result<()> {
        let workspace = self.manifest.entry("workspace").or_insert(toml_edit::table());
        let list = workspace[key].or_insert(Item::Value(Array::new().into())).as_array_mut();
        let manifest = text::short(&self.root.join("Cargo.toml"));
        append(
            list.with_context(|| format!("workspace.{key} in {manifest} is not a list"))?,
            entry,
        );
        self.is_changed = true;
        Ok(())
    }
}

/// What an entry matches on disk, as a pattern or as it stands.
fn paths_of(root: &Path, entry: &str) -> Vec<PathBuf> {
    let pattern = Path::new(&glob::Pattern::escape(&root.to_string_lossy())).join(entry);
    let matched = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten();
    matched.chain(Some(root.join(entry)).filter(|it| it.exists())).collect()
}

/// The spacing and comments before an entry.
fn prefix(entry: &Value) -> &str {
    entry.decor().prefix().and_then(RawString::as_str).unwrap_or_default()
}

/// A list with an entry on each line gets another line.
fn append(list: &mut Array, entry: &str) {
    let before_last = list.iter().last().map(prefix).unwrap_or_default();
    match before_last.rsplit_once('\n').map(|(_, indent)| format!("\n{indent}")) {
        Some(line_start) if list.trailing_comma() => {
            // What follows the last comma, such as a comment, stays on its line.
            let trailing = list.trailing().as_str().unwrap_or_default().to_owned();
            let (remark, end) = trailing.split_at(trailing.rfind('\n').unwrap_or(0));
            list.push_formatted(Value::from(entry).decorated(format!("{remark}{line_start}"), ""));
            list.set_trailing(end);
        }
        _ => list.push(entry),
    }
}

/// The comments around the entry stay.
fn remove(list: &mut Array, index: usize) {
    let entry = list.remove(index);
    if let Some(next) = list.get_mut(index) {
        let joined = format!("{}{}", prefix(&entry), prefix(next).trim_start());
        next.decor_mut().set_prefix(joined);
    } else {
        let suffix = entry.decor().suffix().and_then(RawString::as_str).unwrap_or_default();
        let after = format!("{suffix}{}", list.trailing().as_str().unwrap_or_default());
        let before = prefix(&entry).trim_end();
        let gap = if before.is_empty() || after.contains('\n') { "" } else { "\n" };
        list.set_trailing(format!("{before}{gap}{after}"));
    }
}

/// The TOML printer drops a byte-order mark and carriage returns, so only the lines that it has
/// changed are taken from it.
fn in_old_line_ends(old: &str, new: &str) -> String {
    let (mark, old) = old.split_at(if old.starts_with('\u{FEFF}') { 3 } else { 0 });
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let bare =
        |line: &str| line.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']).to_owned();
    let is_same = |(a, b): &(&&str, &&str)| bare(a) == bare(b);
    let head =
        old.iter().zip(&new).take_while(|pair| is_same(pair) && pair.0.ends_with('\n')).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();

    let nearest = old.iter().take(head + 1).rfind(|line| line.ends_with('\n'));
    let end = if nearest.is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let changed: String = new[head..new.len() - tail].iter().map(|line| bare(line) + end).collect();
    [mark, &old[..head].concat(), &changed, &old[old.len() - tail..].concat()].concat()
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
            assert_eq!(edited(old, |it| it.add("c/x").unwrap()), new);
        }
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
            let [old, new] = [old, new].map(|it| format!("[workspace]\nmembers = {it}\n"));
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
            assert_eq!(edited(&old, |it| it.set_current_contest(Some("7")).unwrap()), new);
            assert_eq!(edited(&new, |it| it.set_current_contest(None).unwrap()), old);
        }
    }
}
