//! Reads the LLVM IR that rustc emits.
//!
//! The IR is no stable format. It is only ever compared with IR from the same compiler.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction::{Instruction, Word, split_name, unquoted, words};

/// The endings of the names that a global allocator defines.
const ALLOCATOR: [&str; 4] =
    ["__rust_alloc", "__rust_alloc_zeroed", "__rust_dealloc", "__rust_realloc"];

/// The code of a program, which has a unit for each of its crates.
pub struct Code<'a> {
    units: Vec<Unit<'a>>,
}

#[derive(Default)]
struct Unit<'a> {
    /// The text of each function, static and constant.
    definitions: FxHashMap<&'a str, &'a str>,
    types: FxHashMap<&'a str, &'a str>,
    metadata: Vec<&'a str>,
}

/// A function, a static or a constant.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    code: &'a Code<'a>,
    unit: &'a Unit<'a>,
    pub(super) mangled: &'a str,
    /// Empty for what is defined outside the program, as in the standard library.
    pub(super) text: &'a str,
}

/// A place in the source that some code was compiled from.
#[derive(Clone)]
pub struct Place {
    pub file: PathBuf,
    pub line: u32,
    /// In bytes. It is zero for a whole function, and on Windows.
    pub column: u32,
}

impl<'a> Unit<'a> {
    fn read(mut rest: &'a str) -> Self {
        let mut unit = Self::default();
        while let Some(line) = rest.lines().next() {
            let mut len = line.len();
            match (line.bytes().next(), line.split_once(" = ")) {
                _ if line.starts_with("define ") => {
                    len = rest.find("\n}").unwrap_or(len);
                    unit.definitions.extend(name_after(line, "@").map(|it| (it, &rest[..len])));
                }
                (Some(b'@'), Some((name, value))) if !value.starts_with("external ") => {
                    // Constants with the same bytes are merged, and get the greatest of their alignments.
                    unit.definitions.insert(
                        &name[1..],
                        value.rsplit_once(", align ").map_or(value, |(value, _)| value),
                    );
                }
                (Some(b'%'), Some((name, value))) => _ = unit.types.insert(&name[1..], value),
                (Some(b'!'), Some((name, value)))
                    if name[1..].parse() == Ok(unit.metadata.len()) =>
                {
                    unit.metadata.push(value)
                }
                _ => {}
            }
            rest = rest[len..].split_once('\n').map_or("", |(_, rest)| rest);
        }
        unit
    }

    /// The metadata that follows `key` in `text`.
    fn metadata(&self, text: &str, key: &str) -> Option<&'a str> {
        self.metadata.get(name_after(text, key)?.parse::<usize>().ok()?).copied()
    }
}

/// The name that follows the first `marker` in `text`.
fn name_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    Some(split_name(text.split_once(marker)?.1).0)
}

impl<'a> Code<'a> {
    pub fn read(units: &'a [String]) -> Self {
        Self { units: units.iter().map(|it| Unit::read(it)).collect() }
    }

