//! Runs the steps that come before the first draft of the file, in their order.
//!
//! Each step borrows the results of the earlier ones. So the functions here cannot return what they
//! have made, and pass it to a closure instead.

use std::thread;

use anyhow::Result;
use xtask_support::judges::Edition;

use crate::emit::Linker;
use crate::expand::{self, Program};
use crate::finish::{Compilers, Drafter, Fitter, refusals};
use crate::judge::target::rustc_like_judges;
use crate::procedural::Host;
use crate::project::{CrateId, Project};
use crate::reach::{Choices, Graph, Machine};
use crate::refine::{self, Context, Decisions, Original, Prober};
use crate::request::Request;
use crate::tools::Tools;

/// What to do with a program that is far over the size limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Oversized {
    /// Refuse it before rustc is asked about it, which could take long.
    RefuseEarly,
    Proceed,
}

/// Asks Cargo for the crates, reads them, and passes the program to `work`.
pub fn with_program<T>(
    request: &Request,
    work: impl FnOnce(&Tools, &Program) -> Result<T>,
) -> Result<T> {
    let Request { binary, settings, observer, .. } = request;

    observer.step("asking Cargo");
    let tools = Tools::for_binary(binary)?;
    let macro_host = Host::new(&tools.rustc, &tools.cache);
    let find_hang = |project: &Project| match expand::load(project, &macro_host) {
        Ok(program) => refusals::ensure_no_hang(&program),
        // Any other error is reported when the crates are read below.
        Err(_) => Ok(()),
    };
    let host = tools.rustc.version_field("host")?;
    let project =
        Project::discover(binary, settings, (&tools.config, host), *observer, &find_hang)?;

    observer.step("reading the crates");
    let program = expand::load(&project, &macro_host)?;
    work(&tools, &program)
}

/// Finds the code that `main` reaches, picks the edition, and passes a drafter to `work`.
pub fn with_drafter<T>(
    request: &Request,
    tools: &Tools,
    program: &Program,
    oversized: Oversized,
    work: impl FnOnce(Drafter) -> Result<T>,
) -> Result<T> {
    let settings = request.settings;
    let project = program.index.project;

    let rustc = rustc_like_judges(&tools.rustc, program, &tools.config, settings)?;
    let machine = Machine::new(&rustc.ask_cached("--print=cfg", &tools.cache)?, &project.switches);
    let graph = Graph::new(program, machine, settings.system);
    let linker = Linker::new(&graph);
    let context = Context::new(&linker);

    let live_by_names = graph.reach(&Choices::default());
    let original = Original::new(&context, &rustc, &tools.cache);
    original.cover(&context.inlined_crates(&live_by_names));

    let prober = Prober::new(context, &rustc, &tools.cache, &original)?;
    let fitter = Fitter::new(request, &prober);
    let mut decisions =
        Decisions::new(provisional_edition(&context), original.usual_configurations());

    thread::scope(|scope| {
        // The original is compiled in the background of all that follows.
        if request.compares {
            scope.spawn(|| original.prepare());
        }
        if oversized == Oversized::RefuseEarly {
            fitter.refuse_if_far_too_large(&decisions)?;
        }

        request.observer.step("resolving calls");
        let live = refine::learn_calls_with_cache(&prober, &mut decisions)?;
        let on_judge = refusals::ensure_plain_rust(&context, &live)?;

        let edition = settings.edition_for(newest_edition(project, &context.inlined_crates(&live)));
        log::debug!("bundling as edition {edition}");
        decisions.set_edition(edition);

        let compilers = Compilers::new(request, &context, tools, &rustc, edition, &on_judge)?;
        work(Drafter::new(request, &prober, compilers, fitter, decisions))
    })
}

/// The edition to probe in while it is not known which crates are inlined. All crates that have
/// been read compile in the newest of their editions.
fn provisional_edition(context: &Context) -> Edition {
    let Context { project, index, .. } = *context;
    let read: Vec<CrateId> = project.ids().filter(|&id| index.root(id).is_some()).collect();
    newest_edition(project, &read).max(Edition::E2018)
}

fn newest_edition(project: &Project, crates: &[CrateId]) -> Edition {
    crates.iter().map(|&id| project[id].edition).max().unwrap_or(Edition::E2015)
}
