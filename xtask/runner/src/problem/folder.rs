//! Reads the cases in one folder. No file that may be a case is passed over in silence.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xtask_support::{files, text, walk};

use super::case_files::{CaseFile, Part, is_likely_case, is_lookalike, stray_pairs};
use super::cases::{Case, Recipe, STRESS_PREFIX, Source};
use super::suite::{Suite, natural_key};
use super::table::{JudgeTable, Layer, key};
use super::toml_file::{MAX_BYTES, read_toml};
use super::warning::Warning;
use crate::workspace::RawTable;

const HOW_TO_NAME: &str = "a case is NAME.in with NAME.out";

/// The files of one case, each with its part.
#[derive(Debug, Default)]
struct CaseFiles {
    files: Vec<(Part, walk::FoundFile)>,
}

type FilesByCase = BTreeMap<String, CaseFiles>;

impl CaseFiles {
    fn add(&mut self, part: Part, file: walk::FoundFile) {
        self.files.push((part, file));
    }

    fn append(&mut self, other: Self) {
        self.files.extend(other.files);
    }

    fn with_part(&self, wanted: Part) -> impl Iterator<Item = &walk::FoundFile> {
        self.files.iter().filter(move |(part, _)| *part == wanted).map(|(_, file)| file)
    }

    fn first(&self, part: Part) -> Option<&walk::FoundFile> {
        self.with_part(part).next()
    }

    fn has(&self, part: Part) -> bool {
        self.first(part).is_some()
    }

    fn paths(&self, part: Part) -> Vec<PathBuf> {
        self.with_part(part).map(|file| file.path.clone()).collect()
    }
}

impl Suite {
    /// The cases at any depth below `folder`. `table` is that of their problem.
    pub(super) fn in_folder(folder: &Path, table: &JudgeTable) -> Result<Self> {
        let mut suite = Self::default();
        if folder.is_symlink() && !folder.exists() {
            suite.cases.push(broken(".", folder, "is a link that leads nowhere"));
        }

        let mut stored = FilesByCase::new();
        let mut generated = Vec::new();
        let mut others = Vec::new();
        for file in walk::files(folder)? {
            match (Part::of(&file.name), file.fault) {
                (Some((Part::Recipes, _)) | None, Some(fault)) => {
                    suite.cases.push(broken(&file.name, &file.path, fault));
                }
                (Some((Part::Recipes, subfolder)), None) => {
                    for recipe in read_recipes(&file.path)? {
                        generated.push(Case::listed(subfolder, recipe));
                    }
                }
                // If this file has a fault, `case_of` reports it under the name of its case.
                (Some((part, name)), _) => stored.entry(name.into()).or_default().add(part, file),
                (None, None) => others.push(file),
            }
        }

        let strays = add_cases_under_other_names(&mut stored, others);
        for (name, files) in stored {
            suite.cases.push(case_of(name, &files, folder, table)?);
        }
        suite.report_strays(&strays, folder);
        suite.cases.sort_by_cached_key(|case| natural_key(&case.name));
        suite.cases.extend(generated);
        Ok(suite)
    }

    /// Reports the files that belong to no case. A pair that is most likely a case becomes a broken
    /// case, which fails. Anything else that might be one gets a warning.
    fn report_strays(&mut self, strays: &[walk::FoundFile], folder: &Path) {
        let names: Vec<&str> = strays.iter().map(|file| file.name.as_str()).collect();
        let mut in_broken_cases = HashSet::new();
        for pair in stray_pairs(&names) {
            let name = pair[0];
            let partner = pair[1];
            if is_likely_case(&pair) {
                let reason = format!(
                    "looks like a case with {partner}, but {HOW_TO_NAME}; rename them, or move them away"
                );
                self.cases.push(broken(name, &folder.join(name), &reason));
                in_broken_cases.extend(pair);
            } else {
                let reason = format!("it may be a case with {partner}, but {HOW_TO_NAME}");
                self.warnings.push(Warning::NotRun { name: name.to_owned(), reason });
            }
        }

        for name in names {
            if is_lookalike(name) && !in_broken_cases.contains(name) {
                let reason = HOW_TO_NAME.to_owned();
                self.warnings.push(Warning::NotRun { name: name.to_owned(), reason });
            }
        }
    }
}

