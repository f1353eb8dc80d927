//! Turns a binary and its dependencies into one source file.
//!
//! `project` asks Cargo for the crates, `expand` reads them, `reach` finds what lives, `refine`
//! asks rustc what only types can tell, and `emit` prints the result. `pipeline` and `finish` put
//! the steps in order. Nothing here prints or writes the file.

mod editions;
mod emit;
mod expand;
mod finish;
mod index;
mod judge;
mod oracle;
mod pipeline;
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
mod tools;

use std::thread;

use anyhow::{Result, bail};

pub use self::emit::{Minified, is_bundle};
use self::expand::Program;
use self::pipeline::Oversized;
pub use self::project::{CargoConfig, wrap_rustc};
pub use self::report::Bundle;
pub use self::request::{Binary, Observer, Proof, Request, Settings};
pub use self::syntax::standard::format_string_at;
use self::tools::Tools;

/// The stack size of the bundler's thread. Trees are walked recursively, and a macro that calls
/// itself a thousand times makes a tree a thousand levels deep.
const STACK_BYTES: usize = 512 << 20;

/// Makes the bundle, or says why the program cannot have one.
pub fn make(request: &Request) -> Result<Bundle> {
    on_large_stack(|| {
        pipeline::with_program(request, |tools, program| bundle(request, tools, program))
    })
}

/// The chain from `main` that keeps the item `name` in the bundle.
pub fn why(request: &Request, name: &str) -> Result<String> {
    on_large_stack(|| {
        pipeline::with_program(request, |tools, program| explain(name, request, tools, program))
    })
}

fn bundle(request: &Request, tools: &Tools, program: &Program) -> Result<Bundle> {
    pipeline::with_drafter(request, tools, program, Oversized::RefuseEarly, |drafter| {
        let mut warnings = judge::warnings::own_build(program, &tools.config, request.settings)?;
        let bundle = finish::finish(drafter)?;
        warnings.extend(bundle.warnings);
        Ok(Bundle { warnings, ..bundle })
    })
}

fn explain(name: &str, request: &Request, tools: &Tools, program: &Program) -> Result<String> {
    pipeline::with_drafter(request, tools, program, Oversized::Proceed, |mut drafter| {
        let plan = drafter.fitter.fit(&mut drafter.decisions)?;
        finish::why::explain(name, drafter.context.graph, &plan.live)
    })
}

/// Runs `work` on a thread with a stack of `STACK_BYTES`. A panic there becomes an error.
fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        match worker.join() {
            Ok(result) => result,
            Err(_) => bail!("the bundler has a fault, which the message above describes"),
        }
    })
}
