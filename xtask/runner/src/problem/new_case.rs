//! Adds a case to a problem's fixtures, and never replaces one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xtask_support::{files, text, walk};

use super::case_files::Part;
use super::cases::{Recipe, STRESS_PREFIX};
use super::loaded::Problem;
use super::reference_answers::ReferenceAnswers;

/// Checks that the `requested` name can be given to a new case, or else picks `case-<number>`.
pub fn free_case_name(problem: &Problem, requested: Option<&str>) -> Result<String> {
    let fixtures = walk::files(&problem.fixtures)?;
    let Some(requested) = requested else {
        let mut names = (1_u32..).map(|number| format!("case-{number}"));
        let free_name = names.find(|name| file_of_case(&fixtures, name).is_none());
        return free_name.context("every name is taken");
    };

    let name = requested.strip_suffix(".in").unwrap_or(requested);
    ensure!(
        files::usable_name(name)?.split('/').all(is_plain_part),
        "{name:?} cannot name a case: it has to be a path within the fixtures, with no hidden part; \
         use a name such as tricky or beyond/huge"
    );
    if let Some(file) = file_of_case(&fixtures, name) {
        bail!("{} exists already; give another name, or none", text::display_path(&file.path));
    }
    Ok(name.to_owned())
}

/// The input or an answer of the case `name`. Letter case is ignored, as the file systems of Windows
/// and macOS ignore it.
fn file_of_case<'a>(fixtures: &'a [walk::FoundFile], name: &str) -> Option<&'a walk::FoundFile> {
    let name = name.to_lowercase();
    fixtures.iter().find(|file| match Part::of(&file.name) {
        Some((Part::Input | Part::Answer, stem)) => stem.to_lowercase() == name,
        _ => false,
    })
}

fn is_plain_part(part: &str) -> bool {
    !part.is_empty() && !part.starts_with('.') && !part.contains(char::is_control)
}

/// Writes the case, and returns the path of its input. If another case has taken the name while this
/// one was being typed, this one gets a number.
pub fn store_case(
    problem: &Problem,
    name: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf> {
    let mut name = name.to_owned();
    let mut copy = 1;
    loop {
        let input_path = problem.fixtures.join(format!("{name}.in"));
        let answer_path = problem.fixtures.join(format!("{name}.out"));
        if write_new_case(&input_path, input, &answer_path, answer)? {
            return Ok(input_path);
        }
        copy += 1;
        name = format!("{}-{copy}", without_number(&name));
    }
}

/// Writes both files or neither. Returns false if one of them exists already.
fn write_new_case(
    input_path: &Path,
    input: &[u8],
    answer_path: &Path,
    answer: Option<&[u8]>,
) -> Result<bool> {
    if !files::write_new(input_path, input)? {
        return Ok(false);
    }
    let Some(answer) = answer else { return Ok(true) };
    let is_written = files::write_new(answer_path, answer);
    if !matches!(is_written, Ok(true)) {
        _ = fs::remove_file(input_path);
    }
    is_written
}

/// `case` for `case-3`.
fn without_number(name: &str) -> &str {
    match name.rsplit_once('-') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => name,
    }
}

/// Writes a case that `stress` has found, and returns the path of its input. If the same case is there
/// already, it is not saved a second time.
pub fn store_stress_case(
    problem: &Problem,
    recipe: &Recipe,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf> {
    let stem = format!("{STRESS_PREFIX}{}-{}", recipe.seed, recipe.size);
    let mut name = stem.clone();
    let mut copy = 1;
    loop {
        let input_path = problem.fixtures.join(format!("{name}.in"));
        let answer_path = problem.fixtures.join(format!("{name}.out"));
        if is_free_for(&input_path, Some(input)) && is_free_for(&answer_path, answer) {
            if let Some(answer) = answer {
                ReferenceAnswers::of(problem).add(input, answer)?;
            }
            files::write(&input_path, input)?;
            if let Some(answer) = answer {
                files::write(&answer_path, answer)?;
            }
            return Ok(input_path);
        }
        copy += 1;
        name = format!("{stem}-{copy}");
    }
}

/// Whether there is no file at `path`, or one that has this content already.
fn is_free_for(path: &Path, content: Option<&[u8]>) -> bool {
    !path.exists() || files::read(path).ok().as_deref() == content
}
