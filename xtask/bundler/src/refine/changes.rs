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

use super::decisions::Decisions;
use super::meaning::{own_meanings, rewritings};
use super::prober::Prober;
use crate::editions::{self, Construct, Site};
use crate::emit::Plan;
use crate::index::ItemId;
use crate::oracle::{self, Code, Difference, Emit, Outcome, Rustc, Severity, Symbol};
use crate::syntax::*;

/// A place where the file may do something else than the original.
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
}

impl<'a> Comparison<'_, 'a> {
    /// `original` and `code` are LLVM IR, and `file` is the text that gave `code`.
    pub fn changes(
        &self,
        original: &[String],
        file: &str,
        code: &String,
    ) -> Result<Vec<Change<'a>>> {
        let graph = self.prober.graph;
        let sites = editions::sites(graph, &self.decisions.live(graph), self.decisions.edition);
        let original = Code::read(original);
        let finished = Code::read(std::slice::from_ref(code));
        let differences = self.differences(&original, &finished, &sites)?;
        if differences.is_empty() {
            return Ok(Vec::new());
        }
        if differences.iter().any(|difference| difference.severity > Severity::Values) {
            let mut grave = differences;
            grave.retain(|difference| difference.severity > Severity::Values);
            return Ok(self.locate(grave));
        }

        let Some([as_written, moved]) = self.twins(&sites)? else {
            return Ok(self.locate(differences));
        };
        let as_written = self
            .rustc
            .with(self.prober.helper_flags())
            .with(["--cap-lints=allow"])
            .start(&as_written, Emit::Code)?;
        let mut unexplained = FxHashSet::default();
        if moved != file {
            let Outcome { code, .. } =
                self.rustc.with(["--cap-lints=allow"]).compile(&moved, Emit::Code)?;
            let moved = Code::read(std::slice::from_ref(&code));
            unexplained.extend(self.differences(&moved, &finished, &[])?.iter().map(function_of));
        }
        let units = [as_written.finish()?.code];
        let as_written = Code::read(&units);
        unexplained.extend(self.differences(&original, &as_written, &[])?.iter().map(function_of));
        if unexplained.is_empty() {
            return Ok(Vec::new());
        }
        let (likely, others): (Vec<_>, Vec<_>) =
            differences.into_iter().partition(|it| unexplained.contains(&function_of(it)));
        Ok(self.locate(if likely.is_empty() { others } else { likely }))
    }

    fn differences<'d>(
        &self,
        one: &'d Code,
        other: &'d Code,
        sites: &[Site],
    ) -> Result<Vec<Difference<'d>>> {
        let index = &self.prober.graph.program.index;
        let closures = sites.iter().filter(|site| site.construct == Construct::Closure);
        let owners: FxHashSet<&str> = closures.map(|site| index[site.owner].name).collect();
        // A closure from across edition 2021 may capture other values, and so have another layout.
        let has_other_layout = |function: Symbol| {
            let mut names = function.references().into_iter().chain([function]).map(Symbol::name);
            names.any(|name| {
                name.contains("{closure")
                    && oracle::words_in(&name).any(|word| owners.contains(word))
            })
        };
        Ok(oracle::compare(one, other, &self.prober.original.drops()?, &has_other_layout))
    }

    /// The two texts of the table above, unless nothing sets them apart. They differ only at the
    /// sites, so a macro call that holds one is expanded in both.
    fn twins(&self, sites: &[Site]) -> Result<Option<[String; 2]>> {
        let Self { prober, decisions, .. } = self;
        let live = decisions.live(prober.graph);
        let as_written = own_meanings(prober.graph, decisions, sites);
        let moved = rewritings(prober.linker, decisions, &live);
        if as_written.is_empty() && moved.is_empty() {
            return Ok(None);
        }
        prober.compile_helpers(sites)?;

        let mut common = decisions.syntax_edits(prober.graph, &live, &Edits::default());
        common.force_expansion_around(&as_written);
        common.force_expansion_around(&moved);
        let common = Plan::shortest(prober.linker, &live, decisions.edition, &common);
        Ok(Some([as_written, moved].map(|edits| {
            let mut plan = common.clone();
            plan.edits.merge(&edits);
            (self.render)(&plan)
        })))
    }

    /// Leads from differences in the original's code to its source.
    fn locate(&self, differences: Vec<Difference>) -> Vec<Change<'a>> {
        let graph = self.prober.graph;
        let places = LazyCell::new(|| self.prober.places(self.decisions));
        let mut changes = Vec::new();
        for Difference { severity, chain, place, names } in differences {
            let items = chain.iter().find_map(|&it| places.items_of(it)).unwrap_or_default();
            let item = graph.program.node(items.first().copied().unwrap_or(graph.main()));
            let mut leaves = item.descendants().into_iter().filter(|node| node.token().is_some());
            let leaf = place.and_then(|place| leaves.find(|&leaf| places.is_at(leaf, &place)));
            changes.push(Change { severity, node: leaf.unwrap_or(item), items, names });
        }
        changes
    }
}

fn function_of(difference: &Difference) -> Option<String> {
    difference.chain.first().copied().map(oracle::plain_name)
}
