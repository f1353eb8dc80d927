//! For unit tests: runs the steps that need no other process on a program given as text.

use xtask_support::judges::Edition;

use crate::emit::{AllowedLints, Layout, Linker, Minified, Plan};
use crate::expand;
use crate::index::{ItemId, ItemKind};
use crate::procedural::{Batch, Expander, Failure, Hygiene, Output, Piece};
use crate::project::Project;
use crate::reach::{Choices, Graph, Live, Machine};
use crate::request::Settings;
use crate::syntax::Edits;

/// A program on a Unix machine, of which rustc has been asked nothing.
#[derive(Debug)]
pub struct Example {
    pub graph: &'static Graph<'static>,
    pub live: Live,
}

impl Example {
    /// Takes the name, the edition and the text of each crate, as `Project::sketch` does.
    pub fn of(crates: &[(&str, Edition, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = leak(Project::sketch(folder.path(), crates));
        let program = leak(expand::load(project, &Renamer).unwrap());
        let machine = Machine::new("unix", &project.switches);
        let graph = leak(Graph::new(program, machine, None));
        Self { graph, live: graph.reach(&Choices::default()) }
    }

    /// The binary `app` and its library `lib`, both of edition 2021.
    pub fn new(app: &str, lib: &str) -> Self {
        Self::of(&[("app", Edition::E2021, app), ("lib", Edition::E2021, lib)])
    }

    /// The item with this title that is not an import.
    pub fn item(&self, title: &str) -> ItemId {
        let index = &self.graph.program.index;
        let mut items = index.ids().filter(|&id| index[id].kind != ItemKind::Import);
        items.find(|&id| self.graph.title(id) == title).expect(title)
    }

    /// The titles of the live items of a kind, in alphabetical order.
    pub fn kept(&self, kind: ItemKind) -> Vec<String> {
        let index = &self.graph.program.index;
        let items = self.graph.items(&self.live).filter(|&id| index[id].kind == kind);
        let mut titles: Vec<String> = items.map(|id| self.graph.title(id)).collect();
        titles.sort();
        titles
    }

    /// The file without its first line.
    pub fn print(&self, edition: Edition, edits: &Edits, minified: Minified) -> String {
        let linker = &Linker::new(self.graph);
        let settings = &Settings::default();
        let layout = Layout { name: "app", settings, linker, allowed: AllowedLints::default() };
        let plan = Plan::shortest(linker, &self.live, edition, edits);

        let file = layout.render(&plan, minified);
        let (_, code) = file.text.split_once('\n').unwrap();
        code.to_owned()
    }

    pub fn minified(&self) -> String {
        self.print(Edition::E2021, &Edits::default(), Minified::Everything)
    }
}

/// Each step borrows the one before it, so an `Example` cannot own them all.
fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Stands in for every procedural macro: it returns its input with `old` spelled `new`, and
/// fails on a `boom`. The word `own` gets the hygiene of the macro's own names. The input has to
/// have spaces between its tokens.
#[derive(Debug)]
pub struct Renamer;

impl Expander for Renamer {
    fn expand(&self, batch: &Batch) -> Vec<Output> {
        batch.requests.iter().map(|request| rename(request)).collect()
    }
}

/// A request ends in `{arguments} {input}`.
fn rename(request: &str) -> Output {
    let (_, from_input) = request.split_once("} {").unwrap();
    let input = from_input.strip_suffix('}').unwrap();
    if input.contains("boom") {
        return Err(Failure::Other("panics".to_owned()));
    }
    Ok(input.split_whitespace().map(renamed_piece).collect())
}

fn renamed_piece(word: &str) -> Piece {
    Piece {
        text: word.replace("old", "new"),
        hygiene: if word == "own" { Hygiene::Mixed } else { Hygiene::CallSite },
        place: None,
        is_joint: false,
    }
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &[&str]) {
    for part in wanted {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
