//! Finds a function's drop flags: the hidden variables that say whether a value is still to be
//! dropped.

use rustc_hash::FxHashSet;

use super::body::Body;
use super::flow::FlagUse;
use super::instruction::{Instruction, Word};

/// The drop flags, and any other variable that is only ever read or set to a constant `bool`.
#[derive(Debug)]
pub struct DropFlags<'a>(FxHashSet<&'a str>);

impl<'a> DropFlags<'a> {
    pub fn of(body: &Body<'_, 'a>) -> Self {
        let mut flags = FxHashSet::default();
        for instruction in &body.instructions {
            if instruction.opcode() == "alloca"
                && let Some(variable) = instruction.result()
            {
                flags.insert(variable);
            }
        }

        for instruction in &body.instructions {
            if instruction.opcode() == "load" || stored_bool(instruction).is_some() {
                continue;
            }
            for register in instruction.registers() {
                flags.remove(register);
            }
        }
        Self(flags)
    }

    /// What the last of some instructions does with one of the flags.
    pub fn use_by_last(&self, instructions: &[&Instruction<'a>]) -> Option<FlagUse<'a>> {
        if let [.., load, trunc, branch] = instructions
            && branches_on_loaded_bool(load, trunc, branch)
        {
            return self.flag_in(load).map(FlagUse::Test);
        }

        let store = instructions.last()?;
        let is_set = stored_bool(store)?;
        let flag = self.flag_in(store)?;
        Some(if is_set { FlagUse::Set(flag) } else { FlagUse::Clear(flag) })
    }

    fn flag_in(&self, instruction: &Instruction<'a>) -> Option<&'a str> {
        first_operand(instruction).filter(|register| self.0.contains(register))
    }
}

/// Whether three instructions load a byte, narrow it to one bit, and branch on that.
fn branches_on_loaded_bool(load: &Instruction, trunc: &Instruction, branch: &Instruction) -> bool {
    load.opcode() == "load"
        && trunc.opcode() == "trunc"
        && branch.opcode() == "br"
        && load.result() == first_operand(trunc)
        && trunc.result() == first_operand(branch)
}

/// The first operand, if it is a register.
fn first_operand<'a>(instruction: &Instruction<'a>) -> Option<&'a str> {
    instruction.operands().next()?.local()
}

/// The constant that an instruction stores, if it may be a `bool`.
fn stored_bool(instruction: &Instruction) -> Option<bool> {
    match instruction.words[..] {
        [Word::Other("store"), Word::Other("i8"), Word::Number("0"), ..] => Some(false),
        [Word::Other("store"), Word::Other("i8"), Word::Number("1"), ..] => Some(true),
        _ => None,
    }
}
