//! A program's LLVM IR as symbols that refer to each other.
//!
//! The IR is not a stable format. It is only ever compared with IR from the same compiler.

use std::fmt;

use rustc_hash::FxHashSet;

use super::instruction::{Instruction, POINTER_BYTES, Word, unquoted, words};
use super::unit::{Place, Unit};

/// How the names end that a global allocator defines.
const ALLOCATOR_SUFFIXES: [&str; 4] =
    ["__rust_alloc", "__rust_alloc_zeroed", "__rust_dealloc", "__rust_realloc"];

/// How the type of a vtable starts, with a destructor and with none.
const VTABLE_HEADERS: [&str; 2] = ["ptr, [16 x i8], ", "[24 x i8], "];

/// The code of a program, which has a unit for each of its crates.
#[derive(Debug)]
pub struct Code<'a> {
    units: Vec<Unit<'a>>,
}

/// A function, a static or a constant.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    code: &'a Code<'a>,
    unit: &'a Unit<'a>,
    pub(super) mangled: &'a str,
    /// Its definition, which is empty if that is outside the program, as in the standard library.
    pub(super) text: &'a str,
}

/// Tells symbols apart. A name is not enough, since two crates may use it for private symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SymbolId<'a> {
    text: *const u8,
    mangled: &'a str,
}

/// A pointer in a vtable.
#[derive(Clone, Copy, Debug)]
pub(super) struct VtableSlot<'a> {
    /// Where it is in the vtable, in bytes.
    pub offset: u64,
    pub target: Symbol<'a>,
}

/// A call of a function by its name.
#[derive(Debug)]
pub struct Call<'a> {
    pub callee: Symbol<'a>,
    pub place: Option<Place>,
}

impl<'a> Code<'a> {
    /// Reads a program from the LLVM IR of each of its crates.
    pub fn read(units: &'a [String]) -> Self {
        Self { units: units.iter().map(|text| Unit::read(text)).collect() }
    }

    pub fn read_single_crate(text: &'a str) -> Self {
        Self { units: vec![Unit::read(text)] }
    }

    /// The functions that the program can run.
    pub fn functions(&'a self) -> Vec<Symbol<'a>> {
        let mut symbols = Symbol::reachable_from(self.roots());
        symbols.retain(|symbol| symbol.is_function());
        symbols
    }

    /// What runs without being called by name: `main`, and the functions of a global allocator.
    pub(super) fn roots(&'a self) -> Vec<Symbol<'a>> {
        let mut names = Vec::new();
        for unit in &self.units {
            names.extend(unit.definitions.keys().copied().filter(|name| is_root(name)));
        }
        names.sort_unstable();
        names.into_iter().filter_map(|name| self.exported(name)).collect()
    }

    /// The symbol that the linker finds under a name.
    pub(super) fn exported(&'a self, mangled: &'a str) -> Option<Symbol<'a>> {
        for unit in &self.units {
            if let Some(text) = unit.definitions.get(mangled)
                && !text.starts_with("define internal ")
            {
                return Some(Symbol { code: self, unit, mangled, text });
            }
        }
        None
    }
}

fn is_root(mangled: &str) -> bool {
    mangled == "main" || ALLOCATOR_SUFFIXES.iter().any(|suffix| mangled.ends_with(suffix))
}

impl<'a> Symbol<'a> {
    /// `roots` and all that they lead to, depth first.
    pub(super) fn reachable_from(roots: Vec<Self>) -> Vec<Self> {
        Self::reachable_through(roots, |_| true)
    }

    /// Like `reachable_from`, but only the references of a symbol that `is_followed` lead further.
    pub(super) fn reachable_through(
        roots: Vec<Self>,
        is_followed: impl Fn(Self) -> bool,
    ) -> Vec<Self> {
        let mut stack = roots;
        stack.reverse();

        let mut seen = FxHashSet::default();
        let mut reached = Vec::new();
        while let Some(symbol) = stack.pop() {
            if !seen.insert(symbol.id()) {
                continue;
            }
            reached.push(symbol);
            if is_followed(symbol) {
                stack.extend(symbol.references().into_iter().rev());
            }
        }
        reached
    }

    pub(super) fn id(self) -> SymbolId<'a> {
        SymbolId { text: self.text.as_ptr(), mangled: self.mangled }
    }

    /// Its path, with its type arguments.
    pub fn name(self) -> String {
        format!("{:#}", rustc_demangle::demangle(self.mangled.trim_matches('"')))
    }

