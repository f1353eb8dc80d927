//! The names that crates and exported macros have in the bundle.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::{ItemId, ItemKind};
use crate::project::CrateId;
use crate::reach::Graph;

#[derive(Debug)]
pub struct Linker<'a> {
    pub graph: &'a Graph<'a>,
    /// The name of the module that holds the inlined crates.
    pub libraries_module: String,
    /// What the names of the macros that choose by a `cfg` start with.
    pub chooser_prefix: String,
    /// `#[macro_export]` puts a macro at the root of the bundle, so each library's gets a name
    /// there that nothing else has. The key is its crate and its own name.
    pub(super) export_names: FxHashMap<(CrateId, &'static str), String>,
    /// The binary comes first in the file, so its macros are in scope in the libraries too.
    pub(super) binary_macros: FxHashSet<&'static str>,
}

impl<'a> Linker<'a> {
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let program = graph.program;
        let index = &program.index;

        let mut taken = index.ids().map(|id| index[id].name.to_owned()).collect();
        let libraries_module = take_unique_name("libs", &mut taken);
        let chooser_prefix = take_unique_name("by_cfg", &mut taken);

        let mut export_names = FxHashMap::default();
        let mut binary_macros = FxHashSet::default();
        for id in index.ids().filter(|&id| index[id].kind == ItemKind::Macro) {
            let item = &index[id];
            if item.krate == CrateId::BINARY {
                binary_macros.insert(item.name);
            } else if program.node(id).attribute("macro_export").is_some() {
                export_names
                    .entry((item.krate, item.name))
                    .or_insert_with(|| take_unique_name(item.name, &mut taken));
            }
        }
        Self { graph, libraries_module, chooser_prefix, export_names, binary_macros }
    }

    /// The name that a library's exported macro has at the root of the bundle.
    pub fn export_name(&self, id: ItemId) -> Option<&str> {
        let program = self.graph.program;
        // A private macro may have the same name as an exported one.
        program.node(id).attribute("macro_export")?;
        let item = &program.index[id];
        self.export_names.get(&(item.krate, item.name)).map(String::as_str)
    }

    /// The path of a crate's root from anywhere in the bundle.
    pub fn absolute_path(&self, id: CrateId) -> String {
        let krate = &self.graph.program.index.project[id];
        if id == CrateId::BINARY {
            "crate".to_owned()
        } else if krate.can_be_inlined() {
            format!("crate::{}::{}", self.libraries_module, krate.module)
        } else {
            format!("::{}", krate.module)
        }
    }
}

/// Takes the first of `name`, `name_`, `name__` and so on that is free.
fn take_unique_name(name: &str, taken: &mut FxHashSet<String>) -> String {
    let mut name = name.to_owned();
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}
