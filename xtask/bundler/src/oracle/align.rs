//! Lays the instructions of two functions, or the contents of two constants, side by side.

use rustc_hash::FxHashMap;

use super::code::Symbol;
use super::excuses::{are_lengths, are_locations, are_type_ids, excused_lengths};
use super::instruction::{Instruction, POINTER_BYTES, Word};
use super::sides::Sides;

/// The length of a text comes at most this many instructions after its address.
const MAX_DISTANCE_TO_LENGTH: usize = 2;

/// Stands for the line of a mismatch that no one instruction can be blamed for.
pub const UNKNOWN_LINE: &str = "";

/// How two symbols line up.
#[derive(Debug, Default)]
pub struct Alignment<'a> {
    /// The original's line at the first instruction that differs, or `UNKNOWN_LINE`.
    pub mismatch: Option<&'a str>,
    /// Whether more than numbers differ. If so, the lists below are cut short.
    pub is_out_of_step: bool,
    /// The symbols that the two name in the same places, apart from those that are excused.
    pub named: Vec<Sides<Symbol<'a>>>,
    /// The offsets at which the two read a vtable, where those differ.
    pub vtable_offsets: Vec<Sides<u64>>,
    /// The hashes of types that the two have in the same places, where those differ.
    pub type_ids: Vec<Sides<&'a str>>,
}

pub fn align(symbols: Sides<Symbol<'_>>) -> Alignment<'_> {
    let original: Vec<Instruction> = symbols.original.instructions().collect();
    let bundle: Vec<Instruction> = symbols.bundle.instructions().collect();

    let mut aligner = Aligner::new(symbols);
    let mut is_out_of_step = original.len() != bundle.len();
    for (position, (in_original, in_bundle)) in original.iter().zip(&bundle).enumerate() {
        let row = Row {
            instructions: Sides::new(in_original, in_bundle),
            position,
            is_vtable_lookup: is_vtable_lookup(&original, position),
        };
        if aligner.compare_row(&row) == Agreement::OutOfStep {
            is_out_of_step = true;
            break;
        }
    }

    let mut alignment = aligner.alignment;
    alignment.is_out_of_step = is_out_of_step;
    if is_out_of_step {
        let line = first_diverging_line(&original, &bundle).or(alignment.mismatch);
        alignment.mismatch = Some(line.unwrap_or(UNKNOWN_LINE));
    }
    alignment
}

/// The two instructions at one position.
#[derive(Debug)]
struct Row<'r, 'a> {
    instructions: Sides<&'r Instruction<'a>>,
    position: usize,
    /// Whether the original's instruction computes an address in a vtable.
    is_vtable_lookup: bool,
}

/// How well two words or two instructions agree, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Agreement {
    /// They are the same, or the `Alignment` has recorded what is left to check.
    Same,
    /// They have other constants, but what follows can still be compared by position.
    OtherConstant,
    OutOfStep,
}

/// Numbers registers and labels in the order in which they first appear, so that their names do not
/// matter.
#[derive(Debug, Default)]
struct Numbering<'a>(FxHashMap<&'a str, usize>);

impl<'a> Numbering<'a> {
    fn number_of(&mut self, register: &'a str) -> usize {
        let next = self.0.len();
        *self.0.entry(register).or_insert(next)
    }
}

/// Two texts that are allowed to differ, and whose lengths may therefore differ too.
#[derive(Clone, Copy, Debug)]
struct ExcusedTexts {
    lengths: Sides<u64>,
    /// The position of the instruction that named them.
    position: usize,
}

#[derive(Debug)]
struct Aligner<'a> {
    symbols: Sides<Symbol<'a>>,
    registers: Sides<Numbering<'a>>,
    last_excused: Option<ExcusedTexts>,
    alignment: Alignment<'a>,
}

impl<'a> Aligner<'a> {
    fn new(symbols: Sides<Symbol<'a>>) -> Self {
        Self {
            symbols,
            registers: Sides::default(),
            last_excused: None,
            alignment: Alignment::default(),
        }
    }

    fn compare_row(&mut self, row: &Row<'_, 'a>) -> Agreement {
        let Sides { original, bundle } = row.instructions;

        // A method may have moved in its vtable, so compare the methods and not their offsets.
        if let Some(original_method) = method_read_by(original, self.symbols.original)
            && let Some(bundle_method) = method_read_by(bundle, self.symbols.bundle)
        {
            self.alignment.named.push(Sides::new(original_method, bundle_method));
            return self.compare_results(row.instructions);
        }

        let has_same_length = original.words.len() == bundle.words.len();
        let mut worst = if has_same_length { Agreement::Same } else { Agreement::OutOfStep };
        for (&original_word, &bundle_word) in original.words.iter().zip(&bundle.words) {
            let agreement = self.compare_words(Sides::new(original_word, bundle_word), row);
            worst = worst.max(agreement);
        }
        if worst != Agreement::Same {
            self.alignment.mismatch.get_or_insert(original.line);
        }
        worst
    }

