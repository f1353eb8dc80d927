//! Makes a crate's code mean the same as a module of the bundle as it did on its own.

pub mod exports;
pub mod imports;
mod macro_calls;
mod paths;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::crates::{CrateId, Crates};
use super::syntax::{ANY_NAME, Sources, Text, Tokens};

/// The names by which a crate's code knows other crates, each with its path in the bundle.
pub type CrateNames = BTreeMap<String, String>;

pub struct Linker<'a> {
    pub crates: &'a Crates,
    /// The name of the module that holds the inlined crates.
    pub libraries: String,
    /// Every name in each crate linked so far.
    mentions: Vec<(CrateId, BTreeSet<String>)>,
    /// The binary's own macros. It comes first, so they are in scope in the libraries too.
    leaking: BTreeSet<String>,
    /// The macros that some crate has through `#[macro_use]`, without importing them.
    macro_used: BTreeSet<String>,
}

impl<'a> Linker<'a> {
    pub fn new(crates: &'a Crates, binary: &Text) -> Result<Self> {
        let tokens = Tokens::of(binary)?;
        let mut libraries = "libs".to_owned();
        while tokens.find(&[&libraries]).next().is_some() {
            libraries.push('_');
        }
        let leaking = tokens
            .find(&["macro_rules", "!"])
            .map(|index| tokens.name(index + 2).to_owned())
            .collect();
        Ok(Self { crates, libraries, mentions: Vec::new(), leaking, macro_used: BTreeSet::new() })
    }

    /// The path of a crate's root in the bundle.
    fn home(&self, id: CrateId) -> String {
        match id {
            CrateId::BINARY => "crate".to_owned(),
            _ => format!("crate::{}::{}", self.libraries, self.crates[id].module),
        }
    }

    /// Links a crate after all that depend on it. Returns the names that it still has to import.
    pub fn link(
        &mut self,
        id: CrateId,
        text: &Text,
        sources: &mut Sources,
    ) -> Result<(Text, CrateNames)> {
        let tokens = Tokens::of(text)?;
        let names = self.crate_names(id, &tokens);
        self.mentions.push((
            id,
            tokens.find(&[ANY_NAME]).map(|index| tokens.name(index).to_owned()).collect(),
        ));
        let used = self.macro_use(id, &tokens, sources)?;
        self.macro_used.extend(used.declarative.keys().cloned());

        // Each step reads the whole text again, so those for macros run only where there are any.
        let has_exports = exports::definitions(&tokens).next().is_some();
        let has_strays =
            !used.declarative.is_empty() || !used.procedural.is_empty() || !self.leaking.is_empty();

        let mut text =
            if has_exports { self.settle_exports(id, text, sources)? } else { text.clone() };
        text = self.rewrite_paths(id, &text, &names)?;
        if has_exports || has_strays {
            text = self.qualify_macro_calls(id, &text, &used)?;
        }
        if has_exports && id != CrateId::BINARY {
            text = exports::reexport(&text, &self.home(id))?;
        }
        Ok((text, names))
    }

    /// The dependencies of a linked crate that its code names.
    pub fn named_dependencies(&self, id: CrateId) -> Vec<CrateId> {
        let is_named =
            |name: &String| self.mentions.iter().any(|it| it.0 == id && it.1.contains(name));
        self.crates[id].dependencies.iter().filter(|it| is_named(it.0)).map(|it| *it.1).collect()
    }

    fn crate_names(&self, id: CrateId, tokens: &Tokens) -> CrateNames {
        let dependencies = self.crates[id].dependencies.iter();
        let mut names: CrateNames =
            dependencies.map(|(name, &it)| (name.clone(), self.home(it))).collect();
        // An `extern crate` at the root makes its name known in every module.
        for index in
            tokens.find(&["extern", "crate"]).filter(|&it| tokens.ancestors(it).next().is_none())
        {
            let name =
                tokens.name(if tokens.at(index + 3) == "as" { index + 4 } else { index + 2 });
            if let Some(path) = self
                .extern_crate(id, tokens.name(index + 2))
                .filter(|_| !matches!(name, "std" | "core" | "_"))
            {
                names.insert(name.to_owned(), path);
            }
        }
        names
    }

    /// The path of what `extern crate name` means.
    fn extern_crate(&self, id: CrateId, name: &str) -> Option<String> {
        match name {
            "self" => Some(self.home(id)),
            // std has all that alloc has, at the same paths.
            "std" | "alloc" => Some("::std".to_owned()),
            "core" => Some("::core".to_owned()),
            _ => self.crates[id].dependencies.get(name).map(|&it| self.home(it)),
        }
    }
}
