//! Imports a plain folder or zip of samples, as judges hand them out.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xtask_runner::problem::Part;
use xtask_runner::problem::case_files::{CaseFile, is_lookalike, stray_pairs};
use xtask_support::text;

use super::archive::{Archive, file_name};
use super::draft::{Draft, Place};
use super::marks::MARKS;

pub fn draft(archive: &Archive) -> Result<Draft> {
    let mut files = Vec::new();
    let mut case_names = BTreeSet::new();
    for path in archive.files().filter(|path| !is_hidden(path)) {
        let case_file = CaseFile::at(path, |other| archive.has(other));
        if let Some(CaseFile { name, part: Part::Input }) = &case_file {
            case_names.insert(name.clone());
        }
        files.push((path, case_file));
    }
    ensure!(
        !case_names.is_empty(),
        "it has no problem.yaml of Kattis, no problem.xml of Polygon, and no NAME.in; \
         give --from the folder or the zip that holds the test cases"
    );
    let shared_folder = shared_folder(&case_names);

    let mut draft = Draft { title: archive.name.clone(), ..Draft::default() };
    let mut left_out = Vec::new();
    for (path, case_file) in files {
        // The cases of a package would be judged without its checker and its limits.
        let is_mark = MARKS.contains(&file_name(path));
        ensure!(!is_mark, "{path} belongs to a package; import that folder");

        match case_file {
            Some(CaseFile { name, part }) if case_names.contains(&name) => {
                let name = &name[shared_folder.len()..];
                let extension = extension_for(path, part);
                draft.add_member(Place::Fixture(format!("{name}.{extension}")), path);
            }
            _ => left_out.push(path),
        }
    }
    note_left_out(&mut draft, &left_out);
    Ok(draft)
}

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.'))
}

/// The deepest folder that all cases lie in, with its final slash. It is no part of their names.
fn shared_folder(case_names: &BTreeSet<String>) -> &str {
    let Some(first) = case_names.first() else { return "" };
    for (slash, _) in first.rmatch_indices('/') {
        let folder = &first[..=slash];
        if case_names.iter().all(|name| name.starts_with(folder)) {
            return folder;
        }
    }
    ""
}

/// The extension that a file gets among the fixtures. A case may have both an output and an answer,
/// which have to stay two files.
fn extension_for(path: &str, part: Part) -> &'static str {
    if part == Part::Input {
        return "in";
    }
    let path = path.to_lowercase();
    let mut words = path.split(|character: char| !character.is_alphabetic());
    let says_answer = words.any(|word| matches!(word, "ans" | "answer" | "answers"));
    if says_answer || path.ends_with(".a") { "ans" } else { "out" }
}

fn note_left_out(draft: &mut Draft, left_out: &[&str]) {
    let [first, others @ ..] = left_out else { return };
    let more = text::and_more(others.len());
    let message = format!("left out: {first}{more}; a case is NAME.in with NAME.out");

    let may_affect_verdicts = left_out.iter().any(|path| may_be_case_or_checker(path))
        || !stray_pairs(left_out).is_empty();
    if may_affect_verdicts {
        draft.leave_unsettled("files", message);
    } else {
        draft.remarks.push(message);
    }
}

fn may_be_case_or_checker(path: &str) -> bool {
    is_lookalike(path) || path.to_lowercase().contains("check")
}
