//! Makes the cases of a problem of Library Checker, and holds them to the hashes that it publishes.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use xtask_support::{files, text};

use super::builder::Builder;
use super::store::ProgramFolder;
use crate::judging::{GENERATION_LIMITS, output_of};
use crate::problem::{LibraryProblem, Role};
use crate::process::{Invocation, Program, Runner};

impl Builder<'_> {
    /// Does nothing if the cases are as they were made.
    pub fn make_cases(&self, problem: &LibraryProblem) -> Result<()> {
        let LibraryProblem { name, info, sources, tree, .. } = problem;
        let home = ProgramFolder::at(tree.parent().unwrap_or(tree).to_owned());
        let _turn = self.take_turn(home.path())?;
        let cases = Vec::from_iter(
            info.tests.iter().flat_map(|tests| tests.cases().map(move |case| (&tests.name, case))),
        );
        let stamps = || {
            let names = cases
                .iter()
                .flat_map(|(_, (_, case))| ["in", "out"].map(|it| format!("{case}.{it}")));
            files::digest(&Vec::from_iter(names.map(|it| files::stamp(&problem.case_file(&it)))))
                .to_string()
        };
        let record = tree.join("made");
        if fs::read_to_string(&record).is_ok_and(|it| it == stamps()) {
            return Ok(());
        }

        (self.listener)(&format!("generating the {} of {name}", text::count(cases.len(), "case")));
        home.make(tree)?;
        sources.iter().try_for_each(|(path, content)| files::write(&tree.join(path), content))?;
        let hashes =
            sources.get(&problem.place.join("hash.json")).context("it has no hash.json")?;
        let hashes: HashMap<String, String> =
            serde_json::from_slice(hashes).context("hash.json")?;
        let keep = |file: &str, content: Vec<u8>| {
            // A program on Windows ends its lines with CRLF, and the hashes are of LF.
            let content = if cfg!(windows) { files::with_lf(content) } else { content };
            ensure!(
                hashes.get(file) == Some(&files::sha256(&content)),
                "{file} of {name} is not as its hash.json says; its sources have changed, or the compiler makes another"
            );
            files::write(&problem.case_file(file), &content)
        };
        let build = |path: &str| -> Result<Program> {
            let home = ProgramFolder::at(tree.join("programs").join(path));
            self.foreign(&problem.program(path), &home)?.program().cloned()
        };
        let paths = info
            .tests
            .iter()
            .filter(|it| !it.name.ends_with(".in"))
            .map(|it| format!("gen/{}", it.name));
        let mut paths = Vec::from_iter(paths.chain([MODEL.to_owned()]));
        paths.sort();
        paths.dedup();
        let programs = paths.par_iter().with_max_len(1).map(|path| Ok((&**path, build(path)?)));
        let programs: HashMap<&str, Program> = programs.collect::<Result<_>>()?;

        cases.par_iter().with_max_len(1).try_for_each(|(generator, (number, case))| {
            let (input, answer) = (format!("{case}.in"), format!("{case}.out"));
            let content = match programs.get(&*format!("gen/{generator}")) {
                Some(program) => printed(Role::Generate, program.with([number.to_string()]), None),
                None => files::read(&tree.join(&problem.place).join("gen").join(&input)),
            };
            keep(&input, content.with_context(|| format!("cannot make {input} of {name}"))?)?;
            let model = programs[MODEL].clone();
            let content = printed(Role::Reference, model, Some(&problem.case_file(&input)));
            keep(&answer, content.with_context(|| format!("cannot make {answer} of {name}"))?)
        })?;
        files::write(&record, stamps().as_bytes())
    }
}

/// The solution that gives the answers.
const MODEL: &str = "sol/correct.cpp";

fn printed(role: Role, program: Program, input: Option<&Path>) -> Result<Vec<u8>> {
    let call = Invocation::new(role.noun(), program, GENERATION_LIMITS);
    let call = Invocation { stdin: input.map(Into::into), ..call };
    Runner::with(|runner| files::read(&output_of(runner, role, call)?))
}
