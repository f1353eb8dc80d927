//! Whether a macro call can be printed as a call and still give the expansion that we edited.

use rustc_hash::FxHashMap;
use xtask_support::judges::Edition;

use super::calls::{is_dead_item, tokens_of_rules};
use super::votes::Votes;
use crate::expand::{MacroCall, Program};
use crate::index::{ItemId, ItemKind};
use crate::reach::Live;
use crate::syntax::*;

/// What a call's expansions contain, nested calls included, that bears on keeping the call.
#[derive(Clone, Copy, Debug)]
pub struct Findings {
    /// Printing the call would not reproduce the edited expansion: it would lose an edit, change
    /// the meaning or bring back a dead item.
    pub needs_expansion: bool,
    /// There is a `stringify!` of several tokens. Its string depends on their spacing, which only
    /// keeping the call preserves.
    pub is_stringified: bool,
}

#[derive(Debug)]
pub struct Inspector<'a> {
    program: &'a Program<'a>,
    live: &'a Live,
    edits: &'a Edits,
    votes: &'a Votes,
    /// The edition of the bundle.
    edition: Edition,
    cache: FxHashMap<NodeId, Findings>,
}

impl<'a> Inspector<'a> {
    pub fn new(
        program: &'a Program<'a>,
        live: &'a Live,
        edits: &'a Edits,
        votes: &'a Votes,
        edition: Edition,
    ) -> Self {
        Self { program, live, edits, votes, edition, cache: FxHashMap::default() }
    }

    pub fn inspect_call(&mut self, call: Node) -> Findings {
        if let Some(&findings) = self.cache.get(&call.id) {
            return findings;
        }

        let program = self.program;
        let mut findings = Findings {
            needs_expansion: self.edits.needs_expansion(call.id),
            is_stringified: false,
        };
        for expansion in &program.calls[&call.id].expansions {
            let can_keep_macro = match expansion.rule {
                Some((definition, _)) => {
                    let rules = tokens_of_rules(definition, program);
                    let changes_meaning =
                        expansion.depends_on_edition && self.edition_of(&rules) != self.edition;
                    !changes_meaning && self.can_print_rules(definition, &rules)
                }
                // The macro is built in or procedural.
                None => false,
            };
            findings.needs_expansion |= !can_keep_macro;
            self.inspect_node(program.tree.node(expansion.root), &mut findings);
        }

        self.cache.insert(call.id, findings);
        findings
    }

    fn edition_of(&self, rules: &[Token]) -> Edition {
        rules.first().map_or(self.edition, |token| token.edition)
    }

    fn can_print_rules(&self, definition: ItemId, rules: &[Token]) -> bool {
        let index = &self.program.index;
        // A module can be kept for the sake of a macro in it, but a dead function cannot.
        let mut enclosing = index.ancestors(definition).skip(1);
        let is_in_dead_item =
            enclosing.any(|id| index[id].kind != ItemKind::Module && !self.live.contains(id));

        // If another macro assembled these rules, printing them would lose the hygiene of their
        // names and the grouping of their fragments.
        let is_assembled = self.program.node(definition).is_in_expansion()
            && rules.iter().any(|token| token.fragment.is_some() || token.mark != rules[0].mark);

        // Until rules from edition 2015 are expanded, one cannot tell which `dyn` is a keyword or
        // which path is absolute.
        let is_from_2015 = self.edition_of(rules) == Edition::E2015;

        !is_in_dead_item && !is_assembled && !is_from_2015
    }

    fn inspect_node(&mut self, node: Node, findings: &mut Findings) {
        let program = self.program;
        findings.needs_expansion |= self.edits.needs_expansion(node.id);
        if let Some(token) = node.token() {
            findings.needs_expansion |= self.votes.is_split(token) && !token.is_added;
            findings.is_stringified |= program.stringified.contains(&token.origin);
            return;
        }
        findings.needs_expansion |= is_dead_item(node, program, self.live);

        let expanded_call = program.calls.get(&node.id).filter(|call| !call.expansions.is_empty());
        if expanded_call.is_some() {
            let nested = self.inspect_call(node);
            findings.needs_expansion |= nested.needs_expansion;
            findings.is_stringified |= nested.is_stringified;
        }
        for child in node.children_with_removed() {
            if !expanded_call.is_some_and(|call| is_covered_by_expansions(child, call)) {
                self.inspect_node(child, findings);
            }
        }
    }
}

/// Whether `inspect_call` has seen all that matters of this child of a call.
fn is_covered_by_expansions(child: Node, call: &MacroCall) -> bool {
    match child.kind() {
        MACRO_ITEMS => true,
        TOKEN_TREE => !call.may_be_external,
        _ => false,
    }
}
