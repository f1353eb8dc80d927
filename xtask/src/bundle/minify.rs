//! Drops comments and spacing, and renames nothing.

use std::collections::HashSet;

use anyhow::Result;

use super::syntax::{Class, Edits, Text, Tokens};

/// The pairs of characters that would become one token, or open a comment, without a space.
const FUSING: &str =
    "// /* */ :: -> => <- == != <= >= && || << >> += -= *= /= %= ^= &= |= .. .= ##";

/// Keeps the lines and their indentation.
pub fn without_comments(text: &Text) -> Result<Text> {
    let text = &without_docs(text, 0)?;
    let tokens = Tokens::of(text)?;
    let mut edits = Edits::default();
    for index in 0..=tokens.indices().end {
        let range = gap_before(&tokens, index);
        let gap = &text[range.clone()];
        let plain = match gap.rsplit_once('\n') {
            Some((_, last_line)) => {
                &format!("\n{}", &last_line[..last_line.len() - last_line.trim_start().len()])
            }
            None if gap.is_empty() => "",
            None => " ",
        };
        if gap != plain {
            edits.replace(range, plain);
        }
    }
    Ok(text.edited(edits))
}

/// Minifies the text from the offset `start` on.
pub fn minified(text: &Text, start: usize) -> Result<Text> {
    let text = &without_docs(text, start)?;
    let tokens = Tokens::of(text)?;
    let printing = tokens.macros_that_use(HashSet::from(["stringify"]));
    let mut edits = Edits::default();
    for index in tokens.index_at(start) + usize::from(start > 0)..tokens.indices().end {
        let range = gap_before(&tokens, index);
        let is_printed = || {
            tokens
                .ancestors(index)
                .any(|open| tokens.called_macro(open).is_some_and(|it| printing.contains(it)))
        };
        if is_spare_comma(&tokens, index) {
            edits.remove(range.start..tokens.range(index).end);
        } else if !range.is_empty() {
            edits.replace(
                range,
                if index > 0 && (would_fuse(&tokens, index) || is_printed()) { " " } else { "" },
            );
        }
    }
    edits.replace(gap_before(&tokens, tokens.indices().end), "\n");
    Ok(text.edited(edits))
}

fn gap_before(tokens: &Tokens, index: usize) -> std::ops::Range<usize> {
    index.checked_sub(1).map_or(0, |previous| tokens.range(previous).end)..tokens.range(index).start
}

/// A comma before `)` may make a tuple, and a macro may count on any.
fn is_spare_comma(tokens: &Tokens, index: usize) -> bool {
    tokens.matches(index, &[",", "}"]) && tokens.enclosing_macro(index).is_none()
}

fn would_fuse(tokens: &Tokens, index: usize) -> bool {
    let is_word = |index| {
        [Class::Name, Class::Marked, Class::Literal].iter().any(|&class| tokens.is(index, class))
    };
    let (left, right) = (tokens.before(index), tokens.at(index));
    match (is_word(index - 1), is_word(index)) {
        // `$` cannot continue a word.
        (true, true) => !right.starts_with('$'),
        (true, false) => right == "#" || (right == "." && tokens.is(index - 1, Class::Literal)),
        (false, true) => left == "#" || left == "$" && right.starts_with('$'),
        (false, false) => FUSING
            .split(' ')
            .any(|pair| left.ends_with(&pair[..1]) && right.starts_with(&pair[1..])),
    }
}

/// To a macro, a doc comment is an attribute that its rules may expect, or even read.
fn without_docs(text: &Text, start: usize) -> Result<Text> {
    let tokens = Tokens::of(text)?;
    let reads =
        |&index: &usize| tokens.at(index + 2).starts_with('$') && tokens.at(index + 3) == ":";
    let are_read = tokens.find(&["doc", "="]).any(|index| reads(&index));
    let (mut edits, mut last) = (Edits::default(), None);
    for (range, literal) in tokens.docs.iter().filter(|doc| doc.0.start >= start) {
        let next = tokens.index_at(range.end);
        let continues = last.replace(next) == Some(next);
        let closed = tokens.is(next, Class::Close).then(|| tokens.previous_tree(next + 1));
        let is_argument =
            tokens.ancestors(next).chain(closed).any(|open| tokens.called_macro(open).is_some());
        let bang = if text[range.start + 2..].starts_with('!') { "!" } else { "" };
        edits.replace(
            range.clone(),
            match (is_argument, are_read) {
                (true, true) => format!("#{bang}[doc={literal}]"),
                (true, false) if !continues => format!("#{bang}[doc=\"\"]"),
                _ => " ".to_owned(),
            },
        );
    }
    Ok(text.edited(edits))
}
