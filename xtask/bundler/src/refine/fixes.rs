//! Takes rustc's own fixes for syntax that the bundle's edition rejects, such as a bare trait
//! object.

use xtask_support::judges::Edition;

use super::blame::restore_impls;
use super::context::Context;
use super::decisions::Decisions;
use super::prober::Trial;
use crate::emit::Printed;
use crate::index::ItemId;
use crate::oracle::{Diagnostic, Suggestion, TextEdit};
use crate::syntax::{FN, Node, PARAM_LIST, RET_TYPE};

/// rustc's error for a trait object without `dyn`.
const BARE_TRAIT_OBJECT: &str = "E0782";

/// rustc's error for a returned `impl Trait` that borrows more than its bounds say.
const UNCAPTURED_LIFETIME: &str = "E0700";

/// Takes rustc's fixes, or else puts back impls. Returns whether either changed anything.
pub fn repair(context: &Context, decisions: &mut Decisions, trial: &Trial) -> bool {
    take_suggestions(context, decisions, trial) || restore_impls(context, decisions, trial)
}

/// Applies the edition fixes that the trial's errors suggest. Returns whether any was new.
pub fn take_suggestions(context: &Context, decisions: &mut Decisions, trial: &Trial) -> bool {
    let repairs_before = decisions.repair_count();
    let printed = &trial.printed;
    let edition = decisions.edition;

    for fix in trial.errors().filter_map(edition_fix) {
        if fix.edits.iter().any(|edit| is_in_older_code(context, edit, printed, edition)) {
            for edit in &fix.edits {
                apply(context, decisions, edit, printed);
            }
        }
    }

    for error in trial.errors() {
        if let Some(function) = function_lacking_lifetime(context, error, printed, edition) {
            decisions.choices.capturing_all.insert(function);
        }
    }

    decisions.repair_count() > repairs_before
}

/// The suggestion that only spells out what the older edition meant.
fn edition_fix(error: &Diagnostic) -> Option<&Suggestion> {
    error.suggestions.iter().find(|suggestion| match error.code.as_str() {
        BARE_TRAIT_OBJECT => adds_text(suggestion, "dyn "),
        // Errors about syntax, such as a `ref` that a pattern may no longer have, have no code.
        "" => suggestion.is_certain,
        _ => adds_text(suggestion, "use<"),
    })
}

fn adds_text(suggestion: &Suggestion, text: &str) -> bool {
    suggestion.edits.iter().any(|edit| edit.replacement.contains(text))
}

/// Whether an edit is in code that was written for an edition before `edition`.
fn is_in_older_code(
    context: &Context,
    edit: &TextEdit,
    printed: &Printed,
    edition: Edition,
) -> bool {
    let Some(node) = printed.node_at(edit.place.start) else { return false };
    context.node(node).first_token().edition < edition
}

/// The function from across edition 2024 whose returned `impl Trait` an error is about.
fn function_lacking_lifetime(
    context: &Context,
    error: &Diagnostic,
    printed: &Printed,
    edition: Edition,
) -> Option<ItemId> {
    let node = printed.node_of(error, context.program)?;
    let function = node.ancestors().find(|ancestor| ancestor.kind() == FN)?;

    let written_in = function.first_token().edition;
    let crosses_2024 = (written_in < Edition::E2024) != (edition < Edition::E2024);
    let is_about_lifetime = match error.code.as_str() {
        UNCAPTURED_LIFETIME => true,
        // "lifetime may not live long enough" has no code.
        "" => node.ancestors().any(|ancestor| matches!(ancestor.kind(), PARAM_LIST | RET_TYPE)),
        _ => false,
    };
    if !crosses_2024 || !is_about_lifetime {
        return None;
    }
    context.index.item_at(function.id)
}

/// Turns an edit of the text `printed` into one of the tree, unless it has been made before.
fn apply(context: &Context, decisions: &mut Decisions, edit: &TextEdit, printed: &Printed) {
    let place = &edit.place;
    let text = edit.replacement.replace('\n', " ");

    // An insertion covers no bytes, so take one more to find the leaf that it comes before.
    let covered = place.start..place.end.max(place.start + 1);
    let nodes = printed.nodes_in(covered).map(|id| context.node(id));
    let leaves: Vec<Node> = nodes.filter(|node| node.token().is_some()).collect();
    let anchor = match leaves.first() {
        Some(leaf) => Some(leaf.id),
        None => printed.node_at(place.start),
    };
    let Some(anchor) = anchor else { return };

    let is_new = decisions.known_fixes.insert((anchor, text.clone()));
    if !is_new {
        return;
    }
    if leaves.is_empty() {
        // No leaf starts at the place, so the text goes after the node before it.
        decisions.fixes.wrap(anchor, "", &text);
    } else if place.is_empty() {
        decisions.fixes.wrap(anchor, &text, "");
    } else {
        decisions.fixes.replace(&leaves, text);
    }
}
