//! Walks the code of two programs in step from `main`, and finds the symbols that differ.
//!
//! Two functions with the same instructions pair the symbols that they name by position, so the
//! names themselves may differ.

use std::collections::BTreeMap;
use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::align::{Alignment, UNKNOWN_LINE, align};
use super::allocator::drops_in_program;
use super::code::{Code, Symbol, SymbolId};
use super::drops::Drops;
use super::names::{SLICE_ITER, is_of_borrowed_boxed_slice, plain_name, raises_panic};
use super::order::{self, Layouts, Severity};
use super::sides::Sides;
use super::trace::Trace;
use super::unit::Place;

#[derive(Debug)]
pub struct Difference<'a> {
    pub severity: Severity,
    /// The original's function, and then those through which `main` reaches it.
    pub chain: Vec<Symbol<'a>>,
    /// The place in the original of the first instruction that differs.
    pub place: Option<Place>,
    /// The names of both functions, and of all that they name.
    pub names: String,
}

/// The differences between two programs.
///
/// `has_other_layout` tells which of the original's functions hold closures with other captures. It
/// excuses no difference, and bears only on its severity.
pub fn compare<'a>(
    original: &'a Code,
    bundle: &'a Code,
    drops: &Drops,
    has_other_layout: &dyn Fn(Symbol) -> bool,
) -> Vec<Difference<'a>> {
    let mut walk = Walk::new(drops_in_program(drops, original), has_other_layout);

    let roots = Sides::new(original.roots(), bundle.roots());
    let root_counts = Sides::new(roots.original.len(), roots.bundle.len());
    walk.pair_by_name(roots, None);
    let are_all_paired = root_counts.both(|count| count == walk.pairs.len());
    if walk.pairs.is_empty() || !are_all_paired {
        return vec![Difference {
            severity: Severity::Steps,
            chain: Vec::new(),
            place: None,
            names: String::new(),
        }];
    }

    // A visit may add more pairs to the list.
    let mut next = 0;
    while next < walk.pairs.len() {
        walk.visit(PairId(next));
        next += 1;
    }
    walk.check_vtable_reads();
    walk.differences
}

/// A position in `Walk::pairs`.
#[derive(Clone, Copy, Debug)]
struct PairId(usize);

/// Two symbols that have to be the same.
#[derive(Debug)]
struct Pair<'a> {
    symbols: Sides<Symbol<'a>>,
    /// The pair that named this one.
    parent: Option<PairId>,
}

/// A pair of functions that read a vtable at different offsets.
#[derive(Debug)]
struct VtableRead {
    reader: PairId,
    offsets: Sides<u64>,
}

/// A one-to-one map between things of the two programs that have an identity.
#[derive(Debug, Default)]
struct Partners<'a> {
    of_original: FxHashMap<&'a str, &'a str>,
    of_bundle: FxHashMap<&'a str, &'a str>,
}

impl<'a> Partners<'a> {
    /// Makes the two partners. Returns `false` if either has another partner already.
    fn join(&mut self, Sides { original, bundle }: Sides<&'a str>) -> bool {
        if *self.of_original.entry(original).or_insert(bundle) != bundle {
            return false;
        }
        *self.of_bundle.entry(bundle).or_insert(original) == original
    }
}

struct Walk<'a, 'f> {
    drops: Drops,
    has_other_layout: &'f dyn Fn(Symbol) -> bool,
    pairs: Vec<Pair<'a>>,
    seen: FxHashSet<Sides<SymbolId<'a>>>,
    /// Two statics with the same contents are still two, and so are the ids of two types.
    partners: Partners<'a>,
    /// The offsets on each side of the methods that have moved in a vtable.
    moved_methods: FxHashSet<Sides<u64>>,
    /// These are checked at the end, when all moved methods are known.
    vtable_reads: Vec<VtableRead>,
    differences: Vec<Difference<'a>>,
}

impl<'a, 'f> Walk<'a, 'f> {
    fn new(drops: Drops, has_other_layout: &'f dyn Fn(Symbol) -> bool) -> Self {
        Self {
            drops,
            has_other_layout,
            pairs: Vec::new(),
            seen: FxHashSet::default(),
            partners: Partners::default(),
            moved_methods: FxHashSet::default(),
            vtable_reads: Vec::new(),
            differences: Vec::new(),
        }
    }

