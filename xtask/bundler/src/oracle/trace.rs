//! The order in which a function computes, calls and drops.
//!
//! An edition changes what closures hold, and so the layout of values and the instructions that move
//! them. A trace leaves those out, and keeps all that can be observed.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Symbol;
use super::drops::Drops;
use super::flow::{FlagUse, Flow, Memory, Node, Step};
use super::instruction::{Instruction, Word};
use super::names::{builds_message, is_all_standard, plain_name, raises_panic};

pub struct Trace<'a> {
    pub flow: Flow<'a>,
    /// The functions, destructors and data that it names, in the order of its blocks.
    pub references: Vec<Symbol<'a>>,
}

/// A drop that runs destructors.
struct Dropped {
    /// The number of its instruction.
    at: usize,
    destructors: String,
    is_standard: bool,
    /// How early the variable is first used, and the way to the field.
    value: (Option<usize>, String),
}

/// What the instructions of one function say of its registers.
#[derive(Default)]
struct Registers<'a> {
    /// For the address of a field, the address of the whole value and the way to the field.
    fields: FxHashMap<&'a str, (&'a str, String)>,
    /// For each variable, the instructions that hand its address to other code.
    escapes: FxHashMap<&'a str, Vec<usize>>,
    /// The results of calls.
    returned: FxHashSet<&'a str>,
    /// The results that only serve to read an enum's variant, which is a matter of layout.
    for_variants: FxHashSet<&'a str>,
    /// How early each register is first used.
    ranks: FxHashMap<&'a str, usize>,
}

impl<'a> Registers<'a> {
    fn of(body: &[&Instruction<'a>], is_drop: impl Fn(&Instruction<'a>) -> bool) -> Self {
        let mut registers = Self::default();
        // `_0` is where the function's value goes.
        registers.escapes.insert("_0", Vec::new());
        for (at, &instruction) in body.iter().enumerate() {
            let (result, operands) = (instruction.result(), instruction.operands());
            let mut escaping = &operands[..0];
            match (instruction.opcode(), result, &operands[..]) {
                ("alloca", Some(variable), _) => _ = registers.escapes.insert(variable, Vec::new()),
                ("getelementptr", Some(field), &[Word::Local(base), ..]) => {
                    let (whole, way) = registers.whole(base);
                    registers.fields.insert(field, (whole, way + &constants(instruction)));
                }
                ("store", _, [_, _]) | ("insertvalue", ..) => {
                    escaping = &operands[..operands.len().min(1)]
                }
                ("call" | "invoke", _, [callee, arguments @ ..])
                    if !is_drop(instruction) && !is_intrinsic(*callee) =>
                {
                    registers.returned.extend(result);
                    escaping = arguments
                        .get(usize::from(instruction.line.contains("sret("))..)
                        .unwrap_or_default();
                }
                _ => {}
            }
            for name in escaping.iter().filter_map(|it| it.local()) {
                registers.escapes.entry(registers.variable(name)).and_modify(|it| it.push(at));
            }
            operands
                .iter()
                .filter_map(|it| it.local())
                .for_each(|it| _ = registers.ranks.entry(it).or_insert(at));
        }
        for instruction in body.iter().rev() {
            let serves = instruction.result().is_some_and(|it| registers.for_variants.contains(it));
            if serves
                || instruction.opcode() == "select"
                || instruction.line.contains("@llvm.assume")
            {
                registers
                    .for_variants
                    .extend(instruction.operands().into_iter().filter_map(Word::local));
            }
        }
        registers
    }