    /// What a name means to the linker.
    pub(super) fn exported(&'a self, mangled: &'a str) -> Option<Symbol<'a>> {
        self.units.iter().find_map(|unit| {
            let text =
                unit.definitions.get(mangled).filter(|it| !it.starts_with("define internal "))?;
            Some(Symbol { code: self, unit, mangled, text })
        })
    }

    /// What runs without being called by name: `main`, and the functions of a global allocator.
    pub(super) fn roots(&'a self) -> Vec<Symbol<'a>> {
        let names = self.units.iter().flat_map(|unit| unit.definitions.keys().copied());
        let mut names: Vec<&str> = names
            .filter(|it| *it == "main" || ALLOCATOR.iter().any(|end| it.ends_with(end)))
            .collect();
        names.sort_unstable();
        names.into_iter().filter_map(|it| self.exported(it)).collect()
    }

    /// The functions that the program can run.
    pub fn functions(&'a self) -> Vec<Symbol<'a>> {
        let mut all = Symbol::reached_from(self.roots(), |_| true);
        all.retain(|it| it.is_function());
        all
    }
}

impl<'a> Symbol<'a> {
    /// `open` and all that they refer to through symbols that are `followed`, depth first.
    pub(super) fn reached_from(mut open: Vec<Self>, followed: impl Fn(Self) -> bool) -> Vec<Self> {
        let (mut seen, mut reached) = (FxHashSet::default(), Vec::new());
        open.reverse();
        while let Some(symbol) = open.pop() {
            if seen.insert(symbol.id()) {
                reached.push(symbol);
                if followed(symbol) {
                    open.extend(symbol.references().into_iter().rev());
                }
            }
        }
        reached
    }

    pub(super) fn id(self) -> (*const u8, &'a str) {
        (self.text.as_ptr(), self.mangled)
    }

    /// Its path, with its type arguments.
    pub fn name(self) -> String {
        format!("{:#}", rustc_demangle::demangle(self.mangled.trim_matches('"')))
    }

    pub(super) fn is_function(self) -> bool {
        self.text.starts_with("define ")
    }

    /// Whether it is a value with no name in the source, such as a string or a vtable.
    pub(super) fn is_anonymous(self) -> bool {
        self.text.starts_with("private ")
    }

    pub(super) fn is_static(self) -> bool {
        !self.text.is_empty() && !self.is_function() && !self.is_anonymous()
    }

    pub(super) fn is_vtable(self) -> bool {
        self.is_anonymous() && self.mangled.starts_with("vtable.")
    }

    /// The symbols that a vtable points to, each with its offset.
    pub(super) fn pointers(self) -> Vec<(u64, Self)> {
        let mut offsets = Vec::new();
        let mut offset = 0;
        // Its type comes first, as in `<{ ptr, [16 x i8], ptr }>`.
        for word in words(self.text).take_while(|word| *word != Word::Other("}")) {
            if word == Word::Other("ptr") {
                offsets.push(offset);
                offset += size_of::<usize>() as u64;
            } else {
                offset += word.value().unwrap_or(0);
            }
        }
        offsets.into_iter().zip(self.references()).collect()
    }

    /// The content of a constant that has only bytes.
    pub(super) fn bytes(self) -> Option<Vec<u8>> {
        if !self.is_anonymous() {
            return None;
        }
        let (head, string) = self.text.split_once(" c\"")?;
        (!head.contains(',')).then(|| unquoted(string.split('"').next().unwrap_or_default()))
    }

    /// What a name means in this symbol's code.
    pub(super) fn symbol(self, mangled: &'a str) -> Self {
        match self.unit.definitions.get(mangled) {
            Some(text) => Self { mangled, text, ..self },
            None => self.code.exported(mangled).unwrap_or(Self { mangled, text: "", ..self }),
        }
    }

    /// Its lines, apart from comments and what only a debugger reads.
    fn lines(self) -> impl Iterator<Item = &'a str> {
        self.text
            .lines()
            .filter(|it| !it.is_empty() && !it.starts_with(';') && !it.contains("@__rustc_debug_"))
    }

    /// Adds the words of a line, with each named type spelled out.
    fn spell(self, line: &'a str, all: &mut Vec<Word<'a>>) {
        for word in words(line) {
            match word {
                Word::Local(name) if self.unit.types.contains_key(name) => {
                    self.spell(self.unit.types[name], all)
                }
                Word::Global(name) if line.starts_with("define ") && name == self.mangled => {}
                word => all.push(word),
            }
        }
    }

    /// One for each line, the function's head among them.
    pub(super) fn instructions(self) -> impl Iterator<Item = Instruction<'a>> {
        self.lines().map(move |line| {
            let mut words = Vec::new();
            self.spell(line, &mut words);
            Instruction { line, words }
        })
    }

    /// The symbols that it names, in their order.
    pub fn references(self) -> Vec<Self> {
        let names = self.instructions().filter(|it| it.line.contains('@')).flat_map(|it| it.words);
        names.filter_map(Word::global).map(|it| self.symbol(it)).collect()
    }

    /// Each function that it calls by name, with the place of the call.
    pub fn calls(self) -> impl Iterator<Item = (Self, Option<Place>)> {
        self.instructions().filter_map(move |it| {
            Some((self.symbol(it.callee()?.global()?), self.place_of(it.line)))
        })
    }

    pub fn place(self) -> Option<Place> {
        self.place_of(self.text.lines().next()?)
    }

    /// The place of the first of its instructions that names `other`.
    pub(super) fn place_of_mention(self, other: Self) -> Option<Place> {
        let mention = Word::Global(other.mangled);
        self.place_of(self.instructions().find(|it| it.words.contains(&mention))?.line)
    }

    pub(super) fn place_of(self, line: &str) -> Option<Place> {
        let location = self.unit.metadata(line, "!dbg !")?;
        let scope = if location.starts_with("distinct !DISubprogram") {
            location
        } else {
            self.unit.metadata(location, "scope: !")?
        };
        let file = self.unit.metadata(scope, "file: !")?;
        let part =
            |key| String::from_utf8(unquoted(name_after(file, key)?)).ok().map(PathBuf::from);
        let number = |key| name_after(location, key).and_then(|it| it.parse().ok()).unwrap_or(0);
        Some(Place {
            file: part("directory: ")?.join(part("filename: ")?),
            line: number("line: "),
            column: number("column: "),
        })
    }
}
