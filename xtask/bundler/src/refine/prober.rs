//! Shows rustc the live items with every macro call expanded, so that any place in its diagnostics
//! leads back to a node.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tempfile::TempDir;
use xtask_support::judges::Edition;

use super::context::Context;
use super::decisions::Decisions;
use super::original::{Original, Units};
use super::places::Places;
use crate::editions::{self, Site};
use crate::emit::{self, Plan, Printed, Printer, Shape, Spacing};
use crate::expand::Program;
use crate::index::ItemId;
use crate::oracle::{Cache, Code, Diagnostic, Emit, Rustc};
use crate::reach::{Choices, Live};
use crate::syntax::Edits;

/// Calls of the helper macros nest as deeply as the blocks that they wrap, so rustc's usual limit
/// would not do.
const RECURSION_LIMIT: u64 = 1024;

/// All that it takes to ask rustc about a program. It decides nothing.
#[derive(Debug)]
pub struct Prober<'a> {
    pub context: Context<'a>,
    pub cache: &'a Cache,
    pub original: &'a Original<'a>,
    /// It is linked to all crates that are not inlined, since code that names one may turn out
    /// dead.
    pub(super) rustc: Rustc,
    /// The editions whose helper macros have been compiled into `scratch`.
    compiled_helpers: RefCell<BTreeSet<Edition>>,
    scratch: TempDir,
}

/// How a check differs from a plain one of all live code.
#[derive(Debug, Default)]
pub struct Probe {
    pub edits: Edits,
    /// The functions whose bodies are left out.
    pub skipped_bodies: FxHashSet<ItemId>,
    /// More arguments for rustc.
    pub flags: &'static [&'static str],
}

/// What rustc said of one text, under each setting of the judge's switches that it asks about.
#[derive(Debug)]
pub struct Trial {
    pub live: Live,
    pub printed: Printed,
    pub diagnostics: Vec<Diagnostic>,
}

impl Trial {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error)
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// The item that one of its diagnostics points into.
    pub fn owner_of(&self, diagnostic: &Diagnostic, program: &Program) -> Option<ItemId> {
        program.owner(self.printed.node_of(diagnostic, program)?)
    }
}

impl<'a> Prober<'a> {
    pub fn new(
        context: Context<'a>,
        rustc: &Rustc,
        cache: &'a Cache,
        original: &'a Original<'a>,
    ) -> Result<Self> {
        let libraries = context.project.libraries(|krate| !krate.is_read());
        Ok(Self {
            context,
            cache,
            original,
            rustc: rustc.with_args(["--cap-lints=warn", "-Awarnings"]).libraries(&libraries),
            compiled_helpers: RefCell::default(),
            scratch: tempfile::tempdir()?,
        })
    }

    /// A rustc that is set up to compile what `print` gives in this edition.
    pub fn rustc_for(&self, edition: Edition) -> Rustc {
        self.rustc.edition(edition)
    }

