//! Works out which removed impls an error asks for.
//!
//! This is a search and proves nothing. It reads an error's code and the types that it quotes,
//! and widens its guess when that yields nothing. A poor guess makes the bundle larger, and never
//! wrong.

use std::collections::BTreeSet;

use super::bound::Bound;
use super::complaint::{Complaint, Mismatch};
use super::context::Context;
use super::decisions::Decisions;
use super::prober::Trial;
use super::provider::Provider;
use super::term::Term;
use crate::index::{ItemId, ScopeId};
use crate::oracle::Diagnostic;
use crate::reach::Live;
use crate::syntax::Node;

/// rustc's error for an impl that lacks a member which its trait requires.
const INCOMPLETE_IMPL: &str = "E0046";

/// Puts back the impls that the errors of a trial most likely miss. Returns whether there were any.
pub fn restore_impls(context: &Context, decisions: &mut Decisions, trial: &Trial) -> bool {
    let present = Provider::all_live(context, &trial.live);
    let mut complaints = Vec::new();
    let mut missed = BTreeSet::new();
    for error in trial.errors().filter(|error| may_be_about_impl(error)) {
        complaints.push(read_complaint(context, error, trial, &present));
        missed.extend(missing_members(context, decisions, error, trial));
    }

    let mut held_back = Vec::new();
    let mut dead = Vec::new();
    for id in context.index.ids().filter(|&id| !trial.live.contains(id)) {
        if decisions.choices.held_back.contains(&id) {
            held_back.push(id);
        } else if could_be_inferred(context, id, &trial.live) {
            dead.push(id);
        }
    }

    add_best_guess(context, &held_back, &complaints, &mut missed);
    if missed.is_empty() {
        add_best_guess(context, &dead, &complaints, &mut missed);
    }
    add_dead_neighbours(context, &dead, &mut missed);
    decisions.restore(context.index, missed)
}

/// A syntax error has no number, and the errors from E0400 to E0499 are mostly about unknown names.
/// Neither comes from a missing impl.
fn may_be_about_impl(error: &Diagnostic) -> bool {
    error.code.starts_with('E') && !error.code.starts_with("E04")
}

/// Whether inference may have picked this dead impl. An impl is dropped if any type in its
/// header is dead, but inference can pick a type that no code names.
fn could_be_inferred(context: &Context, id: ItemId, live: &Live) -> bool {
    let Some(header) = context.graph.impls.get(&id) else { return false };
    if header.traits.is_empty() {
        header.types.iter().flatten().any(|&own_type| live.contains(own_type))
    } else {
        header.traits.iter().any(|&own_trait| live.contains(own_trait))
    }
}

/// The removed members of an impl that rustc reports as incomplete. We took them for optional
/// overrides, but the trait may require them.
fn missing_members(
    context: &Context,
    decisions: &Decisions,
    error: &Diagnostic,
    trial: &Trial,
) -> Vec<ItemId> {
    if error.code != INCOMPLETE_IMPL {
        return Vec::new();
    }
    let Some(incomplete) = trial.owner_of(error, context.program) else { return Vec::new() };
    let members = context.index.children(incomplete).iter().copied();
    members.filter(|member| decisions.choices.held_back.contains(member)).collect()
}

/// Reads an error. `present` has the impls of the text that gave it.
fn read_complaint(
    context: &Context,
    error: &Diagnostic,
    trial: &Trial,
    present: &[Provider],
) -> Complaint {
    let mut nodes: Vec<Node> = Vec::new();
    for place in &error.places {
        nodes.extend(trial.printed.nodes_in(place.clone()).map(|id| context.node(id)));
    }

    let mut complaint = Complaint::new(error, &nodes);
    if let Some(mismatch) = &complaint.mismatch {
        let bounds = bounds_behind_mismatch(context, mismatch, &complaint.words, present);
        complaint.bounds.extend(bounds);
    }
    complaint
}