    fn symbols(&self, pair: PairId) -> Sides<Symbol<'a>> {
        self.pairs[pair.0].symbols
    }

    /// Has two symbols visited, unless they have been paired before.
    fn add_pair(&mut self, symbols: Sides<Symbol<'a>>, parent: Option<PairId>) {
        if self.seen.insert(symbols.map(Symbol::id)) {
            self.pairs.push(Pair { symbols, parent });
        }
    }

    /// Pairs the symbols of the same plain name, in the order in which each side first names them.
    fn pair_by_name(&mut self, symbols: Sides<Vec<Symbol<'a>>>, parent: Option<PairId>) {
        let mut namesakes: BTreeMap<String, Sides<Vec<Symbol>>> = BTreeMap::new();
        for symbol in symbols.original {
            if !symbol.is_anonymous() {
                namesakes.entry(plain_name(symbol)).or_default().original.push(symbol);
            }
        }
        for symbol in symbols.bundle {
            if !symbol.is_anonymous() {
                namesakes.entry(plain_name(symbol)).or_default().bundle.push(symbol);
            }
        }
        // These functions do the same by different code, so their code must not be compared.
        namesakes.remove(SLICE_ITER);

        for group in namesakes.into_values() {
            for (original, bundle) in group.original.into_iter().zip(group.bundle) {
                self.add_pair(Sides { original, bundle }, parent);
            }
        }
    }

    fn visit(&mut self, pair: PairId) {
        let symbols = self.symbols(pair);
        let Sides { original, bundle } = symbols;

        // A crate without the standard library raises its panics by other functions.
        let are_panics = symbols.both(|symbol| raises_panic(&symbol.name()));
        if are_panics && plain_name(original) != plain_name(bundle) {
            return;
        }

        if original.is_external() || bundle.is_external() {
            if !are_same_external_symbol(symbols) {
                self.report(Severity::Steps, pair, None);
            }
        } else if is_shortened_vtable(symbols) {
            self.visit_shortened_vtable(pair);
        } else {
            self.visit_definitions(pair);
        }
    }

    /// Compares two symbols instruction by instruction.
    fn visit_definitions(&mut self, pair: PairId) {
        let symbols = self.symbols(pair);
        let alignment = align(symbols);

        let mut mismatch = alignment.mismatch;
        if !alignment.is_out_of_step {
            if !self.join_identities(&alignment) {
                mismatch.get_or_insert(UNKNOWN_LINE);
            }
            for &offsets in &alignment.vtable_offsets {
                self.vtable_reads.push(VtableRead { reader: pair, offsets });
            }
            for &named in &alignment.named {
                self.add_pair(named, Some(pair));
            }
        } else if !symbols.original.is_function() {
            self.pair_by_name(symbols.map(Symbol::references), Some(pair));
        }

        if mismatch.is_some() {
            let severity = self.visit_mismatch(pair, &alignment);
            self.report(severity, pair, mismatch);
        }
    }

    /// Makes partners of the statics and the type ids that stand in the same places. Returns
    /// `false` if any of them has another partner already.
    fn join_identities(&mut self, alignment: &Alignment<'a>) -> bool {
        let mut are_all_joined = true;
        for named in &alignment.named {
            if named.original.is_static() {
                are_all_joined &= self.partners.join(named.map(|symbol| symbol.mangled));
            }
        }
        for &type_ids in &alignment.type_ids {
            are_all_joined &= self.partners.join(type_ids);
        }
        are_all_joined
    }

    /// The bundle's vtable has lost the methods that nothing calls. It has to keep the others in
    /// their order.
    fn visit_shortened_vtable(&mut self, pair: PairId) {
        let slots = self.symbols(pair).map(Symbol::vtable_slots);
        let mut original_slots = slots.original.into_iter();
        for bundle in slots.bundle {
            let name = name_in_vtable(bundle.target);
            let Some(original) = original_slots.find(|slot| name_in_vtable(slot.target) == name)
            else {
                self.report(Severity::Steps, pair, None);
                return;
            };
            self.moved_methods.insert(Sides::new(original.offset, bundle.offset));
            self.add_pair(Sides::new(original.target, bundle.target), Some(pair));
        }
    }

    /// Reports each read of a vtable at other offsets that no moved method explains.
    fn check_vtable_reads(&mut self) {
        for read in mem::take(&mut self.vtable_reads) {
            if !self.moved_methods.contains(&read.offsets) {
                self.report(Severity::Steps, read.reader, None);
            }
        }
    }

    /// Returns how far apart a pair is that differs. Where positions cannot pair what two functions
    /// name, the walk goes on from them by names.
    fn visit_mismatch(&mut self, pair: PairId, alignment: &Alignment) -> Severity {
        let symbols = self.symbols(pair);
        if !symbols.original.is_function() {
            return Severity::Values;
        }
        if self.drops.is_glue(&symbols.original.name()) {
            return self.visit_mismatched_drop_glue(pair);
        }

        let Sides { original, bundle } = symbols.map(|function| Trace::of(function, &self.drops));
        if alignment.is_out_of_step {
            // An anonymous constant has no name to pair it by, but what it points to may have.
            let references = Sides::new(original.references, bundle.references);
            let named =
                references.map(|list| Symbol::reachable_through(list, Symbol::is_anonymous));
            self.pair_by_name(named, Some(pair));
        }
        order::severity(&original.flow, &bundle.flow, self.layouts_in(symbols.original))
    }

    fn visit_mismatched_drop_glue(&mut self, pair: PairId) -> Severity {
        let destructors = self.symbols(pair).map(|glue| self.drops.destructors(glue));
        let original_names = destructors.original.iter().copied().map(plain_name);
        let bundle_names = destructors.bundle.iter().copied().map(plain_name);
        let has_same_destructors = original_names.eq(bundle_names);

        self.pair_by_name(destructors, Some(pair));
        if has_same_destructors { Severity::Values } else { Severity::Drops }
    }

    /// Whether the bundle may reach the values of the original's `function` by other pointers.
    fn layouts_in(&self, function: Symbol) -> Layouts {
        if (self.has_other_layout)(function) {
            return Layouts::MayDiffer;
        }
        // `.iter()` in place of a boxed slice's `.into_iter()` follows other pointers too.
        let mut callees = function.references().into_iter();
        if callees.any(|callee| is_of_borrowed_boxed_slice(&callee.name())) {
            return Layouts::MayDiffer;
        }
        Layouts::Same
    }

    /// Records a difference. `line` is the original's instruction that differs, if that is known.
    fn report(&mut self, severity: Severity, pair: PairId, line: Option<&str>) {
        let symbols = self.symbols(pair);
        let chain = self.chain_from(pair);
        let place = match line {
            Some(line) if symbols.original.is_function() => symbols.original.place_of(line),
            _ => chain.iter().find_map(|user| user.place_of_mention(symbols.original)),
        };
        self.differences.push(Difference { severity, chain, place, names: names_in(symbols) });
    }

    /// The original's functions on the way from a pair back to its root.
    fn chain_from(&self, pair: PairId) -> Vec<Symbol<'a>> {
        let mut chain = Vec::new();
        let mut next = Some(pair);
        while let Some(PairId(position)) = next {
            let Pair { symbols, parent } = self.pairs[position];
            if symbols.original.is_function() {
                chain.push(symbols.original);
            }
            next = parent;
        }
        chain
    }
}

