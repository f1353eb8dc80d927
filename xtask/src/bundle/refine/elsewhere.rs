//! Keeps the impls that code for another machine may need, of which rustc can give no evidence.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::Examiner;
use super::complaint::words_of;
use crate::bundle::index::{ItemId, ItemKind};
use crate::bundle::reach::{Graph, Live};
use crate::bundle::standard;
use crate::bundle::syntax::*;

/// What is known of the code in one item that is `cfg`ed out on this machine: the items that it can
/// reach, and the words that may call an impl.
struct Unseen {
    at_hand: FxHashSet<ItemId>,
    /// Its names and operators, and the bounds of what it uses.
    words: Vec<String>,
}

impl Examiner<'_> {
    /// Restores the held-back impls that another machine may need, and returns the new live items.
    pub(super) fn spare_what_other_machines_need(&mut self) -> Result<Live> {
        loop {
            let live = self.learn_calls()?;
            let unseen: Vec<Unseen> =
                self.graph.items(&live).filter_map(|id| self.unseen(id, &live)).collect();
            let held_back = self.choices.held_back.iter().copied();
            let needed: Vec<ItemId> = held_back
                .filter(|&id| unseen.iter().any(|it| self.may_be_needed(id, it)))
                .collect();
            if needed.is_empty() {
                return Ok(live);
            }
            needed.iter().for_each(|id| _ = self.choices.held_back.remove(id));
        }
    }

    fn unseen(&self, id: ItemId, live: &Live) -> Option<Unseen> {
        let (graph, program, references) = (self.graph, self.program(), self.graph.references(id));
        let uses = references
            .uses
            .iter()
            .filter(|it| !it.is_seen || references.shares_variables)
            .map(|it| it.item);
        let mentioned =
            references.mentions.iter().filter(|it| !it.is_seen || references.shares_variables);
        let members = mentioned
            .flat_map(|it| graph.members_named(it.name))
            .copied()
            .filter(|it| live.exposed.contains(it));
        let mut open: Vec<ItemId> =
            uses.chain(members).chain(references.shares_variables.then_some(id)).collect();
        let mut at_hand = FxHashSet::default();
        while let Some(next) = open.pop() {
            if at_hand.insert(next) {
                open.extend(graph.signature(next));
            }
        }
        at_hand
            .iter()
            .find(|&&it| matches!(program.index[it].kind, ItemKind::Type | ItemKind::Trait))?;

        let mut leaves = Vec::new();
        program.walk_own(id, &mut |node| {
            let is_operator = node.kind().is_punct()
                && [BIN_EXPR, PREFIX_EXPR, INDEX_EXPR, TRY_EXPR].iter().any(|&it| node.is_in(it));
            let is_word = is_operator || matches!(node.kind(), IDENT | FOR_KW);
            leaves.extend(
                (is_word && !graph.machine.sees_all(program.conditions_of(node))).then_some(node),
            );
        });
        for &used in &at_hand {
            program.walk_own(used, &mut |node| {
                leaves.extend(
                    (node.kind() == TYPE_BOUND).then(|| node.find_all(IDENT)).into_iter().flatten(),
                );
            });
        }
        Some(Unseen { at_hand, words: words_of(&leaves) })
    }

    fn may_be_needed(&self, id: ItemId, unseen: &Unseen) -> bool {
        let index = &self.program().index;
        let of_impl = index.holder(id).unwrap_or(id);
        let about = match self.graph.impls.get(&of_impl) {
            Some(header) => header.types.first().unwrap_or(&header.traits),
            None if index[id].kind == ItemKind::Derive => index[id].parent.as_slice(),
            None => return false,
        };
        let is_called = || {
            let is_common = self.trait_name(id).is_some_and(standard::is_common_bound);
            is_common || self.provider(id).is_some_and(|it| self.is_called_by(&it, &unseen.words))
        };
        // An override is kept even without a visible call, since the standard library may call it.
        about.iter().any(|it| unseen.at_hand.contains(it)) && (id != of_impl || is_called())
    }
}

/// rustc emits no code for the other branch of `if cfg!(…)`, which another machine takes. So the
/// answer of a `cfg!`, or of a constant that is made from one, goes through a variable.
pub(super) fn both_branches(graph: &Graph, live: &Live) -> Edits {
    let (program, mut edits) = (graph.program, Edits::default());
    let asks =
        |node: Node| node.tokens().windows(2).any(|it| [it[0].text, it[1].text] == ["cfg", "!"]);
    let constants = graph.items(live).filter(|&id| program.node(id).kind() == CONST);
    let answers: FxHashSet<&str> =
        constants.filter(|&id| asks(program.node(id))).map(|id| program.index[id].name).collect();
    for id in graph.items(live) {
        program.walk_own(id, &mut |node| {
            let name = |of: Node| of.child(PATH).map(|it| Path::of(it).last_name());
            let is_answer = match node.kind() {
                MACRO_EXPR => node.child(MACRO_CALL).and_then(name) == Some("cfg"),
                PATH_EXPR => {
                    !answers.is_empty() && name(node).is_some_and(|it| answers.contains(it))
                }
                _ => false,
            };
            let is_operator = |it: &Node| matches!(it.kind(), BIN_EXPR | PREFIX_EXPR | PAREN_EXPR);
            let user = || node.ancestors().skip(1).find(|it| !is_operator(it));
            if is_answer
                && user().is_some_and(|it| matches!(it.kind(), IF_EXPR | MATCH_EXPR | WHILE_EXPR))
            {
                edits.wrap(node.id, "({let answer=", ";answer})");
            }
        });
    }
    edits
}
