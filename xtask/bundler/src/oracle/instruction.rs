//! One line of LLVM IR as words.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word<'a> {
    Global(&'a str),
    /// A register or a label.
    Local(&'a str),
    Number(&'a str),
    /// The bytes of a constant, in quotes.
    Bytes(&'a str),
    Other(&'a str),
}

pub struct Instruction<'a> {
    pub line: &'a str,
    pub words: Vec<Word<'a>>,
}

/// Splits `text` after the name that it starts with, which may be quoted.
pub fn split_name(text: &str) -> (&str, &str) {
    let end = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => text.find(|it: char| !it.is_ascii_alphanumeric() && !"_.$-".contains(it)),
    };
    text.split_at(end.unwrap_or(text.len()))
}

/// The words of a line, without its metadata and its linkage, which depend on the code around it.
pub fn words(line: &str) -> impl Iterator<Item = Word<'_>> {
    let (mut rest, is_label) = (line.trim_end_matches(" {"), split_name(line).1.starts_with(':'));
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches([' ', ',']);
            let first = rest.chars().next().filter(|it| !matches!(it, '!' | ';'))?;
            let name;
            (name, rest) = match split_name(rest.trim_start_matches(['@', '%', '#'])) {
                ("", _) => rest.split_at(first.len_utf8()),
                parts => parts,
            };
            return Some(match (first, name) {
                ('@', _) => Word::Global(name),
                _ if first == '%' || is_label && name != ":" => Word::Local(name),
                ('#', _) | (_, "dso_local" | "hidden" | "internal" | "unnamed_addr") => continue,
                ('0'..='9' | '-', _) => Word::Number(name),
                ('"', _) => Word::Bytes(name),
                _ => Word::Other(name),
            });
        }
    })
}

/// The value of a string in quotes, in which `\` comes before two hexadecimal digits or itself.
pub fn unquoted(string: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut rest = string.trim_matches('"');
    while let Some((plain, escape)) = rest.split_once('\\') {
        let byte = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.extend(plain.bytes().chain([byte.unwrap_or(b'\\')]));
        rest = escape.get(if byte.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    bytes
}

impl<'a> Word<'a> {
    /// The value of a number, or of the bytes of a `usize`.
    pub fn value(self) -> Option<u64> {
        match self {
            Self::Number(digits) => digits.parse().ok(),
            Self::Bytes(string) => {
                Some(usize::from_ne_bytes(unquoted(string).try_into().ok()?) as u64)
            }
            _ => None,
        }
    }

    pub fn global(self) -> Option<&'a str> {
        if let Self::Global(name) = self { Some(name) } else { None }
    }

    pub fn local(self) -> Option<&'a str> {
        if let Self::Local(name) = self { Some(name) } else { None }
    }
}

impl<'a> Instruction<'a> {
    /// The register that it sets.
    pub fn result(&self) -> Option<&'a str> {
        if let [Word::Local(result), Word::Other("="), ..] = self.words[..] {
            Some(result)
        } else {
            None
        }
    }

    /// Its words without the register that it sets.
    pub fn operation(&self) -> &[Word<'a>] {
        &self.words[if self.result().is_some() { 2 } else { 0 }..]
    }

    pub fn opcode(&self) -> &'a str {
        if let [Word::Other(opcode), ..] = self.operation() { opcode } else { "" }
    }

    /// The label of the block that it opens.
    pub fn label(&self) -> Option<&'a str> {
        if let [Word::Local(label), Word::Other(":")] = self.words[..] { Some(label) } else { None }
    }

    /// The registers and the symbols that it takes. Those of a call begin with the callee.
    pub fn operands(&self) -> Vec<Word<'a>> {
        let words = self.operation().iter().copied();
        words.filter(|it| matches!(it, Word::Global(_) | Word::Local(_))).collect()
    }

    pub fn callee(&self) -> Option<Word<'a>> {
        matches!(self.opcode(), "call" | "invoke").then(|| self.operands().first().copied())?
    }

    /// The labels of the blocks that it may go on to, unless it panics.
    pub fn targets(&self) -> impl Iterator<Item = &'a str> {
        let unwind = self.words.iter().position(|word| *word == Word::Other("unwind"));
        let pairs = self.words[..unwind.unwrap_or(self.words.len())].windows(2);
        pairs.filter(|pair| pair[0] == Word::Other("label")).filter_map(|pair| pair[1].local())
    }
}
