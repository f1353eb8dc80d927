//! Builds the bundle's code by inlining crates and pruning in turn.
//!
//! A crate waits as `extern crate` until pruned code still names it, so one that the program does
//! not reach is never even read.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::crates::{CrateId, Crates};
use super::link::{CrateNames, Linker};
use super::load::{self, strip};
use super::rustc::{Libraries, Rustc};
use super::settings::Settings;
use super::syntax::{Edits, Kind, Outline, Sources, Text};
use super::{editions, minify, prune, reach};
use crate::judges::Edition;

pub struct Assembly {
    /// The binary's code, then the module of the libraries if there are any.
    pub text: Text,
    pub libraries: String,
    pub edition: Edition,
}

struct Assembler<'a> {
    crates: &'a Crates,
    rustc: &'a Rustc,
    sources: &'a mut Sources,
    /// The edition that all code is brought up to.
    edition: Edition,
    root_attributes: BTreeSet<String>,
}

/// The code, or the edition to start again with because a crate is newer than was thought.
enum Attempt {
    Done(Assembly),
    NeedsEdition(Edition),
}

pub fn assemble(
    crates: &Crates,
    settings: &Settings,
    rustc: &Rustc,
    sources: &mut Sources,
) -> Result<Assembly> {
    let mut newest = crates[CrateId::BINARY].edition;
    loop {
        *sources = Sources::default();
        let target = settings.edition_for(newest);
        let assembler = Assembler {
            crates,
            rustc,
            sources,
            edition: newest.max(target),
            root_attributes: BTreeSet::new(),
        };
        match assembler.run(target)? {
            Attempt::Done(assembly) => return Ok(assembly),
            Attempt::NeedsEdition(edition) => newest = edition,
        }
    }
}

impl Assembler<'_> {
    fn run(mut self, target: Edition) -> Result<Attempt> {
        let crates = self.crates;
        let binary = self.prepare(CrateId::BINARY)?;
        let mut linker = Linker::new(crates, &binary)?;
        let (text, names) = linker.link(CrateId::BINARY, &binary, self.sources)?;
        let mut declared = BTreeSet::new();
        let waiting = self.declare(&linker, CrateId::BINARY, &mut declared);
        let mut text = text.then(format!("\nmod {} {{\n{waiting}}}\n", linker.libraries));
        // The crates linked since the last pruning.
        let mut fresh: BTreeMap<CrateId, CrateNames> = BTreeMap::from([(CrateId::BINARY, names)]);

        let (mut pinned, mut reached) = (HashSet::new(), BTreeSet::new());

        let rustc = loop {
            let outline = Outline::of(&text, &linker.libraries)?;
            let present =
                || outline.crates().filter_map(|node| Some((crates.in_module(&node.name)?, node)));
            declared = present().map(|it| it.0).collect();
            let outside: Vec<_> = present().filter(|it| it.1.kind == Kind::ExternCrate).collect();
            let rustc = self.with_crates(outside.iter().map(|it| (&crates[it.0].module, it.0)));
            let inlinable = || outside.iter().filter(|it| crates[it.0].can_be_inlined());
            // A crate goes in after all that need it, or there would be two of each of its types.
            let mut ready: Vec<_> = inlinable()
                .filter(|it| inlinable().all(|other| !crates.depends_on(other.0, it.0)))
                .collect();
            if fresh.is_empty() {
                reached = declared.clone();
            }
            // The workspace's own crates are small and likely to be reached, so they do not wait.
            ready.retain(|it| reached.contains(&it.0) || !crates[it.0].is_third_party);
            if ready.is_empty() && fresh.is_empty() {
                reach::ensure_plain_rust(&text, &outline, crates, self.sources)?;
                break rustc;
            } else if ready.is_empty() {
                if !self.root_attributes.is_empty() {
                    text = strip::with_root_attributes(&text, &self.root_attributes)?;
                }
                text = linker.import_crates(&text, &fresh)?;
                let linked: Vec<CrateId> = std::mem::take(&mut fresh).into_keys().collect();
                text = editions::upgrade_macros(
                    text,
                    &linked,
                    crates,
                    self.edition,
                    &rustc,
                    self.sources,
                )?;
                text = prune::prune(
                    text,
                    &rustc.edition(self.edition),
                    &linker,
                    self.sources,
                    &mut pinned,
                )?;
                continue;
            } else if let Some(newer) =
                ready.iter().map(|it| crates[it.0].edition).max().filter(|&it| it > self.edition)
            {
                return Ok(Attempt::NeedsEdition(newer));
            }

            let mut edits = Edits::default();
            for &(id, placeholder) in ready {
                let code = self.prepare(id)?;
                let (code, names) = linker.link(id, &code, self.sources)?;
                fresh.insert(id, names);
                let condition = crates[id].condition();
                let module = Text::from(format!("{condition}pub mod {} {{\n", crates[id].module))
                    .then(code)
                    .then("}\n");
                edits.replace(
                    placeholder.range.clone(),
                    module.then(self.declare(&linker, id, &mut declared)),
                );
            }
            text = text.edited(edits);
        };

        if let Some(hazard) = self.sources.hazard_in(&text) {
            bail!("{hazard}");
        }
        let text = editions::downgrade(text, self.edition, target, &rustc, &linker, self.sources)?;
        Ok(Attempt::Done(Assembly { text, libraries: linker.libraries, edition: target }))
    }

    /// A crate as one text in the bundle's edition, with nothing in it that is off.
    fn prepare(&mut self, id: CrateId) -> Result<Text> {
        let (of, is_library) = (&self.crates[id], id != CrateId::BINARY);
        let text = load::flatten(id, of, self.sources)?;
        let text = if is_library { minify::without_comments(&text)? } else { text };
        let rustc = self.with_crates(of.dependencies.iter().map(|(name, &id)| (name, id)));
        let text = editions::upgrade(text, of, self.edition, &rustc, self.sources)?;
        strip::attributes(&strip::unused_code(&text)?, is_library, &mut self.root_attributes)
    }

    /// `extern crate` for each dependency that a crate names and that is not yet `declared`.
    fn declare(&self, linker: &Linker, id: CrateId, declared: &mut BTreeSet<CrateId>) -> String {
        let new = linker.named_dependencies(id).into_iter().filter(|&it| declared.insert(it));
        new.map(|it| {
            format!("{}pub extern crate {};\n", self.crates[it].condition(), self.crates[it].module)
        })
        .collect()
    }

    fn with_crates<'a>(&self, named: impl Iterator<Item = (&'a String, CrateId)>) -> Rustc {
        let named: Vec<_> = named
            .filter_map(|(name, id)| Some((name.clone(), self.crates[id].compiled.clone()?)))
            .collect();
        let files = self.crates.ids().filter_map(|id| self.crates[id].compiled.as_ref());
        let folders = files.filter_map(|file| file.parent().map(PathBuf::from)).collect();
        self.rustc.libraries(&Libraries { named, folders })
    }
}