    fn variable(&self, address: &'a str) -> &'a str {
        self.fields.get(address).map_or(address, |&(whole, _)| whole)
    }

    fn whole(&self, address: &'a str) -> (&'a str, String) {
        self.fields.get(address).cloned().unwrap_or((address, String::new()))
    }

    /// The step of an instruction that neither calls nor drops.
    fn step(
        &self,
        instruction: &Instruction<'a>,
        function: Symbol<'a>,
        is_shared: impl Fn(&'a str) -> bool,
    ) -> Option<Step> {
        let access = |address: &Word<'a>| {
            let Word::Local(address) = *address else {
                let is_static = !function.symbol(address.global()?).is_anonymous();
                return is_static.then_some(Step::Access(Memory::Static));
            };
            let whole = self.variable(address);
            let moves_number = matches!(instruction.opcode(), "load" | "store")
                && instruction.operation().get(1) != Some(&Word::Other("ptr"));
            if self.escapes.contains_key(whole) {
                is_shared(whole).then_some(Step::Access(Memory::Variable))
            } else if self.returned.contains(whole) && moves_number {
                Some(Step::Access(Memory::Returned))
            } else {
                Some(Step::Access(Memory::Other))
            }
        };
        let (result, words) = (instruction.result(), instruction.operation());
        match instruction.opcode() {
            "ret" => Some(Step::Return),
            "load" if instruction.line.contains("!invariant.load") => None,
            "load" | "store" => access(instruction.operands().last()?),
            "call" if instruction.line.contains("@llvm.memcpy") => {
                access(instruction.operands().get(2)?)
            }
            "icmp" if words.iter().any(|it| matches!(it, Word::Other("eq" | "ne"))) => None,
            "add" | "and" | "ashr" | "fadd" | "fcmp" | "fdiv" | "fmul" | "fneg" | "frem"
            | "fsub" | "icmp" | "lshr" | "mul" | "or" | "sdiv" | "shl" | "srem" | "sub"
            | "udiv" | "urem" | "xor" => (!self.for_variants.contains(result?))
                .then(|| Step::Compute(constants(instruction))),
            _ => None,
        }
    }
}

/// The drop flags, and any other variable that is only ever read or set to a constant `bool`.
fn flags_in<'a>(body: &[&Instruction<'a>]) -> FxHashSet<&'a str> {
    let variables = body.iter().filter(|it| it.opcode() == "alloca");
    let mut flags: FxHashSet<&str> = variables.filter_map(|it| it.result()).collect();
    for instruction in body.iter().filter(|it| it.opcode() != "load" && stored_bool(it).is_none()) {
        instruction
            .operands()
            .iter()
            .filter_map(|it| it.local())
            .for_each(|it| _ = flags.remove(it));
    }
    flags
}

fn stored_bool(instruction: &Instruction) -> Option<bool> {
    match instruction.words[..] {
        [Word::Other("store"), Word::Other("i8"), Word::Number(bit @ ("0" | "1")), ..] => {
            Some(bit == "1")
        }
        _ => None,
    }
}

/// What the last of some instructions does with one of the `flags`.
fn flag_use<'a>(instructions: &[&Instruction<'a>], flags: &FxHashSet<&str>) -> Option<FlagUse<'a>> {
    let operand = |it: &Instruction<'a>| it.operands().first()?.local();
    let flag_of = |it: &Instruction<'a>| operand(it).filter(|it| flags.contains(it));
    match instructions {
        [.., load, trunc, branch]
            if [load, trunc, branch].map(|it| it.opcode()) == ["load", "trunc", "br"]
                && (load.result(), trunc.result()) == (operand(trunc), operand(branch)) =>
        {
            flag_of(load).map(FlagUse::Test)
        }
        [.., store] => {
            flag_of(store).map(if stored_bool(store)? { FlagUse::Set } else { FlagUse::Clear })
        }
        [] => None,
    }
}

/// An instruction without its registers.
fn constants(instruction: &Instruction) -> String {
    format!("{:?}", Vec::from_iter(instruction.words.iter().filter(|it| it.local().is_none())))
}

fn is_intrinsic(callee: Word) -> bool {
    callee.global().is_some_and(|it| it.starts_with("llvm."))
}

/// The instructions of the blocks that can run, depth first. Their order in the text would also
/// depend on the blocks of harmless drops.
fn in_order<'b, 'a>(instructions: &'b [Instruction<'a>]) -> Vec<&'b Instruction<'a>> {
    let blocks = instructions.chunk_by(|_, next| next.label().is_none());
    let mut blocks: FxHashMap<_, _> = blocks.filter_map(|it| Some((it[0].label()?, it))).collect();
    let (mut open, mut ordered) =
        (Vec::from_iter(instructions.iter().find_map(|it| it.label())), Vec::new());
    while let Some(label) = open.pop() {
        let block = blocks.remove(label).unwrap_or_default();
        ordered.extend(block);
        open.extend(Vec::from_iter(block.iter().flat_map(|it| it.targets())).into_iter().rev());
    }
    ordered
}

