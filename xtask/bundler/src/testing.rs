//! Runs the steps that need no other process on a program given as text.

use xtask_support::judges::Edition;

use super::emit::{Allowed, Layout, Linker, Minified, Plan};
use super::index::{ItemId, ItemKind};
use super::procedural::{Batch, Expander, Failure, Hygiene, Output, Piece};
use super::project::Project;
use super::reach::{Choices, Graph, Live, Machine};
use super::syntax::Edits;
use crate::request::Settings;

/// A program on a Unix machine, of which rustc has been asked nothing.
pub struct Example {
    pub graph: &'static Graph<'static>,
    pub live: Live,
}

/// Stands in for every procedural macro: it returns its input with `old` spelled `new`, and
/// fails on a `boom`. The input has to have spaces between its tokens.
pub struct Renamer;

impl Expander for Renamer {
    fn expand(&self, batch: &Batch) -> Vec<Output> {
        let answer = |request: &&str| {
            let input = request.split_once("} {").unwrap().1.strip_suffix('}').unwrap();
            let piece = |word: &str| Piece {
                text: word.replace("old", "new"),
                hygiene: if word == "own" { Hygiene::Mixed } else { Hygiene::CallSite },
                place: None,
                is_joint: false,
            };
            let pieces = input.split_whitespace().map(piece).collect();
            if input.contains("boom") {
                Err(Failure::Other("panics".to_owned()))
            } else {
                Ok(pieces)
            }
        };
        batch.requests.iter().map(answer).collect()
    }
}

impl Example {
    /// See `Project::sketch`.
    pub fn of(crates: &[(&str, Edition, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = &*Box::leak(Box::new(Project::sketch(folder.path(), crates)));
        let program = Box::leak(Box::new(super::expand::load(project, &Renamer).unwrap()));
        let graph =
            Box::leak(Box::new(Graph::new(program, Machine::new("unix", &project.switches), None)));
        Self { graph, live: graph.reach(&Choices::default()) }
    }

    /// The binary `app` and its library `lib`, both of edition 2021.
    pub fn new(app: &str, lib: &str) -> Self {
        Self::of(&[("app", Edition::E2021, app), ("lib", Edition::E2021, lib)])
    }

    pub fn item(&self, title: &str) -> ItemId {
        let index = &self.graph.program.index;
        let mut items = index.ids().filter(|&id| index[id].kind != ItemKind::Import);
        items.find(|&id| self.graph.title(id) == title).expect(title)
    }

    /// The titles of the live items of a kind.
    pub fn kept(&self, kind: ItemKind) -> Vec<String> {
        let items = self.graph.items(&self.live);
        let items = items.filter(|&id| self.graph.program.index[id].kind == kind);
        let mut titles: Vec<String> = items.map(|id| self.graph.title(id)).collect();
        titles.sort();
        titles
    }

    /// The file without its first line.
    pub fn print(&self, edition: Edition, edits: &Edits, minified: Minified) -> String {
        let (linker, settings) = (&Linker::new(self.graph), &Settings::default());
        let layout = Layout { name: "app", settings, linker, allowed: Allowed::default() };
        let file = layout.render(&Plan::shortest(linker, &self.live, edition, edits), minified);
        file.text.split_once('\n').unwrap().1.to_owned()
    }

    pub fn minified(&self) -> String {
        self.print(Edition::E2021, &Edits::default(), Minified::Everything)
    }
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &[&str]) {
    wanted.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
