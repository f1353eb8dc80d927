//! Decides which constructs to rewrite, so that a change of edition changes nothing that the program
//! does.
//!
//! Where a function fails to compile or differs from the original, its constructs are rewritten, a
//! kind at a time, and it is tried again. If nothing helps, the bundle is refused at the construct.

use std::collections::BTreeMap;

use anyhow::{Error, anyhow};

use super::changes::Change;
use super::decisions::{Decisions, Rewriting};
use super::prober::{Prober, Trial};
use crate::editions::{self, Construct, Site};
use crate::emit::{self, Linker};
use crate::index::ItemId;
use crate::oracle::{Code, Severity};
use crate::reach::{Graph, Live};
use crate::syntax::*;

fn rewriting_of(graph: &Graph, decisions: &Decisions, site: &Site) -> Rewriting {
    let node = graph.program.tree.node(site.node);
    match (decisions.states.get(&(site.node, site.construct)), site.construct) {
        (Some(&state), _) => state,
        _ if !site.has_rewriting(decisions.edition) => Rewriting::LeftAlone,
        // Code for another machine cannot be compared, and this rewriting is right for any types.
        (_, Construct::IfLet) if !graph.machine.compiles(graph.program.conditions_of(node)) => {
            Rewriting::Rewritten
        }
        (_, Construct::Panic) => Rewriting::Rewritten,
        _ => Rewriting::AsWritten,
    }
}

/// The edits that change code so that it does what it did: the rewritten sites, and the messages of
/// assertions where the program can read them.
pub fn rewritings(linker: &Linker, decisions: &Decisions, live: &Live) -> Edits {
    let graph = linker.graph;
    let mut sites = editions::sites(graph, live, decisions.edition);
    sites.retain(|site| rewriting_of(graph, decisions, site) == Rewriting::Rewritten);
    let catches_panics = emit::catches_panics(graph, live);
    let mut edits =
        editions::rewrite(sites.iter(), graph.program, decisions.edition, catches_panics);
    if catches_panics {
        let others = decisions.syntax_edits(graph, live, &edits);
        edits.merge(&emit::assertion_messages(linker, live, decisions.edition, &others));
    }
    edits
}

/// The edits that give each of `sites` the meaning that it has in its own edition.
pub fn own_meanings(graph: &Graph, decisions: &Decisions, sites: &[Site]) -> Edits {
    let is_stated = |site: &&Site| {
        site.construct == Construct::Divergence
            && rewriting_of(graph, decisions, site) == Rewriting::Rewritten
    };
    let mut edits =
        editions::rewrite(sites.iter().filter(is_stated), graph.program, decisions.edition, false);
    edits.merge(&editions::reference_edits(sites, graph.program));
    edits
}

/// Tries another rewriting in each function that has errors, and says whether any was left.
pub fn rewrite_for_errors(prober: &Prober, decisions: &mut Decisions, trial: &Trial) -> bool {
    let mut faults: BTreeMap<ItemId, Vec<Node>> = BTreeMap::new();
    let program = prober.graph.program;
    for node in trial.errors().filter_map(|it| trial.printed.node_of(it, program)) {
        program.owner(node).into_iter().for_each(|it| faults.entry(it).or_default().push(node));
    }
    let mut sites = open_sites(prober, decisions, &trial.live);
    // A closure's type is written out only for a difference, and taken back for an error.
    sites.retain(|site| {
        site.construct != Construct::Divergence
            || rewriting_of(prober.graph, decisions, site) == Rewriting::Rewritten
    });
    faults
        .iter()
        .filter(|(owner, errors)| try_next(prober.graph, decisions, **owner, errors, &sites))
        .count()
        > 0
}

/// Tries another rewriting in each function that differs, and says whether any was left. Unless its
/// drops differ, only the sites that can change what is called are tried.
pub fn rewrite_for_changes(
    prober: &Prober,
    decisions: &mut Decisions,
    changes: &[Change],
    live: &Live,
) -> bool {
    let mut faults: BTreeMap<ItemId, bool> = BTreeMap::new();
    for (change, &owner) in
        changes.iter().flat_map(|change| change.items.iter().map(move |it| (change, it)))
    {
        *faults.entry(owner).or_default() |= change.severity == Severity::Drops;
    }
    let mut sites = open_sites(prober, decisions, live);
    let has_never_type = changes.iter().any(|change| change.names.contains('!'));
    sites.retain(|site| match site.construct {
        Construct::Iteration => true,
        Construct::Divergence => has_never_type,
        _ => faults.get(&site.owner) == Some(&true),
    });
    faults.keys().filter(|&&owner| try_next(prober.graph, decisions, owner, &[], &sites)).count()
        > 0
}

