//! Tests the comparison by itself: plants a slip in a finished file, and expects it to be caught if
//! it changes what the program prints.
//!
//! The variable `SLIPS_PER_PAIR` says how many such slips each pair of editions gets.

mod mutations;
mod programs;

use std::env;
use std::env::consts::EXE_EXTENSION;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use cargo_metadata::MetadataCommand;
use fastrand::Rng;
use xtask_support::judges::Edition::{self, E2015, E2018, E2021, E2024};

use self::mutations::Slip;
use self::programs::CONSTRUCTS;
use crate::emit::Plan;
use crate::expand;
use crate::finish::Drafter;
use crate::oracle::Emit;
use crate::pipeline::{self, Oversized};
use crate::project::Project;
use crate::request::{Binary, Observer, Proof, Request, Settings};
use crate::testing::Renamer;
use crate::tools::Tools;

const DEFAULT_SLIPS_PER_PAIR: usize = 4;
const SLIPS_PER_PROGRAM: usize = 4;
const CONSTRUCTS_PER_PROGRAM: usize = 4;

#[derive(Debug)]
struct Silent;

impl Observer for Silent {
    fn step(&self, _: &'static str) {}
    fn cargo_message(&self, _: &str) {}
}

#[derive(Clone, Copy, Debug)]
struct Editions {
    library: Edition,
    bundle: Edition,
}

#[test]
#[ignore = "slow"]
fn every_slip_that_changes_the_output_is_caught() {
    let slips_per_pair = match env::var("SLIPS_PER_PAIR") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => DEFAULT_SLIPS_PER_PAIR,
    };
    let programs_per_pair = slips_per_pair.div_ceil(SLIPS_PER_PROGRAM);

    let mut rng = Rng::with_seed(1);
    let mut constructs = CONSTRUCTS.iter().copied().cycle();
    let mut planted = 0;
    let mut missed = Vec::new();
    for library in [E2015, E2018, E2021, E2024] {
        for bundle in [E2018, E2021, E2024] {
            for _ in 0..programs_per_pair {
                let chosen: Vec<&str> = constructs.by_ref().take(CONSTRUCTS_PER_PROGRAM).collect();
                let source = programs::library(&chosen, &mut rng);
                match missed_slips(&source, Editions { library, bundle }, &mut rng) {
                    Ok(slips) => missed.extend(slips),
                    Err(error) => panic!("{library} to {bundle}: {error:#}\n{source}"),
                }
                planted += SLIPS_PER_PROGRAM;
            }
            // The next pair starts at another construct.
            constructs.next();
        }
    }

    println!("{} of {planted} slips were caught", planted - missed.len());
    assert!(missed.is_empty(), "{}", missed.join("\n\n"));
}

/// Bundles a program on `library`, and describes each slip that the comparison misses in it.
fn missed_slips(library: &str, editions: Editions, rng: &mut Rng) -> Result<Vec<String>> {
    let folder = tempfile::tempdir()?;
    let main = "fn main() {\n    lib::run();\n}\n";
    let crates = [("app", editions.bundle, main), ("lib", editions.library, library)];
    let project = Project::sketch(folder.path(), &crates);

    // A request has to name a package, of which nothing here reads any part.
    let metadata = MetadataCommand::new().no_deps().exec()?;
    let package = &metadata.packages[0];
    let binary = Binary {
        workspace_root: Path::new("."),
        target_folder: folder.path(),
        package,
        target: &package.targets[0],
    };
    let request = Request {
        name: "app",
        binary,
        settings: &Settings { edition: Some(editions.bundle), ..Settings::default() },
        proof: Proof::TypeCheck,
        compares: true,
        stack: 0,
        observer: &Silent,
    };

    let program = expand::load(&project, &Renamer)?;
    let tools = Tools::for_binary(&request.binary)?;
    pipeline::with_drafter(&request, &tools, &program, Oversized::Proceed, |drafter| {
        plant_slips(drafter, rng)
    })
}

/// Plants slips in a draft, one at a time, and describes each that the comparison misses.
fn plant_slips(mut drafter: Drafter, rng: &mut Rng) -> Result<Vec<String>> {
    let draft = drafter.draft()?;
    let file = &draft.file.text;
    assert!(draft.changes.is_empty(), "a false alarm in:\n{file}");

    let right_output = output_of(file, &drafter).expect("the bundle compiles");
    let changes_output = |slip: &Slip| {
        output_of(&slip.plant(file), &drafter).is_some_and(|output| output != right_output)
    };

    let mut slips = Slip::all_in(file, rng).into_iter();
    let mut missed = Vec::new();
    for _ in 0..SLIPS_PER_PROGRAM {
        let slip = slips.find(changes_output).expect("enough slips change the output");
        // A slip of the printer's would be in every text that it prints.
        let is_in_all_texts = rng.bool();
        let render = |plan: &Plan| {
            let text = drafter.fitter.render(plan).text;
            if is_in_all_texts { slip.plant(&text) } else { text }
        };

        let slipped = slip.plant(file);
        let runs = drafter.compilers.compile(&slipped, &drafter.decisions.configurations)?;
        let changes = drafter.compare(&runs, &draft.plan, &slipped, &render)?;
        if changes.is_empty() {
            missed.push(format!("{slip:#?} in:\n{file}"));
        }
    }
    Ok(missed)
}

/// What a text prints, unless it does not compile.
fn output_of(text: &str, drafter: &Drafter) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program").with_extension(EXE_EXTENSION);
    drafter.compilers.for_comparison.compile(text, Emit::File(&program)).unwrap();
    let output = Command::new(program).output().ok()?;
    Some(output.stdout)
}
