//! Makes sure that a change of edition changes nothing that the program does.
//!
//! The live code is compiled twice: with each construct in its own edition, and all in the
//! bundle's. Where a function's calls and drops differ, its constructs are rewritten, a kind at a
//! time, and it is compared again. If nothing helps, the bundle is refused at the construct.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow};

use super::{Examiner, Trial, View};
use crate::bundle::editions::{self, Construct, Site};
use crate::bundle::emit::Printed;
use crate::bundle::index::ItemId;
use crate::bundle::oracle::{Emit, Traces};
use crate::bundle::syntax::*;

/// Flags that leave lints on, so that these runs save the finished file a check of its own. The
/// lints allowed here would be set off by printing macros as their expansions.
const WITH_LINTS: &[&str] = &["-Adead_code", "-Aunused_parens", "-Aunused_braces"];

#[derive(Clone, Copy, PartialEq)]
enum State {
    AsWritten,
    Rewritten,
    /// The rewriting does not compile, or is not called for.
    LeftAlone,
}

/// The functions that are wrong, each with the nodes that errors in it point at.
type Faults<'a> = BTreeMap<ItemId, Vec<Node<'a>>>;

impl<'a> Examiner<'a> {
    /// Returns the rewritings that the live code needs, and the last text that rustc took if it
    /// had to be asked.
    pub fn keep_meaning(&mut self) -> Result<(Edits, Option<Trial>)> {
        let live = self.learn_calls()?;
        if editions::sites(self.graph, &live, self.edition).is_empty() {
            return Ok((Edits::default(), self.checked.take().map(|it| it.0)));
        }
        let (reference, mut candidate) =
            self.checked.take().map_or_else(|| self.compile_both_ways(None), Ok)?;
        let sites = editions::sites(self.graph, &reference.live, self.edition);
        let dropped = reference.codes().flat_map(|code| Traces::of(code).dropped());
        let dropped = dropped.filter_map(|line| reference.printed.node_at_line(line, 1)).collect();
        let mut states: Vec<State> =
            sites.iter().map(|site| self.first_state(site, &reference, &dropped)).collect();
        loop {
            let rewritten =
                sites.iter().zip(&states).filter(|it| *it.1 == State::Rewritten).map(|it| it.0);
            let edits = editions::rewrite(rewritten, self.program(), self.edition);
            let trial = match candidate.take().filter(|_| edits.is_empty()) {
                Some(trial) => trial,
                None => {
                    let printed = self
                        .print(&reference.live, &View { edits: edits.clone(), ..View::default() });
                    let outcomes = self.ask(&[&printed.text], Emit::Code, WITH_LINTS)?.remove(0);
                    Trial { live: reference.live.clone(), printed, outcomes }
                }
            };
            let faults = self.faults(&trial, &reference);
            if faults.is_empty() && !trial.has_errors() {
                return Ok((edits, Some(trial)));
            }
            let stuck: Vec<ItemId> = faults
                .iter()
                .filter(|(owner, errors)| !self.try_next(**owner, errors, &sites, &mut states))
                .map(|it| *it.0)
                .collect();
            if trial.has_errors() && stuck.len() == faults.len() {
                return Err(self.refusal(trial.errors(), &trial.printed, ""));
            } else if let Some(&owner) = stuck.first().filter(|_| !trial.has_errors()) {
                return Err(self.changed_meaning(owner, &sites, &trial, &reference));
            }
        }
    }

