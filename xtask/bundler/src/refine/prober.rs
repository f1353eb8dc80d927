//! Shows rustc the live items with every macro call expanded, so that any place in its diagnostics
//! leads back to a node.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tempfile::TempDir;
use xtask_support::judges::Edition;

use super::decisions::Decisions;
use super::original::Original;
use super::places::Places;
use crate::editions::{self, Site};
use crate::emit::{self, Linker, Plan, Printed, Printer, Shape, Spacing};
use crate::index::ItemId;
use crate::oracle::{Cache, Diagnostic, Emit, Rustc};
use crate::reach::{Choices, Graph, Live};
use crate::syntax::Edits;

/// All that it takes to ask rustc about a program. It decides nothing.
pub struct Prober<'a> {
    pub linker: &'a Linker<'a>,
    pub graph: &'a Graph<'a>,
    /// It is linked to all crates that are not inlined, since code that names one may turn out dead.
    pub(super) rustc: Rustc,
    pub cache: &'a Cache,
    pub original: &'a Original<'a>,
    /// The editions whose helper macros have been compiled into `scratch`.
    helpers: RefCell<BTreeSet<Edition>>,
    scratch: TempDir,
}

/// What rustc said of one text, under each setting of the judge's switches that it asks about.
pub struct Trial {
    pub live: Live,
    pub printed: Printed,
    pub diagnostics: Vec<Diagnostic>,
}

impl Trial {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|it| it.is_error)
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }
}

impl<'a> Prober<'a> {
    pub fn new(
        linker: &'a Linker<'a>,
        rustc: &Rustc,
        cache: &'a Cache,
        original: &'a Original<'a>,
    ) -> Result<Self> {
        let libraries = linker.graph.program.index.project.libraries(|it| !it.is_read());
        let flags = ["--cap-lints=warn", "-Awarnings"];
        let (rustc, scratch) = (rustc.with(flags).libraries(&libraries), tempfile::tempdir()?);
        Ok(Self {
            linker,
            graph: linker.graph,
            rustc,
            cache,
            original,
            helpers: RefCell::default(),
            scratch,
        })
    }

    /// The places of all that lives by names alone, and of all that has been put back.
    pub(super) fn places(&self, decisions: &Decisions) -> Places<'a> {
        let Choices { pinned, verbatim, .. } = decisions.choices.clone();
        Places::new(
            self.graph,
            &self.graph.reach(&Choices { pinned, verbatim, ..Choices::default() }),
        )
    }

    /// The original's code under each configuration in which it compiles, for all crates that may be live.
    pub(super) fn original_units(&self, decisions: &Decisions) -> Vec<Arc<[String]>> {
        self.original.cover(&emit::inlined_crates(self.graph.program, &decisions.live(self.graph)));
        decisions.configurations.iter().flat_map(|it| self.original.units(it)).collect()
    }

    pub(super) fn print(
        &self,
        decisions: &Decisions,
        live: &Live,
        edits: &Edits,
        skipped_bodies: &FxHashSet<ItemId>,
    ) -> Printed {
        let shape = Shape {
            binary: Spacing::LinePerToken,
            libraries: Spacing::LinePerToken,
            indentation: None,
            // Raise the recursion limit, since calls of the helper macros nest as deeply as the
            // blocks that they wrap.
            head: emit::root_attributes(self.graph.program, live, Some(1024)),
            libraries_head: String::new(),
            skipped_bodies: Some(skipped_bodies),
        };
        let plan = Plan::expanded(
            self.linker,
            live,
            decisions.edition,
            &decisions.syntax_edits(self.graph, live, edits),
        );
        Printer::print(self.linker, &plan, &shape)
    }

    /// Checks the live code so that each construct means what it does in its own edition.
    pub(super) fn try_as_written(
        &self,
        decisions: &Decisions,
        live: Live,
        mut edits: Edits,
        skipped_bodies: &FxHashSet<ItemId>,
        flags: &[&str],
    ) -> Result<Trial> {
        let sites = editions::sites(self.graph, &live, decisions.edition);
        edits.merge(&editions::reference_edits(&sites, self.graph.program));
        self.compile_helpers(&sites)?;
        self.check(
            decisions.edition,
            self.print(decisions, &live, &edits, skipped_bodies),
            live,
            flags,
        )
    }

    /// Compiles the crates that `editions::reference_edits` calls for these sites.
    pub(super) fn compile_helpers(&self, sites: &[Site]) -> Result<()> {
        for edition in sites.iter().map(editions::helper_edition) {
            if !self.helpers.borrow_mut().insert(edition) {
                continue;
            }
            let name = editions::helper_crate(edition);
            let rustc = self.rustc.edition(edition);
            let rustc = rustc.with(["--crate-type=lib", "--crate-name", &name]);
            let file = self.scratch.path().join(format!("lib{name}.rlib"));
            let key = (&rustc, editions::HELPER_MACROS);
            if let Some(compiled) = self.cache.get_bytes(&key) {
                fs::write(file, compiled)?;
            } else {
                rustc.compile(editions::HELPER_MACROS, Emit::File(&file))?;
                self.cache.put_bytes(&key, &fs::read(file)?);
            }
        }
        Ok(())
    }

    /// The flags that link a text to the helpers that have been compiled.
    pub(super) fn helper_flags(&self) -> Vec<String> {
        let mut flags = vec![format!("-Lcrate={}", self.scratch.path().display())];
        for &edition in self.helpers.borrow().iter() {
            flags.push(format!("--extern={}", editions::helper_crate(edition)));
        }
        flags
    }

    pub(super) fn check(
        &self,
        edition: Edition,
        printed: Printed,
        live: Live,
        flags: &[&str],
    ) -> Result<Trial> {
        let (rustc, project) = (
            self.rustc.edition(edition).with(flags.iter().copied()),
            self.graph.program.index.project,
        );
        let helpers = self.helper_flags();
        let linked = Vec::from_iter(
            project.ids().filter(|&it| !project[it].is_read()).map(|it| project[it].fingerprint()),
        );
        let (cache, text) = (self.cache, &printed.text);
        let ask = |cfgs| -> Result<Vec<Diagnostic>> {
            let rustc = rustc.with_cfgs(cfgs);
            let compile = || Ok(rustc.with(&helpers).compile(text, Emit::Nothing)?.diagnostics);
            cache.get_or(&(&rustc, &linked, text), compile)
        };
        let answers = self.graph.program.settings_for(text).into_par_iter().map(ask);
        let diagnostics = answers.collect::<Result<Vec<_>>>()?.concat();
        Ok(Trial { live, printed, diagnostics })
    }
}
