//! Reads the cases in one folder. No file that may be a case is passed over in silence.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xtask_support::walk::{self, Entry};
use xtask_support::{files, text};

use super::case_files::{CaseFile, Part, is_likely_case, is_lookalike, stray_pairs};
use super::cases::{Case, Recipe, Source};
use super::suite::{Suite, natural_key};
use super::table::{JudgeTable, Layer, key};
use super::toml_file::{MAX_BYTES, read_toml};
use super::warning::Warning;
use crate::workspace::RawTable;

/// How the names of the cases that `stress` saves begin.
pub const STRESS_PREFIX: &str = "stress-";

const HOW_TO_NAME: &str = "a case is NAME.in with NAME.out";

/// The files of one case.
#[derive(Debug, Default)]
struct Files(Vec<(Part, Entry)>);

impl Files {
    fn paths(&self, wanted: Part) -> Vec<PathBuf> {
        let entries = self.0.iter().filter(|(part, _)| *part == wanted);
        entries.map(|(_, entry)| entry.path.clone()).collect()
    }

    fn has(&self, wanted: Part) -> bool {
        self.0.iter().any(|(part, _)| *part == wanted)
    }
}

impl Suite {
    pub(super) fn in_folder(folder: &Path, table: &JudgeTable) -> Result<Self> {
        let mut suite = Self::default();
        if folder.is_symlink() && !folder.exists() {
            suite.cases.push(broken(".", folder, "is a link that leads nowhere"));
        }
        let mut stored: BTreeMap<String, Files> = BTreeMap::new();
        let mut generated = Vec::new();
        let mut others = Vec::new();
        for entry in walk::files(folder)? {
            match (Part::of(&entry.name), entry.fault) {
                (Some((Part::Recipes, _)) | None, Some(fault)) => {
                    suite.cases.push(broken(&entry.name, &entry.path, fault));
                }
                (Some((Part::Recipes, prefix)), None) => {
                    let recipes = read_recipes(&entry.path)?.into_iter();
                    generated.extend(recipes.map(|recipe| Case::listed(prefix, recipe)));
                }
                (Some((part, stem)), _) => {
                    stored.entry(stem.into()).or_default().0.push((part, entry))
                }
                (None, None) => others.push(entry),
            }
        }
        let strays = add_cases_under_other_names(&mut stored, others);
        for (name, files) in stored {
            suite.cases.push(case_of(name, &files, folder, table)?);
        }
        suite.name_strays(&strays, folder);
        suite.cases.sort_by_cached_key(|case| natural_key(&case.name));
        suite.cases.extend(generated);
        Ok(suite)
    }

    /// A pair of files that is most likely a case fails. What only may be one is listed.
    fn name_strays(&mut self, strays: &[Entry], folder: &Path) {
        let names = Vec::from_iter(strays.iter().map(|entry| entry.name.as_str()));
        let (pairs, doubtful): (Vec<_>, Vec<_>) =
            stray_pairs(&names).into_iter().partition(|pair| is_likely_case(pair));
        for pair in doubtful {
            let reason = format!("it may be a case with {}, but {HOW_TO_NAME}", pair[1]);
            self.warnings.push(Warning::NotRun { name: pair[0].to_owned(), reason });
        }
        for pair in &pairs {
            let reason = format!(
                "looks like a case with {}, but {HOW_TO_NAME}; rename them, or move them away",
                pair[1]
            );
            self.cases.push(broken(pair[0], &folder.join(pair[0]), &reason));
        }
        let paired: HashSet<&str> = pairs.into_iter().flatten().collect();
        for name in names.into_iter().filter(|name| is_lookalike(name) && !paired.contains(name)) {
            let warning = Warning::NotRun { name: name.to_owned(), reason: HOW_TO_NAME.to_owned() };
            self.warnings.push(warning);
        }
    }
}

