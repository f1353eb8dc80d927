//! Starting points for a problem's helpers.

use anyhow::Result;
use xtask_runner::problem::{Problem, Protocol, Role, templates};
use xtask_support::{files, text};

use super::options::Options;
use crate::commands::output;

/// A warning, if the starting point for `role` does not work with the problem's protocol.
pub fn protocol_warning(role: Role, protocol: Protocol) -> Option<String> {
    if protocol == Protocol::Testlib || !matches!(role, Role::Check | Role::Interact) {
        return None;
    }
    let noun = role.noun();
    Some(format!("the new {noun} is written for testlib; adapt it to protocol = \"{protocol}\""))
}

/// Adds the helpers that the flags ask for and the problem lacks, and touches nothing else.
pub fn add_missing(problem: &Problem, options: &Options) -> Result<()> {
    let is_interactive = options.interactive || problem.is_interactive()?;
    for role in options.roles(is_interactive) {
        if problem.helper(role)?.is_some() {
            outln!("{} has its {} already", problem.name, role.noun());
            continue;
        }

        let path = problem.folder().join(format!("examples/{}-{}.rs", problem.name, role.suffix()));
        files::write(&path, templates::helper(role, is_interactive).as_bytes())?;
        outln!("created {}", text::display_path(&path));

        if let Some(warning) = protocol_warning(role, problem.table.protocol) {
            output::warning(&warning);
        }
        let sample = problem.fixtures.join("sample-1.in");
        if role == Role::Interact && sample.exists() {
            output::warning(&format!(
                "the interactor will read {}; delete the samples if they are dialogues",
                text::display_path(&sample)
            ));
        }
    }
    Ok(())
}
