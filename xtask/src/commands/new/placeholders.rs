//! Fills a template's placeholders. A title or a URL is untrusted text, and must never become code.

use anyhow::Result;
use ra_ap_parser::{Edition, LexedStr, SyntaxKind};
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Formatted};
use xtask_bundler::format_string_at;

const NAME: &str = "{{name}}";
const TITLE: &str = "{{title}}";
const URL: &str = "{{url}}";

/// What the placeholders stand for.
#[derive(Debug)]
pub struct Values<'a> {
    /// A crate's name, which is harmless anywhere.
    pub name: &'a str,
    pub title: &'a str,
    pub url: &'a str,
}

impl Values<'_> {
    pub fn in_path(&self, path: &str) -> String {
        path.replace(NAME, self.name)
    }

    /// Escapes the values as the file's extension requires. A file that is not UTF-8 stays as it is.
    pub fn in_file(&self, path: &str, content: Vec<u8>) -> Result<Vec<u8>> {
        let Ok(text) = str::from_utf8(&content) else { return Ok(content) };
        if ![NAME, TITLE, URL].iter().any(|placeholder| text.contains(placeholder)) {
            return Ok(content);
        }

        let extension = path.rsplit_once('.').map(|(_, extension)| extension);
        let filled = match extension {
            Some("rs") => self.in_rust(text),
            Some("toml") => self.in_toml(text)?.to_string(),
            Some("md" | "txt") => self.fill(text, |_, value| one_line(value)),
            _ => self.fill(text, |_, value| escape_for_any_language(value)),
        };
        Ok(filled.into())
    }

    /// Replaces the placeholders in one pass, so that a value is never searched for more of them.
    /// `escape` gets the offset in `text` and the value of each title and URL.
    fn fill(&self, text: &str, escape: impl Fn(usize, &str) -> String) -> String {
        let mut filled = String::new();
        let mut offset = 0;
        while let Some(character) = text[offset..].chars().next() {
            let rest = &text[offset..];
            if rest.starts_with(NAME) {
                filled.push_str(self.name);
                offset += NAME.len();
            } else if rest.starts_with(TITLE) {
                filled.push_str(&escape(offset, self.title));
                offset += TITLE.len();
            } else if rest.starts_with(URL) {
                filled.push_str(&escape(offset, self.url));
                offset += URL.len();
            } else {
                filled.push(character);
                offset += character.len_utf8();
            }
        }
        filled
    }

    fn in_rust(&self, code: &str) -> String {
        let tokens = LexedStr::new(Edition::Edition2021, code);
        self.fill(code, |offset, value| escape_for_rust(code, &tokens, offset, value))
    }

    /// Fills the placeholders in strings, and on lines that are only a comment.
    pub fn in_toml(&self, text: &str) -> Result<DocumentMut> {
        let mut with_comments_filled = String::new();
        for line in text.split_inclusive('\n') {
            if line.trim_start().starts_with('#') {
                with_comments_filled.push_str(&self.fill(line, |_, value| one_line(value)));
            } else {
                with_comments_filled.push_str(line);
            }
        }

        let mut document: DocumentMut = with_comments_filled.parse()?;
        StringFiller(self).visit_document_mut(&mut document);
        Ok(document)
    }
}

/// Fills the strings of a TOML document. They are escaped when the document is written.
#[derive(Debug)]
struct StringFiller<'a>(&'a Values<'a>);

impl VisitMut for StringFiller<'_> {
    fn visit_string_mut(&mut self, string: &mut Formatted<String>) {
        let filled = self.0.fill(string.value(), |_, value| value.to_owned());
        if filled != *string.value() {
            let decor = string.decor().clone();
            *string = Formatted::new(filled);
            *string.decor_mut() = decor;
        }
    }
}

/// Keeps only the characters that cannot end a string or start a command in a script.
fn escape_for_any_language(value: &str) -> String {
    let is_unsafe =
        |character: char| !character.is_alphanumeric() && !" .,:/+-".contains(character);
    value.replace(is_unsafe, "_")
}

