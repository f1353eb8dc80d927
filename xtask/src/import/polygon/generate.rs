//! Makes the inputs and answers that a standard package lacks, by running its own programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use roxmltree::Node;
use xtask_runner::build::ProgramFolder;
use xtask_runner::judging::{GENERATION_LIMITS, output_of, streams};
use xtask_runner::problem::{Foreign, JudgeTable, Language, Role};
use xtask_runner::process::{Invocation, Program, Runner};
use xtask_support::{files, text};

use super::parts::{Source, Test, main_solution, source_of};
use super::xml::at;
use crate::import::archive::Archive;
use crate::import::generation::Generation;

/// Adds to the archive each input that it lacks, and each answer unless the problem is interactive.
pub fn run(
    generation: &dyn Generation,
    archive: &mut Archive,
    problem: Node,
    tests: &[Test],
    table: &JudgeTable,
) -> Result<()> {
    let mut commands: BTreeMap<&str, Vec<&Test>> = BTreeMap::new();
    for test in tests.iter().filter(|it| !archive.has(&it.input)) {
        let command = test.attribute("cmd").filter(|it| !it.trim().is_empty());
        let missing = || format!("{} is missing, and no generator makes it", test.input);
        commands.entry(command.with_context(missing)?).or_default().push(test);
    }
    let unanswered = Vec::from_iter(
        tests.iter().filter(|it| table.interactive != Some(true) && !archive.has(&it.answer)),
    );

    let mut sources = BTreeMap::new();
    for name in commands.keys().filter_map(|it| it.split_whitespace().next()) {
        let mut all = at(problem, "files/executables/executable")
            .into_iter()
            .filter_map(|it| source_of(it).ok());
        let source = all.find(|it| Path::new(&it.path).file_stem() == Some(name.as_ref()));
        sources.insert(
            Some(name),
            source.with_context(|| format!("it has no generator named {name:?}"))?,
        );
    }
    if !unanswered.is_empty() {
        ensure!(
            table.passes == 1,
            "the answers of a run-twice problem cannot be generated; use its full package"
        );
        let main =
            main_solution(problem).context("it has no solution tagged main to give the answers")?;
        sources.insert(None, source_of(main)?);
    }
    let folder = archive.scratch_in(&generation.builder().store()?)?;
    let resources =
        at(problem, "files/resources/file").into_iter().filter_map(|it| it.attribute("path"));
    let given = unanswered.iter().map(|it| it.input.as_str());
    for name in resources
        .chain(["files/testlib.h"])
        .chain(given)
        .chain(sources.values().map(|it| &*it.path))
    {
        if archive.has(name) {
            let mut content = Vec::new();
            archive.copy(name, &mut content)?;
            files::write(&folder.join(files::usable_name(name)?), &files::with_lf(content))?;
        }
    }

    generation.announce(&format!("building {}", text::count(sources.len(), "program")));
    let programs: BTreeMap<_, Program> = {
        let builder = generation.builder();
        let build = |(&name, source): (&Option<_>, &Source)| {
            // Python 2 has the same extension on disk as Python 3, and only `name` tells them apart.
            let program = match Language::of(source.name()) {
                Some(_) => Foreign::submission(&folder.join(&source.path), None),
                None => None,
            };
            let mut program = program.with_context(|| {
                format!("{} is in a language that is not supported", source.path)
            })?;
            if Language::of(&source.path) != Some(Language::Rust) {
                program.flags.push(format!("-I{}", folder.join("files").display()));
            }
            program.set_cpp_standard(source.cpp_standard);
            let built = builder
                .foreign(&program, &ProgramFolder::at(folder.join(".built").join(&source.path)))?;
            Ok((name, built.program()?.clone()))
        };
        sources.par_iter().map(build).collect::<Result<_>>()?
    };

    let inputs = commands.values().flatten().map(|it| &it.input);
    let made = Vec::from_iter(inputs.chain(unanswered.iter().map(|it| &it.answer)).cloned());
    made.iter().try_for_each(|it| files::usable_name(it).map(drop))?;
    generation.announce(&format!("generating {}", text::count(made.len(), "file")));
    let count_files = generation.start_files(made.len());
    commands.par_iter().try_for_each(|(command, tests)| {
        let mut words = command.split_whitespace();
        let generator = programs[&words.next()].with(words.map(str::to_owned));
        Runner::with(|runner| make_inputs(runner, generator, tests, &folder))
            .with_context(|| format!("`{command}`"))?;
        count_files(tests.len());
        anyhow::Ok(())
    })?;
    unanswered.par_iter().try_for_each(|test| {
        let answer = Runner::with(|runner| {
            files::read(&answer(runner, &programs[&None], table, &folder.join(&test.input))?)
        });
        count_files(1);
        files::write(
            &folder.join(&test.answer),
            &answer.with_context(|| format!("cannot make {}", test.answer))?,
        )
    })?;
    made.into_iter().for_each(|name| archive.add_file(folder.join(&name), name));
    Ok(())
}

/// A generator prints its input, or else writes a file for each of several tests.
fn make_inputs(
    runner: &mut Runner,
    generator: Program,
    tests: &[&Test],
    folder: &Path,
) -> Result<()> {
    let work = runner.empty_folder("work")?;
    let call = Invocation {
        folder: Some(work.clone()),
        ..Invocation::new("generator", generator, GENERATION_LIMITS)
    };
    let printed = output_of(runner, Role::Generate, call)?;
    for test in tests {
        let named = test.attribute("from-file");
        let names = named
            .map(str::to_owned)
            .into_iter()
            .chain([test.number.to_string(), test.name.clone()]);
        let written = names
            .filter(|it| !it.contains(['/', '\\', ':']))
            .map(|it| work.join(it))
            .find(|it| it.is_file());
        let has_printed = named.is_none() && printed.metadata()?.len() > 0;
        ensure!(written.is_some() || has_printed, "it gave no input for test {}", test.number);
        let content = files::read(written.as_ref().unwrap_or(&printed))?;
        files::write(&folder.join(&test.input), &files::with_lf(content))?;
    }
    Ok(())
}

fn answer(
    runner: &mut Runner,
    main: &Program,
    table: &JudgeTable,
    input: &Path,
) -> Result<PathBuf> {
    let call = streams::feed(streams::call(runner, main, table)?, table, input)?;
    let written = call.output_file.clone();
    let printed =
        output_of(runner, Role::Reference, Invocation { limits: GENERATION_LIMITS, ..call })?;
    Ok(written.unwrap_or(printed))
}
