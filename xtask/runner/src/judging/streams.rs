//! Where a solver finds its input and leaves its output: in its streams, or in files of its folder.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use xtask_support::text;

use crate::problem::JudgeTable;
use crate::process::{Invocation, Program, Runner};

/// The call of a solver in an empty folder of its own. It gets no input yet.
pub fn call(runner: &Runner, program: &Program, table: &JudgeTable) -> Result<Invocation> {
    let folder = runner.empty_folder("work")?;
    let output_file = table.output_file.as_ref().map(|name| folder.join(name));
    Ok(Invocation {
        folder: Some(folder),
        output_file,
        ..Invocation::new("solver", program.clone(), table.limits)
    })
}

/// Gives the solver its input. Either way it gets a copy, so that it cannot change a fixture.
pub fn feed(call: Invocation, table: &JudgeTable, input: &Path) -> Result<Invocation> {
    let (Some(folder), Some(name)) = (&call.folder, &table.input_file) else {
        return Ok(call.with_stdin(input));
    };
    copy_content(input, &folder.join(name))
        .with_context(|| format!("cannot copy {} to {name}", text::display_path(input)))?;
    Ok(call)
}

/// Unlike `fs::copy`, this can read a pipe, and does not pass on a read-only file's permissions.
fn copy_content(from: &Path, to: &Path) -> io::Result<()> {
    let mut source = File::open(from)?;
    let mut copy = File::create(to)?;
    io::copy(&mut source, &mut copy)?;
    Ok(())
}
