//! Walks the code of two programs in step from `main`, and finds the symbols that differ.
//!
//! Two functions with the same instructions pair the symbols that they name by position, so the
//! names themselves may differ.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::align::align;
use super::code::{Code, Place, Symbol};
use super::drops::Drops;
use super::names::{ITER, plain_name, raises_panic};
use super::order::{self, Severity};
use super::trace::Trace;

pub struct Difference<'a> {
    pub severity: Severity,
    /// The original's function, and then those through which `main` reaches it.
    pub chain: Vec<Symbol<'a>>,
    /// The place in the original of the first instruction that differs.
    pub place: Option<Place>,
    /// The names of both functions, and of all that they name.
    pub names: String,
}

struct Pair<'a> {
    /// The original's symbol, and the bundle's.
    symbols: [Symbol<'a>; 2],
    /// The pair that named this one.
    parent: Option<usize>,
}

/// Things that have an identity, so that each on one side may stand for only one on the other.
#[derive(Default)]
struct Partners<'a>([FxHashMap<&'a str, &'a str>; 2]);

impl<'a> Partners<'a> {
    /// Says whether neither has had another partner.
    fn join(&mut self, [ours, theirs]: [&'a str; 2]) -> bool {
        *self.0[0].entry(ours).or_insert(theirs) == theirs
            && *self.0[1].entry(theirs).or_insert(ours) == ours
    }
}

struct Walk<'a, 'f> {
    drops: Drops,
    has_other_layout: &'f dyn Fn(Symbol) -> bool,
    pairs: Vec<Pair<'a>>,
    seen: FxHashSet<[(*const u8, &'a str); 2]>,
    /// Two statics with the same contents are still two, and so are the ids of two types.
    partners: Partners<'a>,
    /// The offsets on each side of the methods that have moved in a vtable.
    moved_methods: FxHashSet<[u64; 2]>,
    /// The pairs that read a vtable at other offsets.
    vtable_reads: Vec<(usize, [u64; 2])>,
    differences: Vec<Difference<'a>>,
}

/// `has_other_layout` tells the original's functions that hold closures with other captures. It
/// excuses no difference, and bears only on its severity.
pub fn compare<'a>(
    original: &'a Code,
    bundle: &'a Code,
    drops: &Drops,
    has_other_layout: &dyn Fn(Symbol) -> bool,
) -> Vec<Difference<'a>> {
    let mut walk = Walk {
        drops: drops.in_program(original),
        has_other_layout,
        pairs: Vec::new(),
        seen: FxHashSet::default(),
        partners: Partners::default(),
        moved_methods: FxHashSet::default(),
        vtable_reads: Vec::new(),
        differences: Vec::new(),
    };
    let roots = [original.roots(), bundle.roots()];
    let counts = roots.each_ref().map(Vec::len);
    walk.pair_by_name(roots, None);
    if walk.pairs.is_empty() || counts != [walk.pairs.len(); 2] {
        let severity = Severity::Steps;
        return vec![Difference { severity, chain: Vec::new(), place: None, names: String::new() }];
    }

