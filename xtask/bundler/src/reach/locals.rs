//! The variables and labels in scope at a place in a function, with macros' hygiene.
//!
//! A macro's `x` and its caller's `x` are two variables. Printed as plain text they would be one,
//! so a variable that would then capture another's uses gets a new name.

use rustc_hash::FxHashSet;

use crate::expand::Program;
use crate::index::{Index, ItemId, ItemKind, ScopeId};
use crate::syntax::*;

/// One level of the stack in which names are looked up. rustc's resolver uses the same word.
#[derive(Debug)]
enum Rib {
    /// An index into `Locals::bindings`.
    Binding(usize),
    /// The rules of a macro see the variables that were in scope at its definition.
    Macro(ItemId),
    /// The items of a block hide the variables from outside it.
    Block(ScopeId),
}

/// On which machines a binding exists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Always,
    /// The binding is under a `cfg`, so on some machines it does not shadow earlier ones.
    Conditional,
}

#[derive(Debug)]
struct Binding {
    name: &'static str,
    mark: Mark,
    presence: Presence,
    /// Without hygiene, the binding would shadow something else of the same name.
    needs_rename: bool,
    /// The leaves that are its name, or are a format string with its name in it.
    leaves: Vec<NodeId>,
}

#[derive(Debug, Default)]
pub struct Locals {
    /// What is in scope now, innermost last.
    ribs: Vec<Rib>,
    /// Every binding so far, including those whose scope has ended.
    bindings: Vec<Binding>,
}

impl Locals {
    /// The depth to `leave` to when the current scope ends.
    pub fn depth(&self) -> usize {
        self.ribs.len()
    }

    pub fn leave(&mut self, depth: usize) {
        self.ribs.truncate(depth);
    }

    pub fn enter_block(&mut self, scope: ScopeId) {
        self.ribs.push(Rib::Block(scope));
    }

    pub fn define_macro(&mut self, item: ItemId) {
        self.ribs.push(Rib::Macro(item));
    }

    /// Adds a binding of the pattern that began at `pattern_depth`.
    pub fn bind(&mut self, leaf: Node, pattern_depth: usize, presence: Presence) {
        let name = leaf.first_token().name();
        let mark = leaf.first_token().mark;

        let mut needs_rename = false;
        for rib in &self.ribs[pattern_depth..] {
            let &Rib::Binding(id) = rib else { continue };
            let earlier = &mut self.bindings[id];
            if earlier.name != name {
                continue;
            }
            // Each side of a `|` binds the same variables.
            if earlier.mark == mark {
                earlier.leaves.push(leaf.id);
                return;
            }
            needs_rename = true;
        }

        self.ribs.push(Rib::Binding(self.bindings.len()));
        self.bindings.push(Binding { name, mark, presence, needs_rename, leaves: vec![leaf.id] });
    }

    /// Notes a use of `name` at `leaf`, and says whether it is a variable on every machine.
    pub fn refer(&mut self, name: &str, leaf: Node, program: &Program) -> bool {
        let mut mark = leaf.first_token().mark;
        for rib in self.ribs.iter().rev() {
            match *rib {
                Rib::Binding(id) => {
                    let binding = &mut self.bindings[id];
                    if binding.name != name {
                        continue;
                    }
                    if binding.mark != mark {
                        binding.needs_rename = true;
                        continue;
                    }
                    binding.leaves.push(leaf.id);
                    if binding.presence == Presence::Always {
                        return true;
                    }
                }
                Rib::Macro(item) => {
                    if let Some(source) = program.marks.get(&mark)
                        && source.definition == item
                    {
                        mark = source.earlier;
                    }
                }
                Rib::Block(scope) => {
                    if hides_variable(scope, name, &program.index) {
                        return false;
                    }
                }
            }
        }
        false
    }

    /// Notes that `name` means an item here, so a variable that only hygiene keeps from shadowing
    /// it needs a new name.
    pub fn refer_to_item(&mut self, name: &Token) {
        for rib in &self.ribs {
            let &Rib::Binding(id) = rib else { continue };
            let binding = &mut self.bindings[id];
            if binding.name == name.name() && binding.mark != name.mark {
                binding.needs_rename = true;
            }
        }
    }

    /// The edits that give new names to the variables of `item` that need them.
    pub fn renames(&self, item: Node, tree: &Tree) -> Edits {
        let mut edits = Edits::default();
        let mut taken = None;
        for binding in &self.bindings {
            if !binding.needs_rename || binding.name == "self" {
                continue;
            }
            // Few items need a rename, so their names are collected only on demand.
            let taken = taken.get_or_insert_with(|| names_in(item));
            let new_name = take_numbered_name(binding.name, taken);
            for &leaf in &binding.leaves {
                let leaf = tree.node(leaf);
                if leaf.kind() == STRING {
                    rename_in_format_string(leaf, binding.name, &new_name, &mut edits);
                } else {
                    rename_identifier(leaf, &new_name, &mut edits);
                }
            }
        }
        edits
    }
}

/// Whether a block declares an item that hides the outer variables called `name`. A module does
/// not, since it is no value, and an import need not.
fn hides_variable(block: ScopeId, name: &str, index: &Index) -> bool {
    let declared = index.declared(block, name);
    declared.iter().any(|&id| index[id].kind != ItemKind::Module)
        && !declared.iter().any(|id| index.imports.contains_key(id))
}

fn names_in(item: Node) -> FxHashSet<String> {
    let tokens = item.descendants().into_iter().filter_map(Node::token);
    tokens.map(|token| token.name().to_owned()).collect()
}

/// Takes the first of `name_1`, `name_2` and so on that is free.
fn take_numbered_name(name: &str, taken: &mut FxHashSet<String>) -> String {
    let mut number = 1;
    loop {
        let candidate = format!("{name}_{number}");
        if taken.insert(candidate.clone()) {
            return candidate;
        }
        number += 1;
    }
}

fn rename_in_format_string(leaf: Node, old_name: &str, new_name: &str, edits: &mut Edits) {
    // Another variable in the same string may have been renamed already.
    let mut text = match edits.replacement(leaf.id) {
        Some(replacement) => replacement.text.clone(),
        None => leaf.first_token().text.to_owned(),
    };
    for range in format_names(&text).into_iter().rev() {
        if text[range.clone()] == *old_name {
            text.replace_range(range, new_name);
        }
    }
    edits.respell(leaf.id, text);
}

fn rename_identifier(leaf: Node, new_name: &str, edits: &mut Edits) {
    edits.respell(leaf.id, new_name);

    // In `Point { x }` the name is a field's too, so that becomes `Point { x: x_1 }`.
    let user = leaf.ancestors().skip(1).find(|node| {
        !matches!(node.kind(), NAME | NAME_REF | IDENT_PAT | PATH_SEGMENT | PATH | PATH_EXPR)
    });
    if let Some(field) = user
        && matches!(field.kind(), RECORD_EXPR_FIELD | RECORD_PAT_FIELD)
        && !field.has(COLON)
    {
        edits.wrap(field.id, &format!("{}: ", leaf.first_token().text), "");
    }
}
