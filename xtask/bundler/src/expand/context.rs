//! Where in a crate the loader is: its scope, its file and the macros that it has passed.

use std::path::PathBuf;
use std::rc::Rc;

use super::text_scopes::TextScope;
use crate::index::{ItemId, ScopeId};
use crate::project::CrateId;

#[derive(Clone, Debug)]
pub struct Context {
    pub krate: CrateId,
    pub scope: ScopeId,
    /// The innermost item around this place. Only a crate's root module has none.
    pub owner: Option<ItemId>,
    /// The macros that the text has defined so far.
    pub macros: TextScope,
    /// The file that the outermost macro call is in, which `include!` starts from.
    pub file: Rc<PathBuf>,
    pub folder: Rc<ModuleFolder>,
    /// How many expansions and files deep the walk is.
    pub depth: u32,
    /// How many of those expansions are of procedural macros.
    pub procedural_depth: u32,
    pub lookup_mode: LookupMode,
}

/// Where a call's macro is looked for, and what happens if it is not there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LookupMode {
    /// Only earlier in the text, since imports may still be unread. Otherwise the call waits.
    TextOnly,
    /// Also by its path. Otherwise the call waits, since another call may expand to an import.
    TextOrPath,
    /// As `TextOrPath`, but a macro that is not found is taken to be the standard library's or the
    /// judge's.
    Final,
}

/// Where the files of a module's own modules are.
#[derive(Clone, Debug, Default)]
pub struct ModuleFolder {
    /// `#[path]` starts here.
    pub base: PathBuf,
    /// In a file such as `name.rs`, other modules are in the subfolder `name`.
    pub subfolder: Option<&'static str>,
}

impl ModuleFolder {
    /// The folder of the modules that have no `#[path]`.
    pub fn default_path(&self) -> PathBuf {
        self.base.join(self.subfolder.unwrap_or_default())
    }
}

impl Context {
    /// The context at the top of a crate's root file. `scope` is that of the root module.
    pub fn at_root(krate: CrateId, scope: ScopeId, file: PathBuf) -> Self {
        let mut context = Self {
            krate,
            scope,
            owner: None,
            macros: TextScope::default(),
            file: Rc::default(),
            folder: Rc::default(),
            depth: 0,
            procedural_depth: 0,
            lookup_mode: LookupMode::TextOnly,
        };
        context.enter_file(file, None);
        context
    }

    pub fn enter_file(&mut self, file: PathBuf, subfolder: Option<&'static str>) {
        self.folder = Rc::new(ModuleFolder { base: file.with_file_name(""), subfolder });
        self.file = Rc::new(file);
        self.depth += 1;
    }

    /// The file that `include!` or `include_str!` means by `path` here.
    pub fn included_file(&self, path: &str) -> PathBuf {
        self.file.with_file_name("").join(path)
    }
}