    let mut at = 0;
    while at < walk.pairs.len() {
        walk.visit(at);
        at += 1;
    }
    for (at, offsets) in std::mem::take(&mut walk.vtable_reads) {
        if !walk.moved_methods.contains(&offsets) {
            walk.report(Severity::Steps, at, None);
        }
    }
    walk.differences
}

/// Whether two symbols, of which one is defined outside the program, are the same.
fn are_same_outside([original, bundle]: [Symbol; 2]) -> bool {
    // The original may take a generic function from a crate that Cargo built, under a name that
    // lacks its type arguments.
    let is_shared = original.mangled.contains("_ZN")
        && !bundle.mangled.contains("_ZN")
        && (original.name().rsplit("::").next())
            .is_some_and(|last| bundle.name().contains(&format!("::{last}")));
    original.mangled == bundle.mangled || plain_name(original) == plain_name(bundle) || is_shared
}

impl<'a> Walk<'a, '_> {
    fn pair(&mut self, symbols: [Symbol<'a>; 2], parent: Option<usize>) {
        if self.seen.insert(symbols.map(Symbol::id)) {
            self.pairs.push(Pair { symbols, parent });
        }
    }

    /// Pairs the symbols of the same plain name, in the order in which each side first names them.
    fn pair_by_name(&mut self, sides: [Vec<Symbol<'a>>; 2], parent: Option<usize>) {
        let mut groups: BTreeMap<String, [Vec<Symbol>; 2]> = BTreeMap::new();
        for (side, symbols) in sides.into_iter().enumerate() {
            for symbol in symbols.into_iter().filter(|symbol| !symbol.is_anonymous()) {
                groups.entry(plain_name(symbol)).or_default()[side].push(symbol);
            }
        }
        groups.remove(ITER);
        for [ours, theirs] in groups.into_values() {
            for pair in ours.into_iter().zip(theirs) {
                self.pair(pair.into(), parent);
            }
        }
    }

    fn visit(&mut self, at: usize) {
        let symbols @ [original, bundle] = self.pairs[at].symbols;
        // A crate without the standard library raises its panics by other functions.
        let are_panics = symbols.iter().all(|symbol| raises_panic(&symbol.name()));
        if are_panics && plain_name(original) != plain_name(bundle) {
            return;
        }
        if original.text.is_empty() || bundle.text.is_empty() {
            if !are_same_outside(symbols) {
                self.report(Severity::Steps, at, None);
            }
            return;
        }
        if original.is_vtable() && bundle.references().len() < original.references().len() {
            return self.visit_shortened_vtable(at);
        }

        let alignment = align(symbols);
        let mut mismatch = alignment.mismatch;
        if !alignment.is_out_of_step {
            let statics = alignment.named.iter().filter(|[ours, _]| ours.is_static());
            let identities = statics.map(|pair| pair.map(|symbol| symbol.mangled));
            for identity in identities.chain(alignment.type_ids) {
                if !self.partners.join(identity) {
                    mismatch.get_or_insert("");
                }
            }
            self.vtable_reads.extend(alignment.vtable_offsets.into_iter().map(|it| (at, it)));
            for named in alignment.named {
                self.pair(named, Some(at));
            }
        } else if !original.is_function() {
            self.pair_by_name(symbols.map(Symbol::references), Some(at));
        }
        if mismatch.is_some() {
            let severity = self.severity(at, alignment.is_out_of_step);
            self.report(severity, at, mismatch);
        }
    }

    /// The bundle's vtable has lost the methods that nothing calls, and keeps the others in their order.
    fn visit_shortened_vtable(&mut self, at: usize) {
        let [original, bundle] = self.pairs[at].symbols.map(Symbol::pointers);
        let name =
            |symbol: Symbol| if symbol.is_anonymous() { None } else { Some(plain_name(symbol)) };
        let mut rest = original.into_iter();
        for (their_offset, theirs) in bundle {
            let Some((our_offset, ours)) = rest.find(|&(_, ours)| name(ours) == name(theirs))
            else {
                return self.report(Severity::Steps, at, None);
            };
            self.moved_methods.insert([our_offset, their_offset]);
            self.pair([ours, theirs], Some(at));
        }
    }

    /// How far apart a pair is that differs. If it is out of step, the walk goes on from it by names.
    fn severity(&mut self, at: usize, is_out_of_step: bool) -> Severity {
        let symbols @ [original, _] = self.pairs[at].symbols;
        if !original.is_function() {
            return Severity::Values;
        }
        if self.drops.is_glue(&original.name()) {
            let lists = symbols.map(|glue| self.drops.destructors(glue));
            let [ours, theirs] =
                lists.clone().map(|list| Vec::from_iter(list.into_iter().map(plain_name)));
            self.pair_by_name(lists, Some(at));
            return if ours == theirs { Severity::Values } else { Severity::Drops };
        }
        let [ours, theirs] = symbols.map(|function| Trace::of(function, &self.drops));
        if is_out_of_step {
            let named = [ours.references, theirs.references]
                .map(|named| Symbol::reached_from(named, Symbol::is_anonymous));
            self.pair_by_name(named, Some(at));
        }
        // `.iter()` in place of a boxed slice's `.into_iter()` follows other pointers too.
        let borrows_box = |callee: Symbol| callee.name().starts_with("<&alloc::boxed::Box<[");
        let has_other_layout =
            (self.has_other_layout)(original) || original.references().into_iter().any(borrows_box);
        order::severity(&ours.flow, &theirs.flow, has_other_layout)
    }

    /// `line` is the original's instruction that differs, if that is known.
    fn report(&mut self, severity: Severity, at: usize, line: Option<&str>) {
        let pairs =
            std::iter::successors(Some(&self.pairs[at]), |pair| Some(&self.pairs[pair.parent?]));
        let chain: Vec<Symbol> =
            pairs.map(|pair| pair.symbols[0]).filter(|symbol| symbol.is_function()).collect();
        let symbols @ [original, _] = self.pairs[at].symbols;
        let place = match line {
            Some(line) if original.is_function() => original.place_of(line),
            _ => chain.iter().find_map(|user| user.place_of_mention(original)),
        };
        let named = symbols.into_iter().chain(symbols.into_iter().flat_map(Symbol::references));
        let names = named.map(|symbol| symbol.name() + " ").collect();
        self.differences.push(Difference { severity, chain, place, names });
    }
}
