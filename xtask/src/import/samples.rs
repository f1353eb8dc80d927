//! A plain folder or zip of samples, as judges hand them out.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xtask_runner::problem::Part;
use xtask_runner::problem::case_files::{CaseFile, is_lookalike, stray_pairs};
use xtask_support::text;

use super::archive::Archive;
use super::draft::{Content, Draft, Place};
use super::marks::MARKS;

pub fn draft(archive: &Archive) -> Result<Draft> {
    let is_shown = |path: &&str| !path.split('/').any(|it| it.starts_with('.'));
    let sample = |path: &str| CaseFile::at(path, |other| archive.has(other));
    let files: Vec<_> = archive.files().filter(is_shown).map(|it| (it, sample(it))).collect();
    let samples = files.iter().filter_map(|(_, sample)| sample.as_ref());
    let inputs: BTreeSet<&str> =
        samples.filter(|it| it.part == Part::Input).map(|it| it.name.as_str()).collect();
    ensure!(
        !inputs.is_empty(),
        "it has no problem.yaml of Kattis, no problem.xml of Polygon, and no NAME.in"
    );
    // The folders that all cases lie in are no part of their names.
    let first = inputs.first().copied().unwrap_or_default();
    let mut folders = first.rmatch_indices('/').map(|(end, _)| &first[..=end]);
    let shared = folders.find(|it| inputs.iter().all(|name| name.starts_with(it)));

    let mut draft = Draft { title: archive.name.clone(), ..Draft::default() };
    let mut left_out = Vec::new();
    for (path, sample) in &files {
        // Its cases alone would be judged without its checker and its limits.
        let is_mark = path.rsplit('/').next().is_some_and(|it| MARKS.contains(&it));
        ensure!(!is_mark, "{path} belongs to a package; import that folder");
        match sample.as_ref().filter(|it| inputs.contains(it.name.as_str())) {
            Some(CaseFile { name, part }) => {
                let lower = path.to_lowercase();
                let extension = match part {
                    Part::Input => "in",
                    _ if lower.ends_with(".a") || says_answer(&lower) => "ans",
                    _ => "out",
                };
                let name = &name[shared.map_or(0, str::len)..];
                let place = Place::Fixture(format!("{name}.{extension}"));
                draft.files.push((place, Content::Member((*path).to_owned())));
            }
            None => left_out.push(*path),
        }
    }
    if let [first, others @ ..] = &left_out[..] {
        let more = text::and_more(others.len());
        let text = format!("left out: {first}{more}; a case is NAME.in with NAME.out");
        let may_judge = |path: &&str| is_lookalike(path) || path.to_lowercase().contains("check");
        if left_out.iter().any(may_judge) || !stray_pairs(&left_out).is_empty() {
            draft.leave_unsettled("files", text);
        } else {
            draft.remarks.push(text);
        }
    }
    Ok(draft)
}

/// A case may have both an output and an answer, which have to stay two files.
fn says_answer(path: &str) -> bool {
    let mut words = path.split(|character: char| !character.is_alphabetic());
    words.any(|word| matches!(word, "ans" | "answer" | "answers"))
}
