//! Turns what has been decided about each site into edits.
//!
//! A *site* is a construct whose meaning depends on the edition.

use rustc_hash::FxHashSet;

use super::context::Context;
use super::decisions::{Decisions, Rewriting};
use super::prober::Prober;
use crate::editions::{self, Construct, Site};
use crate::emit::{self, Printed};
use crate::reach::Live;
use crate::syntax::Edits;

/// What has been chosen for a site, or else what its construct starts with.
pub fn rewriting_of(context: &Context, decisions: &Decisions, site: &Site) -> Rewriting {
    if let Some(chosen) = decisions.chosen_rewriting(site) {
        return chosen;
    }
    if !site.has_rewriting(decisions.edition) {
        return Rewriting::LeftAlone;
    }
    match site.construct {
        // Code for another machine cannot be compared, and this rewriting is right for any types.
        Construct::IfLet if !context.is_compiled_here(context.node(site.node)) => {
            Rewriting::Rewritten
        }
        Construct::Panic => Rewriting::Rewritten,
        _ => Rewriting::Untried,
    }
}

pub fn is_rewritten(context: &Context, decisions: &Decisions, site: &Site) -> bool {
    rewriting_of(context, decisions, site) == Rewriting::Rewritten
}

/// The edits that change code so that it does what it did: the rewritten sites, and the messages of
/// assertions where the program can read them.
pub fn rewritings(context: &Context, decisions: &Decisions, live: &Live) -> Edits {
    let Context { program, graph, linker, .. } = *context;
    let edition = decisions.edition;
    let mut sites = editions::sites(graph, live, edition);
    sites.retain(|site| is_rewritten(context, decisions, site));

    let catches_panics = emit::catches_panics(graph, live);
    let mut edits = editions::rewrite(sites.iter(), program, edition, catches_panics);
    if catches_panics {
        let other_edits = decisions.syntax_edits(graph, live, &edits);
        edits.merge(&emit::assertion_messages(linker, live, edition, &other_edits));
    }
    edits
}

/// The edits that give each of `sites` the meaning that it has in its own edition.
pub fn own_meanings(context: &Context, decisions: &Decisions, sites: &[Site]) -> Edits {
    // A closure whose type the file spells out needs that here too.
    let typed_closures = sites.iter().filter(|site| {
        site.construct == Construct::Divergence && is_rewritten(context, decisions, site)
    });
    let catches_panics = false;
    let mut edits =
        editions::rewrite(typed_closures, context.program, decisions.edition, catches_panics);
    edits.merge(&editions::reference_edits(sites, context.program));
    edits
}

/// The program with its sites rewritten and its macros expanded, for `Prober::rustc_for` to
/// compile.
pub fn print_expanded(prober: &Prober, decisions: &Decisions, live: &Live) -> Printed {
    let edits = rewritings(&prober.context, decisions, live);
    prober.print(decisions, live, &edits, &FxHashSet::default())
}
