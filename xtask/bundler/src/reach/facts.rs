//! What a search for live items has found so far, and the rules that wait for it to find more.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::live::{Choices, Live, Reason};
use crate::index::ItemId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Live(ItemId),
    /// Code for another machine can get hold of the item.
    Exposed(ItemId),
    /// Another machine may use the item where this machine uses something else.
    Substitute(ItemId),
}

impl Fact {
    fn item(self) -> ItemId {
        match self {
            Self::Live(id) | Self::Exposed(id) | Self::Substitute(id) => id,
        }
    }
}

/// A condition that is met as soon as one of its facts holds.
#[derive(Clone, Debug)]
pub struct AnyOf(Vec<Fact>);

impl AnyOf {
    pub fn live(items: &[ItemId]) -> Self {
        Self(items.iter().copied().map(Fact::Live).collect())
    }

    pub fn exposed(items: &[ItemId]) -> Self {
        Self(items.iter().copied().map(Fact::Exposed).collect())
    }

    pub fn substitute(items: &[ItemId]) -> Self {
        Self(items.iter().copied().map(Fact::Substitute).collect())
    }
}

/// A fact that follows once all of the conditions are met.
#[derive(Debug)]
pub struct Rule {
    pub conditions: Vec<AnyOf>,
    pub conclusion: Fact,
    /// If `None`, the reason is `ComesWith` the item that met the last condition.
    pub reason: Option<Reason>,
}

impl Rule {
    pub fn new(conditions: Vec<AnyOf>, conclusion: Fact) -> Self {
        Self { conditions, conclusion, reason: None }
    }
}

#[derive(Debug)]
pub struct Facts<'a> {
    graph: &'a Graph<'a>,
    choices: &'a Choices,
    live: Live,
    /// The facts whose consequences have not been followed yet.
    queue: VecDeque<Fact>,
    rules: Vec<Rule>,
    /// The indices of the rules to try again when a fact comes to hold.
    waiting: FxHashMap<Fact, Vec<usize>>,
}

impl<'a> Facts<'a> {
    pub fn new(graph: &'a Graph<'a>, choices: &'a Choices) -> Self {
        Self {
            graph,
            choices,
            live: Live::empty(graph.program.index.ids().len(), choices),
            queue: VecDeque::new(),
            rules: Vec::new(),
            waiting: FxHashMap::default(),
        }
    }

    pub fn into_live(self) -> Live {
        self.live
    }

    /// Takes the oldest fact whose consequences have not been followed yet.
    pub fn pop_new(&mut self) -> Option<Fact> {
        self.queue.pop_front()
    }

    /// Makes an item live, unless it is held back or its crate is left out.
    pub fn keep(&mut self, id: ItemId, reason: Reason) {
        let is_barred = self.choices.held_back.contains(&id)
            || self.graph.left_out.contains(&self.graph.program.index[id].krate);
        if !is_barred {
            self.force_keep(id, reason);
        }
    }

    /// Makes an item live, even one that `keep` would refuse.
    pub fn force_keep(&mut self, id: ItemId, reason: Reason) {
        if self.live.insert(id, reason) {
            self.queue.push_back(Fact::Live(id));
        }
    }

    pub fn mark_exposed(&mut self, id: ItemId) {
        if self.live.exposed.insert(id) {
            self.queue.push_back(Fact::Exposed(id));
        }
    }

    pub fn mark_substitute(&mut self, id: ItemId) {
        if self.live.substitutes.insert(id) {
            self.queue.push_back(Fact::Substitute(id));
        }
    }

    pub fn add_rule(&mut self, rule: Rule) {
        self.rules.push(rule);
        self.try_rule(self.rules.len() - 1, Reason::Root);
    }

    /// Tries the rules that have been waiting for `fact`.
    pub fn wake_rules(&mut self, fact: Fact) {
        for rule_index in self.waiting.remove(&fact).unwrap_or_default() {
            self.try_rule(rule_index, Reason::ComesWith(fact.item()));
        }
    }

    /// Draws the conclusion of a rule, or has the rule wait for its first unmet condition.
    fn try_rule(&mut self, rule_index: usize, default_reason: Reason) {
        let rule = &self.rules[rule_index];
        if let Some(unmet) = rule.conditions.iter().find(|condition| !self.is_met(condition)) {
            for &fact in &unmet.0 {
                self.waiting.entry(fact).or_default().push(rule_index);
            }
            return;
        }
        match rule.conclusion {
            Fact::Live(id) => self.keep(id, rule.reason.unwrap_or(default_reason)),
            Fact::Exposed(id) => self.mark_exposed(id),
            Fact::Substitute(id) => self.mark_substitute(id),
        }
    }

    fn is_met(&self, condition: &AnyOf) -> bool {
        condition.0.iter().any(|&fact| match fact {
            Fact::Live(id) => self.live.contains(id),
            Fact::Exposed(id) => self.live.exposed.contains(&id),
            Fact::Substitute(id) => self.live.substitutes.contains(&id),
        })
    }
}
