//! Makes the inputs and answers that a standard package lacks, by running its own programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use roxmltree::Node;
use xtask_runner::build::{Builder, ProgramFolder};
use xtask_runner::judging::{GENERATION_LIMITS, output_of, streams};
use xtask_runner::problem::{Foreign, JudgeTable, Language, Role};
use xtask_runner::process::{Invocation, Program, Runner};
use xtask_support::{files, text};

use super::source::{Source, TESTLIB, main_solution};
use super::testset::Test;
use super::xml::elements;
use crate::import::archive::Archive;
use crate::import::generation::Generation;

/// A program of the package that has to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ProgramId<'a> {
    MainSolution,
    Generator(&'a str),
}

/// The tests whose files have to be made.
#[derive(Debug)]
struct Plan<'a> {
    /// The tests that lack an input, by the command that makes it, such as `gen 10 5`.
    by_command: BTreeMap<&'a str, Vec<&'a Test<'a>>>,
    without_answer: Vec<&'a Test<'a>>,
}

/// Adds to the archive each input that it lacks, and each answer unless the problem is interactive.
pub fn run(
    generation: &dyn Generation,
    archive: &mut Archive,
    problem: Node,
    tests: &[Test],
    table: &JudgeTable,
) -> Result<()> {
    let plan = Plan::new(archive, tests, table)?;
    let sources = plan.sources(problem, table)?;
    let folder = archive.scratch_in(&generation.builder().store()?)?;
    unpack(archive, &plan.needed_files(problem, &sources), &folder)?;

    generation.announce(&format!("building {}", text::count(sources.len(), "program")));
    let programs = build_all(&generation.builder(), &sources, &folder)?;

    let new_files = plan.new_files();
    for name in &new_files {
        files::usable_name(name)?;
    }
    generation.announce(&format!("generating {}", text::count(new_files.len(), "file")));
    let count_finished = generation.start_files(new_files.len());

    plan.by_command.par_iter().try_for_each(|(command, tests)| {
        let name = generator_name(command);
        let arguments = command.split_whitespace().skip(1).map(str::to_owned);
        let generator = programs[&ProgramId::Generator(name)].with(arguments);
        Runner::with(|runner| make_inputs(runner, generator, tests, &folder))
            .with_context(|| format!("`{command}`"))?;
        count_finished(tests.len());
        anyhow::Ok(())
    })?;

    plan.without_answer.par_iter().try_for_each(|test| {
        let solution = &programs[&ProgramId::MainSolution];
        let input = folder.join(&test.input);
        let answer = Runner::with(|runner| make_answer(runner, solution, table, &input));
        count_finished(1);
        let answer = answer.with_context(|| format!("cannot make {}", test.answer))?;
        files::write(&folder.join(&test.answer), &answer)
    })?;

    for name in new_files {
        archive.add_file(folder.join(name), name.to_owned());
    }
    Ok(())
}

impl<'a> Plan<'a> {
    fn new(archive: &Archive, tests: &'a [Test<'a>], table: &JudgeTable) -> Result<Self> {
        let needs_answers = table.interactive != Some(true);
        let mut plan = Self { by_command: BTreeMap::new(), without_answer: Vec::new() };
        for test in tests {
            if !archive.has(&test.input) {
                let command = test.attribute("cmd").unwrap_or_default();
                ensure!(
                    !command.trim().is_empty(),
                    "{} is missing, and no generator makes it; use a full package",
                    test.input
                );
                plan.by_command.entry(command).or_default().push(test);
            }
            if needs_answers && !archive.has(&test.answer) {
                plan.without_answer.push(test);
            }
        }
        Ok(plan)
    }

    /// The sources of the programs that have to run.
    fn sources(
        &self,
        problem: Node,
        table: &JudgeTable,
    ) -> Result<BTreeMap<ProgramId<'a>, Source>> {
        let mut sources = BTreeMap::new();
        for command in self.by_command.keys() {
            let name = generator_name(command);
            sources.insert(ProgramId::Generator(name), find_generator(problem, name)?);
        }

        if !self.without_answer.is_empty() {
            ensure!(
                table.passes == 1,
                "the answers of a run-twice problem cannot be generated; use its full package"
            );
            let solution = main_solution(problem)
                .context("it has no solution tagged main to give the answers")?;
            sources.insert(ProgramId::MainSolution, Source::of(solution)?);
        }
        Ok(sources)
    }

    /// The files that are read while the programs are built and run.
    fn needed_files(&self, problem: Node, sources: &BTreeMap<ProgramId, Source>) -> Vec<String> {
        let mut names = Vec::new();
        for resource in elements(problem, "files/resources/file") {
            if let Some(path) = resource.attribute("path") {
                names.push(path.to_owned());
            }
        }
        names.push(TESTLIB.to_owned());
        names.extend(self.without_answer.iter().map(|test| test.input.clone()));
        names.extend(sources.values().map(|source| source.path.clone()));
        names
    }

    /// The paths in the package of the files that will be made.
    fn new_files(&self) -> Vec<&'a str> {
        let inputs = self.by_command.values().flatten().map(|test| test.input.as_str());
        let answers = self.without_answer.iter().map(|test| test.answer.as_str());
        inputs.chain(answers).collect()
    }
}

