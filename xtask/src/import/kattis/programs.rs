//! The programs of a Kattis package, and which of them become helpers.

use anyhow::{Result, bail};
use xtask_runner::problem::{Language, Role};

use super::package_files::is_ignored;
use crate::import::archive::Archive;
use crate::import::draft::{Content, Draft, Place};
use crate::import::helper_files::{single_file, unsupported};

const INPUT_VALIDATORS: [&str; 2] = ["input_validators", "input_format_validators"];

/// Each file or folder directly in `folder`, by its path in the package.
pub fn programs_in(archive: &Archive, folder: &str) -> Vec<String> {
    let files = archive.files_in(folder).into_iter().filter(|it| !is_ignored(it));
    let mut programs: Vec<String> =
        files.map(|it| format!("{folder}/{}", it.split('/').next().unwrap_or_default())).collect();
    programs.dedup();
    programs
}

/// Gives the extension `.py2` to the files of each program that a `#!` line marks as Python 2, so
/// that Python 3 does not run them. One with a script of its own chooses its own Python.
pub fn mark_python_2(archive: &mut Archive) {
    let folders = INPUT_VALIDATORS.into_iter().chain(["output_validators"]).map(str::to_owned);
    for folder in folders.chain(programs_in(archive, "submissions")) {
        for program in programs_in(archive, &folder) {
            if has_script(archive, &program) {
                continue;
            }
            let inner = archive.files_in(&program).into_iter().map(|it| format!("{program}/{it}"));
            let mut files: Vec<String> = inner.chain([program.clone()]).collect();
            let mut is_old = files.iter().any(|it| it.ends_with(".py2"));
            files.retain(|it| it.ends_with(".py") && archive.has(it));
            for file in &files {
                let code = archive.bytes(file).unwrap_or_default();
                is_old |= String::from_utf8_lossy(&code)
                    .lines()
                    .take(1)
                    .any(|it| it.starts_with("#!") && it.contains("python2"));
            }
            files.iter().filter(|_| is_old).for_each(|it| archive.rename(it, format!("{it}2")));
        }
    }
}

fn has_script(archive: &Archive, program: &str) -> bool {
    ["build", "run"].iter().any(|it| archive.has(&format!("{program}/{it}")))
}

fn is_runnable(archive: &Archive, program: &str) -> bool {
    archive.has(program) && Language::of(program).is_some()
        || has_script(archive, program)
        || archive.files_in(program).iter().any(|it| Language::of(it).is_some())
}

fn add_program(draft: &mut Draft, archive: &Archive, role: Role, program: &str) {
    if let [only] = &archive.files_in(program)[..]
        && Language::of(only) == Some(Language::Rust)
    {
        return add_program(draft, archive, role, &format!("{program}/{only}"));
    } else if archive.has(program) {
        let place = single_file(role, program, draft);
        return draft.files.push((place, Content::Member(program.to_owned())));
    } else if !is_runnable(archive, program) {
        draft.remarks.push(unsupported(role, program));
    }
    for file in archive.files_in(program).into_iter().filter(|it| !is_ignored(it)) {
        draft.files.push((
            Place::Helper(role, format!("/{file}")),
            Content::Member(format!("{program}/{file}")),
        ));
    }
}

/// Imports the output validator as a checker or an interactor, and returns its name.
/// `is_declared` is whether a legacy package asks for custom validation, and `None` for newer ones.
pub fn add_output_validator(
    draft: &mut Draft,
    archive: &Archive,
    is_interactive: bool,
    is_declared: Option<bool>,
) -> Result<Option<String>> {
    const FOLDER: &str = "output_validator";
    let mut programs = programs_in(archive, FOLDER);
    // In the 2025-09 format the folder itself is the program, but draft versions of the format put
    // the program one level down.
    if programs.len() > 1 || archive.has(FOLDER) || has_script(archive, FOLDER) {
        programs = vec![FOLDER.to_owned()];
    } else if programs.is_empty() {
        archive.ensure_readable("output_validators")?;
        programs = programs_in(archive, "output_validators");
    }
    match (&programs[..], is_declared) {
        ([], Some(true)) => bail!("its validation is custom, but it has no output validator"),
        ([], _) => Ok(None),
        ([program, ..], Some(false)) => {
            draft.leave_unsettled(
                "checker",
                format!(
                    "{program} is left out, since problem.yaml does not say `validation: custom`"
                ),
            );
            Ok(None)
        }
        ([program], _) => {
            add_program(
                draft,
                archive,
                if is_interactive { Role::Interact } else { Role::Check },
                program,
            );
            Ok(program.rsplit('/').next().map(str::to_owned))
        }
        _ => bail!("several output validators are not supported: {}", programs.join(", ")),
    }
}

/// Imports the first input validator in a supported language, and returns its name.
pub fn add_input_validator(draft: &mut Draft, archive: &Archive) -> Result<Option<String>> {
    let mut programs = Vec::new();
    for folder in INPUT_VALIDATORS {
        archive.ensure_readable(folder)?;
        programs.extend(programs_in(archive, folder));
    }
    let chosen = programs.iter().find(|it| is_runnable(archive, it));
    for program in &programs {
        if Some(program) == chosen {
            add_program(draft, archive, Role::Validate, program);
        } else {
            let reason = if is_runnable(archive, program) {
                "a problem has one validator"
            } else {
                "its language is not supported"
            };
            draft.remarks.push(format!("{program} is left out: {reason}"));
        }
    }
    Ok(chosen.and_then(|it| Some(it.split_once('/')?.1.to_owned())))
}