/// The sites whose rewriting is a matter of trial. That leaves out panics, and each `.into_iter()`
/// that the original calls on no array or boxed slice.
fn open_sites(prober: &Prober, decisions: &Decisions, live: &Live) -> Vec<Site> {
    let mut sites = editions::sites(prober.graph, live, decisions.edition);
    sites.retain(|site| site.construct != Construct::Panic);
    let (places, units) = (prober.places(decisions), prober.original_units(decisions));
    let codes = Vec::from_iter(units.iter().map(|it| Code::read(it)));
    let calls = codes.iter().flat_map(Code::functions).flat_map(|it| it.calls());
    let calls = calls.filter_map(|(callee, place)| Some((callee.name(), place?)));
    let calls = Vec::from_iter(calls.filter(|(name, _)| name.ends_with("::into_iter")));
    sites.retain(|site| {
        let name = prober
            .graph
            .program
            .tree
            .node(site.node)
            .name_leaf()
            .filter(|_| site.construct == Construct::Iteration);
        let mut callees = calls
            .iter()
            .filter(|(_, place)| name.is_some_and(|it| places.is_at(it, place)))
            .peekable();
        let changed = if site.edition < decisions.edition {
            ["<&[", "<&alloc::boxed::Box<["]
        } else {
            ["<[", "<alloc::boxed::Box<["]
        };
        callees.peek().is_none()
            || callees.any(|(name, _)| changed.iter().any(|it| name.starts_with(it)))
    });
    sites
}

/// Changes which sites of a faulty function are rewritten, and says whether any change was left.
fn try_next(
    graph: &Graph,
    decisions: &mut Decisions,
    owner: ItemId,
    errors: &[Node],
    sites: &[Site],
) -> bool {
    let in_state = |state| {
        Vec::from_iter(
            sites
                .iter()
                .filter(|it| it.owner == owner && rewriting_of(graph, decisions, it) == state)
                .copied(),
        )
    };
    let (untried, rewritten) = (in_state(Rewriting::AsWritten), in_state(Rewriting::Rewritten));
    // Of several sites at one node, the last construct's rewriting is the outermost text.
    let innermost = |error: &Node, among: &[Site]| {
        error.ancestors().find_map(|node| {
            among.iter().copied().filter(|it| it.node == node.id).max_by_key(|it| it.construct)
        })
    };
    let around_errors = |among| Vec::from_iter(errors.iter().filter_map(|it| innermost(it, among)));

    // An error in the text that a rewriting added is that rewriting's fault.
    let to_blame =
        errors.iter().filter(|it| it.token().is_none()).filter_map(|it| innermost(it, &rewritten));
    let first_kind = untried.iter().map(|it| it.construct).min();
    let changes = [
        (to_blame.collect(), Rewriting::LeftAlone),
        (
            if first_kind == Some(Construct::Iteration) {
                Vec::new()
            } else {
                around_errors(&untried)
            },
            Rewriting::Rewritten,
        ),
        (
            untried.iter().copied().filter(|it| Some(it.construct) == first_kind).collect(),
            Rewriting::Rewritten,
        ),
        (around_errors(&rewritten), Rewriting::LeftAlone),
    ];
    let Some((changed, state)) = changes.into_iter().find(|(sites, _)| !sites.is_empty()) else {
        return false;
    };
    decisions.states.extend(changed.iter().map(|it| ((it.node, it.construct), state)));
    true
}

/// The refusal for a change in the order of drops, if an edition has caused it.
pub fn changed_meaning(
    graph: &Graph,
    decisions: &Decisions,
    change: &Change,
    live: &Live,
) -> Option<Error> {
    let (program, sites) = (graph.program, editions::sites(graph, live, decisions.edition));
    // A closure moved to an older edition cannot be rewritten to keep its captures, so it is
    // blamed first.
    let distance = |site: &&Site| {
        let is_incurable = site.construct == Construct::Closure && site.edition > decisions.edition;
        (
            !is_incurable,
            site.place(program).first().origin.offset.abs_diff(change.node.first().origin.offset),
        )
    };
    let suspects = sites
        .iter()
        .filter(|it| change.severity == Severity::Drops && change.items.contains(&it.owner));
    let site = suspects.filter(|it| it.construct.bears_on_drops()).min_by_key(distance)?;
    let message = format!(
        "{} means one thing in edition {edition} and another in {}; {}, or pass \
         `--edition {edition}` if the judge has that",
        site.construct.describe(),
        decisions.edition,
        site.construct.cure(),
        edition = site.edition,
    );
    Some(anyhow!(program.point_at(site.place(program), &message)))
}
