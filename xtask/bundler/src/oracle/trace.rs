//! The order in which a function computes, calls and drops.
//!
//! An edition changes what closures hold, and so the layout of values and the instructions that
//! move them. A trace leaves those out, and keeps all that can be observed.
//!
//! Equal traces alone accept no file. `refine/changes.rs` then also compares two texts that differ only
//! at the editions' constructs, so what a trace leaves out is still held instruction for instruction.

use std::collections::BTreeSet;

use super::body::Body;
use super::code::Symbol;
use super::drop_flags::DropFlags;
use super::drops::Drops;
use super::flow::{Flow, Memory, Node, Step};
use super::instruction::{Instruction, Word};
use super::names::{builds_message, is_all_standard, plain_name, raises_panic};
use super::registers::{Registers, ValueId, is_real_call};

#[derive(Debug)]
pub struct Trace<'a> {
    /// It has a node for each instruction that can run.
    pub flow: Flow<'a>,
    /// The functions, destructors and data that the function names, in the order of its blocks.
    pub references: Vec<Symbol<'a>>,
}

impl<'a> Trace<'a> {
    pub fn of(function: Symbol<'a>, drops: &Drops) -> Self {
        let instructions: Vec<Instruction> = function.instructions().collect();
        let body = Body::new(&instructions);
        let is_drop = |call: &Instruction<'a>| called_drop(call, function, drops).is_some();
        let flags = DropFlags::of(&body);
        let mut tracer = Tracer {
            function,
            drops,
            registers: Registers::of(&body, is_drop),
            references: Vec::new(),
            dropped_values: Vec::new(),
        };

        let mut nodes = Vec::new();
        for (position, instruction) in body.instructions.iter().enumerate() {
            let step = tracer.visit(instruction, position);
            if step == Some(Step::Panic) {
                // What the block has read served the panic's message, which the editions build
                // differently.
                forget_accesses(&mut nodes[body.start_of_block(position)..]);
            }
            let flag = flags.use_by_last(&body.instructions[..=position]);
            nodes.push(Node { step, flag, next: body.successors(position).collect() });
        }

        for dropped in &tracer.dropped_values {
            nodes[dropped.position].step = Some(dropped.step(&tracer.dropped_values));
        }
        Self { flow: Flow { nodes }, references: tracer.references }
    }
}

/// A drop that runs destructors. Its step can only be made once all such drops are known.
#[derive(Debug)]
struct DroppedValue {
    /// The position of its instruction.
    position: usize,
    /// The plain names of the destructors.
    destructors: String,
    is_standard: bool,
    value: ValueId,
}

impl DroppedValue {
    /// The step's rank tells this value from the others among `all` that have the same destructors.
    fn step(&self, all: &[Self]) -> Step {
        let mut earlier_values = BTreeSet::new();
        for other in all {
            if other.destructors == self.destructors && other.value < self.value {
                earlier_values.insert(&other.value);
            }
        }
        Step::Drop {
            destructors: self.destructors.clone(),
            rank: earlier_values.len(),
            is_standard: self.is_standard,
        }
    }
}

/// Turns the instructions of one function into steps.
#[derive(Debug)]
struct Tracer<'a, 'd> {
    function: Symbol<'a>,
    drops: &'d Drops,
    registers: Registers<'a>,
    references: Vec<Symbol<'a>>,
    dropped_values: Vec<DroppedValue>,
}

impl<'a> Tracer<'a, '_> {
    /// Records what an instruction names, and returns its step.
    fn visit(&mut self, instruction: &Instruction<'a>, position: usize) -> Option<Step> {
        if let Some(drop) = called_drop(instruction, self.function, self.drops) {
            return self.visit_drop(drop, instruction, position);
        }

        for name in instruction.operands().filter_map(Word::global) {
            self.references.push(self.function.resolve(name));
        }

        let callee = self.function.callee_of(instruction);
        if let Some(callee) = callee {
            let name = callee.name();
            if raises_panic(&name) {
                return Some(Step::Panic);
            }
            if builds_message(&name) {
                return None;
            }
        }
        if is_real_call(instruction) {
            return Some(Step::Call(callee.map(plain_name).unwrap_or_default()));
        }
        self.step_of_operation(instruction, position)
    }

    /// A drop that runs destructors goes into `dropped_values`, and gets its step later.
    fn visit_drop(
        &mut self,
        drop: Symbol<'a>,
        instruction: &Instruction<'a>,
        position: usize,
    ) -> Option<Step> {
        let destructors = self.drops.destructors(drop);
        if destructors.is_empty() {
            return Some(Step::Free);
        }

        let address = instruction.operands().nth(1).and_then(Word::local).unwrap_or_default();
        self.dropped_values.push(DroppedValue {
            position,
            destructors: destructors.iter().copied().map(plain_name).collect(),
            is_standard: destructors.iter().all(|destructor| is_all_standard(&destructor.name())),
            value: self.registers.value_at(address),
        });
        self.references.extend(destructors);
        None
    }

    /// The step of an instruction that neither calls a function nor drops a value.
    fn step_of_operation(&self, instruction: &Instruction<'a>, position: usize) -> Option<Step> {
        match instruction.opcode() {
            "ret" => Some(Step::Return),
            "load" if instruction.line.contains("!invariant.load") => None,
            "load" | "store" => {
                let address = instruction.operands().last()?;
                self.step_of_access(address, instruction, position)
            }
            "call" if instruction.line.contains("@llvm.memcpy") => {
                // The callee and the destination come before the source.
                let source = instruction.operands().nth(2)?;
                self.step_of_access(source, instruction, position)
            }
            "icmp" if tests_equality(instruction) => None,
            "add" | "and" | "ashr" | "fadd" | "fcmp" | "fdiv" | "fmul" | "fneg" | "frem"
            | "fsub" | "icmp" | "lshr" | "mul" | "or" | "sdiv" | "shl" | "srem" | "sub"
            | "udiv" | "urem" | "xor" => {
                if self.registers.only_reads_variant(instruction.result()?) {
                    return None;
                }
                Some(Step::Compute(instruction.without_registers()))
            }
            _ => None,
        }
    }

    /// The step of a read or a write at `address`, unless no other code can observe or change it.
    fn step_of_access(
        &self,
        address: Word<'a>,
        instruction: &Instruction,
        position: usize,
    ) -> Option<Step> {
        let memory = match address {
            Word::Local(register) => self.registers.memory_at(register, instruction, position)?,
            Word::Global(name) if !self.function.resolve(name).is_anonymous() => Memory::Static,
            _ => return None,
        };
        Some(Step::Access(memory))
    }
}

/// The drop glue or the destructor that an instruction of `function` calls.
fn called_drop<'a>(
    instruction: &Instruction<'a>,
    function: Symbol<'a>,
    drops: &Drops,
) -> Option<Symbol<'a>> {
    function.callee_of(instruction).filter(|callee| drops.is_drop(&callee.name()))
}

fn tests_equality(comparison: &Instruction) -> bool {
    comparison.operation().iter().any(|word| matches!(word, Word::Other("eq" | "ne")))
}

fn forget_accesses(nodes: &mut [Node]) {
    for node in nodes {
        if matches!(node.step, Some(Step::Access(_))) {
            node.step = None;
        }
    }
}
