//! Asks clippy which parts of the standard library an older rustc lacks.

use std::collections::BTreeMap;

use tempfile::TempDir;
use xtask_support::judges::Judge;

use crate::emit::Printed;
use crate::expand::Program;
use crate::oracle::{Compilation, Emit, Rustc};
use crate::reach::Live;
use crate::syntax::*;

const LINT: &str = "clippy::incompatible_msrv";

/// A run of clippy over the program with its macros expanded.
pub struct AgeCheck {
    /// The items that it covers.
    pub live: Live,
    printed: Printed,
    /// `None` if clippy is missing.
    run: Option<Run>,
}

struct Run {
    compilation: Compilation,
    /// The folder of clippy's configuration, which has to outlive the run.
    _configuration: TempDir,
}

/// A use of something that the older rustc lacks.
pub struct TooNew<'a> {
    pub node: Node<'a>,
    /// The path or the method, as it is written.
    pub name: String,
    /// The release that introduced it.
    since: String,
}

impl AgeCheck {
    pub fn start(clippy: Option<Rustc>, live: &Live, printed: Printed, release: &str) -> Self {
        let run = clippy.and_then(|clippy| Run::start(&clippy, &printed.text, release));
        Self { live: live.clone(), printed, run }
    }

    /// Returns `None` if clippy is missing or fails.
    pub fn finish<'a>(self, program: &'a Program) -> Option<Vec<TooNew<'a>>> {
        let mut found = Vec::new();
        for diagnostic in self.run?.compilation.finish().ok()?.diagnostics {
            let last_node =
                diagnostic.places.first().and_then(|it| self.printed.node_at(it.end - 1));
            if let (Some(node), LINT) = (last_node, diagnostic.code.as_str()) {
                let node = program.tree.node(node);
                // The last thing that the message quotes is the release.
                let since = diagnostic.message.rsplit('`').nth(1).unwrap_or("?").to_owned();
                found.push(TooNew { node, name: name_at(node), since });
            }
        }
        Some(found)
    }
}

impl Run {
    fn start(clippy: &Rustc, text: &str, release: &str) -> Option<Self> {
        let folder = tempfile::tempdir().ok()?;
        std::fs::write(folder.path().join("clippy.toml"), format!("msrv = {release:?}")).ok()?;
        let variable = ("CLIPPY_CONF_DIR".to_owned(), folder.path().to_str()?.to_owned());
        let clippy = clippy.setting([variable]);
        let clippy = clippy.with(["-Awarnings", "-Aclippy::all", "--force-warn", LINT]);
        Some(Self { compilation: clippy.start(text, Emit::Nothing).ok()?, _configuration: folder })
    }
}

/// One warning for each name.
pub fn warnings(found: &[TooNew], judge: &Judge, program: &Program) -> Vec<String> {
    let mut by_name = BTreeMap::new();
    for TooNew { node, name, since } in found {
        let message =
            format!("`{name}` needs rustc {since}, and {} has {}", judge.name, judge.release());
        by_name.entry(name).or_insert_with(|| program.point_at(*node, &message));
    }
    by_name.into_values().collect()
}

/// The path or the method that ends at a leaf.
fn name_at(leaf: Node) -> String {
    let named = leaf.ancestors().find(|node| matches!(node.kind(), METHOD_CALL_EXPR | PATH));
    match named {
        Some(path) if path.kind() == PATH => {
            let names = Path::of(path).names;
            names.iter().map(|name| name.token.text).collect::<Vec<_>>().join("::")
        }
        call => call.and_then(Node::name).unwrap_or(leaf.first().text).to_owned(),
    }
}
