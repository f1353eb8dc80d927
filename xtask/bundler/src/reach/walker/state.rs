//! Where a walk over an item's code has got to, and how it records what it finds.

use crate::expand::Program;
use crate::index::{Found, Header, ItemId, ScopeId, Target};
use crate::reach::locals::Locals;
use crate::reach::machine::Machine;
use crate::reach::references::{Anchor, Mention, Qualifier, References, Use};
use crate::syntax::*;

#[derive(Debug)]
pub struct Walker<'a> {
    pub program: &'a Program<'a>,
    pub machine: &'a Machine,
    pub item: ItemId,
    /// Where the paths in the current node are looked up.
    pub scope: ScopeId,
    pub locals: Locals,
    /// The depth of `locals` at which the current pattern began.
    pub pattern_depth: usize,
    is_item_compiled_here: bool,
    /// This machine compiles the current node.
    pub is_compiled_here: bool,
    /// The current node is in a body, and so is no part of the item's signature.
    pub is_in_body: bool,
    pub references: References,
}

impl<'a> Walker<'a> {
    pub fn new(item: ItemId, program: &'a Program<'a>, machine: &'a Machine) -> Self {
        let node = program.node(item);
        let is_compiled_here = machine.compiles(program.conditions_of(node));
        let scope = match program.index[item].inside {
            Some(inside) if node.kind() == MODULE => inside,
            _ => program.index[item].scope,
        };
        Self {
            program,
            machine,
            item,
            scope,
            locals: Locals::default(),
            pattern_depth: 0,
            is_item_compiled_here: is_compiled_here,
            is_compiled_here,
            is_in_body: false,
            references: References::default(),
        }
    }

    pub fn finish(mut self) -> References {
        let node = self.program.node(self.item);
        self.references.renames = self.locals.renames(node, &self.program.tree);
        self.references
    }

    /// Records all that the path `at` was found to mean, and the imports and modules on the way.
    pub fn record_uses(&mut self, found: &Found, at: Node) {
        let index = &self.program.index;
        let is_chosen_by_cfg =
            found.targets.len() > 1 && found.via.iter().any(|&step| index[step].is_conditional);
        let may_differ = is_chosen_by_cfg || self.may_leak_into_common_code();

        for item in found.via.iter().copied().chain(found.items()) {
            self.references.uses.push(Use {
                item,
                at: at.id,
                is_compiled_here: self.is_compiled_here,
                is_in_signature: !self.is_in_body,
                may_differ,
            });
        }
        for &target in &found.targets {
            if let Target::Foreign(krate) = target {
                self.references.foreign.push((krate, at.id));
            }
        }
    }

    /// Whether the current node is for another machine, and can pass a type there to code that this
    /// machine compiles too.
    fn may_leak_into_common_code(&self) -> bool {
        if self.is_compiled_here {
            false
        } else if self.is_in_body {
            self.is_item_compiled_here
        } else {
            // A trait dictates the signature, which is therefore the same on every machine.
            !self.is_function_of_trait_impl()
        }
    }

    fn is_function_of_trait_impl(&self) -> bool {
        if self.program.node(self.item).kind() != FN {
            return false;
        }
        let Some(holder) = self.program.index.trait_or_impl_of(self.item) else { return false };
        Header::of(self.program.node(holder)).is_some_and(|header| header.of_trait.is_some())
    }

    /// Records that `leaf` is the name of a member.
    pub fn record_mention(&mut self, leaf: NodeId, qualifier: Qualifier) {
        let name = self.program.tree.node(leaf).first_token().name();
        self.record_mention_of(name, leaf, qualifier);
    }

    /// Records that the code at `leaf` uses a member called `name`.
    pub fn record_mention_of(&mut self, name: &'static str, leaf: NodeId, qualifier: Qualifier) {
        self.references.mentions.push(Mention {
            name,
            leaf,
            qualifier,
            scope: self.scope,
            is_compiled_here: self.is_compiled_here,
        });
    }

    /// Records a path if it starts at the root of a crate.
    pub fn record_anchor(&mut self, path: &Path, head: Option<Target>) {
        if head.is_some() || path.start == Start::Root {
            self.references.anchors.push(Anchor { path: path.clone(), head, scope: self.scope });
        }
    }

    /// Looks `name` up among the variables, and says whether it is one on every machine.
    pub fn refer_to_variable(&mut self, name: &str, leaf: Node) -> bool {
        let is_variable = name == "self" || self.locals.refer(name, leaf, self.program);
        if is_variable && !self.is_compiled_here {
            self.references.shares_variables = true;
        }
        is_variable
    }
}
