//! Makes macro calls find their macros in the bundle, and guesses the paths in unexpanded tokens.

use super::names::Linker;
use crate::expand::{Lookup, MacroCall};
use crate::index::Target;
use crate::project::CrateId;
use crate::syntax::*;

/// What becomes of a call that names its macro by a bare name.
#[derive(Debug)]
enum BareNameFix {
    Keep,
    ReplaceWith(String),
    /// No single path names all the macros that the call may mean, so it cannot stay a call.
    Expand,
}

impl Linker<'_> {
    /// Gives a path to a call whose name would no longer find its macro.
    pub(super) fn rewrite_macro_name(&self, node: Node, edits: &mut Edits) {
        let program = self.graph.program;
        let call = &program.calls[&node.id];
        let Some(path) = node.child(PATH).map(Path::of) else { return };
        let export_names: Vec<Option<&str>> =
            call.found.items().map(|definition| self.export_name(definition)).collect();

        // `$crate::name!` becomes `crate::export_name!`.
        if let [root, name] = &path.names[..]
            && root.token.text == "$crate"
            && let [Some(export_name)] = export_names[..]
        {
            edits.replace(&[program.tree.node(root.id)], "crate");
            edits.replace(&[program.tree.node(name.id)], export_name);
            return;
        }

        let Some(name) = path.bare_name() else { return };
        let fix = if export_names.is_empty() {
            self.fix_call_of_outside_macro(call, name)
        } else {
            self.fix_call_of_own_macro(call, name, &export_names)
        };
        match fix {
            BareNameFix::Keep => {}
            BareNameFix::ReplaceWith(new_path) => {
                edits.replace(&[program.tree.node(path.names[0].id)], new_path);
            }
            BareNameFix::Expand => edits.force_expansion(node.id),
        }
    }

    /// Whether a library's call would find a macro of the binary in place of its own.
    /// The binary comes first in the bundle, so its macros are in scope in the libraries. Only an earlier
    /// definition in the library's text hides them.
    fn is_shadowed_by_binary(&self, call: &MacroCall, name: &Token) -> bool {
        call.krate != CrateId::BINARY
            && call.lookup != Lookup::Text
            && self.binary_macros.contains(name.name())
    }

    fn fix_call_of_outside_macro(&self, call: &MacroCall, name: &Token) -> BareNameFix {
        let is_shadowed = self.is_shadowed_by_binary(call, name);
        if let Some(&Target::Foreign(krate)) = call.found.targets.first()
            && (is_shadowed || call.lookup == Lookup::Prelude)
        {
            BareNameFix::ReplaceWith(format!("{}::{}", self.absolute_path(krate), name.name()))
        } else if is_shadowed && standard::is_macro(name.name()) {
            BareNameFix::ReplaceWith(format!("::std::{}", name.text))
        } else {
            BareNameFix::Keep
        }
    }

    /// `export_names` has an entry for each macro of ours that the call may mean.
    fn fix_call_of_own_macro(
        &self,
        call: &MacroCall,
        name: &Token,
        export_names: &[Option<&str>],
    ) -> BareNameFix {
        let is_imported = call.lookup == Lookup::Path && !call.found.via.is_empty();
        let keeps_its_name = is_imported || export_names.iter().all(Option::is_none);
        if keeps_its_name && !self.is_shadowed_by_binary(call, name) {
            return BareNameFix::Keep;
        }

        if let Some(export_name) = export_names[0]
            && export_names.iter().all(|&other| other == Some(export_name))
            && !call.may_be_external
        {
            BareNameFix::ReplaceWith(format!("crate::{export_name}"))
        } else {
            BareNameFix::Expand
        }
    }

    /// Guesses the new text of a token in a macro's rules or arguments, when there is no expansion
    /// to go by. Only what looks like the start of a path into a crate changes, and what looks like
    /// the call of an exported macro.
    pub fn guess_path(&self, leaf: Node) -> Option<String> {
        let program = self.graph.program;
        let token = leaf.first_token();
        let next = leaf.next()?.first_token();
        let previous = previous_sibling(leaf)?;

        let continues_path = previous.kind() == COLON
            && previous.first_token().gap.is_empty()
            && token.gap.is_empty();
        if continues_path || matches!(previous.kind(), DOLLAR | DOT) {
            return None;
        }

        let owner = program.sources.owner(token.origin);
        let dependencies = &program.index.project[owner].dependencies;
        match next.kind {
            COLON if token.text == "crate" => Some(self.absolute_path(owner)),
            COLON if next.is_joint => Some(self.absolute_path(*dependencies.get(token.text)?)),
            BANG => {
                let mut crates = std::iter::once(&owner).chain(dependencies.values());
                let export_name =
                    crates.find_map(|&krate| self.export_names.get(&(krate, token.text)))?;
                Some(format!("crate::{export_name}"))
            }
            _ => None,
        }
    }
}

fn previous_sibling(node: Node<'_>) -> Option<Node<'_>> {
    node.parent()?.children().find(|sibling| sibling.next().is_some_and(|next| next.id == node.id))
}
