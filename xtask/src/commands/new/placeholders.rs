//! Fills a template's placeholders. A title or a URL is a stranger's text, and never becomes code.

use anyhow::Result;
use ra_ap_parser::{Edition, LexedStr, SyntaxKind};
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Formatted};

/// These take their first string for a format, in which a brace is code.
const FORMATTERS: [&str; 12] = [
    "print",
    "println",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "write",
    "writeln",
    "panic",
    "todo",
    "unreachable",
    "assert",
];

pub struct Values<'a> {
    /// A crate's name, which is harmless anywhere.
    pub name: &'a str,
    pub title: &'a str,
    pub url: &'a str,
}

impl Values<'_> {
    pub fn in_path(&self, path: &str) -> String {
        path.replace("{{name}}", self.name)
    }

    /// A file that is not UTF-8 is copied as it is.
    pub fn in_file(&self, path: &str, content: Vec<u8>) -> Result<Vec<u8>> {
        let Some(text) =
            str::from_utf8(&content).ok().filter(|it| self.fill(it, |_, _| String::new()) != **it)
        else {
            return Ok(content);
        };
        let filled = match path.rsplit_once('.').map(|it| it.1) {
            Some("rs") => self.in_rust(text),
            Some("toml") => self.in_toml(text)?.to_string(),
            Some("md" | "txt") => self.fill(text, |_, value| one_line(value)),
            _ => self.fill(text, |_, value| {
                value.replace(|it: char| !it.is_alphanumeric() && !" .,:/+-".contains(it), "_")
            }),
        };
        Ok(filled.into())
    }

    /// Replaces each placeholder in one pass. `quote` gets its place in `text` and its value.
    fn fill(&self, text: &str, quote: impl Fn(usize, &str) -> String) -> String {
        let (mut filled, mut place) = (String::new(), 0);
        while let Some(next) = text[place..].chars().next() {
            let values =
                [("{{name}}", self.name), ("{{title}}", self.title), ("{{url}}", self.url)];
            let (length, piece) =
                match values.into_iter().find(|it| text[place..].starts_with(it.0)) {
                    Some((mark @ "{{name}}", name)) => (mark.len(), name.to_owned()),
                    Some((mark, value)) => (mark.len(), quote(place, value)),
                    None => (next.len_utf8(), next.to_string()),
                };
            filled += &piece;
            place += length;
        }
        filled
    }

    fn in_rust(&self, code: &str) -> String {
        let tokens = LexedStr::new(Edition::Edition2021, code);
        self.fill(code, |place, value| {
            let index =
                (0..tokens.len()).find(|&it| tokens.text_range(it).contains(&place)).unwrap_or(0);
            let line = one_line(value);
            match (tokens.kind(index), tokens.text(index)) {
                (SyntaxKind::COMMENT, comment) if comment.starts_with("//") => line,
                (SyntaxKind::COMMENT, _) => {
                    format!(" {} ", line.replace("*/", "* /").replace("/*", "/ *"))
                }
                (SyntaxKind::STRING, string) => {
                    let value = if is_format(&tokens, index) {
                        value.replace('{', "{{").replace('}', "}}")
                    } else {
                        value.to_owned()
                    };
                    if string.starts_with('r') {
                        one_line(&value).replace('"', "'")
                    } else {
                        value.escape_debug().to_string()
                    }
                }
                (SyntaxKind::BYTE_STRING | SyntaxKind::C_STRING, _) => {
                    line.replace(|it: char| !it.is_ascii() || "\"\\".contains(it), "_")
                }
                _ => format!("{value:?}"),
            }
        })
    }

    pub fn in_toml(&self, text: &str) -> Result<DocumentMut> {
        let comment = |line: &str| {
            if line.trim_start().starts_with('#') {
                self.fill(line, |_, it| one_line(it))
            } else {
                line.to_owned()
            }
        };
        let mut document: DocumentMut =
            text.split_inclusive('\n').map(comment).collect::<String>().parse()?;
        Strings(self).visit_document_mut(&mut document);
        Ok(document)
    }
}

struct Strings<'a>(&'a Values<'a>);

impl VisitMut for Strings<'_> {
    fn visit_string_mut(&mut self, string: &mut Formatted<String>) {
        let filled = self.0.fill(string.value(), |_, value| value.to_owned());
        if filled != *string.value() {
            let decor = string.decor().clone();
            *string = Formatted::new(filled);
            *string.decor_mut() = decor;
        }
    }
}

/// Whether the string at `index` is the first one in a call of a formatting macro.
fn is_format(tokens: &LexedStr, index: usize) -> bool {
    let before = (0..index)
        .rev()
        .take_while(|&it| !matches!(tokens.kind(it), SyntaxKind::STRING | SyntaxKind::SEMICOLON));
    before
        .filter(|&it| it > 0 && tokens.kind(it) == SyntaxKind::BANG)
        .any(|it| FORMATTERS.contains(&tokens.text(it - 1)))
}

/// Without what ends a line, and without the marks of direction that rustc refuses in a comment.
fn one_line(text: &str) -> String {
    text.replace(
        |it: char| {
            it.is_control() || matches!(it, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
        },
        " ",
    )
}
