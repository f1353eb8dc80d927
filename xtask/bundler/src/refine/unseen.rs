//! Keeps the meaning of code that the judge runs and that rustc emits nothing for here.
//!
//! No comparison covers such code. That matters only where an edition may change it. Then the
//! program is also compiled with the judge's `cfg`s forced on. What even that does not show is
//! rewritten if that is safe, and else refused.

use anyhow::{Error, Result, anyhow};
use rustc_hash::FxHashSet;
use xtask_support::judges::Edition;

use super::branches::{Doubts, ItemPart, doubtful_code, only_checks_itself};
use super::context::Context;
use super::decisions::{Decisions, Rewriting};
use super::fault::NO_COMPARE_HINT;
use super::prober::Prober;
use crate::editions::{self, Construct, Site};
use crate::expand::Predicate;
use crate::index::{ItemId, ItemKind};
use crate::judge::target;
use crate::oracle::Configuration;
use crate::reach::{Live, Machine};
use crate::request::Settings;
use crate::syntax::NodeId;

/// What sets the judge apart from one way of compiling the program here.
#[derive(Debug)]
struct Gap<'a> {
    judge: &'a Machine,
    here: &'a Machine,
    /// Whether the variables that `option_env!` reads have been tried only one way.
    has_untried_variables: bool,
}

/// Makes sure that no edition changes code that only the judge runs, or else refuses the program.
pub fn settle_unseen_sites(
    prober: &Prober,
    decisions: &mut Decisions,
    live: &Live,
    settings: &Settings,
) -> Result<()> {
    let context = &prober.context;
    let Context { program, graph, .. } = *context;
    if program.conditions.is_empty() && program.queries.is_empty() {
        return Ok(());
    }

    let all_sites = editions::sites(graph, live, decisions.edition);
    let mut risky_sites = all_sites.clone();
    risky_sites.retain(|site| !editions::is_harmless(site, program));
    if risky_sites.is_empty() {
        return Ok(());
    }

    let here = &graph.machine;
    for judge in &target::possible_machines(&prober.rustc, here, settings, prober.cache)? {
        let gap = Gap { judge, here, has_untried_variables: true };
        let mut unseen = unseen_among(&risky_sites, &gap, prober, decisions, live);
        if unseen.is_empty() {
            continue;
        }

        let forced = Configuration {
            cfgs: judge.options_beyond(here),
            variables: program.judges_variables().into_iter().collect(),
        };
        if let Some(configurations) = configurations_with(prober, &forced) {
            log::debug!("also comparing under {forced:?}, for code that only the judge runs");
            decisions.configurations.extend(configurations);
            let forced_machine = here.with(&forced.cfgs);
            let gap = Gap { judge, here: &forced_machine, has_untried_variables: false };
            unseen = unseen_among(&unseen, &gap, prober, decisions, live);
        }

        for site in &unseen {
            let trusted = sites_to_rewrite(context, site, &all_sites, live, decisions.edition)?;
            decisions.set_rewriting(&trusted, Rewriting::Rewritten);
        }
    }
    Ok(())
}

/// The usual configurations with `forced` added, unless the program does not compile so. It does
/// not if it has a function for each system, say, since this machine's `cfg`s cannot be turned off.
fn configurations_with(prober: &Prober, forced: &Configuration) -> Option<Vec<Configuration>> {
    let mut configurations = prober.original.usual_configurations();
    for configuration in &mut configurations {
        configuration.cfgs.extend_from_slice(&forced.cfgs);
        configuration.variables.clone_from(&forced.variables);
        if prober.original.units(configuration).is_err() {
            return None;
        }
    }
    Some(configurations)
}

/// The `sites` that the judge may run, and that the gap hides from us.
fn unseen_among(
    sites: &[Site],
    gap: &Gap,
    prober: &Prober,
    decisions: &Decisions,
    live: &Live,
) -> Vec<Site> {
    let context = &prober.context;
    let code = hidden_code(context, gap, live);
    if code.is_empty() {
        return Vec::new();
    }

    let mut hidden: FxHashSet<NodeId> = code.iter().map(|part| part.node.id).collect();
    let emitted = prober.emitted_items(decisions);
    for function in unemitted_callees(context, code, live, &emitted) {
        hidden.insert(context.index[function].node);
    }

    let mut unseen = Vec::new();
    for site in sites {
        let node = context.node(site.node);
        let is_hidden = node.ancestors().any(|ancestor| hidden.contains(&ancestor.id));
        if is_hidden && gap.judge.compiles(context.program.conditions_of(node)) {
            unseen.push(*site);
        }
    }
    unseen
}

