//! Makes the cases of a problem of Library Checker, and checks them against the hashes that it publishes.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use xtask_support::{files, text};

use super::builder::Builder;
use super::store::ProgramFolder;
use crate::judging::{GENERATION_LIMITS, output_of};
use crate::problem::{LibraryProblem, Role};
use crate::process::{Invocation, Program, Runner};

/// The solution that gives the answers.
const MODEL_SOLUTION: &str = "sol/correct.cpp";

/// A case that is to be made.
#[derive(Debug)]
struct PlannedCase {
    /// The path of its generator in the problem's folder. If it ends with `.in`, the input is stored.
    generator: String,
    /// The generator's argument.
    number: u16,
    input_name: String,
    answer_name: String,
}

/// Makes the cases of one problem, once its programs are built.
#[derive(Debug)]
struct CaseMaker<'a> {
    problem: &'a LibraryProblem,
    /// The generators and the model solution, by their paths.
    programs: HashMap<String, Program>,
    /// The published SHA-256 of each file, by its name.
    hashes: HashMap<String, String>,
}

impl Builder<'_> {
    /// Does nothing if the cases are as they were made.
    pub fn make_cases(&self, problem: &LibraryProblem) -> Result<()> {
        let LibraryProblem { name, sources, tree, .. } = problem;
        let versions = ProgramFolder::at(tree.parent().unwrap_or(tree).to_owned());
        let _lock = self.lock(versions.path())?;
        let cases = planned_cases(problem);
        let record = tree.join("made");
        if fs::read_to_string(&record).is_ok_and(|last| last == digest_of_stamps(problem, &cases)) {
            return Ok(());
        }

        (self.listener)(&format!("generating the {} of {name}", text::count(cases.len(), "case")));
        versions.make(tree)?;
        for (path, content) in sources {
            files::write(&tree.join(path), content)?;
        }
        let hashes =
            sources.get(&problem.place.join("hash.json")).context("it has no hash.json")?;
        let hashes = serde_json::from_slice(hashes).context("hash.json")?;
        let programs = self.build_library_programs(problem)?;

        let maker = CaseMaker { problem, programs, hashes };
        cases.par_iter().with_max_len(1).try_for_each(|case| maker.make(case))?;
        files::write(&record, digest_of_stamps(problem, &cases).as_bytes())
    }

    /// Builds the generators and the model solution, in parallel.
    fn build_library_programs(&self, problem: &LibraryProblem) -> Result<HashMap<String, Program>> {
        let mut paths = BTreeSet::from([MODEL_SOLUTION.to_owned()]);
        for tests in &problem.info.tests {
            if !tests.name.ends_with(".in") {
                paths.insert(format!("gen/{}", tests.name));
            }
        }
        let paths: Vec<String> = paths.into_iter().collect();

        let programs = paths.into_par_iter().with_max_len(1).map(|path| {
            let folder = ProgramFolder::at(problem.tree.join("programs").join(&path));
            let built = self.foreign(&problem.program(&path), &folder)?;
            Ok((path, built.program()?.clone()))
        });
        programs.collect()
    }
}

impl CaseMaker<'_> {
    fn make(&self, case: &PlannedCase) -> Result<()> {
        let PlannedCase { input_name, answer_name, .. } = case;
        let name = &self.problem.name;

        let input =
            self.input(case).with_context(|| format!("cannot make {input_name} of {name}"))?;
        let input_path = self.check_and_write(input_name, input)?;

        let model = self.programs[MODEL_SOLUTION].clone();
        let answer = stdout_of(Role::Reference, model, Some(&input_path))
            .with_context(|| format!("cannot make {answer_name} of {name}"))?;
        self.check_and_write(answer_name, answer)?;
        Ok(())
    }

    fn input(&self, case: &PlannedCase) -> Result<Vec<u8>> {
        if let Some(generator) = self.programs.get(&case.generator) {
            return stdout_of(Role::Generate, generator.with([case.number.to_string()]), None);
        }
        let folder = self.problem.tree.join(&self.problem.place);
        files::read(&folder.join("gen").join(&case.input_name))
    }

    /// Writes a file of a case if it has the published hash, and returns its path.
    fn check_and_write(&self, file_name: &str, content: Vec<u8>) -> Result<PathBuf> {
        // A program on Windows ends its lines with CRLF, and the hashes are of LF.
        let content = if cfg!(windows) { files::with_lf(content) } else { content };
        ensure!(
            self.hashes.get(file_name) == Some(&files::sha256(&content)),
            "{file_name} of {} is not as its hash.json says; \
             undo any changes to your copy of Library Checker, or name another compiler in CXX",
            self.problem.name
        );
        let path = self.problem.case_file(file_name);
        files::write(&path, &content)?;
        Ok(path)
    }
}

fn planned_cases(problem: &LibraryProblem) -> Vec<PlannedCase> {
    let mut cases = Vec::new();
    for tests in &problem.info.tests {
        for (number, name) in tests.cases() {
            cases.push(PlannedCase {
                generator: format!("gen/{}", tests.name),
                number,
                input_name: format!("{name}.in"),
                answer_name: format!("{name}.out"),
            });
        }
    }
    cases
}

/// Changes whenever a file of the cases is changed or removed.
fn digest_of_stamps(problem: &LibraryProblem, cases: &[PlannedCase]) -> String {
    let mut stamps = Vec::new();
    for case in cases {
        stamps.push(files::stamp(&problem.case_file(&case.input_name)));
        stamps.push(files::stamp(&problem.case_file(&case.answer_name)));
    }
    files::digest(&stamps).to_string()
}

fn stdout_of(role: Role, program: Program, input: Option<&Path>) -> Result<Vec<u8>> {
    let mut call = Invocation::new(role.noun(), program, GENERATION_LIMITS);
    call.stdin = input.map(Path::to_owned);
    Runner::with(|runner| files::read(&output_of(runner, role, call)?))
}