    /// Compiles the reference, in which each construct keeps its own edition. If any construct
    /// depends on the edition, also compiles the code wholly in the bundle's edition, in parallel.
    pub(super) fn compile_both_ways(
        &mut self,
        aligned_with: Option<&Printed>,
    ) -> Result<(Trial, Option<Trial>)> {
        let live = self.learn_calls()?;
        let sites = editions::sites(self.graph, &live, self.edition);
        let views = [
            View { edits: self.as_written(&sites)?, aligned_with, ..View::default() },
            View::default(),
        ];
        let printed: Vec<Printed> = views
            .iter()
            .take(if sites.is_empty() { 1 } else { 2 })
            .map(|view| self.print(&live, view))
            .collect();
        let outcomes = self.ask(
            &Vec::from_iter(printed.iter().map(|it| it.text.as_str())),
            Emit::Code,
            WITH_LINTS,
        )?;
        let mut trials = printed.into_iter().zip(outcomes).map(|(printed, outcomes)| Trial {
            live: live.clone(),
            printed,
            outcomes,
        });
        let reference = trials.next().context("rustc was not asked")?;
        if !reference.has_errors() {
            Ok((reference, trials.next()))
        } else if self.repair(&reference) {
            self.compile_both_ways(aligned_with)
        } else {
            Err(self.refusal(reference.errors(), &reference.printed, ""))
        }
    }

    /// `dropped` has the leaves at which the values with a destructor are made.
    fn first_state(&self, site: &Site, reference: &Trial, dropped: &BTreeSet<NodeId>) -> State {
        let node = self.program().tree.node(site.node);
        match site.construct {
            // Code for another machine cannot be compared, and this rewriting is right for any types.
            Construct::IfLet
                if !self.graph.machine.sees_all(self.program().conditions_of(node)) =>
            {
                State::Rewritten
            }
            Construct::Iteration => {
                let calls = reference
                    .codes()
                    .flat_map(|it| &it.functions)
                    .filter(|it| it.line.is_some())
                    .flat_map(|it| &it.blocks)
                    .flat_map(|it| &it.calls);
                let mut calls = calls
                    .filter(|it| {
                        it.callee.ends_with("::into_iter")
                            && reference.printed.node_at_line(it.line, it.column) == Some(site.node)
                    })
                    .peekable();
                let is_never_run = calls.peek().is_none();
                let changed: &[&str] = if site.edition < self.edition {
                    &["<&[", "<&alloc::boxed::Box<["]
                } else {
                    &["<[", "<alloc::boxed::Box<["]
                };
                let is_changed =
                    calls.any(|call| changed.iter().any(|start| call.callee.starts_with(start)));
                if is_changed || is_never_run { State::AsWritten } else { State::LeftAlone }
            }
            Construct::Temporary => {
                let made_at = node.name_leaf().or(node.leaves().first().copied());
                let is_dropped =
                    [Some(node), made_at].iter().flatten().any(|it| dropped.contains(&it.id));
                if is_dropped { State::AsWritten } else { State::LeftAlone }
            }
            _ => State::AsWritten,
        }
    }

