//! Imports the `tools` of an AtCoder heuristic contest: a Cargo package, with the inputs in `in/`.

use std::num::NonZeroU32;

use anyhow::{Result, bail, ensure};
use xtask_runner::judging::INPUT;
use xtask_runner::problem::table::key;
use xtask_runner::problem::{Protocol, Role, SCORERS, TESTER};

use super::archive::{Archive, file_name};
use super::draft::{Draft, Place};

/// The path of the tools in the archive, if it has them.
pub fn find(archive: &Archive) -> Result<Option<&'static str>> {
    for root in ["", "tools/"] {
        if SCORERS.iter().any(|scorer| archive.has(&format!("{root}{scorer}"))) {
            return Ok(Some(root));
        }
    }
    if let Some(path) = archive.files().find(|path| is_compiled_tool(path)) {
        bail!(
            "{path} is a heuristic contest's tool, already compiled; import the version with the Rust source"
        );
    }
    Ok(None)
}

fn is_compiled_tool(path: &str) -> bool {
    let name = file_name(path);
    matches!(name.trim_end_matches(".exe"), "vis" | "tester") || name == "score.exe"
}

pub fn draft(archive: &mut Archive, root: &str) -> Result<Draft> {
    let instructions = archive.text(&format!("{root}README.md")).ok();
    let tester = archive.text(&format!("{root}{TESTER}")).ok();
    // People add testers of their own, which the contest's instructions do not mention.
    let is_tester_official = instructions.as_ref().is_none_or(|text| text.contains("tester"));
    let is_interactive = tester.is_some() && is_tester_official;

    let mut draft = Draft { title: archive.name.clone(), ..Draft::default() };
    draft.table.judge = Some("atcoder".to_owned());
    draft.table.protocol = Some(Protocol::Ahc);
    draft.table.memory_limit_mib = NonZeroU32::new(1024);
    draft.note_missing_time_limit("the contest's package");
    draft.leave_unsettled(
        key::OBJECTIVE,
        "the tools do not say which way is better; set objective = \"max\" or \"min\"",
    );
    if is_interactive
        && takes_input_as_argument(&tester.unwrap_or_default(), &instructions.unwrap_or_default())
    {
        draft.table.checker_args = Some(vec![INPUT.to_owned()]);
    }

    let role = if is_interactive { Role::Interact } else { Role::Check };
    for path in archive.files() {
        if let Some(name) = path.strip_prefix(root)
            && let Some(place) = place_of(name, role)
        {
            draft.add_member(place, path);
        }
    }
    ensure!(
        draft.case_count() > 0,
        "it has no inputs in in/; first run `cargo run -r --bin gen seeds.txt` there"
    );
    Ok(draft)
}

/// Where a file of the tools goes, if it is an input or a part of their Cargo package.
fn place_of(name: &str, role: Role) -> Option<Place> {
    if let Some(input) = name.strip_prefix("in/")
        && let Some(case) = input.strip_suffix(".txt")
    {
        return Some(Place::Fixture(format!("{case}.in")));
    }
    if name.starts_with("src/") || matches!(name, "Cargo.toml" | "Cargo.lock" | "build.rs") {
        return Some(Place::Helper(role, format!("/{name}")));
    }
    None
}

/// Whether the tester is called as `tester INPUT COMMAND`, by its own usage or its instructions.
fn takes_input_as_argument(source: &str, instructions: &str) -> bool {
    source.contains("<input> <command>") || instructions.lines().any(has_input_after_tester)
}

/// Whether a line is like `cargo run --bin tester in.txt ./solver`.
fn has_input_after_tester(line: &str) -> bool {
    let mut from_tester = line.split_whitespace().skip_while(|word| !word.ends_with("tester"));
    from_tester.nth(1).is_some_and(|argument| argument.ends_with(".txt"))
}
