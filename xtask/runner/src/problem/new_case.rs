//! Adds a case to a problem's fixtures, and never replaces one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xtask_support::{files, text, walk};

use super::case_files::Part;
use super::cases::Recipe;
use super::folder::STRESS_PREFIX;
use super::loaded::Problem;
use super::reference_answers::ReferenceAnswers;

/// Letter case is ignored, as the file systems of Windows and macOS ignore it.
pub fn free_case_name(problem: &Problem, wish: Option<&str>) -> Result<String> {
    let entries = walk::files(&problem.fixtures)?;
    let holder = |name: &str| {
        let has_name = |stem: &str| stem.to_lowercase() == name.to_lowercase();
        entries.iter().find(|it| matches!(Part::of(&it.name), Some((Part::Input | Part::Answer, stem)) if has_name(stem)))
    };
    let Some(name) = wish.map(|it| it.strip_suffix(".in").unwrap_or(it)) else {
        let mut names = (1_u32..).map(|number| format!("case-{number}"));
        return names.find(|it| holder(it).is_none()).context("every name is taken");
    };
    let is_plain =
        |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(char::is_control);
    ensure!(
        files::usable_name(name)?.split('/').all(is_plain),
        "{name:?} cannot name a case: it has to be a path within the fixtures, with no hidden part"
    );
    if let Some(entry) = holder(name) {
        bail!("{} exists already; give another name, or none", text::short(&entry.path));
    }
    Ok(name.to_owned())
}

/// Writes the case, and returns the path of its input. Another case may have taken its name while it
/// was being typed, and it is then numbered.
pub fn store_case(
    problem: &Problem,
    name: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf> {
    let mut name = name.to_owned();
    for copy in 2.. {
        let path = |extension: &str| problem.fixtures.join(format!("{name}.{extension}"));
        if files::write_new(&path("in"), input)? {
            let is_whole = answer.map_or(Ok(true), |answer| files::write_new(&path("out"), answer));
            if matches!(is_whole, Ok(true)) {
                break;
            }
            _ = fs::remove_file(path("in"));
            is_whole?;
        }
        let stem = name.rsplit_once('-').filter(|(_, end)| end.parse::<u32>().is_ok());
        name = format!("{}-{copy}", stem.map_or(name.as_str(), |(stem, _)| stem));
    }
    Ok(problem.fixtures.join(format!("{name}.in")))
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
