//! Keeps the meaning of code that the judge runs and that rustc emits nothing for here.
//!
//! No comparison covers such code. That matters only where an edition may change it. Then the
//! program is also compiled with the judge's `cfg`s forced on. What even that does not show is
//! rewritten if that is safe, and else refused.

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::branches::{Doubts, doubtful_code, only_checks_itself};
use super::decisions::{Decisions, Rewriting};
use super::impls::emitted;
use super::prober::Prober;
use crate::editions::{self, Construct, Site};
use crate::expand::Predicate;
use crate::index::{ItemId, ItemKind};
use crate::judge::target;
use crate::oracle::Configuration;
use crate::reach::{Graph, Live, Machine};
use crate::request::Settings;
use crate::syntax::*;

/// What sets the judge apart from one way of compiling the program here.
struct Gap<'a> {
    judge: &'a Machine,
    here: &'a Machine,
    /// The variables that `option_env!` reads have not been tried both ways.
    has_variables: bool,
}

pub fn settle_unseen_sites(
    prober: &Prober,
    decisions: &mut Decisions,
    live: &Live,
    settings: &Settings,
) -> Result<()> {
    let graph = prober.graph;
    let program = graph.program;
    if program.conditions.is_empty() && program.queries.is_empty() {
        return Ok(());
    }
    let sites = editions::sites(graph, live, decisions.edition);
    let mut risky = sites.clone();
    risky.retain(|site| !editions::is_harmless(site, program));
    if risky.is_empty() {
        return Ok(());
    }
    for judge in &target::possible_machines(&prober.rustc, &graph.machine, settings, prober.cache)?
    {
        let gap = Gap { judge, here: &graph.machine, has_variables: true };
        let mut unseen = unseen_among(&risky, &gap, prober, decisions, live);
        if unseen.is_empty() {
            continue;
        }
        let forced = Configuration {
            cfgs: judge.options_beyond(&graph.machine),
            variables: Vec::from_iter(program.judges_variables()),
        };
        if add_configuration(prober, decisions, &forced) {
            let gap = Gap { judge, here: &graph.machine.with(&forced.cfgs), has_variables: false };
            unseen = unseen_among(&unseen, &gap, prober, decisions, live);
        }
        for site in &unseen {
            rewrite_or_refuse(graph, decisions, site, &sites, live)?;
        }
    }
    Ok(())
}

/// Has the program compared with `forced` too, and says whether it compiles so. It does not if it
/// has a function for each system, say, since this machine's `cfg`s cannot be turned off.
fn add_configuration(prober: &Prober, decisions: &mut Decisions, forced: &Configuration) -> bool {
    let mut added = Vec::new();
    for mut configuration in prober.original.usual_configurations() {
        configuration.cfgs.extend(forced.cfgs.iter().cloned());
        configuration.variables.clone_from(&forced.variables);
        if prober.original.units(&configuration).is_err() {
            return false;
        }
        added.push(configuration);
    }
    decisions.configurations.extend(added);
    true
}

/// The `sites` that the judge may run, and that the gap hides from us.
fn unseen_among(
    sites: &[Site],
    gap: &Gap,
    prober: &Prober,
    decisions: &Decisions,
    live: &Live,
) -> Vec<Site> {
    let graph = prober.graph;
    let program = graph.program;
    let for_release = gap.judge.without("debug_assertions");
    let judge_for = |id| if only_checks_itself(graph, id) { &for_release } else { gap.judge };
    let about_cfg = |predicate: &Predicate, id| judge_for(id).disagrees_with(gap.here, predicate);
    let doubts = Doubts { about_cfg: &about_cfg, about_variables: gap.has_variables };
    let mut code = doubtful_code(graph, live, &doubts);
    for &node in program.conditions.keys() {
        let node = program.tree.node(node);
        let Some(id) = program.owner(node).filter(|&id| live.contains(id)) else { continue };
        let conditions = program.conditions_of(node);
        if judge_for(id).compiles(conditions.clone()) && !gap.here.compiles(conditions) {
            code.push((id, node));
        }
    }
    code.retain(|&(_, node)| gap.judge.compiles(program.conditions_of(node)));
    if code.is_empty() {
        return Vec::new();
    }

    let mut hidden: FxHashSet<NodeId> = code.iter().map(|(_, node)| node.id).collect();
    let callees = called_only_from(code, graph, live, &emitted(prober, decisions));
    hidden.extend(callees.into_iter().map(|id| program.index[id].node));
    let is_unseen = |site: &Site| {
        let node = program.tree.node(site.node);
        node.ancestors().any(|node| hidden.contains(&node.id))
            && gap.judge.compiles(program.conditions_of(node))
    };
    sites.iter().copied().filter(is_unseen).collect()
}