    /// Whether it is defined outside the program, as in the standard library.
    pub(super) fn is_external(self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn is_function(self) -> bool {
        self.text.starts_with("define ")
    }

    /// Whether it is a value with no name in the source, such as a string or a vtable.
    pub(super) fn is_anonymous(self) -> bool {
        self.text.starts_with("private ")
    }

    pub(super) fn is_static(self) -> bool {
        !self.is_external() && !self.is_function() && !self.is_anonymous()
    }

    pub(super) fn is_vtable(self) -> bool {
        // A vtable that only a constant or a static points to does not get that name.
        self.is_anonymous() && (self.mangled.starts_with("vtable.") || has_vtable_type(self.text))
    }

    pub(super) fn vtable_slots(self) -> Vec<VtableSlot<'a>> {
        // A vtable's type comes first, as in `<{ ptr, [16 x i8], ptr }>`, and gives the offsets.
        let type_words = words(self.text).take_while(|word| *word != Word::Other("}"));
        let mut offsets = Vec::new();
        let mut offset = 0;
        for word in type_words {
            if word == Word::Other("ptr") {
                offsets.push(offset);
                offset += POINTER_BYTES;
            } else if let Some(byte_count) = word.value() {
                offset += byte_count;
            }
        }

        let slots = offsets.into_iter().zip(self.references());
        slots.map(|(offset, target)| VtableSlot { offset, target }).collect()
    }

    /// The content of a constant that has only bytes.
    pub(super) fn bytes(self) -> Option<Vec<u8>> {
        if !self.is_anonymous() {
            return None;
        }
        let (before_string, from_string) = self.text.split_once(" c\"")?;
        let has_other_fields = before_string.contains(',');
        if has_other_fields {
            return None;
        }
        let string = from_string.split('"').next().unwrap_or_default();
        Some(unquoted(string))
    }

    /// The symbol that a name means in this symbol's code.
    pub(super) fn resolve(self, mangled: &'a str) -> Self {
        if let Some(text) = self.unit.definitions.get(mangled) {
            return Self { mangled, text, ..self };
        }
        let external = Self { mangled, text: "", ..self };
        self.code.exported(mangled).unwrap_or(external)
    }

    /// The function that one of this symbol's instructions calls by name.
    pub(super) fn callee_of(self, instruction: &Instruction<'a>) -> Option<Self> {
        let name = instruction.callee()?.global()?;
        Some(self.resolve(name))
    }

    /// An instruction for each line, the function's head among them.
    pub(super) fn instructions(self) -> impl Iterator<Item = Instruction<'a>> {
        self.text.lines().filter(|line| is_code(line)).map(move |line| {
            let mut words = Vec::new();
            self.push_words(line, &mut words);
            Instruction { line, words }
        })
    }

    /// Adds the words of a line to `output`, with each named type spelled out. A function's own
    /// name is left out of its head.
    fn push_words(self, line: &'a str, output: &mut Vec<Word<'a>>) {
        for word in words(line) {
            match word {
                Word::Local(name) if self.unit.types.contains_key(name) => {
                    self.push_words(self.unit.types[name], output);
                }
                Word::Global(name) if line.starts_with("define ") && name == self.mangled => {}
                _ => output.push(word),
            }
        }
    }

    /// The symbols that it names, in their order.
    pub fn references(self) -> Vec<Self> {
        let mut references = Vec::new();
        for instruction in self.instructions() {
            if instruction.line.contains('@') {
                let names = instruction.words.into_iter().filter_map(Word::global);
                references.extend(names.map(|name| self.resolve(name)));
            }
        }
        references
    }

    pub fn calls(self) -> impl Iterator<Item = Call<'a>> {
        self.instructions().filter_map(move |instruction| {
            let callee = self.callee_of(&instruction)?;
            Some(Call { callee, place: self.place_of(instruction.line) })
        })
    }

    /// Where it is defined in the source.
    pub fn place(self) -> Option<Place> {
        self.place_of(self.text.lines().next()?)
    }

    /// The place of the first of its instructions that names `other`.
    pub(super) fn place_of_mention(self, other: Self) -> Option<Place> {
        let name = Word::Global(other.mangled);
        let mention = self.instructions().find(|instruction| instruction.words.contains(&name))?;
        self.place_of(mention.line)
    }

    /// The place in the source of one of its lines.
    pub(super) fn place_of(self, line: &str) -> Option<Place> {
        self.unit.place_of(line)
    }
}

/// Shows only the name, since a symbol holds the whole program.
impl fmt::Debug for Symbol<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Symbol").field(&self.name()).finish()
    }
}

/// Whether a line is neither blank, nor a comment, nor something that only a debugger reads.
fn is_code(line: &str) -> bool {
    !line.is_empty() && !line.starts_with(';') && !line.contains("@__rustc_debug_")
}

/// Whether a constant is laid out as a vtable: a destructor or null, a size, an alignment, and then
/// only pointers.
fn has_vtable_type(definition: &str) -> bool {
    let Some((_, rest)) = definition.split_once("constant <{ ") else { return false };
    let Some((fields, _)) = rest.split_once(" }>") else { return false };
    let Some(methods) = VTABLE_HEADERS.iter().find_map(|header| fields.strip_prefix(header)) else {
        return false;
    };
    methods.split(", ").all(|field| field == "ptr")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vtable_has_only_pointers_after_its_header() {
        let is_vtable = |fields| has_vtable_type(&format!("private constant <{{ {fields} }}> <{{"));
        assert!(is_vtable("[24 x i8], ptr"));
        assert!(is_vtable("ptr, [16 x i8], ptr, ptr"));

        assert!(!is_vtable("ptr, [16 x i8]"));
        assert!(!is_vtable("ptr, ptr, ptr, ptr"));
        assert!(!is_vtable("[24 x i8], ptr, [8 x i8]"));
    }
}
