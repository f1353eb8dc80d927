//! Where in a crate the loader is: its scope, its file and the macros that it has passed.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::index::{ItemId, ScopeId};
use crate::project::CrateId;

/// Where the walk is.
#[derive(Clone, Debug)]
pub struct Context {
    pub krate: CrateId,
    pub scope: ScopeId,
    pub owner: Option<ItemId>,
    /// The macros that the text has defined so far.
    pub macros: TextScope,
    /// The file that the outermost macro call is in, which `include!` starts from.
    pub file: Rc<PathBuf>,
    pub folder: Rc<Folder>,
    /// How many expansions and files deep the walk is.
    pub depth: u32,
    /// How many of those expansions are of procedural macros.
    pub procedures_deep: u32,
    pub patience: Patience,
}

/// How long a call waits for its macro to turn up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Patience {
    UntilCrateIsRead,
    WhileOthersExpand,
    Exhausted,
}

/// Where the files of a module's own modules are.
#[derive(Clone, Debug)]
pub struct Folder {
    /// `#[path]` starts here.
    pub base: PathBuf,
    /// In a file such as `name.rs`, other modules are in the subfolder `name`.
    pub subfolder: Option<&'static str>,
}

impl Folder {
    pub fn plain(&self) -> PathBuf {
        self.base.join(self.subfolder.unwrap_or_default())
    }
}

impl Context {
    pub fn enter_file(&mut self, file: PathBuf, subfolder: Option<&'static str>) {
        self.folder = Rc::new(Folder { base: file.with_file_name(""), subfolder });
        self.file = Rc::new(file);
        self.depth += 1;
    }
}

/// The `macro_rules!` macros in scope at some place in the text, as the last link of a chain.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextScope(Option<usize>);

#[derive(Debug, Default)]
pub struct TextScopes {
    links: Vec<Link>,
    names: FxHashSet<&'static str>,
}

#[derive(Debug)]
struct Link {
    defined: Option<ItemId>,
    earlier: TextScope,
}

/// A link that stands for code which is not expanded yet, and may still define macros.
#[derive(Clone, Copy, Debug)]
pub struct Reservation(usize);

impl TextScopes {
    pub fn define(&mut self, name: &'static str, definition: ItemId, scope: &mut TextScope) {
        self.names.insert(name);
        let Reservation(link) = self.reserve(scope);
        self.links[link].defined = Some(definition);
    }

    pub fn reserve(&mut self, scope: &mut TextScope) -> Reservation {
        let link = self.links.len();
        self.links.push(Link { defined: None, earlier: *scope });
        *scope = TextScope(Some(link));
        Reservation(link)
    }

    /// Shows the macros of `scope`, which the expansion has left, to the code after it.
    pub fn fill(&mut self, Reservation(link): Reservation, scope: TextScope) {
        self.links[link].earlier = scope;
    }

    /// The macros in `scope`, latest first, unless no macro at all has that `name`.
    pub fn candidates(&self, scope: TextScope, name: &str) -> impl Iterator<Item = ItemId> {
        let link_of = |TextScope(link): TextScope| Some(&self.links[link?]);
        let last = link_of(scope).filter(|_| self.names.contains(name));
        std::iter::successors(last, move |it| link_of(it.earlier)).filter_map(|it| it.defined)
    }
}