/// Adds the cases that are named as judges hand them out, such as `input1.txt` with `output1.txt`.
/// Returns those of `others` that belong to no case.
fn add_cases_under_other_names(
    stored: &mut BTreeMap<String, Files>,
    others: Vec<Entry>,
) -> Vec<Entry> {
    let names: HashSet<String> = others.iter().map(|entry| entry.name.clone()).collect();
    let mut found: BTreeMap<String, Files> = BTreeMap::new();
    let mut strays = Vec::new();
    for entry in others {
        match CaseFile::at(&entry.name, |name| names.contains(name)) {
            Some(CaseFile { name, part }) => found.entry(name).or_default().0.push((part, entry)),
            None => strays.push(entry),
        }
    }

    // Half a case under our own names may have its other half elsewhere, as `in/1.in` has `out/1.out`.
    let mut halves: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, files) in &*stored {
        if !(files.has(Part::Input) && files.has(Part::Answer))
            && let Some(file) = CaseFile::at(&format!("{name}.in"), |_| false)
        {
            halves.entry(file.name).or_default().push(name.clone());
        }
    }
    for (name, own_names) in halves {
        let all = Vec::from_iter(own_names.iter().map(|own| &stored[own]).chain(found.get(&name)));
        let inputs = all.iter().filter(|files| files.has(Part::Input)).count();
        if inputs == 1 && all.len() > 1 {
            let moved = own_names.iter().filter_map(|own| stored.remove(own));
            found.entry(name).or_default().0.extend(moved.flat_map(|files| files.0));
        }
    }

    for (name, files) in found {
        let Some((_, input)) = files.0.iter().find(|(part, _)| *part == Part::Input) else {
            strays.extend(files.0.into_iter().map(|(_, entry)| entry));
            continue;
        };
        let name = if stored.contains_key(&name) { input.name.clone() } else { name };
        stored.entry(name).or_default().0.extend(files.0);
    }
    strays
}

fn case_of(name: String, files: &Files, folder: &Path, table: &JudgeTable) -> Result<Case> {
    if let Some((entry, fault)) = files.0.iter().find_map(|(_, entry)| Some((entry, entry.fault?)))
    {
        return Ok(broken(&name, &entry.path, fault));
    }
    let mut case = match &files.paths(Part::Input)[..] {
        [input] => {
            let answers = files.paths(Part::Answer);
            let is_from_stress = name.starts_with(STRESS_PREFIX);
            let source = Source::Stored { input: input.clone(), answers };
            Case { is_from_stress, ..Case::new(name, source) }
        }
        [first, twin, ..] => broken(&name, twin, &format!("has a twin, {}", text::short(first))),
        [] => {
            let missing = text::short(&folder.join(format!("{name}.in")));
            Case::new(name, Source::Broken(format!("there is no {missing}")))
        }
    };
    if let Some(path) = files.paths(Part::Table).first() {
        let written = read_toml(path)?;
        let own_table = table_of_case(table, &written).with_context(|| text::short(path))?;
        case.table = Some(own_table.into());
    }
    Ok(case)
}

/// The problem's `table`, overridden by what is written in a case's `.judge.toml`.
fn table_of_case(table: &JudgeTable, written: &RawTable) -> Result<JudgeTable> {
    for name in [key::GROUPS, key::OBJECTIVE] {
        ensure!(!written.contains_key(name), "{name} belongs in the problem's judge table");
    }
    table.overridden_by(&Layer::parse(written)?)
}

fn broken(name: &str, path: &Path, fault: &str) -> Case {
    Case::new(name.to_owned(), Source::Broken(format!("{} {fault}", text::short(path))))
}

fn read_recipes(path: &Path) -> Result<Vec<Recipe>> {
    let text =
        String::from_utf8_lossy(&files::read_text_up_to(path, MAX_BYTES)?).replace("\r\n", "\n");
    let mut recipes = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let expected = || {
            let line = text::clip(line, 200);
            format!("{}:{number}: expected SEED SIZE [SHAPE], found {line:?}", text::short(path))
        };
        recipes.extend(Recipe::parse(line).with_context(expected)?);
    }
    Ok(recipes)
}
