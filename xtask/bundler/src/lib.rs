//! A binary and its dependencies as one source file.
//!
//! `project` asks Cargo for the crates, `expand` reads them, `reach` finds what lives, `refine`
//! asks rustc what only types can tell, and `emit` prints the result. This module and `finish`
//! put the steps in order. Nothing here prints or writes the file.

mod editions;
mod emit;
mod expand;
mod finish;
mod index;
mod judge;
mod oracle;
mod procedural;
mod project;
mod reach;
mod refine;
mod report;
mod request;
#[cfg(test)]
mod slips;
mod syntax;
#[cfg(test)]
mod testing;

use anyhow::{Result, anyhow};
use xtask_support::judges::Edition;

use self::emit::Linker;
pub use self::emit::{Minified, is_bundle};
use self::expand::Program;
use self::finish::{Compilers, Drafter, Fitter, explain, refusals};
use self::oracle::{Cache, Rustc};
use self::procedural::Host;
use self::project::Project;
pub use self::project::{CargoConfig, wrap_rustc};
use self::reach::{Choices, Graph, Machine};
use self::refine::{Decisions, Original, Prober};
pub use self::report::Bundle;
pub use self::request::{Binary, Observer, Proof, Request, Settings};
pub use self::syntax::standard::format_string_at;

/// The stack size of the bundler's thread. Trees are walked recursively, and a macro that calls
/// itself a thousand times makes a tree a thousand levels deep.
const STACK_BYTES: usize = 512 << 20;

pub fn make(request: &Request) -> Result<Bundle> {
    let finish = |drafter: Drafter, config: &CargoConfig| {
        let warnings =
            judge::warnings::own_build(drafter.prober.graph.program, config, request.settings)?;
        let mut bundle = finish::finish(drafter)?;
        bundle.warnings.splice(..0, warnings);
        Ok(bundle)
    };
    on_deep_stack(|| {
        discover_and_prepare(
            request,
            |fitter, decisions| fitter.refuse_if_far_too_large(decisions),
            finish,
        )
    })
}

/// The chain from `main` that keeps the item `name` in the bundle.
pub fn why(request: &Request, name: &str) -> Result<String> {
    let explain = |mut drafter: Drafter, _: &CargoConfig| {
        let plan = drafter.fitter.fit(&mut drafter.decisions)?;
        explain::why(name, drafter.prober.graph, &plan.live)
    };
    on_deep_stack(|| discover_and_prepare(request, |_, _| Ok(()), explain))
}

/// What the bundler runs and remembers, whichever program it is given.
struct Tools {
    config: CargoConfig,
    /// Cargo's compiler, with no flags.
    rustc: Rustc,
    cache: Cache,
}

impl Tools {
    fn of(binary: &Binary) -> Result<Self> {
        let config = CargoConfig::of(binary.workspace_root)?;
        let rustc = Rustc::new(config.rustc(), binary.workspace_root)?;
        Ok(Self { config, rustc, cache: Cache::open(binary.target_folder.join("bundle-cache")) })
    }
}

/// Asks Cargo for the crates, and goes on with `prepare`.
fn discover_and_prepare<T>(
    request: &Request,
    screen: fn(&Fitter, &Decisions) -> Result<()>,
    then: impl FnOnce(Drafter, &CargoConfig) -> Result<T>,
) -> Result<T> {
    let Request { binary, settings, observer, .. } = request;
    observer.step("asking Cargo");
    let tools = Tools::of(binary)?;
    let host = Host::new(&tools.rustc, &tools.cache);
    let find_hang = |project: &Project| {
        expand::load(project, &host).map_or(Ok(()), |it| refusals::ensure_no_hang(&it))
    };
    let machine = (&tools.config, tools.rustc.about("host")?);
    let project = Project::discover(binary, settings, machine, *observer, &find_hang)?;
    observer.step("reading the crates");
    prepare(request, &tools, &expand::load(&project, &host)?, screen, then)
}

/// Finds the code that `main` reaches, and passes the result to `then`. `screen` may refuse the
/// program before rustc is asked about it.
fn prepare<T>(
    request: &Request,
    Tools { config, rustc: plain_rustc, cache }: &Tools,
    program: &Program,
    screen: fn(&Fitter, &Decisions) -> Result<()>,
    then: impl FnOnce(Drafter, &CargoConfig) -> Result<T>,
) -> Result<T> {
    let Request { settings, observer, .. } = request;
    let project = program.index.project;
    let rustc = judge::target::rustc_like_judges(plain_rustc, program, config, settings)?;
    let machine = Machine::new(&rustc.recall("--print=cfg", cache)?, &project.switches);
    let graph = Graph::new(program, machine, settings.system);
    let linker = Linker::new(&graph);

    let reached = emit::inlined_crates(program, &graph.reach(&Choices::default()));
    let original = Original::new(program, &rustc, cache);
    original.cover(&reached);
    // Which crates are inlined is not known yet, and all of them compile in the newest edition.
    let read = project.ids().filter(|&id| program.index.root(id).is_some());
    let newest = read.map(|id| project[id].edition).fold(Edition::E2018, Edition::max);
    let prober = &Prober::new(&linker, &rustc, cache, &original)?;
    let fitter = Fitter::new(request, prober);
    let mut decisions = Decisions::new(newest, original.usual_configurations());

    std::thread::scope(|scope| {
        if request.compares {
            scope.spawn(|| original.prepare());
        }
        screen(&fitter, &decisions)?;
        observer.step("resolving calls");
        let live = refine::recall_and_learn_calls(prober, &mut decisions)?;
        let on_judge = refusals::ensure_plain_rust(&graph, &live)?;
        let inlined = emit::inlined_crates(program, &live).into_iter();
        let newest = inlined.map(|id| project[id].edition).fold(Edition::E2015, Edition::max);
        decisions.move_to(settings.edition_for(newest));
        let compilers = Compilers::new(
            request,
            prober,
            config,
            [plain_rustc, &rustc],
            decisions.edition,
            !on_judge.is_empty(),
        )?;
        then(Drafter { request, prober, compilers, fitter, decisions, age_check: None }, config)
    })
}

fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let outcome = thread.spawn_scoped(scope, work)?.join();
        outcome
            .map_err(|_| anyhow!("the bundler has a fault, which the message above describes"))?
    })
}
