//! What the registers of a function hold, and which of its variables other code can reach.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Body;
use super::flow::Memory;
use super::instruction::{Instruction, Word};

/// The variable that a function's value is written to.
const RETURN_PLACE: &str = "_0";

/// Tells a value from the others of its function in a way that no register's name affects.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ValueId {
    /// The position of the first instruction that uses the whole value.
    first_use: Option<usize>,
    field_path: String,
}

/// An address within a larger value.
#[derive(Debug)]
struct Field<'a> {
    /// The register with the address of the whole value.
    base: &'a str,
    /// The instructions that lead from there to the field, without their registers.
    path: String,
}

#[derive(Debug, Default)]
pub struct Registers<'a> {
    /// The registers that hold the address of a field.
    fields: FxHashMap<&'a str, Field<'a>>,
    /// For each variable, the positions at which other code may know its address. No destructor can
    /// reach a variable before its address has been handed out.
    shared_at: FxHashMap<&'a str, FxHashSet<usize>>,
    call_results: FxHashSet<&'a str>,
    /// The results that only serve to read an enum's variant, which is a matter of layout.
    variant_readers: FxHashSet<&'a str>,
    /// The position of the first instruction that uses each register.
    first_uses: FxHashMap<&'a str, usize>,
}

impl<'a> Registers<'a> {
    pub fn of(body: &Body<'_, 'a>, is_drop: impl Fn(&Instruction<'a>) -> bool) -> Self {
        let mut registers = Self { variant_readers: variant_readers(body), ..Self::default() };
        // For each variable, the positions of the instructions that hand its address to other code.
        let mut escapes: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        escapes.insert(RETURN_PLACE, Vec::new());

        for (position, &instruction) in body.instructions.iter().enumerate() {
            if instruction.opcode() == "alloca"
                && let Some(variable) = instruction.result()
            {
                escapes.insert(variable, Vec::new());
            }
            registers.record_field(instruction);

            let is_call = is_real_call(instruction) && !is_drop(instruction);
            if is_call && let Some(result) = instruction.result() {
                registers.call_results.insert(result);
            }

            let operands: Vec<Word> = instruction.operands().collect();
            let escaping = if is_call {
                arguments_of_call(instruction, &operands)
            } else {
                stored_operands(instruction, &operands)
            };
            for address in escaping.iter().filter_map(|operand| operand.local()) {
                if let Some(positions) = escapes.get_mut(registers.base_of(address)) {
                    positions.push(position);
                }
            }

            for register in instruction.registers() {
                registers.first_uses.entry(register).or_insert(position);
            }
        }

        for (variable, positions) in escapes {
            registers.shared_at.insert(variable, alive_from(positions, variable, body));
        }
        registers
    }

    /// Records the register that an instruction sets, if that is the address of a field.
    fn record_field(&mut self, instruction: &Instruction<'a>) {
        if instruction.opcode() == "getelementptr"
            && let Some(field) = instruction.result()
            && let Some(Word::Local(parent)) = instruction.operands().next()
        {
            let base = self.base_of(parent);
            let path = self.path_of(parent) + &instruction.without_registers();
            self.fields.insert(field, Field { base, path });
        }
    }

    /// The address of the whole value that `address` points into.
    fn base_of(&self, address: &'a str) -> &'a str {
        self.fields.get(address).map_or(address, |field| field.base)
    }

    fn path_of(&self, address: &str) -> String {
        self.fields.get(address).map(|field| field.path.clone()).unwrap_or_default()
    }

    pub fn value_at(&self, address: &'a str) -> ValueId {
        let first_use = self.first_uses.get(self.base_of(address)).copied();
        ValueId { first_use, field_path: self.path_of(address) }
    }

    pub fn only_reads_variant(&self, register: &str) -> bool {
        self.variant_readers.contains(register)
    }

    /// The kind of memory that the instruction at `position` accesses through `address`. Returns
    /// `None` if no other code can reach that memory.
    pub fn memory_at(
        &self,
        address: &'a str,
        instruction: &Instruction,
        position: usize,
    ) -> Option<Memory> {
        let base = self.base_of(address);
        match self.shared_at.get(base) {
            Some(shared_at) if shared_at.contains(&position) => Some(Memory::Variable),
            Some(_) => None,
            None if self.call_results.contains(base) && moves_number(instruction) => {
                Some(Memory::Returned)
            }
            None => Some(Memory::Other),
        }
    }
}

/// Whether an instruction calls a function, and not one of LLVM's intrinsics.
pub fn is_real_call(instruction: &Instruction) -> bool {
    match instruction.callee() {
        Some(Word::Global(name)) => !name.starts_with("llvm."),
        Some(_) => true,
        None => false,
    }
}

/// The operands of a call, without the callee and without the place that its result is written to.
fn arguments_of_call<'o, 'a>(call: &Instruction, operands: &'o [Word<'a>]) -> &'o [Word<'a>] {
    let has_result_place = call.line.contains("sret(");
    let first_argument = if has_result_place { 2 } else { 1 };
    operands.get(first_argument..).unwrap_or_default()
}

/// The operands that an instruction writes to memory or into a larger value.
fn stored_operands<'o, 'a>(instruction: &Instruction, operands: &'o [Word<'a>]) -> &'o [Word<'a>] {
    match (instruction.opcode(), operands) {
        // A `store` with only one operand stores a constant.
        ("store", [_, _]) | ("insertvalue", [_, ..]) => &operands[..1],
        _ => &[],
    }
}

/// Whether an instruction loads or stores something that is not a pointer.
fn moves_number(instruction: &Instruction) -> bool {
    let moved_type = instruction.operation().get(1);
    matches!(instruction.opcode(), "load" | "store") && moved_type != Some(&Word::Other("ptr"))
}

/// The registers that lead to a `select` or an `llvm.assume`, by which rustc reads an enum's
/// variant.
fn variant_readers<'a>(body: &Body<'_, 'a>) -> FxHashSet<&'a str> {
    let mut readers = FxHashSet::default();
    for instruction in body.instructions.iter().rev() {
        let reads_variant =
            instruction.opcode() == "select" || instruction.line.contains("@llvm.assume");
        let feeds_reader = instruction.result().is_some_and(|result| readers.contains(result));
        if reads_variant || feeds_reader {
            readers.extend(instruction.registers());
        }
    }
    readers
}

/// The positions that can be reached from `starts` before the life of `variable` ends.
fn alive_from(starts: Vec<usize>, variable: &str, body: &Body) -> FxHashSet<usize> {
    let mut pending = starts;
    let mut reached = FxHashSet::default();
    while let Some(position) = pending.pop() {
        let instruction = body.instructions[position];
        let ends_life = instruction.line.contains("@llvm.lifetime.end")
            && instruction.registers().any(|register| register == variable);
        if reached.insert(position) && !ends_life {
            pending.extend(body.successors(position));
        }
    }
    reached
}
