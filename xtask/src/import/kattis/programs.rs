//! The programs of a Kattis package, and which of them become helpers.
//!
//! A program is one file or one folder, and is given by its path in the package.

use anyhow::{Result, bail};
use xtask_runner::problem::{Language, Role};

use super::package_files::visible_files_in;
use crate::import::archive::{Archive, file_name};
use crate::import::draft::{Draft, Place};
use crate::import::helper_files::{place_single_file, unsupported_language};

const INPUT_VALIDATOR_FOLDERS: [&str; 2] = ["input_validators", "input_format_validators"];
const OUTPUT_VALIDATOR_FOLDER: &str = "output_validator";
const LEGACY_OUTPUT_VALIDATOR_FOLDER: &str = "output_validators";

/// Which output validator a package asks for.
#[derive(Clone, Copy, Debug)]
pub enum Validation {
    /// A legacy package that says `validation: custom`.
    Custom,
    /// Any other legacy package.
    Default,
    /// A newer package, which uses its own validator if it has one.
    CustomIfPresent,
}

/// Each file or folder directly in `folder`.
pub fn programs_in(archive: &Archive, folder: &str) -> Vec<String> {
    let mut programs = Vec::new();
    for file in visible_files_in(archive, folder) {
        let first_part = file.split('/').next().unwrap_or_default();
        programs.push(format!("{folder}/{first_part}"));
    }
    programs.dedup();
    programs
}

/// Gives the extension `.py2` to the files of each program in Python 2, so that Python 3 does not
/// run them.
pub fn mark_python_2(archive: &mut Archive) {
    let mut folders = INPUT_VALIDATOR_FOLDERS.map(str::to_owned).to_vec();
    folders.push(LEGACY_OUTPUT_VALIDATOR_FOLDER.to_owned());
    folders.extend(programs_in(archive, "submissions"));

    for folder in folders {
        for program in programs_in(archive, &folder) {
            // A program with a script chooses its own Python.
            if !has_script(archive, &program) {
                mark_if_python_2(archive, &program);
            }
        }
    }
}

/// A program is in Python 2 if the extension or the `#!` line of any of its files says so.
fn mark_if_python_2(archive: &mut Archive, program: &str) {
    let mut files: Vec<String> =
        archive.files_in(program).iter().map(|file| format!("{program}/{file}")).collect();
    files.push(program.to_owned());

    let has_py2_file = files.iter().any(|file| file.ends_with(".py2"));
    files.retain(|file| file.ends_with(".py") && archive.has(file));
    if has_py2_file || files.iter().any(|file| has_python_2_shebang(archive, file)) {
        for file in files {
            archive.rename(&file, format!("{file}2"));
        }
    }
}

fn has_python_2_shebang(archive: &mut Archive, file: &str) -> bool {
    let Ok(bytes) = archive.bytes(file) else { return false };
    let code = String::from_utf8_lossy(&bytes);
    let first_line = code.lines().next().unwrap_or_default();
    first_line.starts_with("#!") && first_line.contains("python2")
}

fn has_script(archive: &Archive, program: &str) -> bool {
    archive.has(&format!("{program}/build")) || archive.has(&format!("{program}/run"))
}

fn is_runnable(archive: &Archive, program: &str) -> bool {
    let is_source_file = archive.has(program) && Language::of(program).is_some();
    is_source_file
        || has_script(archive, program)
        || archive.files_in(program).iter().any(|file| Language::of(file).is_some())
}

fn add_program(draft: &mut Draft, archive: &Archive, role: Role, program: &str) {
    // A folder with nothing but one Rust file is imported as that file.
    if let [only_file] = archive.files_in(program).as_slice()
        && Language::of(only_file) == Some(Language::Rust)
    {
        add_program(draft, archive, role, &format!("{program}/{only_file}"));
        return;
    }

    if archive.has(program) {
        let place = place_single_file(draft, role, program);
        draft.add_member(place, program);
        return;
    }

    if !is_runnable(archive, program) {
        draft.remarks.push(unsupported_language(role, program));
    }
    for file in visible_files_in(archive, program) {
        draft.add_member(Place::Helper(role, format!("/{file}")), format!("{program}/{file}"));
    }
}

/// Imports the output validator in the role of a checker or an interactor, and returns its name.
pub fn add_output_validator(
    draft: &mut Draft,
    archive: &Archive,
    role: Role,
    validation: Validation,
) -> Result<Option<String>> {
    let programs = output_validators(archive)?;
    match (programs.as_slice(), validation) {
        ([], Validation::Custom) => {
            bail!("its validation is custom, but it has no output validator")
        }
        ([], _) => Ok(None),
        ([program, ..], Validation::Default) => {
            let message = format!(
                "{program} is left out, since problem.yaml does not say `validation: custom`"
            );
            draft.leave_unsettled("checker", message);
            Ok(None)
        }
        ([program], _) => {
            add_program(draft, archive, role, program);
            Ok(Some(file_name(program).to_owned()))
        }
        _ => bail!("several output validators are not supported: {}", programs.join(", ")),
    }
}

fn output_validators(archive: &Archive) -> Result<Vec<String>> {
    // In the 2025-09 format the folder itself is the program, but draft versions of the format put
    // the program one level down.
    let programs = programs_in(archive, OUTPUT_VALIDATOR_FOLDER);
    let is_folder_the_program = programs.len() > 1
        || archive.has(OUTPUT_VALIDATOR_FOLDER)
        || has_script(archive, OUTPUT_VALIDATOR_FOLDER);
    if is_folder_the_program {
        return Ok(vec![OUTPUT_VALIDATOR_FOLDER.to_owned()]);
    }
    if !programs.is_empty() {
        return Ok(programs);
    }

    archive.ensure_readable(LEGACY_OUTPUT_VALIDATOR_FOLDER)?;
    Ok(programs_in(archive, LEGACY_OUTPUT_VALIDATOR_FOLDER))
}

/// Imports the first input validator in a supported language, and returns its name.
pub fn add_input_validator(draft: &mut Draft, archive: &Archive) -> Result<Option<String>> {
    let mut programs = Vec::new();
    for folder in INPUT_VALIDATOR_FOLDERS {
        archive.ensure_readable(folder)?;
        programs.extend(programs_in(archive, folder));
    }

    let chosen = programs.iter().find(|program| is_runnable(archive, program));
    for program in &programs {
        if Some(program) == chosen {
            add_program(draft, archive, Role::Validate, program);
        } else if is_runnable(archive, program) {
            draft.remarks.push(format!("{program} is left out: a problem has one validator"));
        } else {
            draft.remarks.push(format!("{program} is left out: its language is not supported"));
        }
    }
    Ok(chosen.map(|program| file_name(program).to_owned()))
}