/// Escapes `value` for the token at `offset`. Outside comments and strings, it becomes a string literal.
fn escape_for_rust(code: &str, tokens: &LexedStr, offset: usize, value: &str) -> String {
    let index =
        (0..tokens.len()).find(|&index| tokens.text_range(index).contains(&offset)).unwrap_or(0);
    let token = tokens.text(index);
    let line = one_line(value);
    match tokens.kind(index) {
        SyntaxKind::COMMENT if token.starts_with("//") => {
            // Right after the slashes, a `!` or a third slash would make it a doc comment.
            if code[..offset].ends_with('/') { format!(" {line}") } else { line }
        }
        SyntaxKind::COMMENT => format!(" {} ", line.replace("*/", "* /").replace("/*", "/ *")),
        // A raw string has no escapes.
        SyntaxKind::STRING if token.starts_with('r') => {
            one_line(&with_safe_braces(tokens, index, value)).replace('"', "'")
        }
        SyntaxKind::STRING => with_safe_braces(tokens, index, value).escape_debug().to_string(),
        SyntaxKind::BYTE_STRING | SyntaxKind::C_STRING => {
            let is_unsafe =
                |character: char| !character.is_ascii() || matches!(character, '"' | '\\');
            line.replace(is_unsafe, "_")
        }
        _ => format!("{:?}", with_safe_braces(tokens, index, value)),
    }
}

/// Makes the braces in `value` harmless for the string at token `index`, since a formatting macro
/// would take them for placeholders.
fn with_safe_braces(tokens: &LexedStr, index: usize, value: &str) -> String {
    let Some((macro_name, position)) = macro_argument(tokens, index) else {
        return value.to_owned();
    };
    match format_string_at(macro_name) {
        Some(format_position) if format_position == position => {
            value.replace('{', "{{").replace('}', "}}")
        }
        Some(_) => value.to_owned(),
        // There is no telling what another macro does with the string.
        None => value.replace('{', "(").replace('}', ")"),
    }
}

/// The macro whose brackets are the innermost around token `index`, and the position of that argument.
/// For the string in `write!(out, "…")`, that is `("write", 1)`.
fn macro_argument<'a>(tokens: &'a LexedStr, index: usize) -> Option<(&'a str, usize)> {
    use SyntaxKind::{BANG, COMMA, L_BRACK, L_CURLY, L_PAREN, R_BRACK, R_CURLY, R_PAREN};

    // Walk back to the bracket that is still open.
    let mut earlier = (0..index).rev().filter(|&token| !tokens.kind(token).is_trivia());
    let mut depth = 0;
    let mut commas = 0;
    while depth >= 0 {
        match tokens.kind(earlier.next()?) {
            R_PAREN | R_BRACK | R_CURLY => depth += 1,
            L_PAREN | L_BRACK | L_CURLY => depth -= 1,
            COMMA if depth == 0 => commas += 1,
            _ => {}
        }
    }

    if tokens.kind(earlier.next()?) != BANG {
        return None;
    }
    Some((tokens.text(earlier.next()?), commas))
}

/// Replaces line breaks and other control characters with spaces, and likewise the text-direction
/// marks that rustc refuses in a comment.
fn one_line(text: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control()
            || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_unsafe, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(path: &str, template: &str, title: &str) -> String {
        let values = Values { name: "sum", title, url: "https://judge.test/1" };
        String::from_utf8(values.in_file(path, template.into()).unwrap()).unwrap()
    }

    #[test]
    fn a_title_stays_within_its_comment() {
        assert_eq!(fill("main.rs", "//{{title}}", "!a\nb"), "// !a b");
        assert_eq!(fill("main.rs", "/*{{title}}*/", "a*/b"), "/* a* /b */");
    }

    #[test]
    fn a_title_stays_within_its_string() {
        assert_eq!(fill("main.rs", r#""{{title}}""#, r#"a"b"#), r#""a\"b""#);
        assert_eq!(fill("main.rs", r#"r"{{title}}""#, r#"a"b"#), r#"r"a'b""#);
        assert_eq!(fill("main.rs", "let x = {{title}};", "a"), r#"let x = "a";"#);
    }

    #[test]
    fn braces_are_doubled_only_in_a_format_string() {
        let filled = fill("main.rs", r#"println!("{{title}} {}", "{{title}}")"#, "{a}");
        assert_eq!(filled, r#"println!("{{a}} {}", "{a}")"#);
    }

    #[test]
    fn a_script_gets_only_harmless_characters() {
        assert_eq!(fill("run.sh", "echo {{title}}", "$(a); b"), "echo __a__ b");
    }

    #[test]
    fn a_value_is_not_searched_for_placeholders() {
        assert_eq!(fill("notes.md", "{{name}}: {{title}}", "{{url}}"), "sum: {{url}}");
    }
}
