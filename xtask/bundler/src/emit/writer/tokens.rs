//! The `Writer`, which takes tokens one at a time and decides the gap before each.
//!
//! A gap is the spacing and the comments between two tokens.

use super::fusing::would_fuse;
use super::gaps::corrected_gap;
use super::indent::{Bracket, Indenter};
use super::printed::Printed;
use crate::syntax::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spacing {
    /// The spacing of the source, comments included.
    AsWritten,
    /// The lines of the source, without its comments.
    Lines,
    Minified,
    /// Each token on a line of its own, since rustc quotes a whole line in each diagnostic.
    LinePerToken,
}

/// Whether the gap before a token affects what the program does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum GapRole {
    Layout,
    /// `stringify!` prints the gap, so a space in the source stays even in a minified text.
    Stringified,
}

#[derive(Debug)]
pub struct Writer<'a> {
    pub spacing: Spacing,
    printed: Printed,
    /// `None` if no byte is to be spent on layout.
    indenter: Option<Indenter>,
    /// The last leaf that had any text.
    last_leaf: Option<Node<'a>>,
    /// The gap that the next token gets in place of its own.
    next_gap: Option<&'static str>,
    /// Text that goes right before the next token, after that token's gap.
    prefixes: Vec<(String, NodeId)>,
    /// The code that was left out since the last token had a blank line before it.
    skipped_blank_line: bool,
    /// Comments saved from around removed code. They replace the first line of the gap before the
    /// next token.
    saved_comments: Option<String>,
}

impl<'a> Writer<'a> {
    pub fn new(spacing: Spacing, indentation: Option<&'static str>) -> Self {
        Self {
            spacing,
            printed: Printed::default(),
            indenter: indentation.map(Indenter::new),
            last_leaf: None,
            next_gap: None,
            prefixes: Vec::new(),
            skipped_blank_line: false,
            saved_comments: None,
        }
    }

    pub fn finish(self) -> Printed {
        self.printed
    }

    /// Writes text that needs no spacing and is from no node, such as whole lines.
    pub fn write_raw(&mut self, text: &str) {
        self.printed.text += text;
    }

    pub fn end_line(&mut self) {
        if !self.printed.text.ends_with('\n') {
            self.write_raw("\n");
        }
    }

    /// Starts a line of the bundler's own, unless the text is minified.
    pub fn new_line(&mut self) {
        if self.spacing != Spacing::Minified {
            self.trim_end();
            self.end_line();
            self.indent(self.indenter.as_ref().map_or(0, Indenter::inner_width));
        }
    }

    /// Notes an opening bracket, which has just been written.
    pub fn open_bracket(&mut self, bracket: Bracket) {
        if let Some(indenter) = &mut self.indenter {
            let current_line = self.printed.text.rsplit('\n').next().unwrap_or_default();
            indenter.open(bracket, current_line);
        }
    }

    pub fn replace_next_gap(&mut self, gap: &'static str) {
        self.next_gap = Some(gap);
    }

    /// Has `text` written right before the next token, after that token's gap.
    pub fn prefix_next(&mut self, text: &str, node: NodeId) {
        if !text.is_empty() {
            self.prefixes.push((text.to_owned(), node));
        }
    }

    /// Writes `text` right after the last token.
    pub fn append(&mut self, text: &str, node: NodeId) {
        self.flush_prefixes();
        self.write_unfused(text, node);
    }

    /// Notes that the code which starts with `first` is left out. The comment that ends the line
    /// before it stays, and so do comments that a blank line sets apart from it.
    pub fn skip(&mut self, first: &Token) {
        self.skipped_blank_line |= has_blank_line(first.gap);
        if self.spacing != Spacing::AsWritten {
            return;
        }

        let (end_of_last_line, later_lines) = split_first_line(first.gap);
        // Comments at the top of the file need no blank line to stay.
        let is_at_top = self.last_leaf.is_none() && self.saved_comments.is_none();
        let separator = if is_at_top { "\n" } else { "\n\n" };
        let set_apart = later_lines.rsplit_once(separator).map_or("", |(before, _)| before);

        let saved = self
            .saved_comments
            .get_or_insert_with(|| movable_comments(end_of_last_line).to_owned());
        saved.push_str(movable_comments(set_apart));
    }

    /// Writes `text` in the place of a leaf, with the gap before it.
    pub fn write_token(&mut self, leaf: Node<'a>, text: &str) {
        self.write_gap_and_token(leaf, text, GapRole::Layout);
    }

