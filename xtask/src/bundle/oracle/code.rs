//! Reads the LLVM IR that rustc emits, so that two texts can be compared by what they compile to.
//!
//! The IR is no stable format. It is only ever compared with IR from the same compiler, and the
//! numbers in it that depend on unrelated code are taken out first.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::rustc::FILE;

#[derive(Default)]
pub struct Code {
    /// The functions, with a generic one listed once for each set of type arguments.
    pub functions: Vec<Function>,
    /// The name and a hash of every function and static, with the constants that they use.
    digests: BTreeSet<(String, u64)>,
}

pub struct Function {
    pub name: String,
    /// Its line in the text, unless it is from another crate.
    pub line: Option<u32>,
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub struct Block {
    pub calls: Vec<Call>,
    pub successors: Vec<usize>,
    pub returns: bool,
}

pub struct Call {
    /// Empty for a call through a pointer.
    pub callee: String,
    pub line: u32,
    pub column: u32,
    /// For a drop, the line on which its variable or temporary first appears, and the field.
    pub subject: (u32, String),
}

struct Reader<'a> {
    constants: FxHashMap<&'a str, &'a str>,
    metadata: FxHashMap<&'a str, &'a str>,
    /// What stands for each `@name` in a digest.
    symbols: FxHashMap<&'a str, String>,
}

impl Code {
    pub(super) fn read(ir: &str) -> Self {
        let definitions = |sigil| {
            ir.lines().filter_map(move |line: &str| line.strip_prefix(sigil)?.split_once(" = "))
        };
        let mut reader = Reader {
            constants: definitions('@').collect(),
            metadata: definitions('!').collect(),
            symbols: FxHashMap::default(),
        };
        let mut code = Self::default();
        for (name, value) in definitions('@').filter(|it| !is_anonymous(it.1)) {
            code.digests.insert((demangled(name), reader.digest([value])));
        }
        let mut lines = ir.lines();
        while let Some(head) = lines.find(|line| line.starts_with("define ")) {
            let body: Vec<&str> = lines
                .by_ref()
                .take_while(|&line| line != "}")
                .filter(|line| !line.starts_with(';'))
                .collect();
            let function = reader.function(head, &body);
            code.digests
                .insert((function.name.clone(), reader.digest([head].into_iter().chain(body))));
            code.functions.push(function);
        }
        code
    }

    /// The names of the functions and statics that the two do not have alike.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        self.digests.symmetric_difference(&other.digests).map(|it| it.0.as_str())
    }
}

fn is_anonymous(definition: &str) -> bool {
    definition.starts_with("private ")
}

fn demangled(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol.trim_matches('"')))
}

/// Splits `text` after the name that it starts with, which may be quoted.
fn split_name(text: &str) -> (&str, &str) {
    let end = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => text.find(|it: char| !it.is_ascii_alphanumeric() && !"_.$-".contains(it)),
    };
    text.split_at(end.unwrap_or(text.len()))
}

/// The name that follows the first `marker` in `text`.
fn name_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    Some(split_name(text.split_once(marker)?.1).0)
}

