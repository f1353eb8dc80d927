//! Tells when a helper that `new` wrote has not been made to fit its problem.

use anyhow::Result;
use xtask_support::{files, text};

use super::cases::{Case, Scope, Source};
use super::helpers::Helper;
use super::loaded::Problem;
use super::role::Role;
use super::templates;

/// Longer cases are not read to see what the problem is about.
const MOST_BYTES: u64 = 1 << 20;

/// Why what the helpers in `roles` make may belong to another problem: one of them is unedited, and
/// the stored cases do not show that it happens to suit this one.
pub fn doubt(problem: &Problem, roles: &[Role]) -> Result<Option<String>> {
    let is_interactive = problem.is_interactive()?;
    for &role in roles {
        let Some(Helper::Example(example)) = problem.helper(role)? else { continue };
        let path = example.src_path.as_std_path();
        if templates::is_untouched(path, role) {
            let cases = problem.suite()?.cases;
            let signs =
                Vec::from_iter(cases.iter().filter_map(|it| suits(role, is_interactive, it)));
            if signs.is_empty() || signs.contains(&false) {
                return Ok(Some(format!(
                    "{} is still the example that `new` wrote; edit it for this problem",
                    text::short(path)
                )));
            }
        }
    }
    Ok(None)
}

/// Whether the case could be one of the example's own problem. `None` if it tells nothing.
fn suits(role: Role, is_interactive: bool, case: &Case) -> Option<bool> {
    let read = |path| files::read_text_up_to(path, MOST_BYTES).ok();
    let (input, answer) = match &case.source {
        _ if case.is_from_stress || case.scope != Scope::Judged => return None,
        Source::Stored { input, answers } => {
            (read(input)?, answers.first().and_then(|it| read(it)))
        }
        Source::Inline { input, answer } => (input.clone().into(), answer.clone().map(Vec::from)),
        Source::Generated(_) | Source::Broken(_) => return None,
    };
    let numbers = |text: &[u8]| -> Option<Vec<i64>> {
        str::from_utf8(text).ok()?.split_whitespace().map(|it| it.parse().ok()).collect()
    };
    Some(match (role, numbers(&input).as_deref()) {
        (Role::Reference, Some([_, terms @ ..])) => {
            numbers(&answer?) == Some(vec![terms.iter().fold(0, |sum, &it| it.wrapping_add(sum))])
        }
        (_, Some([n, hidden])) if is_interactive => hidden <= n,
        (_, Some([n, terms @ ..])) => !is_interactive && *n == terms.len() as i64,
        _ => false,
    })
}
