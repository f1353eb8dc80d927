//! The `tools` of an AtCoder heuristic contest: a Cargo package, with the inputs in `in/`.

use std::num::NonZeroU32;

use anyhow::{Result, bail, ensure};
use xtask_runner::judging::INPUT;
use xtask_runner::problem::table::key;
use xtask_runner::problem::{Protocol, Role, SCORERS, TESTER};

use super::archive::Archive;
use super::draft::{Content, Draft, Place};

/// The path of the tools in the archive, if it has them.
pub fn find(archive: &Archive) -> Result<Option<&'static str>> {
    let has_scorer =
        |root: &&str| SCORERS.iter().any(|scorer| archive.has(&format!("{root}{scorer}")));
    if let Some(root) = ["", "tools/"].into_iter().find(has_scorer) {
        return Ok(Some(root));
    }
    let is_tool = |path: &&str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        matches!(name.trim_end_matches(".exe"), "vis" | "tester") || name == "score.exe"
    };
    if let Some(path) = archive.files().find(is_tool) {
        bail!(
            "{path} is a heuristic contest's tool, already compiled; import the version with the Rust source"
        );
    }
    Ok(None)
}

pub fn draft(archive: &mut Archive, root: &str) -> Result<Draft> {
    // People add testers of their own, which the contest's instructions do not speak of.
    let instructions = archive.text(&format!("{root}README.md")).ok();
    let tester = archive.text(&format!("{root}{TESTER}")).ok();
    let is_interactive =
        tester.is_some() && instructions.as_ref().is_none_or(|it| it.contains("tester"));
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
    for name in archive.files().filter_map(|it| it.strip_prefix(root)) {
        let place = match name.strip_prefix("in/").and_then(|it| it.strip_suffix(".txt")) {
            Some(case) => Place::Fixture(format!("{case}.in")),
            None if name.starts_with("src/")
                || ["Cargo.toml", "Cargo.lock", "build.rs"].contains(&name) =>
            {
                Place::Helper(role, format!("/{name}"))
            }
            None => continue,
        };
        draft.files.push((place, Content::Member(format!("{root}{name}"))));
    }
    ensure!(
        draft.case_count() > 0,
        "it has no inputs in in/; first run `cargo run -r --bin gen seeds.txt` there"
    );
    Ok(draft)
}

/// Whether the tester is called as `tester INPUT COMMAND`, by its own usage or its instructions.
fn takes_input_as_argument(source: &str, instructions: &str) -> bool {
    let names_input_first = |line: &str| {
        let mut words = line.split_whitespace().skip_while(|word| !word.ends_with("tester"));
        words.nth(1).is_some_and(|word| word.ends_with(".txt"))
    };
    source.contains("<input> <command>") || instructions.lines().any(names_input_first)
}
