//! Decides which constructs to rewrite, so that a change of edition changes nothing that the
//! program does.
//!
//! Where a function fails to compile or differs from the original, its constructs are rewritten, a
//! kind at a time, and it is tried again. If nothing helps, the bundle is refused at the construct.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use xtask_support::judges::Edition;

use super::changes::Change;
use super::context::Context;
use super::decisions::{Decisions, Rewriting};
use super::places::Places;
use super::prober::{Prober, Trial};
use super::rewritings::{is_rewritten, rewriting_of};
use crate::editions::{self, Construct, Site};
use crate::index::ItemId;
use crate::oracle::{Code, Place, Severity, Symbol};
use crate::reach::Live;
use crate::syntax::Node;

/// Tries another rewriting in each function that has errors. Returns whether any was left to try.
pub fn rewrite_for_errors(prober: &Prober, decisions: &mut Decisions, trial: &Trial) -> bool {
    let context = &prober.context;
    let mut errors_by_owner: BTreeMap<ItemId, Vec<Node>> = BTreeMap::new();
    for error in trial.errors() {
        if let Some(node) = trial.printed.node_of(error, context.program)
            && let Some(owner) = context.program.owner(node)
        {
            errors_by_owner.entry(owner).or_default().push(node);
        }
    }

    let mut sites = sites_to_try(prober, decisions, &trial.live);
    // A closure's type is written out only for a difference, and taken back for an error.
    sites.retain(|site| {
        site.construct != Construct::Divergence || is_rewritten(context, decisions, site)
    });

    let mut has_changed = false;
    for (&owner, errors) in &errors_by_owner {
        has_changed |= try_next_rewriting(context, decisions, owner, errors, &sites);
    }
    has_changed
}

/// Tries another rewriting in each function that differs. Returns whether any was left to try.
pub fn rewrite_for_changes(
    prober: &Prober,
    decisions: &mut Decisions,
    changes: &[Change],
    live: &Live,
) -> bool {
    let mut owners: BTreeSet<ItemId> = BTreeSet::new();
    let mut owners_with_other_drops: BTreeSet<ItemId> = BTreeSet::new();
    for change in changes {
        owners.extend(&change.items);
        if change.severity == Severity::Drops {
            owners_with_other_drops.extend(&change.items);
        }
    }

    // Unless a function's drops differ, only the sites that can change what is called are tried.
    let mut sites = sites_to_try(prober, decisions, live);
    let involves_never_type = changes.iter().any(|change| change.names.contains('!'));
    sites.retain(|site| match site.construct {
        Construct::Iteration => true,
        Construct::Divergence => involves_never_type,
        _ => owners_with_other_drops.contains(&site.owner),
    });

    let mut has_changed = false;
    for owner in owners {
        has_changed |= try_next_rewriting(&prober.context, decisions, owner, &[], &sites);
    }
    has_changed
}

/// The sites whose rewriting is a matter of trial. That leaves out panics, and each `.into_iter()`
/// that the original calls on no array or boxed slice.
fn sites_to_try(prober: &Prober, decisions: &Decisions, live: &Live) -> Vec<Site> {
    let context = &prober.context;
    let mut sites = editions::sites(context.graph, live, decisions.edition);
    let calls = IntoIterCalls::in_original(prober, decisions);
    sites.retain(|site| match site.construct {
        Construct::Panic => false,
        Construct::Iteration => calls.may_change_at(context, site, decisions.edition),
        _ => true,
    });
    sites
}

/// What each `.into_iter()` of the original has resolved to.
#[derive(Debug)]
struct IntoIterCalls<'a> {
    places: Places<'a>,
    /// The name of each callee, with the place of the call.
    calls: Vec<(String, Place)>,
}

impl<'a> IntoIterCalls<'a> {
    fn in_original(prober: &Prober<'a>, decisions: &Decisions) -> Self {
        let places = prober.places(decisions);
        let mut calls = Vec::new();
        for units in prober.original_units(decisions) {
            let code = Code::read(&units);
            for call in code.functions().into_iter().flat_map(Symbol::calls) {
                let name = call.callee.name();
                if name.ends_with("::into_iter")
                    && let Some(place) = call.place
                {
                    calls.push((name, place));
                }
            }
        }
        Self { places, calls }
    }