    /// The places of all that lives by names alone, and of all that has been put back.
    pub(super) fn places(&self, decisions: &Decisions) -> Places<'a> {
        let choices = Choices {
            pinned: decisions.choices.pinned.clone(),
            verbatim: decisions.choices.verbatim.clone(),
            ..Choices::default()
        };
        let live = self.context.graph.reach(&choices);
        Places::new(&self.context, &live)
    }

    /// The original's code under each configuration in which it compiles, for all crates that may
    /// be live.
    pub(super) fn original_units(&self, decisions: &Decisions) -> Vec<Units> {
        let live = decisions.live(self.context.graph);
        self.original.cover(&self.context.inlined_crates(&live));
        let configurations = decisions.configurations.iter();
        configurations.filter_map(|configuration| self.original.units(configuration).ok()).collect()
    }

    /// The items that the original can run a function of, and those around them.
    pub(super) fn emitted_items(&self, decisions: &Decisions) -> FxHashSet<ItemId> {
        let places = self.places(decisions);
        let mut emitted = FxHashSet::default();
        for units in self.original_units(decisions) {
            let code = Code::read(&units);
            for function in code.functions() {
                for item in places.items_of(function).unwrap_or_default() {
                    emitted.extend(self.context.index.ancestors(item));
                }
            }
        }
        emitted
    }

    /// The live code with every macro call expanded, and with each token on a line of its own.
    pub(super) fn print(
        &self,
        decisions: &Decisions,
        live: &Live,
        edits: &Edits,
        skipped_bodies: &FxHashSet<ItemId>,
    ) -> Printed {
        let Context { program, graph, linker, .. } = self.context;
        let shape = Shape {
            binary: Spacing::LinePerToken,
            libraries: Spacing::LinePerToken,
            indentation: None,
            head: emit::root_attributes(program, live, Some(RECURSION_LIMIT)),
            libraries_head: String::new(),
            skipped_bodies: Some(skipped_bodies),
        };
        let edits = decisions.syntax_edits(graph, live, edits);
        let plan = Plan::expanded(linker, live, decisions.edition, &edits);
        Printer::print(linker, &plan, &shape)
    }

    /// Checks the live code so that each construct means what it does in its own edition.
    pub(super) fn check_as_written(
        &self,
        decisions: &Decisions,
        live: Live,
        probe: Probe,
    ) -> Result<Trial> {
        let Probe { mut edits, skipped_bodies, flags } = probe;
        let sites = editions::sites(self.context.graph, &live, decisions.edition);
        edits.merge(&editions::reference_edits(&sites, self.context.program));
        self.compile_helpers(&sites)?;

        let printed = self.print(decisions, &live, &edits, &skipped_bodies);
        self.check(decisions.edition, printed, live, flags)
    }

    /// Checks the types of a text under each setting of the judge's switches, in parallel.
    pub(super) fn check(
        &self,
        edition: Edition,
        printed: Printed,
        live: Live,
        flags: &[&str],
    ) -> Result<Trial> {
        let rustc = self.rustc_for(edition).with_args(flags.iter().copied());
        let helper_flags = self.helper_flags();
        let linked_crates = self.fingerprints_of_linked_crates();
        let cache = self.cache;
        let text = &printed.text;

        let check_with = |cfgs: Vec<String>| -> Result<Vec<Diagnostic>> {
            let rustc = rustc.with_cfgs(cfgs);
            // The helpers are in another folder in each run, so their flags stay out of the key.
            cache.get_or(&(&rustc, &linked_crates, text), || {
                let outcome = rustc.with_args(&helper_flags).compile(text, Emit::Nothing)?;
                Ok(outcome.diagnostics)
            })
        };
        let settings = self.context.program.settings_for(text);
        let answers: Result<Vec<Vec<Diagnostic>>> =
            settings.into_par_iter().map(check_with).collect();
        let diagnostics = answers?.into_iter().flatten().collect();
        Ok(Trial { live, printed, diagnostics })
    }

    fn fingerprints_of_linked_crates(&self) -> Vec<String> {
        let project = self.context.project;
        let linked = project.ids().filter(|&id| !project[id].is_read());
        linked.map(|id| project[id].fingerprint()).collect()
    }

    /// Compiles the crates whose macros `editions::reference_edits` calls for these sites.
    pub(super) fn compile_helpers(&self, sites: &[Site]) -> Result<()> {
        for edition in sites.iter().map(editions::helper_edition) {
            let is_new = self.compiled_helpers.borrow_mut().insert(edition);
            if is_new {
                self.compile_helper(edition)?;
            }
        }
        Ok(())
    }

    fn compile_helper(&self, edition: Edition) -> Result<()> {
        let name = editions::helper_crate(edition);
        let rustc = self.rustc_for(edition).with_args(["--crate-type=lib", "--crate-name", &name]);
        let file = self.scratch.path().join(format!("lib{name}.rlib"));

        let key = (&rustc, editions::HELPER_MACROS);
        if let Some(compiled) = self.cache.get_bytes(&key) {
            fs::write(file, compiled)?;
        } else {
            rustc.compile(editions::HELPER_MACROS, Emit::File(&file))?;
            self.cache.put_bytes(&key, &fs::read(file)?);
        }
        Ok(())
    }

    /// The flags that link a text to the helpers that have been compiled.
    pub(super) fn helper_flags(&self) -> Vec<String> {
        let mut flags = vec![format!("-Lcrate={}", self.scratch.path().display())];
        for &edition in self.compiled_helpers.borrow().iter() {
            flags.push(format!("--extern={}", editions::helper_crate(edition)));
        }
        flags
    }
}