impl<'a> Trace<'a> {
    pub fn of(function: Symbol<'a>, drops: &Drops) -> Self {
        let instructions: Vec<Instruction> = function.instructions().collect();
        let body = in_order(&instructions);
        let callee = |it: &Instruction<'a>| Some(function.symbol(it.callee()?.global()?));
        let is_drop = |it: &Instruction<'a>| callee(it).is_some_and(|it| drops.is_drop(&it.name()));
        let registers = Registers::of(&body, is_drop);
        let starts: FxHashMap<&str, usize> =
            body.iter().zip(0..).filter_map(|(it, at)| Some((it.label()?, at))).collect();

        let next = |at: usize| {
            let follows = body.get(at + 1).filter(|it| it.label().is_none()).map(|_| at + 1);
            body[at].targets().filter_map(|it| starts.get(it).copied()).chain(follows)
        };
        // No destructor can reach a variable before its address has been handed out.
        let shared = FxHashMap::from_iter(registers.escapes.iter().map(|(&variable, escapes)| {
            let (mut open, mut reached) = (escapes.clone(), FxHashSet::default());
            while let Some(at) = open.pop() {
                let ends = body[at].line.contains("@llvm.lifetime.end")
                    && body[at].operands().contains(&Word::Local(variable));
                if reached.insert(at) && !ends {
                    open.extend(next(at));
                }
            }
            (variable, reached)
        }));

        let (mut nodes, mut references, mut dropped) = (Vec::<Node>::new(), Vec::new(), Vec::new());
        let flags = flags_in(&body);
        for (at, instruction) in body.iter().enumerate() {
            let operands = instruction.operands();
            let mut named: Vec<Symbol> =
                operands.iter().filter_map(|it| Some(function.symbol(it.global()?))).collect();
            let step = match (instruction.callee(), callee(instruction)) {
                (_, Some(drop)) if is_drop(instruction) => {
                    named = drops.destructors(drop);
                    if named.is_empty() {
                        Some(Step::Free)
                    } else {
                        let address = operands.get(1).and_then(|it| it.local()).unwrap_or_default();
                        let (whole, field) = registers.whole(address);
                        dropped.push(Dropped {
                            at,
                            destructors: named.iter().map(|&it| plain_name(it)).collect(),
                            is_standard: named.iter().all(|it| is_all_standard(&it.name())),
                            value: (registers.ranks.get(whole).copied(), field),
                        });
                        None
                    }
                }
                (_, Some(callee)) if raises_panic(&callee.name()) => Some(Step::Panic),
                (_, Some(callee)) if builds_message(&callee.name()) => None,
                (Some(word), callee) if !is_intrinsic(word) => {
                    Some(Step::Call(callee.map(plain_name).unwrap_or_default()))
                }
                _ => registers.step(instruction, function, |it| shared[it].contains(&at)),
            };
            if step == Some(Step::Panic) {
                // What its block has read served the panic's message, which the editions build otherwise.
                let start = body[..at].iter().rposition(|it| it.label().is_some()).unwrap_or(0);
                nodes[start..]
                    .iter_mut()
                    .for_each(|it| _ = it.step.take_if(|it| matches!(it, Step::Access(_))));
            }
            let flag = flag_use(&body[..=at], &flags);
            nodes.push(Node { step, flag, next: next(at).collect() });
            references.extend(named);
        }
        for drop in &dropped {
            let earlier = dropped
                .iter()
                .filter(|other| other.destructors == drop.destructors && other.value < drop.value);
            nodes[drop.at].step = Some(Step::Drop {
                destructors: drop.destructors.clone(),
                rank: BTreeSet::from_iter(earlier.map(|other| &other.value)).len(),
                is_standard: drop.is_standard,
            });
        }
        Self { flow: Flow(nodes), references }
    }
}
