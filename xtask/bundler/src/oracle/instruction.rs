//! One line of LLVM IR as words.
//!
//! LLVM's own parser would tie this tool to one version of LLVM, so the text is split here.

/// The size of a pointer. The code is always compiled for this machine.
pub const POINTER_BYTES: u64 = size_of::<usize>() as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word<'a> {
    /// A function, a static or a constant, without its `@`.
    Global(&'a str),
    /// A register or a label, without its `%`.
    Local(&'a str),
    Number(&'a str),
    /// The bytes of a constant, in quotes.
    Bytes(&'a str),
    Other(&'a str),
}

impl<'a> Word<'a> {
    /// The value of a number, or of the bytes of a `usize`.
    pub fn value(self) -> Option<u64> {
        match self {
            Self::Number(digits) => digits.parse().ok(),
            Self::Bytes(string) => {
                let bytes = unquoted(string).try_into().ok()?;
                Some(usize::from_ne_bytes(bytes) as u64)
            }
            _ => None,
        }
    }

    pub fn global(self) -> Option<&'a str> {
        match self {
            Self::Global(name) => Some(name),
            _ => None,
        }
    }

    pub fn local(self) -> Option<&'a str> {
        match self {
            Self::Local(name) => Some(name),
            _ => None,
        }
    }

    /// Whether it names a symbol, a register or a label.
    pub fn is_operand(self) -> bool {
        matches!(self, Self::Global(_) | Self::Local(_))
    }
}

#[derive(Debug)]
pub struct Instruction<'a> {
    pub line: &'a str,
    pub words: Vec<Word<'a>>,
}

impl<'a> Instruction<'a> {
    /// The register that it sets.
    pub fn result(&self) -> Option<&'a str> {
        match self.words[..] {
            [Word::Local(result), Word::Other("="), ..] => Some(result),
            _ => None,
        }
    }

    /// Its words without the register that it sets.
    pub fn operation(&self) -> &[Word<'a>] {
        match self.words.as_slice() {
            [Word::Local(_), Word::Other("="), operation @ ..] => operation,
            operation => operation,
        }
    }

    /// The first word of its operation, such as `load`. It is empty for a label.
    pub fn opcode(&self) -> &'a str {
        match self.operation() {
            [Word::Other(opcode), ..] => opcode,
            _ => "",
        }
    }

    /// The label of the block that it opens.
    pub fn label(&self) -> Option<&'a str> {
        match self.words[..] {
            [Word::Local(label), Word::Other(":")] => Some(label),
            _ => None,
        }
    }

    /// The registers and the symbols that it takes. Those of a call begin with the callee.
    pub fn operands(&self) -> impl Iterator<Item = Word<'a>> {
        self.operation().iter().copied().filter(|word| word.is_operand())
    }

    /// Those of its operands that are registers.
    pub fn registers(&self) -> impl Iterator<Item = &'a str> {
        self.operands().filter_map(Word::local)
    }

    pub fn callee(&self) -> Option<Word<'a>> {
        match self.opcode() {
            "call" | "invoke" => self.operands().next(),
            _ => None,
        }
    }

    /// The labels of the blocks that it may go on to, unless it panics.
    pub fn targets(&self) -> impl Iterator<Item = &'a str> {
        let unwind = self.words.iter().position(|word| *word == Word::Other("unwind"));
        let before_unwind = &self.words[..unwind.unwrap_or(self.words.len())];
        before_unwind.windows(2).filter_map(|pair| match *pair {
            [Word::Other("label"), Word::Local(label)] => Some(label),
            _ => None,
        })
    }

    /// A text that is the same for two instructions that differ only in their registers.
    pub fn without_registers(&self) -> String {
        let words: Vec<&Word> = self.words.iter().filter(|word| word.local().is_none()).collect();
        format!("{words:?}")
    }
}

/// The words of a line, without its metadata and its linkage, which depend on the code around it.
pub fn words(line: &str) -> impl Iterator<Item = Word<'_>> {
    let (_, after_name) = split_name(line);
    Words { rest: line.trim_end_matches(" {"), is_label: after_name.starts_with(':') }
}

#[derive(Debug)]
struct Words<'a> {
    rest: &'a str,
    /// Whether the line opens a block, as `bb1:` does. A label has no `%` there.
    is_label: bool,
}

impl<'a> Words<'a> {
    /// Takes a name without its sigil, or else the one character `first`.
    fn take_text(&mut self, first: char) -> &'a str {
        let (name, after_name) = split_name(self.rest.trim_start_matches(['@', '%', '#']));
        if !name.is_empty() {
            self.rest = after_name;
            return name;
        }
        let (punctuation, rest) = self.rest.split_at(first.len_utf8());
        self.rest = rest;
        punctuation
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        loop {
            self.rest = self.rest.trim_start_matches([' ', ',']);
            let first = self.rest.chars().next()?;
            // Metadata and comments run to the end of the line.
            if matches!(first, '!' | ';') {
                return None;
            }

            let text = self.take_text(first);
            let word = match first {
                '@' => Word::Global(text),
                '%' => Word::Local(text),
                _ if self.is_label && text != ":" => Word::Local(text),
                // This is the number of a group of attributes.
                '#' => continue,
                _ if is_linkage(text) => continue,
                '0'..='9' | '-' => Word::Number(text),
                '"' => Word::Bytes(text),
                _ => Word::Other(text),
            };
            return Some(word);
        }
    }
}

fn is_linkage(word: &str) -> bool {
    matches!(word, "dso_local" | "hidden" | "internal" | "unnamed_addr")
}

/// Splits `text` after the name that it starts with. A quoted name keeps its quotes.
pub fn split_name(text: &str) -> (&str, &str) {
    let end = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|length| length + "\"\"".len()),
        None => text.find(|character| !is_in_name(character)),
    };
    text.split_at(end.unwrap_or(text.len()))
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$' | '-')
}

/// The value of a string in quotes, in which `\` comes before two hexadecimal digits or itself.
pub fn unquoted(string: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut rest = string.trim_matches('"');
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        match escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => {
                bytes.push(byte);
                rest = &escape[2..];
            }
            None => {
                bytes.push(b'\\');
                rest = escape.get(1..).unwrap_or_default();
            }
        }
    }
    bytes.extend(rest.bytes());
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn instruction(line: &str) -> Instruction<'_> {
        Instruction { line, words: words(line).collect() }
    }

    #[test]
    fn attributes_and_metadata_are_no_words() {
        let call = instruction("  %sum = call i8 @add(i8 %a, i8 -1) #3, !dbg !7");
        assert_eq!(call.result(), Some("sum"));
        assert_eq!(call.callee(), Some(Word::Global("add")));
        assert!(call.words.ends_with(&[Word::Number("-1"), Word::Other(")")]));
    }

    #[test]
    fn a_block_for_unwinding_is_no_target() {
        let continuation = instruction("to label %bb1 unwind label %cleanup");
        assert_eq!(continuation.targets().collect::<Vec<_>>(), ["bb1"]);
        assert_eq!(instruction("bb1:    ; preds = %start").label(), Some("bb1"));
    }

    #[test]
    fn a_string_has_two_kinds_of_escape() {
        assert_eq!(unquoted(r#""a\0Ab\\c""#), b"a\nb\\c");
    }
}
