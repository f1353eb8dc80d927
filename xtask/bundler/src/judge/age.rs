//! Asks clippy which parts of the standard library an older rustc lacks.

use std::collections::BTreeMap;
use std::fs;

use tempfile::TempDir;
use xtask_support::judges::Judge;

use crate::emit::Printed;
use crate::expand::Program;
use crate::index::ItemId;
use crate::oracle::{Compilation, Emit, Rustc};
use crate::reach::Live;
use crate::syntax::{METHOD_CALL_EXPR, Node, PATH, Path};

const LINT: &str = "clippy::incompatible_msrv";

/// A run of clippy, in the background, over the program with its macros expanded.
#[derive(Debug)]
pub struct AgeCheck {
    /// The items that are in `printed`.
    live: Live,
    printed: Printed,
    /// It is `None` if clippy is missing.
    run: Option<ClippyRun>,
}

#[derive(Debug)]
struct ClippyRun {
    compilation: Compilation,
    /// The folder of clippy's configuration, which has to outlive the run.
    _configuration: TempDir,
}

/// A use of something that the older rustc lacks.
#[derive(Debug)]
pub struct TooNew<'a> {
    pub node: Node<'a>,
    /// The path or the method, as it is written.
    name: String,
    /// The release that introduced it.
    since: String,
}

impl TooNew<'_> {
    /// The method, or the last segment of the path.
    pub fn last_name(&self) -> &str {
        self.name.rsplit("::").next().unwrap_or_default()
    }
}

impl AgeCheck {
    /// Begins to look for what is newer than `release`.
    pub fn start(clippy: Option<Rustc>, live: &Live, printed: Printed, release: &str) -> Self {
        let run = clippy.and_then(|clippy| ClippyRun::start(&clippy, &printed.text, release));
        Self { live: live.clone(), printed, run }
    }

    pub fn covers(&self, mut items: impl Iterator<Item = ItemId>) -> bool {
        items.all(|id| self.live.contains(id))
    }

    /// Waits for clippy. Returns `None` if it is missing or fails.
    pub fn finish<'a>(self, program: &'a Program) -> Option<Vec<TooNew<'a>>> {
        let run = self.run?;
        let outcome = run.compilation.finish().ok()?;

        let mut found = Vec::new();
        for diagnostic in outcome.diagnostics {
            if diagnostic.code == LINT
                && let Some(place) = diagnostic.places.first()
                && let Some(last_node) = self.printed.node_at(place.end - 1)
            {
                let node = program.tree.node(last_node);
                // The last thing that the message quotes is the release.
                let since = diagnostic.message.rsplit('`').nth(1).unwrap_or("?").to_owned();
                found.push(TooNew { node, name: name_ending_at(node), since });
            }
        }
        Some(found)
    }
}

impl ClippyRun {
    fn start(clippy: &Rustc, text: &str, release: &str) -> Option<Self> {
        let folder = tempfile::tempdir().ok()?;
        fs::write(folder.path().join("clippy.toml"), format!("msrv = {release:?}")).ok()?;

        let variable = ("CLIPPY_CONF_DIR".to_owned(), folder.path().to_str()?.to_owned());
        let only_our_lint = ["-Awarnings", "-Aclippy::all", "--force-warn", LINT];
        let clippy = clippy.with_env([variable]).with_args(only_our_lint);
        let compilation = clippy.start(text, Emit::Nothing).ok()?;
        Some(Self { compilation, _configuration: folder })
    }
}

/// A warning for the first use of each name, in the order of the names.
pub fn warnings(found: &[TooNew], judge: &Judge, program: &Program) -> Vec<String> {
    let mut by_name = BTreeMap::new();
    for TooNew { node, name, since } in found {
        let message = format!(
            "`{name}` needs rustc {since}, and {} has {}; it may not compile there, so do without it",
            judge.name,
            judge.release()
        );
        by_name.entry(name).or_insert_with(|| program.point_at(*node, &message));
    }
    by_name.into_values().collect()
}

/// The path or the method that ends at a leaf.
fn name_ending_at(leaf: Node) -> String {
    let named = leaf.ancestors().find(|node| matches!(node.kind(), METHOD_CALL_EXPR | PATH));
    if let Some(path) = named
        && path.kind() == PATH
    {
        let segments: Vec<&str> = Path::of(path).names.iter().map(|name| name.token.text).collect();
        return segments.join("::");
    }
    let method = named.and_then(Node::name);
    method.unwrap_or(leaf.first_token().text).to_owned()
}
