//! Lays the instructions of two functions, or the contents of two constants, side by side.

use rustc_hash::FxHashMap;

use super::code::Symbol;
use super::excuses::{are_lengths, are_locations, are_type_ids, excused_lengths};
use super::instruction::{Instruction, Word};

/// A text's length is at most this many instructions after its address.
const LENGTH_IS_WITHIN: usize = 2;

/// How two symbols line up. Each pair has the original's side first.
#[derive(Default)]
pub struct Alignment<'a> {
    /// The original's line at the first instruction that differs.
    pub mismatch: Option<&'a str>,
    /// More than numbers differ, so the lists below are cut short.
    pub is_out_of_step: bool,
    /// The symbols that the two name in the same places, apart from those that are excused.
    pub named: Vec<[Symbol<'a>; 2]>,
    /// The offsets at which the two read a vtable, where those differ.
    pub vtable_offsets: Vec<[u64; 2]>,
    pub type_ids: Vec<[&'a str; 2]>,
}

struct Aligner<'a> {
    symbols: [Symbol<'a>; 2],
    /// Each side's registers and labels, numbered in the order in which they first appear.
    registers: [FxHashMap<&'a str, usize>; 2],
    /// The lengths of the last excused texts, and the instruction that named them.
    excused: Option<([u64; 2], usize)>,
    result: Alignment<'a>,
}

pub fn align(symbols: [Symbol<'_>; 2]) -> Alignment<'_> {
    let [original, bundle] = symbols.map(|symbol| Vec::from_iter(symbol.instructions()));
    let mut aligner = Aligner {
        symbols,
        registers: Default::default(),
        excused: None,
        result: Alignment::default(),
    };
    for (at, (ours, theirs)) in original.iter().zip(&bundle).enumerate() {
        let reads_vtable = ours.opcode() == "getelementptr"
            && original.get(at + 1).is_some_and(|next| next.line.contains("!invariant.load"));
        if !aligner.instruction([ours, theirs], at, reads_vtable) {
            aligner.result.is_out_of_step = true;
            break;
        }
    }
    let mut result = aligner.result;
    result.is_out_of_step |= original.len() != bundle.len();
    if result.is_out_of_step {
        result.mismatch =
            first_other_operation(&original, &bundle).or(result.mismatch).or(Some(""));
    }
    result
}

/// The line at which two functions part ways. Their variables are all declared at the top, where a
/// difference would tell nothing of its place.
fn first_other_operation<'a>(
    original: &[Instruction<'a>],
    bundle: &[Instruction],
) -> Option<&'a str> {
    let is_code = |it: &&Instruction| !matches!(it.opcode(), "" | "alloca" | "define");
    let is_constant = |word: &&Word| word.local().is_none() && word.global().is_none();
    let pairs = original.iter().filter(is_code).zip(bundle.iter().filter(is_code));
    let mut rest = pairs.skip_while(|(ours, theirs)| {
        ours.words.iter().filter(is_constant).eq(theirs.words.iter().filter(is_constant))
    });
    rest.find(|(ours, _)| ours.line.contains("!dbg")).map(|(ours, _)| ours.line)
}

impl<'a> Aligner<'a> {
    /// Compares the instructions with the number `at`, and says whether the two are still in step.
    fn instruction(&mut self, pair: [&Instruction<'a>; 2], at: usize, reads_vtable: bool) -> bool {
        let [original, bundle] = pair;
        let methods = [0, 1].map(|side| method_read_by(pair[side], self.symbols[side]));
        if let [Some(ours), Some(theirs)] = methods {
            self.result.named.push([ours, theirs]);
            let results = [0, 1].map(|side| pair[side].result().map(|it| self.number(side, it)));
            return results[0] == results[1];
        }
        let mut is_in_step = original.words.len() == bundle.words.len();
        let mut is_same = is_in_step;
        for (&ours, &theirs) in original.words.iter().zip(&bundle.words) {
            match (ours, theirs) {
                (Word::Global(ours), Word::Global(theirs)) => self.globals([ours, theirs], at),
                (Word::Local(ours), Word::Local(theirs)) => {
                    is_in_step &= self.number(0, ours) == self.number(1, theirs)
                }
                _ if ours == theirs || self.is_excused_length([ours, theirs], at) => {}
                (Word::Number(_), Word::Number(_)) if reads_vtable => {
                    let offsets = [ours, theirs].map(|word| vtable_offset(original, word));
                    self.result.vtable_offsets.push(offsets);
                }
                (Word::Number(ours), Word::Number(theirs)) => {
                    if are_type_ids(self.symbols[0], [ours, theirs]) {
                        self.result.type_ids.push([ours, theirs]);
                    } else {
                        is_same = false;
                    }
                }
                (Word::Bytes(_), Word::Bytes(_)) => is_same = false,
                _ => is_in_step = false,
            }
        }
        if !is_same || !is_in_step {
            self.result.mismatch.get_or_insert(original.line);
        }
        is_in_step
    }

    fn number(&mut self, side: usize, register: &'a str) -> usize {
        let next = self.registers[side].len();
        *self.registers[side].entry(register).or_insert(next)
    }

    fn globals(&mut self, names: [&'a str; 2], at: usize) {
        let named = [0, 1].map(|side| self.symbols[side].symbol(names[side]));
        if let Some(lengths) = excused_lengths(named) {
            self.excused = Some((lengths, at));
        } else if !are_locations(named) {
            self.result.named.push(named);
        }
    }

    fn is_excused_length(&self, words: [Word; 2], at: usize) -> bool {
        self.excused.is_some_and(|(lengths, named_at)| {
            at <= named_at + LENGTH_IS_WITHIN && are_lengths(words, lengths)
        })
    }
}

/// The method that an instruction of `function` takes out of a vtable that it names.
fn method_read_by<'a>(instruction: &Instruction<'a>, function: Symbol<'a>) -> Option<Symbol<'a>> {
    if instruction.opcode() != "load" || !instruction.line.contains("getelementptr") {
        return None;
    }
    let mut words = instruction.words.iter().skip_while(|word| word.global().is_none());
    let vtable = function.symbol(words.next()?.global()?);
    if !vtable.is_vtable() {
        return None;
    }
    let offset = vtable_offset(instruction, *words.find(|word| word.value().is_some())?);
    let (_, method) = vtable.pointers().into_iter().find(|&(at, _)| at == offset)?;
    Some(method)
}

/// Newer compilers count an offset into a vtable in bytes, and older ones in pointers.
fn vtable_offset(instruction: &Instruction, number: Word) -> u64 {
    let counts_bytes = instruction.words.contains(&Word::Other("i8"));
    number.value().unwrap_or(0) * if counts_bytes { 1 } else { size_of::<usize>() as u64 }
}