impl<'a> Reader<'a> {
    fn digest(&mut self, lines: impl IntoIterator<Item = &'a str>) -> u64 {
        let mut hasher = DefaultHasher::new();
        for mut rest in lines {
            while let Some(at) = rest.find(['@', '!', '#', '"']) {
                hasher.write(&rest.as_bytes()[..at]);
                let sigil = rest.as_bytes()[at];
                let (name, after) = split_name(&rest[at + usize::from(sigil != b'"')..]);
                match sigil {
                    b'@' => self.symbol(name).hash(&mut hasher),
                    b'"' => name.hash(&mut hasher),
                    // Metadata and attribute groups are numbered through the whole file.
                    _ => {}
                }
                rest = after;
            }
            rest.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// A function or a static is known by its name, and a nameless constant by its value.
    fn symbol(&mut self, name: &'a str) -> &str {
        if !self.symbols.contains_key(name) {
            // This placeholder ends the recursion if a constant points to itself.
            self.symbols.insert(name, String::new());
            let known = match self.constants.get(name).filter(|value| is_anonymous(value)) {
                Some(&value) => self.digest([value]).to_string(),
                None => demangled(name),
            };
            self.symbols.insert(name, known);
        }
        &self.symbols[name]
    }

    fn field(&self, node: &str, key: &str) -> Option<&'a str> {
        name_after(self.metadata.get(node)?, key)
    }

    fn number(&self, instruction: &str, key: &str) -> u32 {
        let location = name_after(instruction, "!dbg !");
        location.and_then(|it| self.field(it, key)?.parse().ok()).unwrap_or(0)
    }

    fn function(&mut self, head: &'a str, body: &[&'a str]) -> Function {
        let name = self.symbol(name_after(head, "@").unwrap_or_default()).to_owned();
        let file = name_after(head, "!dbg !")
            .and_then(|it| self.field(self.field(it, " file: !")?, "filename: "));
        let is_ours = file
            .is_some_and(|file| file.trim_matches('"').rsplit(['/', '\\']).next() == Some(FILE));
        let line = is_ours.then(|| self.number(head, " line: "));

        let label = |line: &&'a str| {
            line.starts_with(|first: char| first != ' ').then(|| split_name(line).0)
        };
        let labels: FxHashMap<&str, usize> = body.iter().filter_map(label).zip(0..).collect();
        let mut blocks: Vec<Block> = Vec::new();
        for &instruction in body {
            if label(&instruction).is_some() {
                blocks.push(Block::default());
            }
            let Some(block) = blocks.last_mut() else { continue };
            block.returns |= instruction.starts_with("  ret ");
            if is_ours {
                block.successors.extend(
                    instruction
                        .split("label %")
                        .skip(1)
                        .filter_map(|it| labels.get(split_name(it).0)),
                );
            }
            let operation = instruction
                .split_once(" = ")
                .filter(|_| instruction.starts_with("  %"))
                .map_or(instruction.trim_start(), |it| it.1);
            if operation.starts_with("call ") || operation.starts_with("invoke ") {
                block.calls.push(self.call(operation, if is_ours { body } else { &[] }));
            }
        }
        Function { name, line, blocks }
    }

    fn call(&mut self, instruction: &'a str, body: &[&'a str]) -> Call {
        let target = instruction
            .match_indices(['@', '%'])
            .find(|&(at, _)| split_name(&instruction[at + 1..]).1.starts_with('('));
        let (name, arguments) =
            target.map_or(("", ""), |(at, _)| split_name(&instruction[at + 1..]));
        let callee = if target.is_some_and(|it| it.1 == "@") {
            self.symbol(name).to_owned()
        } else {
            String::new()
        };
        let subject = name_after(arguments, "%").filter(|_| callee.contains("drop_in_place"));
        let subject = subject.map(|it| self.subject(it, body)).unwrap_or_default();
        Call {
            callee,
            line: self.number(instruction, "line: "),
            column: self.number(instruction, "column: "),
            subject,
        }
    }

    /// Identifies the value in `register` by the source line where it first appears, and by its
    /// offset if it is a field. The register's number would not do, since other code can shift it.
    fn subject(&self, register: &str, body: &[&'a str]) -> (u32, String) {
        let mentions =
            |line: &&&str| line.split('%').skip(1).any(|it| split_name(it).0 == register);
        let first = body.iter().filter(mentions).find(|line| line.contains("!dbg"));
        if let Some((_, address)) =
            first.and_then(|line| line.split_once(&format!("%{register} = getelementptr")))
            && let Some((_, base)) = address.split_once("ptr %")
        {
            let (base, offset) = split_name(base);
            let (line, outer) = self.subject(base, body);
            return (line, outer + offset.split(", !").next().unwrap_or_default());
        }
        (first.map_or(0, |line| self.number(line, "line: ")), String::new())
    }
}
