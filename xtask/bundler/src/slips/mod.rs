//! Tests the comparison by itself: plants a slip in a finished file, and expects it to be caught if it
//! changes what the program prints.
//!
//! `SLIPS_PER_PAIR` is how many such slips each pair of editions gets.

mod mutations;
mod programs;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use cargo_metadata::MetadataCommand;
use fastrand::Rng;
use xtask_support::judges::Edition::{self, E2015, E2018, E2021, E2024};

use self::mutations::Slip;
use self::programs::CONSTRUCTS;
use crate::finish::Drafter;
use crate::oracle::Emit;
use crate::project::Project;
use crate::testing::Renamer;
use crate::{Binary, Observer, Proof, Request, Settings, Tools, expand, prepare};

const SLIPS_PER_PROGRAM: usize = 4;
const CONSTRUCTS_PER_PROGRAM: usize = 4;

struct Silent;

impl Observer for Silent {
    fn step(&self, _: &'static str) {}
    fn cargo_says(&self, _: &str) {}
}

#[test]
#[ignore = "slow"]
fn every_slip_that_changes_the_output_is_caught() {
    let per_pair = std::env::var("SLIPS_PER_PAIR").map_or(4, |count| count.parse().unwrap());
    let mut rng = Rng::with_seed(1);
    let mut constructs = CONSTRUCTS.iter().copied().cycle();
    let mut missed = Vec::new();
    let mut planted = 0;
    for library in [E2015, E2018, E2021, E2024] {
        for bundle in [E2018, E2021, E2024] {
            for _ in 0..usize::div_ceil(per_pair, SLIPS_PER_PROGRAM) {
                let chosen = Vec::from_iter(constructs.by_ref().take(CONSTRUCTS_PER_PROGRAM));
                let source = programs::library(&chosen, &mut rng);
                let result =
                    with_drafter(&source, [library, bundle], |it| plant_slips(it, &mut rng));
                missed.extend(
                    result.unwrap_or_else(|error| {
                        panic!("{library} to {bundle}: {error:#}\n{source}")
                    }),
                );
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
fn plant_slips(mut drafter: Drafter, rng: &mut Rng) -> Result<Vec<String>> {
    let draft = drafter.draft()?;
    let file = &draft.file.text;
    assert!(draft.changes.is_empty(), "a false alarm in:\n{file}");
    let right = output_of(file, &drafter).expect("the bundle compiles");

    let mut slips = Slip::all_in(file, rng).into_iter();
    let mut missed = Vec::new();
    for _ in 0..SLIPS_PER_PROGRAM {
        let changes_output =
            |slip: &Slip| output_of(&slip.plant(file), &drafter).is_some_and(|it| it != right);
        let slip = slips.find(changes_output).expect("enough slips change the output");
        // A slip of the printer's would be in every text that it prints.
        let is_in_all_texts = rng.bool();
        let render = |plan: &_| {
            let text = drafter.fitter.render(plan).text;
            if is_in_all_texts { slip.plant(&text) } else { text }
        };
        let slipped = slip.plant(file);
        let runs = drafter.compilers.compile(&slipped, &drafter.decisions.configurations)?;
        if drafter.compare(&runs, &draft.plan, &slipped, &render)?.is_empty() {
            missed.push(format!("{slip:#?} in:\n{file}"));
        }
    }
    Ok(missed)
}

/// What a text prints, unless it does not compile.
fn output_of(text: &str, drafter: &Drafter) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program").with_extension(std::env::consts::EXE_EXTENSION);
    drafter.compilers.own.compile(text, Emit::File(&program)).unwrap();
    Some(Command::new(program).output().ok()?.stdout)
}

fn with_drafter<T>(
    library: &str,
    [written_in, edition]: [Edition; 2],
    work: impl FnOnce(Drafter) -> Result<T>,
) -> Result<T> {
    let folder = tempfile::tempdir()?;
    let main = "fn main() {\n    lib::run();\n}\n";
    let project =
        Project::sketch(folder.path(), &[("app", edition, main), ("lib", written_in, library)]);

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
        settings: &Settings { edition: Some(edition), ..Settings::default() },
        proof: Proof::TypeCheck,
        compares: true,
        stack: 0,
        observer: &Silent,
    };
    let program = expand::load(&project, &Renamer)?;
    prepare(
        &request,
        &Tools::of(&request.binary)?,
        &program,
        |_, _| Ok(()),
        |drafter, _| work(drafter),
    )
}
