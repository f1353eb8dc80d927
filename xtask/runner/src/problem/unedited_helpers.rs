//! Tells when a helper that `new` wrote has not been made to fit its problem.

use std::path::Path;

use anyhow::Result;
use xtask_support::{files, text};

use super::cases::{Case, Scope, Source};
use super::helpers::Helper;
use super::loaded::Problem;
use super::role::Role;
use super::templates;

/// Longer cases are not read to see what the problem is about.
const MAX_CASE_BYTES: u64 = 1 << 20;

/// A warning that the helpers in `roles` may be for another problem. It is given if one of them is
/// still its template, and the stored cases do not show that the template happens to suit this problem.
pub fn warning(problem: &Problem, roles: &[Role]) -> Result<Option<String>> {
    let template_problem = if problem.is_interactive()? {
        TemplateProblem::GuessTheNumber
    } else {
        TemplateProblem::Sum
    };
    for &role in roles {
        let Some(Helper::Example(example)) = problem.helper(role)? else { continue };
        let path = example.src_path.as_std_path();
        if !templates::is_untouched(path, role) {
            continue;
        }

        let cases = problem.suite()?.cases;
        let fits: Vec<bool> =
            cases.iter().filter_map(|case| template_problem.fits(role, case)).collect();
        // A judge's problem may have inputs like the example's, but it has a dialogue of its own.
        let is_for_a_judges_dialogue = role == Role::Interact && problem.table.url.is_some();
        if fits.is_empty() || fits.contains(&false) || is_for_a_judges_dialogue {
            return Ok(Some(format!(
                "{} is still the example that `new` wrote; edit it for this problem",
                text::display_path(path)
            )));
        }
    }
    Ok(None)
}

/// The problems that the templates of helpers are written for.
#[derive(Clone, Copy, Debug)]
enum TemplateProblem {
    /// The input is a count and that many numbers. The answer is their sum.
    Sum,
    /// The input is an upper bound and a hidden number, which the solver has to guess.
    GuessTheNumber,
}

impl TemplateProblem {
    /// Whether `case` could be one of this problem, as far as the helper for `role` is concerned.
    /// Returns `None` if the case tells nothing either way.
    fn fits(self, role: Role, case: &Case) -> Option<bool> {
        if case.is_from_stress || case.scope != Scope::Judged {
            return None;
        }
        let input = numbers_in(&input_of(case)?);
        let Some([first, rest @ ..]) = input.as_deref() else { return Some(false) };

        if role == Role::Reference {
            let sum = rest.iter().copied().fold(0, i64::wrapping_add);
            return Some(numbers_in(&answer_of(case)?) == Some(vec![sum]));
        }
        Some(match self {
            Self::Sum => *first == rest.len() as i64,
            Self::GuessTheNumber => matches!(rest, [hidden] if hidden <= first),
        })
    }
}

fn input_of(case: &Case) -> Option<Vec<u8>> {
    match &case.source {
        Source::Stored { input, .. } => read_if_short(input),
        Source::Inline { input, .. } => Some(input.clone().into_bytes()),
        Source::Generated(_) | Source::Broken(_) => None,
    }
}

fn answer_of(case: &Case) -> Option<Vec<u8>> {
    match &case.source {
        Source::Stored { answers, .. } => read_if_short(answers.first()?),
        Source::Inline { answer, .. } => answer.clone().map(String::into_bytes),
        Source::Generated(_) | Source::Broken(_) => None,
    }
}

fn read_if_short(path: &Path) -> Option<Vec<u8>> {
    files::read_text_up_to(path, MAX_CASE_BYTES).ok()
}

/// The integers in `text`, or `None` if it has anything else.
fn numbers_in(text: &[u8]) -> Option<Vec<i64>> {
    let words = str::from_utf8(text).ok()?.split_whitespace();
    words.map(|word| word.parse().ok()).collect()
}