/// Adds the cases that are named as judges hand them out, such as `input1.txt` with `output1.txt`.
/// Returns those of `others` that belong to no case.
fn add_cases_under_other_names(
    stored: &mut FilesByCase,
    others: Vec<walk::FoundFile>,
) -> Vec<walk::FoundFile> {
    let file_names: HashSet<String> = others.iter().map(|file| file.name.clone()).collect();
    let mut found = FilesByCase::new();
    let mut strays = Vec::new();
    for file in others {
        match CaseFile::at(&file.name, |name| file_names.contains(name)) {
            Some(CaseFile { name, part }) => found.entry(name).or_default().add(part, file),
            None => strays.push(file),
        }
    }

    join_halves(stored, &mut found);

    for (name, case) in found {
        let Some(input) = case.first(Part::Input) else {
            strays.extend(case.files.into_iter().map(|(_, file)| file));
            continue;
        };
        let free_name = if stored.contains_key(&name) { input.name.clone() } else { name };
        stored.entry(free_name).or_default().append(case);
    }
    strays
}

/// Half a case under our own names may have its other half elsewhere, as `in/1.in` has `out/1.out`.
/// Moves such halves from `stored` to `found`, under the name that they have in common.
fn join_halves(stored: &mut FilesByCase, found: &mut FilesByCase) {
    let mut halves_by_common_name: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, files) in stored.iter() {
        let is_complete = files.has(Part::Input) && files.has(Part::Answer);
        if !is_complete && let Some(file) = CaseFile::at(&format!("{name}.in"), |_| false) {
            halves_by_common_name.entry(file.name).or_default().push(name.clone());
        }
    }

    for (common_name, half_names) in halves_by_common_name {
        let mut halves: Vec<&CaseFiles> = half_names.iter().map(|name| &stored[name]).collect();
        if let Some(files) = found.get(&common_name) {
            halves.push(files);
        }
        let input_count = halves.iter().filter(|files| files.has(Part::Input)).count();
        if input_count != 1 || halves.len() < 2 {
            continue;
        }

        let joined = found.entry(common_name).or_default();
        for name in half_names {
            if let Some(half) = stored.remove(&name) {
                joined.append(half);
            }
        }
    }
}

fn case_of(name: String, files: &CaseFiles, folder: &Path, table: &JudgeTable) -> Result<Case> {
    for (_, file) in &files.files {
        if let Some(fault) = file.fault {
            return Ok(broken(&name, &file.path, fault));
        }
    }

    let mut case = match &files.paths(Part::Input)[..] {
        [input] => {
            let answers = files.paths(Part::Answer);
            let is_from_stress = name.starts_with(STRESS_PREFIX);
            let source = Source::Stored { input: input.clone(), answers };
            Case { is_from_stress, ..Case::new(name, source) }
        }
        [first, second, ..] => {
            let first = text::display_path(first);
            broken(&name, second, &format!("is for the same case as {first}; rename or delete one"))
        }
        [] => {
            let missing = text::display_path(&folder.join(format!("{name}.in")));
            Case::new(name, Source::Broken(format!("there is no {missing}")))
        }
    };

    if let Some(file) = files.first(Part::Table) {
        let written = read_toml(&file.path)?;
        let own_table =
            table_of_case(table, &written).with_context(|| text::display_path(&file.path))?;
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
    Case::new(name.to_owned(), Source::Broken(format!("{} {fault}", text::display_path(path))))
}

fn read_recipes(path: &Path) -> Result<Vec<Recipe>> {
    let bytes = files::read_text_up_to(path, MAX_BYTES)?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let mut recipes = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let recipe = Recipe::parse(line).with_context(|| {
            let line = text::clip(line, 200);
            format!(
                "{}:{number}: expected SEED SIZE [SHAPE], found {line:?}",
                text::display_path(path)
            )
        })?;
        if let Some(recipe) = recipe {
            recipes.push(recipe);
        }
    }
    Ok(recipes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The suite of a folder that has these files, all empty.
    fn suite_of(names: &[&str]) -> Suite {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        Suite::in_folder(folder.path(), &JudgeTable::default()).unwrap()
    }

    #[test]
    fn the_files_of_a_case_are_paired_across_folders_and_namings() {
        let suite =
            suite_of(&["10.in", "10.out", "in/2.in", "out/2.out", "input3.txt", "output3.txt"]);
        let names: Vec<&str> = suite.cases.iter().map(|case| case.name.as_str()).collect();
        assert_eq!(names, ["2", "3", "10"]);
        for case in &suite.cases {
            assert!(matches!(&case.source, Source::Stored { answers, .. } if answers.len() == 1));
        }
    }

    #[test]
    fn a_likely_case_fails_and_a_doubtful_one_gets_a_warning() {
        let suite = suite_of(&["1.dat", "1.sol", "graph2.txt", "tree2.txt", "notes.md"]);
        assert!(matches!(suite.cases[..], [Case { source: Source::Broken(_), .. }]));
        assert!(
            matches!(&suite.warnings[..], [Warning::NotRun { name, .. }] if name == "graph2.txt")
        );
    }
}
