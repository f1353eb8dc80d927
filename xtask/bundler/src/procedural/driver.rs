//! The library behind the macro that `wrapper` adds. It is built by itself with the user's rustc,
//! which may be as old as 1.75, so it can use no other file or crate of ours.
//!
//! It prints `ready`, and then answers each request with one of these:
//!
//! - a line `token HYGIENE OFFSET IS_JOINT "TEXT"` for each token, and then a line `end`;
//! - a line `panic "MESSAGE"`.

extern crate proc_macro;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use proc_macro::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

/// The same word as `INVISIBLE` in `batch.rs`.
const INVISIBLE: &str = "__invisible";

/// Takes an attribute's arguments and the input.
pub type Procedure = fn(TokenStream, TokenStream) -> TokenStream;

/// Answers `requests`, each of which has the form `INDEX { arguments } { input }`.
pub fn serve(requests: TokenStream, procedures: &[Procedure]) -> TokenStream {
    let requests: Vec<TokenTree> = requests.into_iter().collect();
    reply("ready");
    for request in requests.chunks(3) {
        let [index, TokenTree::Group(arguments), TokenTree::Group(input)] = request else { break };
        let Some(location) = Location::of(index.span()) else { break };
        let Ok(index) = index.to_string().parse::<usize>() else { break };
        let Some(procedure) = procedures.get(index) else { break };

        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            let arguments = restore_invisible_groups(arguments.stream());
            let input = restore_invisible_groups(input.stream());
            procedure(arguments, input)
        }));
        match outcome {
            Ok(output) => {
                reply_with_stream(output, location.first_byte);
                reply("end");
            }
            Err(payload) => reply(&format!("panic {:?}", panic_message(payload.as_ref()))),
        }
    }
    TokenStream::new()
}

/// Prints a line for the host. A macro may print too, so ours start on a new line with a marker.
fn reply(line: &str) {
    println!("\n@driver {line}");
}

fn panic_message(payload: &(dyn Any + Send)) -> &str {
    if let Some(message) = payload.downcast_ref::<String>() {
        message
    } else if let Some(message) = payload.downcast_ref::<&str>() {
        message
    } else {
        ""
    }
}

/// Turns each `__invisible(…)` back into a group without delimiters, which text cannot express.
fn restore_invisible_groups(stream: TokenStream) -> TokenStream {
    // A new stream would lose the spacing that its text is printed with.
    if !stream.to_string().contains(INVISIBLE) {
        return stream;
    }
    let mut trees = Vec::new();
    let mut follows_marker = false;
    for tree in stream {
        match tree {
            TokenTree::Ident(word) if word.to_string() == INVISIBLE => follows_marker = true,
            TokenTree::Group(group) => {
                let delimiter = if follows_marker { Delimiter::None } else { group.delimiter() };
                follows_marker = false;
                let mut restored = Group::new(delimiter, restore_invisible_groups(group.stream()));
                restored.set_span(group.span());
                trees.push(TokenTree::Group(restored));
            }
            other => trees.push(other),
        }
    }
    trees.into_iter().collect()
}

/// What a span holds, which stable Rust gives away only as the debug text `#3 bytes(10..12)`.
#[derive(Debug, Default)]
struct Location {
    /// The hygiene context, such as `#3`.
    context: String,
    first_byte: usize,
}

impl Location {
    fn of(span: Span) -> Option<Self> {
        let text = format!("{span:?}");
        let (context, bytes) = text.split_once(" bytes(")?;
        let (first_byte, _) = bytes.split_once("..")?;
        Some(Self { context: context.to_owned(), first_byte: first_byte.parse().ok()? })
    }

    fn has_context_of(&self, span: Span) -> bool {
        Self::of(span).is_some_and(|other| other.context == self.context)
    }
}

/// `request_start` is the first byte of the request, from which the offsets of tokens are counted.
fn reply_with_stream(stream: TokenStream, request_start: usize) {
    for tree in stream {
        match tree {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::None => ("__invisible(", ")"),
                };
                reply_with_token(open, group.span_open(), Spacing::Alone, request_start);
                reply_with_stream(group.stream(), request_start);
                reply_with_token(close, group.span_close(), Spacing::Alone, request_start);
            }
            TokenTree::Punct(punct) => {
                reply_with_token(&punct.to_string(), punct.span(), punct.spacing(), request_start);
            }
            other => {
                reply_with_token(&other.to_string(), other.span(), Spacing::Alone, request_start);
            }
        }
    }
}

fn reply_with_token(text: &str, span: Span, spacing: Spacing, request_start: usize) {
    let location = Location::of(span).unwrap_or_default();
    let hygiene = if location.has_context_of(Span::call_site()) {
        "call"
    } else if location.has_context_of(Span::mixed_site()) {
        "mixed"
    } else {
        "input"
    };
    let offset = match location.first_byte.checked_sub(request_start) {
        Some(offset) => offset.to_string(),
        None => "-".to_owned(),
    };
    let is_joint = spacing == Spacing::Joint;
    reply(&format!("token {hygiene} {offset} {is_joint} {text:?}"));
}