    /// Whether the `.into_iter()` at a site may call something else in `edition`. It may if the
    /// original shows no call there.
    fn may_change_at(&self, context: &Context, site: &Site, edition: Edition) -> bool {
        let Some(method) = context.node(site.node).name_leaf() else { return true };
        // Older editions borrow an array or a boxed slice, and newer ones take it by value.
        let affected_types = if site.edition < edition {
            ["<&[", "<&alloc::boxed::Box<["]
        } else {
            ["<[", "<alloc::boxed::Box<["]
        };

        let mut is_called = false;
        for (callee, place) in &self.calls {
            if !self.places.is_at(method, place) {
                continue;
            }
            if affected_types.iter().any(|prefix| callee.starts_with(prefix)) {
                return true;
            }
            is_called = true;
        }
        !is_called
    }
}

/// Changes which of `sites` are rewritten in the faulty function `owner`. Returns whether any
/// change was left to try.
fn try_next_rewriting(
    context: &Context,
    decisions: &mut Decisions,
    owner: ItemId,
    errors: &[Node],
    sites: &[Site],
) -> bool {
    let mut untried = Vec::new();
    let mut rewritten = Vec::new();
    for site in sites.iter().filter(|site| site.owner == owner) {
        match rewriting_of(context, decisions, site) {
            Rewriting::Untried => untried.push(*site),
            Rewriting::Rewritten => rewritten.push(*site),
            Rewriting::LeftAlone => {}
        }
    }

    // An error that is at no token of the source is in text that a rewriting added, and is its
    // fault.
    let in_added_text: Vec<Node> =
        errors.iter().copied().filter(|error| error.token().is_none()).collect();
    let broken = innermost_sites(&in_added_text, &rewritten);
    if !broken.is_empty() {
        decisions.set_rewriting(&broken, Rewriting::LeftAlone);
        return true;
    }

    let next = next_to_rewrite(errors, &untried);
    if !next.is_empty() {
        decisions.set_rewriting(&next, Rewriting::Rewritten);
        return true;
    }

    // All sites have been tried, so take back the rewritings that are nearest to the errors.
    let nearest = innermost_sites(errors, &rewritten);
    decisions.set_rewriting(&nearest, Rewriting::LeftAlone);
    !nearest.is_empty()
}

/// The `untried` sites around the errors, or else all of the first kind. Calls of `.into_iter()` go
/// first in any case, since they change types, and so cause errors far from themselves.
fn next_to_rewrite(errors: &[Node], untried: &[Site]) -> Vec<Site> {
    let Some(first_kind) = untried.iter().map(|site| site.construct).min() else {
        return Vec::new();
    };
    if first_kind != Construct::Iteration {
        let around_errors = innermost_sites(errors, untried);
        if !around_errors.is_empty() {
            return around_errors;
        }
    }
    untried.iter().copied().filter(|site| site.construct == first_kind).collect()
}

/// For each error, the innermost of `sites` around it.
fn innermost_sites(errors: &[Node], sites: &[Site]) -> Vec<Site> {
    errors.iter().filter_map(|&error| innermost_site(error, sites)).collect()
}

fn innermost_site(error: Node, sites: &[Site]) -> Option<Site> {
    error.ancestors().find_map(|node| {
        // Of several sites at one node, the last construct's rewriting is the outermost text.
        let at_node = sites.iter().filter(|site| site.node == node.id);
        at_node.max_by_key(|site| site.construct).copied()
    })
}

/// Refuses the program if an edition has caused one of `changes` in the order of drops.
pub fn ensure_editions_are_not_to_blame(
    context: &Context,
    decisions: &Decisions,
    changes: &[Change],
    live: &Live,
) -> Result<()> {
    let sites = editions::sites(context.graph, live, decisions.edition);
    for change in changes {
        let Some(site) = site_to_blame(context, change, &sites, decisions.edition) else {
            continue;
        };
        let message = format!(
            "{construct} means one thing in edition {written_in} and another in {edition}; {advice}",
            construct = site.construct.describe(),
            written_in = site.edition,
            edition = decisions.edition,
            advice = site.advice(),
        );
        bail!(context.program.point_at(site.place(context.program), &message));
    }
    Ok(())
}

/// The site that has most likely changed the order of drops, if that is what `change` is.
fn site_to_blame<'s>(
    context: &Context,
    change: &Change,
    sites: &'s [Site],
    edition: Edition,
) -> Option<&'s Site> {
    if change.severity != Severity::Drops {
        return None;
    }
    let suspects = sites
        .iter()
        .filter(|site| change.items.contains(&site.owner) && site.construct.affects_drop_order());

    let changed_at = change.node.first_token().origin.offset;
    suspects.min_by_key(|site| {
        // A closure moved to an older edition cannot be rewritten to keep its captures, so it is
        // blamed first. Otherwise the nearest site is.
        let is_incurable = site.construct == Construct::Closure && site.edition > edition;
        let offset = site.place(context.program).first_token().origin.offset;
        (!is_incurable, offset.abs_diff(changed_at))
    })
}