/// The live code that the judge compiles, and that is not compiled or may not be taken here.
fn hidden_code<'a>(context: &Context<'a>, gap: &Gap, live: &Live) -> Vec<ItemPart<'a>> {
    let program = context.program;
    let without_assertions = gap.judge.without("debug_assertions");
    let judge_for = |item: ItemId| {
        if only_checks_itself(context, item) { &without_assertions } else { gap.judge }
    };

    let about_cfg =
        |predicate: &Predicate, item| judge_for(item).disagrees_with(gap.here, predicate);
    let doubts = Doubts { about_cfg: &about_cfg, about_variables: gap.has_untried_variables };
    let mut code = doubtful_code(context, live, &doubts);

    for &conditional in program.conditions.keys() {
        let node = context.node(conditional);
        let Some(item) = program.owner(node) else { continue };
        if !live.contains(item) {
            continue;
        }
        let conditions = program.conditions_of(node);
        if judge_for(item).compiles(conditions.clone()) && !gap.here.compiles(conditions) {
            code.push(ItemPart { item, node });
        }
    }

    code.retain(|part| gap.judge.compiles(program.conditions_of(part.node)));
    code
}

/// The functions that `code` may lead to, and that have not been `emitted` for all of their types.
fn unemitted_callees<'a>(
    context: &Context<'a>,
    code: Vec<ItemPart<'a>>,
    live: &Live,
    emitted: &FxHashSet<ItemId>,
) -> FxHashSet<ItemId> {
    let Context { index, program, graph, .. } = *context;
    let mut functions: Vec<ItemId> = graph.items(live).collect();
    functions.retain(|&id| index[id].kind == ItemKind::Function);

    let mut pending = code;
    let mut found = FxHashSet::default();
    while let Some(part) = pending.pop() {
        let names = Names::used_in(context, part);
        for &function in &functions {
            if !names.may_call(context, function) {
                continue;
            }
            let may_be_unemitted = !emitted.contains(&function) || graph.is_generic(function);
            if may_be_unemitted && found.insert(function) {
                pending.push(ItemPart { item: function, node: program.node(function) });
            }
        }
    }
    found
}

/// What some code refers to.
#[derive(Debug)]
struct Names {
    /// The items that its paths resolve to.
    items: FxHashSet<ItemId>,
    /// The names of the members that it mentions, which only types could resolve.
    members: FxHashSet<&'static str>,
}

impl Names {
    fn used_in(context: &Context, part: ItemPart) -> Self {
        let is_inside = |id| context.node(id).ancestors().any(|node| node.id == part.node.id);
        let references = context.graph.references(part.item);
        let uses = references.uses.iter().filter(|used| is_inside(used.at));
        let mentions = references.mentions.iter().filter(|mention| is_inside(mention.leaf));
        Self {
            items: uses.map(|used| used.item).collect(),
            members: mentions.map(|mention| mention.name).collect(),
        }
    }

    fn may_call(&self, context: &Context, function: ItemId) -> bool {
        if self.items.contains(&function) {
            return true;
        }
        let Some(holder) = context.index.trait_or_impl_of(function) else { return false };
        if self.members.contains(context.index[function].name) {
            return true;
        }

        // An operator or a drop calls an impl of a trait without naming its function.
        let Some(header) = context.graph.impls.get(&holder) else { return false };
        let mut own_types = header.types.iter().flatten();
        !header.is_inherent && own_types.any(|own_type| self.items.contains(own_type))
    }
}

/// The sites to rewrite so that an unseen `site` keeps its meaning in `edition`. A rewriting is
/// trusted if it is right for any types, or if rustc checks its types here. If none is, the program
/// is refused.
fn sites_to_rewrite(
    context: &Context,
    site: &Site,
    all_sites: &[Site],
    live: &Live,
    edition: Edition,
) -> Result<Vec<Site>> {
    let are_types_checked = context.is_compiled_here(context.node(site.node));
    let is_from_older_edition = site.edition < edition;
    match site.construct {
        Construct::IfLet => Ok(vec![*site]),
        Construct::Tail if !is_from_older_edition => Ok(vec![*site]),
        Construct::Closure if are_types_checked && is_from_older_edition => Ok(vec![*site]),
        Construct::Tail if are_types_checked => {
            Ok(editions::temporaries_of(site, all_sites, context.program))
        }
        _ if !editions::may_have_types_for(site, context.graph, live) => Ok(Vec::new()),
        _ => Err(refusal(context, site, edition)),
    }
}

fn refusal(context: &Context, site: &Site, edition: Edition) -> Error {
    let message = format!(
        "{construct} may mean one thing in edition {written_in} and another in {edition}, and only \
         the judge's machine runs this code, so it cannot be compared here; {advice}",
        construct = site.construct.describe(),
        written_in = site.edition,
        advice = site.advice(),
    );
    let place = site.place(context.program);
    anyhow!("{}\n{NO_COMPARE_HINT}", context.program.point_at(place, &message))
}
