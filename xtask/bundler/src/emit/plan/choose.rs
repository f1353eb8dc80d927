//! Picks the macro calls that are worth keeping as calls, and the rules that they need.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::calls::{
    RuleId, call_size, expanded_size, outermost_calls_in, rule_size, rules_used_by,
};
use super::inspect::Inspector;
use crate::expand::Program;
use crate::index::ItemId;
use crate::project::CrateId;
use crate::reach::{Graph, Live};
use crate::syntax::*;

/// The calls that are printed as calls, and the rules that are printed for them.
#[derive(Debug, Default)]
pub struct Kept {
    pub calls: FxHashSet<NodeId>,
    pub rules: BTreeSet<RuleId>,
}

/// Goes one level of expansion at a time: the calls in the expansion of a call that is not kept
/// are weighed next.
pub fn choose_calls(
    outermost: &[Node],
    graph: &Graph,
    live: &Live,
    inspector: Inspector<'_>,
) -> Kept {
    let mut chooser = Chooser { graph, live, inspector, kept: Kept::default() };
    let mut level = outermost.to_vec();
    while !level.is_empty() {
        for group in chooser.group_by_macro(&level) {
            chooser.weigh(&group);
        }
        level = chooser.next_level(&level);
    }
    chooser.kept
}

#[derive(Debug)]
struct Chooser<'a> {
    graph: &'a Graph<'a>,
    live: &'a Live,
    inspector: Inspector<'a>,
    kept: Kept,
}

impl Chooser<'_> {
    /// Groups the calls that can be kept. Calls of the same macro are weighed together, since they
    /// share the cost of its rules.
    fn group_by_macro<'t>(&mut self, calls: &[Node<'t>]) -> Vec<Vec<Node<'t>>> {
        let mut groups: BTreeMap<Option<ItemId>, Vec<Node>> = BTreeMap::new();
        for &call in calls {
            if has_fragment_argument(call) || self.inspector.inspect_call(call).needs_expansion {
                continue;
            }
            let definition = self.graph.program.calls[&call.id].found.items().next();
            groups.entry(definition).or_default().push(call);
        }
        groups.into_values().collect()
    }

    /// Keeps all the calls of a group if that is shorter, or if one of them should stay anyway.
    fn weigh(&mut self, group: &[Node]) {
        let program = self.graph.program;
        let rules: BTreeSet<RuleId> =
            group.iter().flat_map(|&call| rules_used_by(call, program)).collect();

        let new_rules = rules.difference(&self.kept.rules);
        let mut size_as_calls: usize = new_rules.map(|&rule| rule_size(rule, program)).sum();
        let mut size_as_expansions = 0;
        for &call in group {
            size_as_calls += call_size(call);
            size_as_expansions += expanded_size(call, program, self.live);
        }

        if size_as_calls < size_as_expansions
            || group.iter().any(|&call| self.should_stay_even_if_longer(call))
        {
            self.kept.calls.extend(group.iter().map(|call| call.id));
            self.kept.rules.extend(rules);
        }
    }

    /// The solver should read as its author wrote it, and so should code that is kept verbatim.
    fn should_stay_even_if_longer(&mut self, call: Node) -> bool {
        self.graph.program.calls[&call.id].krate == CrateId::BINARY
            || call.ancestors().any(|node| self.live.verbatim.contains(&node.id))
            || self.depends_on_machine(call)
            || self.inspector.inspect_call(call).is_stringified
    }

    /// Whether some of a call's code is for another machine. An expansion of that code could not be
    /// compared with the original.
    fn depends_on_machine(&self, node: Node) -> bool {
        let program = self.graph.program;
        let call = &program.calls[&node.id];
        call.may_be_external
            || call.expansions.len() > 1
            || !self.graph.machine.compiles(program.conditions_of(node))
            || node.ancestors().any(|around| program.is_branch_on_query(around))
            || (call.position != Position::Items && has_open_cfg(node, program))
    }

    /// The outermost calls in the expansions of those `calls` that are not kept.
    fn next_level<'t>(&self, calls: &[Node<'t>]) -> Vec<Node<'t>> {
        let mut next = Vec::new();
        for call in calls.iter().filter(|call| !self.kept.calls.contains(&call.id)) {
            for expansion in call.children_of(MACRO_ITEMS) {
                next.extend(outermost_calls_in(expansion, self.graph.program, self.live));
            }
        }
        next
    }
}

/// Whether an outer macro has passed on a fragment, such as an `$e:expr`, in the call's arguments.
/// It would lose its grouping when printed, so such a call cannot be kept.
fn has_fragment_argument(call: Node) -> bool {
    let Some(arguments) = call.child(TOKEN_TREE) else { return false };
    arguments.tokens().iter().any(|token| token.fragment.is_some())
}

/// Whether a call contains a `#[cfg]` that is left for the judge to decide.
fn has_open_cfg(call: Node, program: &Program) -> bool {
    // The condition is recorded on the attribute's owner, or on the statement or module around
    // that.
    let attributes = call.find_all(ATTR);
    let mut nearby = attributes.iter().flat_map(|attribute| attribute.ancestors().take(3));
    nearby.any(|node| program.conditions.contains_key(&node.id))
}