/// If a type has only one impl of a trait left, inference picks it. A missing impl then shows up as
/// a mismatched argument, so ask for the impl that takes the type that was found.
fn bounds_behind_mismatch(
    context: &Context,
    mismatch: &Mismatch,
    words: &[String],
    present: &[Provider],
) -> Vec<Bound> {
    let mut bounds = Vec::new();
    for provider in present {
        let argument = provider.bound.argument();
        let takes_expected_type = argument.is_named() && argument.fits(&mismatch.expected);
        if !takes_expected_type || !provider.may_be_called_by(context, words) {
            continue;
        }
        // An impl counts as its own rival.
        let rivals = present.iter().filter(|other| provider.bound.is_rival_of(&other.bound));
        if rivals.count() == 1 {
            bounds.push(provider.bound.with_argument(&mismatch.found));
        }
    }
    bounds
}

/// Adds the `candidates` that the narrowest guess blames, and widens the guess for as long as
/// `missed` is empty.
fn add_best_guess(
    context: &Context,
    candidates: &[ItemId],
    complaints: &[Complaint],
    missed: &mut BTreeSet<ItemId>,
) {
    let suspects: Vec<Provider> =
        candidates.iter().filter_map(|&id| Provider::of(context.program, id)).collect();
    for guess in Guess::NARROWEST_FIRST {
        for suspect in &suspects {
            if complaints.iter().any(|complaint| guess.blames(context, suspect, complaint)) {
                missed.insert(suspect.id);
            }
        }
        if !missed.is_empty() {
            return;
        }
    }
}

/// Adds the `dead` impls of our traits that share a scope with one that is `missed`. Impls that
/// inference picks tend to work as a set, and rustc can take minutes over half a set.
fn add_dead_neighbours(context: &Context, dead: &[ItemId], missed: &mut BTreeSet<ItemId>) {
    let Context { index, graph, .. } = *context;
    let missed_dead = dead.iter().filter(|id| missed.contains(id));
    let scopes: BTreeSet<ScopeId> = missed_dead.map(|&id| index[id].scope).collect();
    for &id in dead {
        if scopes.contains(&index[id].scope) && !graph.impls[&id].traits.is_empty() {
            missed.insert(id);
        }
    }
}

/// A rule for which impls an error may be about.
#[derive(Clone, Copy, Debug)]
enum Guess {
    /// The error asks for its bound with known types, or misses a method that it has.
    AskedFor,
    /// It fits a bound with unknown types. rustc quotes `_` for a type that it has not inferred
    /// yet.
    FitsPartly,
    /// It is for a type that the error quotes, and the code at the error may call it.
    CalledOnQuotedType,
    /// It names a type or a trait that the error quotes, or the code at the error may call it.
    Related,
    Any,
}

impl Guess {
    const NARROWEST_FIRST: [Self; 5] =
        [Self::AskedFor, Self::FitsPartly, Self::CalledOnQuotedType, Self::Related, Self::Any];

    fn blames(self, context: &Context, suspect: &Provider, complaint: &Complaint) -> bool {
        let mut fitting = complaint.bounds.iter().filter(|bound| bound.fits(&suspect.bound));
        match self {
            Self::AskedFor => {
                if fitting.any(|bound| bound.self_type.is_named() && bound.argument().is_named()) {
                    return true;
                }
                complaint.lacks_method
                    && Self::CalledOnQuotedType.blames(context, suspect, complaint)
            }
            Self::FitsPartly => fitting.next().is_some(),
            Self::CalledOnQuotedType => {
                complaint.quoted.iter().any(|quoted| may_be_receiver(quoted, suspect))
                    && suspect.may_be_called_by(context, &complaint.words)
            }
            Self::Related => {
                shares_name_with(suspect, complaint)
                    || suspect.may_be_called_by(context, &complaint.words)
            }
            Self::Any => true,
        }
    }
}

/// Whether a method call on the type `quoted` may get to the impl, perhaps through references.
fn may_be_receiver(quoted: &Term, suspect: &Provider) -> bool {
    let mut receivers = std::iter::successors(Some(quoted), |receiver| receiver.referent());
    receivers.any(|receiver| receiver.is_named() && receiver.fits(&suspect.bound.self_type))
}

/// Whether the error quotes a capitalised name from the impl's header.
fn shares_name_with(suspect: &Provider, complaint: &Complaint) -> bool {
    let mut in_header = suspect.bound.self_type.names();
    in_header.extend(suspect.bound.of_trait.names());

    let mut quoted = complaint.quoted.iter().flat_map(Term::names);
    quoted.any(|name| name.starts_with(char::is_uppercase) && in_header.contains(&name))
}