    /// Compares only the registers that two instructions set.
    fn compare_results(&mut self, instructions: Sides<&Instruction<'a>>) -> Agreement {
        let results = instructions.map(Instruction::result);
        let original = results.original.map(|name| self.registers.original.number_of(name));
        let bundle = results.bundle.map(|name| self.registers.bundle.number_of(name));
        if original == bundle { Agreement::Same } else { Agreement::OutOfStep }
    }

    fn compare_words(&mut self, words: Sides<Word<'a>>, row: &Row<'_, 'a>) -> Agreement {
        match (words.original, words.bundle) {
            (Word::Global(original), Word::Global(bundle)) => {
                self.record_globals(Sides::new(original, bundle), row.position);
                Agreement::Same
            }
            (Word::Local(original), Word::Local(bundle)) => {
                let original = self.registers.original.number_of(original);
                let bundle = self.registers.bundle.number_of(bundle);
                if original == bundle { Agreement::Same } else { Agreement::OutOfStep }
            }
            (original, bundle) if original == bundle => Agreement::Same,
            _ if self.are_excused_lengths(words, row.position) => Agreement::Same,
            (Word::Number(_), Word::Number(_)) if row.is_vtable_lookup => {
                let offsets = words.map(|word| vtable_offset(row.instructions.original, word));
                self.alignment.vtable_offsets.push(offsets);
                Agreement::Same
            }
            (Word::Number(original), Word::Number(bundle)) => {
                let numbers = Sides::new(original, bundle);
                if !are_type_ids(self.symbols.original, numbers) {
                    return Agreement::OtherConstant;
                }
                self.alignment.type_ids.push(numbers);
                Agreement::Same
            }
            (Word::Bytes(_), Word::Bytes(_)) => Agreement::OtherConstant,
            _ => Agreement::OutOfStep,
        }
    }

    /// Records two symbols that stand in the same place, unless they are allowed to differ.
    fn record_globals(&mut self, names: Sides<&'a str>, position: usize) {
        let named = Sides {
            original: self.symbols.original.resolve(names.original),
            bundle: self.symbols.bundle.resolve(names.bundle),
        };
        if let Some(lengths) = excused_lengths(named) {
            self.last_excused = Some(ExcusedTexts { lengths, position });
        } else if !are_locations(named) {
            self.alignment.named.push(named);
        }
    }

    fn are_excused_lengths(&self, words: Sides<Word>, position: usize) -> bool {
        let Some(texts) = self.last_excused else { return false };
        position <= texts.position + MAX_DISTANCE_TO_LENGTH && are_lengths(words, texts.lengths)
    }
}

/// Whether the instruction at `position` computes an address in a vtable. rustc marks the load that
/// follows as invariant.
fn is_vtable_lookup(instructions: &[Instruction], position: usize) -> bool {
    let next = instructions.get(position + 1);
    instructions[position].opcode() == "getelementptr"
        && next.is_some_and(|next| next.line.contains("!invariant.load"))
}

/// The first of the original's lines that has a place in the source, from the point at which two
/// functions diverge.
fn first_diverging_line<'a>(
    original: &[Instruction<'a>],
    bundle: &[Instruction],
) -> Option<&'a str> {
    // Variables are all declared at the top, where a difference would tell nothing of its place.
    let is_operation =
        |instruction: &&Instruction| !matches!(instruction.opcode(), "" | "alloca" | "define");
    let original = original.iter().filter(is_operation);
    let bundle = bundle.iter().filter(is_operation);

    let mut has_diverged = false;
    for (original, bundle) in original.zip(bundle) {
        has_diverged = has_diverged || !are_same_but_for_operands(original, bundle);
        if has_diverged && original.line.contains("!dbg") {
            return Some(original.line);
        }
    }
    None
}

fn are_same_but_for_operands(one: &Instruction, other: &Instruction) -> bool {
    let one = one.words.iter().filter(|word| !word.is_operand());
    let other = other.words.iter().filter(|word| !word.is_operand());
    one.eq(other)
}

/// The method that an instruction of `function` loads from a vtable that it names.
fn method_read_by<'a>(instruction: &Instruction<'a>, function: Symbol<'a>) -> Option<Symbol<'a>> {
    if instruction.opcode() != "load" || !instruction.line.contains("getelementptr") {
        return None;
    }

    let mut words = instruction.words.iter().copied();
    let vtable = function.resolve(words.find_map(Word::global)?);
    if !vtable.is_vtable() {
        return None;
    }

    // The first number after the vtable's name says where in it the method is.
    let number = words.find(|word| word.value().is_some())?;
    let offset = vtable_offset(instruction, number);
    let slot = vtable.vtable_slots().into_iter().find(|slot| slot.offset == offset)?;
    Some(slot.target)
}

/// An offset into a vtable in bytes. Newer compilers count it so, and older ones in pointers.
fn vtable_offset(instruction: &Instruction, number: Word) -> u64 {
    let counts_bytes = instruction.words.contains(&Word::Other("i8"));
    let unit = if counts_bytes { 1 } else { POINTER_BYTES };
    number.value().unwrap_or(0) * unit
}