fn generator_name(command: &str) -> &str {
    command.split_whitespace().next().unwrap_or_default()
}

fn find_generator(problem: Node, name: &str) -> Result<Source> {
    for executable in elements(problem, "files/executables/executable") {
        if let Ok(source) = Source::of(executable)
            && Path::new(&source.path).file_stem() == Some(name.as_ref())
        {
            return Ok(source);
        }
    }
    bail!("it has no generator named {name:?}")
}

/// Copies into `folder` those of the named files that the package has.
fn unpack(archive: &mut Archive, names: &[String], folder: &Path) -> Result<()> {
    for name in names {
        if !archive.has(name) {
            continue;
        }
        let mut content = Vec::new();
        archive.copy(name, &mut content)?;
        let path = folder.join(files::usable_name(name)?);
        files::write(&path, &files::with_lf(content))?;
    }
    Ok(())
}

fn build_all<'a>(
    builder: &Builder,
    sources: &BTreeMap<ProgramId<'a>, Source>,
    folder: &Path,
) -> Result<BTreeMap<ProgramId<'a>, Program>> {
    sources.par_iter().map(|(&id, source)| Ok((id, build(builder, source, folder)?))).collect()
}

fn build(builder: &Builder, source: &Source, folder: &Path) -> Result<Program> {
    // Python 2 has the same extension on disk as Python 3, and only `name` tells them apart.
    let program = match Language::of(source.name()) {
        Some(_) => Foreign::submission(&folder.join(&source.path), None),
        None => None,
    };
    let mut program = program
        .with_context(|| format!("{} is in a language that is not supported", source.path))?;
    if Language::of(&source.path) != Some(Language::Rust) {
        program.flags.push(format!("-I{}", folder.join("files").display()));
    }
    program.set_cpp_standard(source.cpp_standard);

    let build_folder = ProgramFolder::at(folder.join(".built").join(&source.path));
    let built = builder.foreign(&program, &build_folder)?;
    Ok(built.program()?.clone())
}

/// Runs a generator once. It prints its input, or else writes a file for each of several tests.
fn make_inputs(
    runner: &mut Runner,
    generator: Program,
    tests: &[&Test],
    folder: &Path,
) -> Result<()> {
    let working_folder = runner.empty_folder("work")?;
    let invocation = Invocation {
        folder: Some(working_folder.clone()),
        ..Invocation::new("generator", generator, GENERATION_LIMITS)
    };
    let stdout = output_of(runner, Role::Generate, invocation)?;

    for test in tests {
        let written = written_input(test, &working_folder);
        let has_printed = test.attribute("from-file").is_none() && stdout.metadata()?.len() > 0;
        ensure!(written.is_some() || has_printed, "it gave no input for test {}", test.number);
        let content = files::read(written.as_ref().unwrap_or(&stdout))?;
        files::write(&folder.join(&test.input), &files::with_lf(content))?;
    }
    Ok(())
}

/// The file that a generator has written for `test`, by the name that the test states or by its number.
fn written_input(test: &Test, working_folder: &Path) -> Option<PathBuf> {
    let number = test.number.to_string();
    let names = [test.attribute("from-file"), Some(&number), Some(&test.name)];
    for name in names.into_iter().flatten() {
        let may_leave_folder = name.contains(['/', '\\', ':']);
        let path = working_folder.join(name);
        if !may_leave_folder && path.is_file() {
            return Some(path);
        }
    }
    None
}

fn make_answer(
    runner: &mut Runner,
    solution: &Program,
    table: &JudgeTable,
    input: &Path,
) -> Result<Vec<u8>> {
    let invocation = streams::call(runner, solution, table)?;
    let mut invocation = streams::feed(invocation, table, input)?;
    invocation.limits = GENERATION_LIMITS;
    let output_file = invocation.output_file.clone();
    let stdout = output_of(runner, Role::Reference, invocation)?;
    files::read(&output_file.unwrap_or(stdout))
}
