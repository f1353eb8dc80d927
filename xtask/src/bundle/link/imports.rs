//! Imports a crate into each module that names it, in place of the extern prelude.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{CrateNames, Linker};
use crate::bundle::crates::CrateId;
use crate::bundle::syntax::{ANY_NAME, Edits, Outline, Text, Tokens};

impl Linker<'_> {
    /// Works on the whole bundle, since a glob from another crate may hide a crate's name.
    pub fn import_crates(
        &self,
        bundle: &Text,
        pending: &BTreeMap<CrateId, CrateNames>,
    ) -> Result<Text> {
        let (tokens, outline) = (Tokens::of(bundle)?, Outline::of(bundle, &self.libraries)?);
        let mut wanted = BTreeSet::new();
        for index in tokens.find(&[ANY_NAME]).filter(|&it| !matches!(tokens.before(it), "::" | "."))
        {
            let name = tokens.name(index);
            // A macro may take the bare name and make a path of it.
            let may_start_path = tokens.at(index + 1) == "::" || tokens.before(index) == "(";
            if !may_start_path || pending.values().all(|names| !names.contains_key(name)) {
                continue;
            }
            let module = outline.module_of(outline.node_at(tokens.range(index).start));
            let id = match outline.crate_of(module) {
                0 => Some(CrateId::BINARY),
                root => self.crates.in_module(&outline.nodes[root].name),
            };
            let path = id.and_then(|id| pending.get(&id)?.get(name));
            let is_imported = || {
                let targets = outline.resolve(module, &[name.to_owned()]);
                path.is_some_and(|path| path.starts_with("::")) && !targets.is_empty()
            };
            if !outline.hides_crate(module, name) && !is_imported() {
                wanted.extend(path.map(|path| (module, tokens.at(index), path)));
            }
        }

        let mut edits = Edits::default();
        for (module, name, path) in wanted {
            let Some(top) = outline.top_of(module) else { continue };
            let alias = if path.ends_with(&format!("::{name}")) {
                String::new()
            } else {
                format!(" as {name}")
            };
            let source = self.crates.ids().find(|&id| self.home(id) == *path);
            let condition = source.map(|id| self.crates[id].condition()).unwrap_or_default();
            edits.insert(top, format!("{condition}use {path}{alias};\n"));
        }
        Ok(bundle.edited(edits))
    }
}
