//! Fits the live code to the size limit, has rustc take the file, and holds it to the original.

mod compilers;
mod draft;
pub mod explain;
mod fit;
pub mod refusals;

use anyhow::Result;

pub use self::compilers::Compilers;
use self::draft::Draft;
pub use self::draft::Drafter;
pub use self::fit::Fitter;
use crate::emit;
use crate::judge::{system, toolchain, warnings};
use crate::reach::Machine;
use crate::refine::{self, Change, Fault};
use crate::report::{Bundle, Crates};
use crate::syntax::NodeId;

/// A bundle, with the places where it still differs from the original.
type Attempt<'a> = Result<(Bundle, Vec<Change<'a>>)>;

/// Makes drafts, each with more code as it was written, until one has no fault. If none does, the
/// program is refused.
pub fn finish(mut drafter: Drafter) -> Result<Bundle> {
    let graph = drafter.prober.graph;
    let program = graph.program;
    if drafter.request.compares {
        let live = drafter.decisions.live(graph);
        let settings = drafter.request.settings;
        refine::ensure_no_location_is_read(drafter.prober, &drafter.decisions, &live)?;
        refine::settle_unseen_sites(drafter.prober, &mut drafter.decisions, &live, settings)?;
    }

    let first = attempt(&mut drafter);
    let Some(mut suspects) = suspects_in(&first) else { return Ok(first?.0) };
    let place = suspects.first().map_or(program.node(graph.main()), |&id| program.tree.node(id));
    let mut failure = first;
    while let Some(what) = refine::fall_back(graph, &mut drafter.decisions, &suspects) {
        let next = attempt(&mut drafter);
        match (suspects_in(&next), next) {
            (None, Ok((mut bundle, _))) => {
                let place = program.sources.place(place.first().origin);
                bundle.notes.push(format!(
                    "{place}: the bundler could not shorten this rightly, and kept {what} as written"
                ));
                return Ok(bundle);
            }
            (None, Err(_)) => break,
            (Some(more), next) => {
                suspects = more;
                // A difference in a file that compiles tells more than an error does.
                if failure.is_err() && next.is_ok() {
                    failure = next;
                }
            }
        }
    }
    let (_, changes) = failure?;
    Err(refusals::for_changes(program, &changes))
}

/// The nodes at which the bundler broke an attempt. `None` if it is right, or the fault is not ours.
fn suspects_in(attempt: &Attempt) -> Option<Vec<NodeId>> {
    match attempt {
        Ok((_, changes)) if changes.is_empty() => None,
        Ok((_, changes)) => Some(changes.iter().map(|it| it.node.id).collect()),
        Err(error) => error.downcast_ref::<Fault>()?.suspects.clone(),
    }
}

/// Makes a draft, and holds it to what the judge has.
fn attempt<'a>(drafter: &mut Drafter<'a>) -> Attempt<'a> {
    let Draft { plan, file, executable, changes, too_new } = drafter.draft()?;
    let (graph, settings) = (drafter.prober.graph, drafter.request.settings);
    let project = graph.program.index.project;
    system::ensure_it_has(settings, graph, &plan.live)?;
    if settings.system.is_some() && Machine::OF_SYSTEM.split(' ').any(|it| file.text.contains(it)) {
        let (printed, rustc) = refine::expanded(drafter.prober, &drafter.decisions, &plan.live);
        system::ensure_it_compiles(settings, graph, &printed, &rustc)?;
    }
    let on_judge = refusals::ensure_plain_rust(graph, &plan.live)?;
    let inlined = emit::inlined_crates(graph.program, &plan.live);

    let too_old = settings.judge.iter().filter(|it| !toolchain::has_edition(it, plan.edition));
    let warnings = too_old
        .map(|it| format!("{} has rustc {}, which lacks edition 2024", it.name, it.release()))
        .chain(warnings::split_types(project, &on_judge, &inlined))
        .chain(warnings::newer_than_judges(project, &on_judge))
        .chain(too_new);
    let bundle = Bundle {
        source: file.text,
        executable,
        edition: plan.edition,
        minified: drafter.fitter.minified,
        rustc: drafter.compilers.release()?.to_owned(),
        crates: Crates::new(project, &on_judge, &inlined),
        warnings: warnings.collect(),
        notes: Vec::new(),
        files: graph
            .program
            .sources
            .paths()
            .map(Into::into)
            .chain(graph.program.included.clone())
            .collect(),
    };
    Ok((bundle, changes))
}
