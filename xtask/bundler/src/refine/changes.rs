//! Compares the code of the file with the original's.
//!
//! The two should have the same instructions. Where an edition gives a construct other ones, they
//! have to take the same steps, and two more texts show that this is all that has changed:
//!
//! | This text | Must have the instructions of |
//! |---|---|
//! | the file, with each construct in the edition that it was written in | the original |
//! | the very same text, with each construct moved to the file's edition | the file |

use std::cell::LazyCell;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::decisions::Decisions;
use super::prober::Prober;
use super::rewritings::{own_meanings, rewritings};
use crate::editions::{self, Construct, Site};
use crate::emit::Plan;
use crate::index::ItemId;
use crate::oracle::{self, Code, Difference, Emit, Rustc, Severity, Symbol};
use crate::syntax::{Edits, Node};

/// A place where the file may do something other than the original.
#[derive(Debug)]
pub struct Change<'a> {
    pub severity: Severity,
    pub node: Node<'a>,
    /// The items that its function may be from.
    pub items: Vec<ItemId>,
    /// The paths of the functions that are involved.
    pub names: String,
}

/// The comparison of one file under one configuration.
pub struct Comparison<'c, 'a> {
    pub prober: &'c Prober<'a>,
    pub decisions: &'c Decisions,
    /// The compiler that gave the file's code.
    pub rustc: &'c Rustc,
    /// Prints a plan in the way that the file was printed.
    pub render: &'c dyn Fn(&Plan) -> String,
    /// The LLVM IR of each of the original's crates.
    pub original_ir: &'c [String],
    pub file_text: &'c str,
    /// The LLVM IR of `file_text`.
    pub file_ir: &'c str,
}

/// The two texts of the table at the top of this file.
#[derive(Debug)]
struct Twins {
    as_written: String,
    moved: String,
}

/// The plain name of the function that a difference is in, if it is in one.
type FunctionName = Option<String>;

impl<'a> Comparison<'_, 'a> {
    /// The differences that the change of edition does not explain.
    pub fn changes(&self) -> Result<Vec<Change<'a>>> {
        let graph = self.prober.context.graph;
        let sites = editions::sites(graph, &self.decisions.live(graph), self.decisions.edition);
        let original = Code::read(self.original_ir);
        let file = Code::read_single_crate(self.file_ir);

        let mut differences = self.differences(&original, &file, &sites)?;
        if differences.is_empty() {
            return Ok(Vec::new());
        }

        // Only a difference in values can be explained.
        let is_severe = |difference: &Difference| difference.severity > Severity::Values;
        if differences.iter().any(is_severe) {
            differences.retain(is_severe);
            return Ok(self.locate(differences));
        }

        let Some(twins) = self.twins(&sites)? else {
            return Ok(self.locate(differences));
        };
        let unexplained = self.unexplained_functions(&twins, &original, &file)?;
        if unexplained.is_empty() {
            return Ok(Vec::new());
        }

        // The file is wrong either way. Point at the functions that the twins show, if it has any.
        let is_unexplained =
            |difference: &Difference| unexplained.contains(&function_of(difference));
        if differences.iter().any(is_unexplained) {
            differences.retain(is_unexplained);
        }
        Ok(self.locate(differences))
    }

    /// The functions in which a twin does not have the instructions that it must have.
    fn unexplained_functions(
        &self,
        twins: &Twins,
        original: &Code,
        file: &Code,
    ) -> Result<FxHashSet<FunctionName>> {
        let mut unexplained = FxHashSet::default();

        // This twin compiles in the background, while the other is compiled and compared.
        let with_helpers =
            self.rustc.with_args(self.prober.helper_flags()).with_args(["--cap-lints=allow"]);
        let compilation = with_helpers.start(&twins.as_written, Emit::Code)?;

        if twins.moved != self.file_text {
            let outcome =
                self.rustc.with_args(["--cap-lints=allow"]).compile(&twins.moved, Emit::Code)?;
            let moved = Code::read_single_crate(&outcome.code);
            let differences = self.differences(&moved, file, &[])?;
            unexplained.extend(differences.iter().map(function_of));
        }

        let outcome = compilation.finish()?;
        let as_written = Code::read_single_crate(&outcome.code);
        let differences = self.differences(original, &as_written, &[])?;
        unexplained.extend(differences.iter().map(function_of));
        Ok(unexplained)
    }

    /// `sites` are the constructs that have another edition in `other` than in `one`.
    fn differences<'d>(
        &self,
        one: &'d Code,
        other: &'d Code,
        sites: &[Site],
    ) -> Result<Vec<Difference<'d>>> {
        // A closure from across edition 2021 may capture other values, and so have another layout.
        let index = self.prober.context.index;
        let closures = sites.iter().filter(|site| site.construct == Construct::Closure);
        let owners: FxHashSet<&str> = closures.map(|site| index[site.owner].name).collect();
        let has_other_layout = |function: Symbol| {
            let mut symbols = function.references().into_iter().chain([function]);
            symbols.any(|symbol| names_closure_of(symbol, &owners))
        };

        let drops = self.prober.original.drops()?;
        Ok(oracle::compare(one, other, &drops, &has_other_layout))
    }

    /// Returns `None` if nothing would set the two texts apart.
    fn twins(&self, sites: &[Site]) -> Result<Option<Twins>> {
        let context = &self.prober.context;
        let decisions = self.decisions;
        let live = decisions.live(context.graph);

        let as_written = own_meanings(context, decisions, sites);
        let moved = rewritings(context, decisions, &live);
        if as_written.is_empty() && moved.is_empty() {
            return Ok(None);
        }
        self.prober.compile_helpers(sites)?;

        // The texts must differ only at the sites, so a macro call that holds one is expanded in
        // both.
        let mut shared_edits = decisions.syntax_edits(context.graph, &live, &Edits::default());
        shared_edits.force_expansion_around(&as_written);
        shared_edits.force_expansion_around(&moved);
        let plan = Plan::shortest(context.linker, &live, decisions.edition, &shared_edits);

        Ok(Some(Twins {
            as_written: self.render_with(&plan, &as_written),
            moved: self.render_with(&plan, &moved),
        }))
    }

    fn render_with(&self, plan: &Plan, edits: &Edits) -> String {
        let mut plan = plan.clone();
        plan.edits.merge(edits);
        (self.render)(&plan)
    }

    /// Finds where differences in the original's code are in its source.
    fn locate(&self, differences: Vec<Difference>) -> Vec<Change<'a>> {
        let Context { program, graph, .. } = self.prober.context;
        let places = LazyCell::new(|| self.prober.places(self.decisions));

        let mut changes = Vec::new();
        for Difference { severity, chain, place, names } in differences {
            // The chain may start in the standard library, so take its first function of ours.
            let items = chain.iter().find_map(|&function| places.items_of(function));
            let items = items.unwrap_or_default();
            let item = program.node(items.first().copied().unwrap_or(graph.main()));
            let leaf = place.and_then(|place| places.leaf_at(&place, item));
            changes.push(Change { severity, node: leaf.unwrap_or(item), items, names });
        }
        changes
    }
}

/// Whether a symbol's name has a closure in it, and the name of one of `owners`.
fn names_closure_of(symbol: Symbol, owners: &FxHashSet<&str>) -> bool {
    let name = symbol.name();
    name.contains("{closure") && oracle::words_in(&name).any(|word| owners.contains(word))
}

fn function_of(difference: &Difference) -> FunctionName {
    difference.chain.first().copied().map(oracle::plain_name)
}