/// Whether two symbols, of which at least one is defined outside the program, are the same.
fn are_same_external_symbol(symbols: Sides<Symbol>) -> bool {
    let Sides { original, bundle } = symbols;
    original.mangled == bundle.mangled
        || plain_name(original) == plain_name(bundle)
        || is_shared_generic(symbols)
}

/// The original may take a generic function from a crate that Cargo built. Its name there has the
/// older mangling, which lacks the type arguments, so only the last part can be compared.
fn is_shared_generic(Sides { original, bundle }: Sides<Symbol>) -> bool {
    let has_older_mangling = |symbol: Symbol| symbol.mangled.contains("_ZN");
    if !has_older_mangling(original) || has_older_mangling(bundle) {
        return false;
    }
    let original_name = original.name();
    let last_part = original_name.rsplit("::").next().unwrap_or_default();
    bundle.name().contains(&format!("::{last_part}"))
}

fn is_shortened_vtable(symbols: Sides<Symbol>) -> bool {
    symbols.both(Symbol::is_vtable)
        && symbols.bundle.references().len() < symbols.original.references().len()
}

/// What the slots of two vtables are matched by. All anonymous targets count as the same.
fn name_in_vtable(target: Symbol) -> Option<String> {
    if target.is_anonymous() { None } else { Some(plain_name(target)) }
}

/// The names of two symbols and of all that they name, each followed by a space.
fn names_in(Sides { original, bundle }: Sides<Symbol>) -> String {
    let mut symbols = vec![original, bundle];
    symbols.extend(original.references());
    symbols.extend(bundle.references());
    symbols.into_iter().map(|symbol| symbol.name() + " ").collect()
}
