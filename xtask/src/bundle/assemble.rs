//! Builds the bundle's code by inlining crates and pruning in turn.
//!
//! A crate waits as `extern crate` until pruned code still names it, so one that the program does
//! not reach is no obstacle.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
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
    pub inlined: Vec<CrateId>,
    /// The crates that it still names, which the judge has installed.
    pub excluded: Vec<CrateId>,
}

/// What every step of one attempt shares.
struct Workshop<'a> {
    crates: &'a Crates,
    rustc: &'a Rustc,
    sources: &'a mut Sources,
    /// The edition that all code is brought up to.
    edition: Edition,
    root_attributes: BTreeSet<String>,
}

struct Assembler<'a> {
    workshop: Workshop<'a>,
    linker: Linker<'a>,
    text: Text,
    /// The crates linked since the last pruning.
    fresh: BTreeMap<CrateId, CrateNames>,
    /// The crates that the last pruning left in.
    reached: BTreeSet<CrateId>,
    pinned: HashSet<String>,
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
        let (target, root_attributes) = (settings.edition_for(newest), BTreeSet::new());
        let edition = newest.max(target);
        let mut assembler =
            Assembler::new(Workshop { crates, rustc, sources, edition, root_attributes })?;
        match assembler.inline_all()? {
            Some(newer) => newest = newer,
            None => return assembler.finish(target),
        }
    }
}

impl<'a> Assembler<'a> {
    fn new(mut workshop: Workshop<'a>) -> Result<Self> {
        let binary = workshop.prepare(CrateId::BINARY)?;
        let mut linker = Linker::new(workshop.crates, &binary)?;
        let (text, names) = linker.link(CrateId::BINARY, &binary, workshop.sources)?;
        let waiting = workshop.declare(&linker, CrateId::BINARY, &mut BTreeSet::new());
        let text = text.then(format!("\nmod {} {{\n{waiting}}}\n", linker.libraries));
        let fresh = BTreeMap::from([(CrateId::BINARY, names)]);
        Ok(Self { workshop, linker, text, fresh, reached: BTreeSet::new(), pinned: HashSet::new() })
    }

    /// Stops early with the edition to start again with, if a crate is newer than was thought.
    fn inline_all(&mut self) -> Result<Option<Edition>> {
        let crates = self.workshop.crates;
        loop {
            let outline = Outline::of(&self.text, &self.linker.libraries)?;
            let present =
                outline.crates().filter_map(|node| crates.in_module(&node.name)).collect();
            if self.fresh.is_empty() {
                self.reached.clone_from(&present);
            }
            let ready = self.ready(&outline);
            match ready.iter().map(|it| crates[it.0].edition).max() {
                Some(edition) if edition > self.workshop.edition => return Ok(Some(edition)),
                Some(_) => self.inline(ready, present)?,
                None if self.fresh.is_empty() => return Ok(None),
                None => self.prune(&outline)?,
            }
        }
    }

    /// The crates that are still `extern`, each with the place of its declaration.
    fn waiting(&self, outline: &Outline) -> Vec<(CrateId, Range<usize>)> {
        let nodes = outline.crates().filter(|node| node.kind == Kind::ExternCrate);
        nodes
            .filter_map(|node| {
                Some((self.workshop.crates.in_module(&node.name)?, node.range.clone()))
            })
            .collect()
    }

    fn ready(&self, outline: &Outline) -> Vec<(CrateId, Range<usize>)> {
        let (crates, mut ready) = (self.workshop.crates, self.waiting(outline));
        ready.retain(|it| crates[it.0].can_be_inlined());
        // A crate goes in after all that need it, or there would be two of each of its types.
        let ids: Vec<CrateId> = ready.iter().map(|it| it.0).collect();
        ready.retain(|it| ids.iter().all(|&other| !crates.depends_on(other, it.0)));
        // The workspace's own crates are small and likely to be reached, so they do not wait.
        ready.retain(|it| self.reached.contains(&it.0) || !crates[it.0].is_third_party);
        ready
    }

    fn inline(
        &mut self,
        ready: Vec<(CrateId, Range<usize>)>,
        mut present: BTreeSet<CrateId>,
    ) -> Result<()> {
        let mut edits = Edits::default();
        for (id, declaration) in ready {
            let code = self.workshop.prepare(id)?;
            let (code, names) = self.linker.link(id, &code, self.workshop.sources)?;
            self.fresh.insert(id, names);
            let of = &self.workshop.crates[id];
            let head = Text::from(format!("{}pub mod {} {{\n", of.condition(), of.module));
            let waiting = self.workshop.declare(&self.linker, id, &mut present);
            edits.replace(declaration, head.then(code).then("}\n").then(waiting));
        }
        self.text = self.text.edited(edits);
        Ok(())
    }

    /// rustc with the crates that are still `extern`.
    fn rustc(&self, outline: &Outline) -> Rustc {
        let waiting = self.waiting(outline).into_iter();
        self.workshop.with_crates(waiting.map(|(id, _)| (&self.workshop.crates[id].module, id)))
    }

    fn prune(&mut self, outline: &Outline) -> Result<()> {
        let rustc = self.rustc(outline);
        let Workshop { crates, sources, edition, root_attributes, .. } = &mut self.workshop;
        let mut text = self.linker.import_crates(&self.text, &self.fresh)?;
        if !root_attributes.is_empty() {
            text = strip::with_root_attributes(&text, root_attributes)?;
        }
        let linked: Vec<CrateId> = std::mem::take(&mut self.fresh).into_keys().collect();
        text = editions::upgrade_macros(text, &linked, crates, *edition, &rustc, sources)?;
        self.text =
            prune::prune(text, &rustc.edition(*edition), &self.linker, sources, &mut self.pinned)?;
        Ok(())
    }

    fn finish(self, target: Edition) -> Result<Assembly> {
        let outline = Outline::of(&self.text, &self.linker.libraries)?;
        let rustc = self.rustc(&outline);
        let Workshop { crates, sources, edition, .. } = self.workshop;
        reach::ensure_plain_rust(&self.text, &outline, crates, sources)?;
        if let Some(hazard) = sources.hazard_in(&self.text) {
            bail!("{hazard}");
        }
        let text = editions::downgrade(self.text, edition, target, &rustc, &self.linker, sources)?;
        let of_kind = |kind: Kind| {
            let nodes = outline.crates().filter(|node| node.kind == kind);
            nodes.filter_map(|node| crates.in_module(&node.name)).collect()
        };
        let (inlined, excluded) = (of_kind(Kind::Module), of_kind(Kind::ExternCrate));
        Ok(Assembly { text, libraries: self.linker.libraries, edition: target, inlined, excluded })
    }
}

impl Workshop<'_> {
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
