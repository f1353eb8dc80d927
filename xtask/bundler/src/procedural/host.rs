//! Has rustc run the driver on a batch of requests, and reads its answers.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use xtask_support::judges::Edition;
use xtask_support::line_reader::{LineReader, NextLine};

use super::{Batch, Expander, Failure, Hygiene, Output, Piece, wrapper};
use crate::oracle::{Cache, Rustc};
use crate::syntax::string_value;

/// A macro that takes longer than this over one use is taken to hang.
const PATIENCE: Duration = Duration::from_secs(10);

/// Each macro is run twice, to show whether its output depends on anything but its input.
#[derive(Clone, Copy, Debug)]
enum Surroundings {
    Usual,
    /// The call stands one line lower, and the shell's variables are gone.
    Changed,
}

pub struct Host<'a> {
    rustc: &'a Rustc,
    cache: &'a Cache,
}

impl Expander for Host<'_> {
    fn expand(&self, batch: &Batch) -> Vec<Output> {
        let ask = || -> Result<Vec<Output>> {
            let library = self.library(batch)?;
            let (outputs, again) = rayon::join(
                || self.serve(batch, &library, Surroundings::Usual),
                || self.serve(batch, &library, Surroundings::Changed),
            );
            Ok(outputs?.into_iter().zip(again?).map(|(one, other)| agreed(one?, other)).collect())
        };
        ask().unwrap_or_else(|error| {
            let failure = Failure::Other(format!("cannot be run outside Cargo: {error:#}"));
            batch.requests.iter().map(|_| Err(failure.clone())).collect()
        })
    }
}

/// Returns `pieces` if a second run of the macro gave the same tokens. Their order is ignored,
/// since many macros write their output from a hash map.
fn agreed(pieces: Vec<Piece>, again: Output) -> Output {
    let sorted = |pieces: &[Piece]| {
        let mut texts: Vec<String> = pieces.iter().map(|it| it.text.clone()).collect();
        texts.sort_unstable();
        texts
    };
    if again.is_ok_and(|others| sorted(&others) == sorted(&pieces)) {
        return Ok(pieces);
    }
    let why = "gives an answer that depends on chance, on the file and line that it stands in, \
        or on a variable of your shell; do without it, or set that variable under `[env]` in \
        .cargo/config.toml";
    Err(Failure::Other(why.to_owned()))
}

/// The variables of the user's shell, apart from those that rustc itself may need in order to start.
fn shell_variables() -> Vec<String> {
    let is_needed = |name: &str| {
        let name = name.to_uppercase();
        let starts = ["DYLD_", "LD_", "NIX_", "RUSTUP_", "SYSTEM", "WINE"];
        let names = ["HOME", "PATH", "PATHEXT", "TEMP", "TMP", "TMPDIR", "USERPROFILE"];
        starts.iter().any(|start| name.starts_with(start)) || names.contains(&name.as_str())
    };
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    names.filter(|name| !is_needed(name)).collect()
}

impl<'a> Host<'a> {
    pub fn new(rustc: &'a Rustc, cache: &'a Cache) -> Self {
        Self { rustc, cache }
    }

    /// The library is cached and its answers are not, since a macro may read files or variables.
    fn library(&self, batch: &Batch) -> Result<Vec<u8>> {
        let key = (self.rustc, batch.project[batch.macros].fingerprint(), batch.procedures);
        if let Some(library) = self.cache.get_bytes(&key) {
            return Ok(library);
        }
        wrapper::build(batch, self.rustc).inspect(|it| self.cache.put_bytes(&key, it))
    }

    /// Runs the batch through the compiled library `bytes`.
    fn serve(
        &self,
        batch: &Batch,
        bytes: &[u8],
        surroundings: Surroundings,
    ) -> Result<Vec<Output>> {
        let (caller, scratch) = (&batch.project[batch.caller], tempfile::tempdir()?);
        let library = scratch.path().join(format!("{DLL_PREFIX}macros{DLL_SUFFIX}"));
        fs::write(&library, bytes)?;
        let mut outputs = Vec::new();
        let (blank_lines, unset) = match surroundings {
            Surroundings::Usual => ("", Vec::new()),
            Surroundings::Changed => ("\n", shell_variables()),
        };
        let rustc = self.rustc.edition(caller.edition.max(Edition::E2018)).unsetting(&unset);
        let rustc = rustc.setting(caller.environment.from_project.clone()).with([
            format!("--extern=macros={}", library.display()),
            format!("--out-dir={}", scratch.path().display()),
        ]);
        // A macro that hangs or crashes takes rustc with it, so the rest are asked of a new one.
        while outputs.len() < batch.requests.len() {
            let (file, requests) =
                (scratch.path().join("requests.rs"), &batch.requests[outputs.len()..]);
            fs::write(
                &file,
                format!("{blank_lines}{}! {{\n{}\n}}", wrapper::CALL, requests.join("\n")),
            )?;
            let mut command = rustc.command();
            command.args(["--crate-type=lib", "--emit=metadata"]).arg(file).stderr(Stdio::null());

            listen(&mut LineReader::start(&mut command)?, batch.requests.len(), &mut outputs)?;
        }
        Ok(outputs)
    }
}

/// Adds outputs until there are `wanted` of them, or up to the one that ends the driver.
fn listen(driver: &mut LineReader, wanted: usize, outputs: &mut Vec<Output>) -> Result<()> {
    let (mut pieces, mut deadline) = (Vec::new(), None);
    while outputs.len() < wanted {
        let left = deadline
            .map_or(Duration::MAX, |it: Instant| it.saturating_duration_since(Instant::now()));
        let line = match driver.next_line(left) {
            NextLine::Line(line) if !left.is_zero() => line,
            NextLine::End if deadline.is_none() => bail!("rustc did not start it"),
            silence => {
                let crash = Failure::Other("crashes".to_owned());
                outputs.push(Err(if matches!(silence, NextLine::End) {
                    crash
                } else {
                    Failure::Hangs
                }));
                break;
            }
        };
        let Some(said) = line.strip_prefix("@driver ") else { continue };
        match said.split_once(' ').unwrap_or((said, "")) {
            ("token", fields) => {
                pieces.push(piece(fields).context("the driver's answer is garbled")?)
            }
            ("end", _) => outputs.push(Ok(std::mem::take(&mut pieces))),
            ("panic", text) => {
                let text = string_value(text).unwrap_or_default();
                outputs.push(Err(Failure::Other(format!("panics: {text}"))));
            }
            _ => {}
        }
        deadline = Some(Instant::now() + PATIENCE);
    }
    Ok(())
}

fn piece(fields: &str) -> Option<Piece> {
    let [hygiene, place, is_joint, text] = fields.splitn(4, ' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    let hygiene = match hygiene {
        "input" => Hygiene::Input,
        "mixed" => Hygiene::Mixed,
        _ => Hygiene::CallSite,
    };
    Some(Piece {
        text: string_value(text)?,
        hygiene,
        place: place.parse().ok(),
        is_joint: is_joint == "true",
    })
}