    /// Like `write_token`, but keeps a space where the source has one, even when minifying.
    pub fn write_stringified_token(&mut self, leaf: Node<'a>, text: &str) {
        self.write_gap_and_token(leaf, text, GapRole::Stringified);
    }

    fn write_gap_and_token(&mut self, leaf: Node<'a>, text: &str, role: GapRole) {
        let continues_operator =
            self.last_token().is_some_and(|last| last.is_joint) && self.prefixes.is_empty();
        if !continues_operator {
            self.write_gap(leaf, role);
        }
        self.next_gap = None;
        self.flush_prefixes();

        if self.would_extend_number(leaf.first_token(), text) {
            self.write_raw(" ");
        }
        if continues_operator || self.may_touch_closing_angle(leaf, text) {
            self.printed.push_piece(text, leaf.id);
        } else {
            self.write_unfused(text, leaf.id);
        }

        if !text.is_empty() {
            self.last_leaf = Some(leaf);
            self.skipped_blank_line = false;
            if text == leaf.first_token().text {
                self.track_bracket(leaf);
            }
        }
    }

    fn last_token(&self) -> Option<&'a Token> {
        self.last_leaf.map(Node::first_token)
    }

    /// Whether a `.` could become part of the integer before it. `7 .max(a)` and `7.max(a)` are the
    /// same tokens, but `t.0 .$field` and `t.0.$field` are not.
    fn would_extend_number(&self, token: &Token, text: &str) -> bool {
        let Some(last) = self.last_token() else { return false };
        if last.kind != INT_NUMBER || text != "." || token.is_joint {
            return false;
        }
        let touched_in_source = last.is_followed_by(token) && token.gap.is_empty();
        !touched_in_source && self.printed.text.ends_with(|last: char| last.is_ascii_digit())
    }

    /// Whether a `>` or a `=` needs no space after a list of generic arguments. The parser splits
    /// `>>` and `>=` where such a list ends.
    fn may_touch_closing_angle(&self, leaf: Node, text: &str) -> bool {
        self.last_leaf.is_some_and(|last| last.has_parent(GENERIC_ARG_LIST))
            && self.printed.text.ends_with('>')
            && text.starts_with(['>', '='])
            && !leaf.has_parent(BIN_EXPR)
            && !leaf.first_token().is_joint
    }

    fn track_bracket(&mut self, leaf: Node) {
        let token = leaf.first_token();
        if token.opens() {
            let bracket = if is_file_brace(leaf) { Bracket::StartOfFile } else { Bracket::Plain };
            self.open_bracket(bracket);
        } else if token.closes()
            && let Some(indenter) = &mut self.indenter
        {
            indenter.close();
        }
    }

    fn write_gap(&mut self, leaf: Node, role: GapRole) {
        let corrected = match role {
            GapRole::Layout => self.corrected_gap_before(leaf),
            GapRole::Stringified => None,
        };
        let mut token = *leaf.first_token();
        if let Some(gap) = self.next_gap.or(corrected) {
            token.gap = gap;
        }

        // A module's file starts and ends on a line of its own.
        let starts_file =
            self.last_leaf.is_some_and(|last| last.kind() == L_CURLY && is_file_brace(last));
        let ends_file = token.kind == R_CURLY && is_file_brace(leaf);

        match self.spacing {
            Spacing::Minified => {
                if role == GapRole::Stringified && !token.gap.is_empty() {
                    self.write_raw(" ");
                }
            }
            Spacing::LinePerToken => self.end_line(),
            Spacing::AsWritten if corrected.is_none() => {
                if starts_file {
                    self.new_line();
                }
                self.write_gap_with_comments(token.gap);
                if ends_file {
                    self.start_line_for(&token);
                }
            }
            Spacing::AsWritten | Spacing::Lines => {
                if token.gap.contains('\n') || starts_file || ends_file {
                    self.start_line_for(&token);
                } else if !token.gap.is_empty() && !self.printed.text.ends_with(char::is_whitespace)
                {
                    self.write_raw(" ");
                }
            }
        }
    }

    /// The gap before a leaf, if a macro has left it without a fitting one of its own.
    fn corrected_gap_before(&self, leaf: Node) -> Option<&'static str> {
        if self.indenter.is_some()
            && let Some(last) = self.last_leaf
        {
            corrected_gap(last, leaf)
        } else if leaf.first_token().origin.is_generated() {
            Some("")
        } else {
            None
        }
    }

    /// Starts the line that `token` is first in, and keeps any blank line that the source has
    /// there.
    fn start_line_for(&mut self, token: &Token) {
        let follows_entry =
            self.last_token().is_some_and(|last| matches!(last.kind, R_CURLY | SEMICOLON | COMMA));
        let is_between_entries =
            follows_entry && !token.closes() && !self.printed.text.ends_with('{');
        let wants_blank_line = is_between_entries
            && self.indenter.is_some()
            && (self.skipped_blank_line || has_blank_line(token.gap));

        self.trim_end();
        self.end_line();
        if wants_blank_line && !self.printed.text.ends_with("\n\n") {
            self.write_raw("\n");
        }
        let width = self.indenter.as_mut().map_or(0, |indenter| indenter.width_before(token));
        self.indent(width);
    }

    /// Writes a gap of the source, after any comments that were saved from removed code.
    fn write_gap_with_comments(&mut self, gap: &str) {
        let Some(saved) = self.saved_comments.take() else {
            self.write_at_margin(gap);
            return;
        };
        self.write_at_margin(&saved);

        let (first_line, later_lines) = split_first_line(gap);
        // A line comment would swallow a token on the same line.
        if later_lines.is_empty() && saved.contains("//") {
            self.write_raw("\n");
        }

        // The first line ended the removed code, so it goes too, unless a block comment opens in
        // it.
        let keeps_first_line = later_lines.is_empty() || first_line.contains("/*");
        let mut gap = if keeps_first_line { gap } else { later_lines };
        if gap.starts_with('\n') {
            self.trim_end();
            // No blank line follows an opening brace or the end of another line.
            if gap.starts_with("\n\n") && self.printed.text.ends_with(['{', '\n']) {
                gap = &gap[1..];
            }
        }
        self.write_at_margin(gap);
    }

    /// Writes spacing and comments, with each new line moved right to the margin of their file.
    fn write_at_margin(&mut self, gap: &str) {
        let margin = match &self.indenter {
            // A block comment may be documentation whose text a macro reads.
            Some(indenter) if !gap.contains("/**") => indenter.margin(),
            _ => 0,
        };
        for (number, line) in gap.split_inclusive('\n').enumerate() {
            let is_blank = matches!(line, "\n" | "\r\n");
            if number > 0 && !is_blank {
                self.indent(margin);
            }
            self.write_raw(line);
        }
        if gap.ends_with('\n') {
            self.indent(margin);
        }
    }

    fn indent(&mut self, width: usize) {
        if let Some(indenter) = &self.indenter {
            self.printed.text += &indenter.text(width);
        }
    }

    /// Removes the spaces and tabs at the end of the text.
    fn trim_end(&mut self) {
        let length = self.printed.text.trim_end_matches([' ', '\t']).len();
        self.printed.text.truncate(length);
    }

    fn flush_prefixes(&mut self) {
        for (text, node) in std::mem::take(&mut self.prefixes) {
            self.write_unfused(&text, node);
            let is_attribute = text.starts_with("#[") && text.ends_with(']');
            if is_attribute && self.indenter.is_some() {
                self.new_line();
            }
        }
    }

    /// Writes `text`, after a space if it would otherwise run into the last token.
    fn write_unfused(&mut self, text: &str, node: NodeId) {
        if self.needs_space_before(text) {
            self.write_raw(" ");
        }
        self.printed.push_piece(text, node);
    }

    fn needs_space_before(&self, text: &str) -> bool {
        let Some(right) = text.chars().next() else { return false };
        let Some(left) = self.printed.text.chars().next_back() else { return false };

        // The `.` that ends a float such as `1.` runs into a word as a digit would.
        let ends_float =
            left == '.' && self.last_token().is_some_and(|last| last.kind == FLOAT_NUMBER);
        if ends_float && right != '.' { would_fuse('0', right) } else { would_fuse(left, right) }
    }
}

/// Whether a leaf is one of the braces that the bundler puts around a module's file.
fn is_file_brace(leaf: Node) -> bool {
    let Some(body) = leaf.parent() else { return false };
    body.kind() == ITEM_LIST && body.first_token().is_added && !body.first_token().text.is_empty()
}

/// Part of a gap without its trailing spacing, or nothing if it cannot stand alone. A block comment
/// may have been cut in two, and a doc comment would attach to the next item.
fn movable_comments(text: &str) -> &str {
    let cannot_move = text.contains("/*") || text.contains("*/") || text.contains("///");
    if cannot_move { "" } else { text.trim_end() }
}

fn has_blank_line(gap: &str) -> bool {
    gap.contains("\n\n") || gap.contains("\n\r\n")
}

/// Splits a gap before its first line break.
fn split_first_line(gap: &str) -> (&str, &str) {
    gap.split_at(gap.find('\n').unwrap_or(gap.len()))
}