    fn faults(&self, trial: &Trial, reference: &Trial) -> Faults<'a> {
        let (program, mut faults) = (self.program(), Faults::new());
        for node in trial.errors().filter_map(|it| self.node_at(it.places.first(), &trial.printed))
        {
            program
                .owner(node)
                .into_iter()
                .for_each(|owner| faults.entry(owner).or_default().push(node));
        }
        for node in self.differences(trial, reference) {
            program.owner(node).into_iter().for_each(|owner| _ = faults.entry(owner).or_default());
        }
        faults
    }

    /// A node in each function or closure that differs, as near to the cause as can be told.
    fn differences(&self, trial: &Trial, reference: &Trial) -> Vec<Node<'a>> {
        let lines = trial
            .codes()
            .zip(reference.codes())
            .flat_map(|(ours, theirs)| Traces::of(ours).lines_that_differ(&Traces::of(theirs)));
        let nodes: BTreeSet<NodeId> =
            lines.filter_map(|line| trial.printed.node_at_line(line, 1)).collect();
        nodes.into_iter().map(|it| self.program().tree.node(it)).collect()
    }

    /// Changes which sites of a faulty function are rewritten, and says whether any change was left.
    fn try_next(
        &self,
        owner: ItemId,
        errors: &[Node],
        sites: &[Site],
        states: &mut [State],
    ) -> bool {
        let own: Vec<usize> = (0..sites.len()).filter(|&at| sites[at].owner == owner).collect();
        let in_state = |state: State, states: &[State]| {
            own.iter().copied().filter(|&at| states[at] == state).collect::<Vec<_>>()
        };
        let (untried, rewritten) =
            (in_state(State::AsWritten, states), in_state(State::Rewritten, states));
        let innermost = |error: &Node, among: &[usize]| {
            error
                .ancestors()
                .find_map(|it| among.iter().copied().find(|&at| sites[at].node == it.id))
        };

        // An error in the text that a rewriting added is that rewriting's fault.
        let to_blame: Vec<usize> = errors
            .iter()
            .filter(|it| it.token().is_none())
            .filter_map(|it| innermost(it, &rewritten))
            .collect();
        let first_kind = untried.iter().map(|&at| sites[at].construct).min();
        let mut to_try: Vec<usize> =
            untried.iter().copied().filter(|&at| Some(sites[at].construct) == first_kind).collect();
        let near_errors: Vec<usize> =
            errors.iter().filter_map(|it| innermost(it, &untried)).collect();
        if first_kind != Some(Construct::Iteration) && !near_errors.is_empty() {
            to_try = near_errors;
        }
        let last_resort: Vec<usize> =
            errors.iter().filter_map(|it| innermost(it, &rewritten)).collect();
        let changes = [
            (to_blame, State::LeftAlone),
            (to_try, State::Rewritten),
            (last_resort, State::LeftAlone),
        ];
        let Some((changed, state)) = changes.into_iter().find(|it| !it.0.is_empty()) else {
            return false;
        };
        changed.into_iter().for_each(|at| states[at] = state);
        true
    }

    fn changed_meaning(
        &self,
        owner: ItemId,
        sites: &[Site],
        trial: &Trial,
        reference: &Trial,
    ) -> anyhow::Error {
        let program = self.program();
        let dropped = self.differences(trial, reference);
        // A closure moved to an older edition cannot be rewritten to keep its captures, so it is
        // blamed first. Failing that, blame the construct that has the dropped value as a
        // temporary.
        let has_closure_without_cure = sites.iter().any(|it| {
            it.owner == owner && it.construct == Construct::Closure && it.edition > self.edition
        });
        let distance = |site: &&Site| {
            let node = program.tree.node(site.node);
            let makes_temporaries = match site.construct {
                _ if has_closure_without_cure => None,
                Construct::IfLet => node.child(LET_EXPR),
                Construct::Tail => node.child(STMT_LIST).and_then(Node::tail),
                _ => None,
            };
            let depth_in = |part: Node| {
                let in_statement = |it: &Node| !matches!(it.kind(), LET_STMT | EXPR_STMT);
                let depth = |it: &Node| {
                    it.ancestors().take_while(in_statement).position(|it| it.id == part.id)
                };
                dropped.iter().filter_map(depth).min()
            };
            let offset = node.first().origin.offset;
            let apart = dropped.iter().map(|it| it.first().origin.offset.abs_diff(offset)).min();
            let depth = makes_temporaries.and_then(depth_in).unwrap_or(usize::MAX);
            (depth, site.construct != Construct::Closure, apart)
        };
        let site = sites.iter().filter(|site| site.owner == owner).min_by_key(distance);
        let (node, what, edition) = site.map_or(
            (program.node(owner), "this function", program.node(owner).first().edition),
            |it| (program.tree.node(it.node), it.construct.describe(), it.edition),
        );
        let node = if node.kind() == BLOCK_EXPR {
            node.child(STMT_LIST).and_then(Node::tail).unwrap_or(node)
        } else {
            node
        };
        let message = format!(
            "{what} means one thing in edition {edition} and another in {}; give the value a `let` of its own, or pass `--edition {edition}` if the judge has that",
            self.edition
        );
        anyhow!(program.point_at(node, &message))
    }
}