/// The functions that `code` may lead to, and that have not been `emitted` for all of their types.
fn called_only_from<'a>(
    mut code: Vec<(ItemId, Node<'a>)>,
    graph: &Graph<'a>,
    live: &Live,
    emitted: &FxHashSet<ItemId>,
) -> FxHashSet<ItemId> {
    let program = graph.program;
    let mut functions: Vec<ItemId> = graph.items(live).collect();
    functions.retain(|&id| program.index[id].kind == ItemKind::Function);
    let mut found = FxHashSet::default();
    while let Some((owner, part)) = code.pop() {
        let is_inside = |id: NodeId| program.tree.node(id).ancestors().any(|it| it.id == part.id);
        let references = graph.references(owner);
        let uses = references.uses.iter().filter(|used| is_inside(used.at));
        let named: FxHashSet<ItemId> = uses.map(|used| used.item).collect();
        let mentions = references.mentions.iter().filter(|mention| is_inside(mention.leaf));
        let mentioned: FxHashSet<&str> = mentions.map(|mention| mention.name).collect();
        let may_be_called = |id: ItemId| {
            let Some(holder) = program.index.holder(id) else { return named.contains(&id) };
            // An operator or a drop calls an impl without naming its function.
            let is_of_named_type = graph.impls.get(&holder).is_some_and(|header| {
                !header.is_inherent && header.types.iter().flatten().any(|it| named.contains(it))
            });
            named.contains(&id) || mentioned.contains(program.index[id].name) || is_of_named_type
        };
        for &id in &functions {
            if may_be_called(id)
                && (!emitted.contains(&id) || graph.is_generic(id))
                && found.insert(id)
            {
                code.push((id, program.node(id)));
            }
        }
    }
    found
}

/// A rewriting is trusted if it is right for any types, or if rustc checks its types here.
fn rewrite_or_refuse(
    graph: &Graph,
    decisions: &mut Decisions,
    site: &Site,
    all: &[Site],
    live: &Live,
) -> Result<()> {
    let program = graph.program;
    let node = program.tree.node(site.node);
    let is_checked = graph.machine.compiles(program.conditions_of(node));
    let is_older = site.edition < decisions.edition;
    let rewritten = match site.construct {
        Construct::IfLet => vec![*site],
        Construct::Tail if !is_older => vec![*site],
        Construct::Closure if is_checked && is_older => vec![*site],
        Construct::Tail if is_checked => editions::temporaries_of(site, all, program),
        _ if !editions::may_have_types_for(site, graph, live) => Vec::new(),
        construct => {
            let message = format!(
                "{} may mean one thing in edition {edition} and another in {}, and only the \
                 judge's machine runs this code, so it cannot be compared here; {}, or pass \
                 `--edition {edition}` if the judge has that",
                construct.describe(),
                decisions.edition,
                construct.cure(),
                edition = site.edition,
            );
            bail!("{}\n{}", program.point_at(site.place(program), &message), super::WAY_OUT);
        }
    };
    for site in rewritten {
        decisions.states.insert((site.node, site.construct), Rewriting::Rewritten);
    }
    Ok(())
}
