//! Takes rustc's own fixes for syntax that the bundle's edition rejects, such as a bare trait object.

use std::ops::Range;

use super::{Examiner, Trial};
use crate::bundle::emit::Printed;
use crate::bundle::oracle::Diagnostic;
use crate::bundle::syntax::Node;
use crate::judges::Edition;

impl Examiner<'_> {
    /// Applies the edition fixes that the trial's errors suggest, and says whether any was new.
    pub(super) fn take_suggestions(&mut self, trial: &Trial) -> bool {
        let known = self.fixed.len();
        for changes in trial.errors().filter_map(edition_fix) {
            let is_older = |it: &(Range<usize>, String)| {
                self.node_at(Some(&it.0), &trial.printed)
                    .is_some_and(|it| it.first().edition < self.edition)
            };
            if changes.iter().any(is_older) {
                changes.iter().for_each(|(place, text)| self.change(place, text, &trial.printed));
            }
        }
        for (place, bound) in trial.errors().filter_map(captured_lifetime) {
            if self.edition < Edition::E2024 {
                self.change(&place, &bound, &trial.printed);
            }
        }
        self.fixed.len() > known
    }

    fn change(&mut self, place: &Range<usize>, text: &str, printed: &Printed) {
        let (tree, text) = (&self.program().tree, text.replace('\n', " "));
        let nodes =
            printed.nodes_in(place.start..place.end.max(place.start + 1)).map(|it| tree.node(it));
        let leaves: Vec<Node> = nodes.filter(|it| it.token().is_some()).collect();
        let Some(anchor) = leaves.first().map(|it| it.id).or(printed.node_at(place.start)) else {
            return;
        };
        match (self.fixed.insert((anchor, text.clone())), leaves.is_empty(), place.is_empty()) {
            (false, ..) => {}
            (_, true, _) => self.fixes.wrap(anchor, "", &text),
            (_, _, true) => self.fixes.wrap(anchor, &text, ""),
            _ => self.fixes.replace(&leaves, text),
        }
    }
}

/// The suggestion that only spells out what the older edition meant.
fn edition_fix(error: &Diagnostic) -> Option<&[(Range<usize>, String)]> {
    let fix = error.suggestions.iter().find(|suggestion| {
        let adds = |word| suggestion.changes.iter().any(|change| change.1.contains(word));
        match error.code.as_str() {
            "E0782" => adds("dyn "),
            // Errors about syntax, such as a `ref` that a pattern may no longer have, have no code.
            "" => suggestion.is_certain,
            _ => adds("use<"),
        }
    });
    fix.map(|it| it.changes.as_slice())
}

/// Before 2024, a returned `impl Trait` has to say what it borrows. rustc suggests `use<'a>`, which
/// the judges of those editions may not have, so a lone lifetime becomes a plain bound.
fn captured_lifetime(error: &Diagnostic) -> Option<(Range<usize>, String)> {
    let mut changes = error.suggestions.iter().flat_map(|it| &it.changes);
    let (place, text) = changes.find(|it| error.code == "E0700" && it.1.starts_with(" + "))?;
    let mut lifetimes = text.split(['<', '>', ',', ' ']).filter(|it| it.starts_with('\''));
    let (only, None) = (lifetimes.next()?, lifetimes.next()) else { return None };
    Some((place.clone(), format!(" + {only}")))
}
