//! rustc's errors and warnings about a text, with places as offsets into that text.

use std::ops::Range;
use std::path::Path;

use cargo_metadata::diagnostic::{self as json, Applicability, DiagnosticLevel, DiagnosticSpan};
use serde::{Deserialize, Serialize};

use super::source_file::FILE_NAME;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diagnostic {
    pub is_error: bool,
    /// An error's number such as `E0277`, or the name of a lint. It is empty if there is neither.
    pub code: String,
    pub message: String,
    /// What it points at, or else the call of the macro that it points into.
    pub places: Vec<Range<usize>>,
    /// The label of the first place, or for an error with no place the last note.
    pub detail: Option<String>,
    /// All labels and notes, which quote types and traits in backticks.
    pub notes: Vec<String>,
    pub suggestions: Vec<Suggestion>,
}

/// A fix that rustc proposes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suggestion {
    /// Whether rustc says that a tool may apply it unseen.
    pub is_certain: bool,
    pub edits: Vec<TextEdit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TextEdit {
    pub place: Range<usize>,
    pub replacement: String,
}

impl Diagnostic {
    /// Reads a line of `--error-format=json`, unless it is no diagnostic or only counts the errors.
    pub(super) fn from_json(line: &str) -> Option<Self> {
        let raw: json::Diagnostic = serde_json::from_str(line).ok()?;

        let labels = raw.spans.iter().filter_map(|span| span.label.clone());
        let notes = raw.children.iter().map(|note| note.message.clone());
        let diagnostic = Self {
            is_error: is_error(&raw),
            code: code_of(&raw).to_owned(),
            places: primary_spans(&raw).filter_map(place_or_macro_call).collect(),
            detail: detail_of(&raw),
            notes: labels.chain(notes).collect(),
            suggestions: raw.children.iter().filter_map(Suggestion::of).collect(),
            message: raw.message,
        };

        if diagnostic.is_closing_count() { None } else { Some(diagnostic) }
    }

    /// Whether it is rustc's last line, such as "aborting due to 2 previous errors".
    fn is_closing_count(&self) -> bool {
        self.places.is_empty()
            && self.notes.is_empty()
            && self.code.is_empty()
            && self.message.contains("previous error")
    }

    /// The name of the lint that it comes from.
    pub fn lint(&self) -> Option<&str> {
        if self.code.starts_with(char::is_lowercase) { Some(&self.code) } else { None }
    }
}

impl Suggestion {
    /// The fix that a note proposes, if it has one that lies wholly in our text.
    fn of(note: &json::Diagnostic) -> Option<Self> {
        if note.spans.is_empty() {
            return None;
        }

        let mut suggestion = Self { is_certain: true, edits: Vec::new() };
        for span in &note.spans {
            let place = place_of(span)?;
            let replacement = span.suggested_replacement.clone()?;
            suggestion.edits.push(TextEdit { place, replacement });
            if span.suggestion_applicability != Some(Applicability::MachineApplicable) {
                suggestion.is_certain = false;
            }
        }
        Some(suggestion)
    }
}

fn is_error(raw: &json::Diagnostic) -> bool {
    matches!(raw.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
}

fn code_of(raw: &json::Diagnostic) -> &str {
    let Some(code) = &raw.code else { return "" };
    match code.code.as_str() {
        // These lints have the numbers of errors.
        "E0170" => "bindings_with_variant_name",
        "E0133" if !is_error(raw) => "unsafe_op_in_unsafe_fn",
        code => code,
    }
}

fn detail_of(raw: &json::Diagnostic) -> Option<String> {
    if raw.spans.is_empty() {
        // A linker's error has no place, and says what is wrong in its last note.
        return raw.children.last().map(|note| note.message.clone());
    }
    primary_spans(raw).find_map(|span| span.label.clone())
}

fn primary_spans(raw: &json::Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    raw.spans.iter().filter(|span| span.is_primary)
}

/// The bytes that a span covers, if it is in our text.
fn place_of(span: &DiagnosticSpan) -> Option<Range<usize>> {
    if !Path::new(&span.file_name).ends_with(FILE_NAME) {
        return None;
    }
    Some(span.byte_start as usize..span.byte_end as usize)
}

/// Like `place_of`, but a span in another file's macro leads to the call in our text.
fn place_or_macro_call(mut span: &DiagnosticSpan) -> Option<Range<usize>> {
    loop {
        if let Some(place) = place_of(span) {
            return Some(place);
        }
        span = &span.expansion.as_ref()?.span;
    }
}
