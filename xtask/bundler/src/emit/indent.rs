//! Indents a text by its brackets, since the lines of a bundle come from files and macros that each
//! had a margin of their own.

use crate::syntax::*;

const STEP: usize = 4;

pub struct Indenter {
    /// The text for one step.
    unit: &'static str,
    /// The brackets that are open, outermost first.
    levels: Vec<Level>,
}

struct Level {
    /// The indentation of the line that has the opening bracket.
    outer: usize,
    /// The indentation that the left margin of the current file gets.
    margin: usize,
    /// The expansion and the indentation that the first line inside had in its source. Later lines
    /// from there keep their distance from it, as those of a chain of calls do.
    first_line: Option<(Mark, usize)>,
}

impl Indenter {
    pub fn new(unit: &'static str) -> Self {
        Self { unit, levels: Vec::new() }
    }

    /// The text that indents a line by `width` columns.
    pub fn text(&self, width: usize) -> String {
        self.unit.repeat(width / STEP) + &" ".repeat(width % STEP)
    }
    /// Notes a bracket that opens on `line`. A file starts there if it is the body of a `mod name;`.
    pub fn open(&mut self, line: &str, starts_file: bool) {
        let outer = width_of_indentation(line);
        let margin = if starts_file { outer + STEP } else { self.margin() };
        self.levels.push(Level { outer, margin, first_line: None });
    }

    pub fn close(&mut self) {
        self.levels.pop();
    }

    pub fn margin(&self) -> usize {
        self.levels.last().map_or(0, |it| it.margin)
    }

    /// The indentation of a line that the bundler writes.
    pub fn inside(&self) -> usize {
        self.levels.last().map_or(0, |it| it.outer + STEP)
    }

    /// The indentation of a line that starts with `token`.
    pub fn before(&mut self, token: &Token) -> usize {
        let (inside, Some(level)) = (self.inside(), self.levels.last_mut()) else { return 0 };
        if token.closes() && token.fragment.is_none() {
            return level.outer;
        }
        let Some((_, line)) = token.gap.rsplit_once('\n') else { return inside };
        let written = width_of_indentation(line);
        level.first_line.take_if(|(mark, _)| *mark != token.mark);
        let (_, first) = *level.first_line.get_or_insert((token.mark, written));
        inside + written.saturating_sub(first).min(2 * STEP)
    }
}

fn width_of_indentation(line: &str) -> usize {
    let spaces = line.bytes().take_while(|it| matches!(it, b' ' | b'\t'));
    spaces.map(|it| if it == b'\t' { STEP } else { 1 }).sum()
}

/// The spacing before `next` if its own will not do: a procedural macro has made it, or some macro has
/// put it after a leaf that it did not follow in its source.
pub fn mended_gap(last: Node, next: Node) -> Option<&'static str> {
    let (before, token) = (last.first(), next.first());
    let is_seam = || {
        !before.is_followed_by(token)
            && token.gap.trim().is_empty()
            && !next.is_in(TOKEN_TREE)
            && (next.is_expanded() || last.is_expanded())
    };
    if token.origin.is_made() || before.origin.is_made() && is_seam() {
        Some(usual_gap(last, next))
    } else {
        // The rules of a `macro_rules!` macro have lines of their own.
        if !is_seam() || token.gap.contains('\n') {
            return None;
        }
        match usual_gap(last, next) {
            "\n" if !is_in_block_of_lines(next) => Some(" "),
            gap => Some(gap),
        }
    }
}

/// Whether the braces around a leaf close on a line of their own.
fn is_in_block_of_lines(leaf: Node) -> bool {
    let closing = leaf.ancestors().find_map(|node| node.child(R_CURLY));
    closing.is_some_and(|brace| brace.first().gap.contains('\n'))
}

/// What a person would put between two leaves.
fn usual_gap(last: Node, next: Node) -> &'static str {
    let is_block = |it: Node| {
        it.parent().is_some_and(|it| {
            !matches!(it.kind(), USE_TREE_LIST | TOKEN_TREE | RECORD_PAT_FIELD_LIST)
        })
    };
    let is_operator = |it: Node| {
        let is_arrow = it.is_in(RET_TYPE) || it.is_in(MATCH_ARM) && it.kind() != COMMA;
        it.kind().is_punct()
            && (it.is_in(BIN_EXPR) || it.is_in(OR_PAT) || it.is_in(TYPE_BOUND_LIST) || is_arrow)
            || it.kind() == EQ && !it.is_in(RANGE_EXPR) && !it.is_in(RANGE_PAT)
    };
    let is_keyword = |it: Node| {
        it.kind() != IDENT && it.first().is_word() && !it.is_in(NAME_REF) && !it.is_in(LITERAL)
    };
    match (last.kind(), next.kind()) {
        (_, COMMA | SEMICOLON | DOT | QUESTION | R_PAREN | R_BRACK)
        | (L_CURLY, R_CURLY)
        | (PUB_KW, L_PAREN)
        | (IMPL_KW, L_ANGLE) => "",
        (MACRO_RULES_KW, _) => "",
        (R_CURLY, ELSE_KW) | (LIFETIME_IDENT, L_BRACK | L_PAREN) => " ",
        (BANG, _) if last.is_in(MACRO_RULES) => " ",
        (R_CURLY, _)
            if last.parent().is_some_and(|it| it.is_in(MACRO_RULES)) && !next.is_in(TOKEN_TREE) =>
        {
            "\n"
        }
        (L_CURLY | R_CURLY, _) if is_block(last) => "\n",
        (_, R_CURLY) if is_block(next) => "\n",
        (SEMICOLON, _) if !last.is_in(ARRAY_EXPR) && !last.is_in(ARRAY_TYPE) => "\n",
        (R_BRACK, _) if last.is_in(ATTR) => "\n",
        (COMMA, _)
            if [MATCH_ARM, RECORD_EXPR_FIELD_LIST, RECORD_FIELD_LIST, VARIANT_LIST]
                .into_iter()
                .any(|it| last.is_in(it)) =>
        {
            "\n"
        }
        (COMMA | SEMICOLON, _) => " ",
        (COLON, _)
            if !last.is_in(PATH)
                && !last.is_in(PATH_SEGMENT)
                && !last.is_in(USE_TREE)
                && !last.is_in(GENERIC_ARG_LIST)
                && !last.is_in(TOKEN_TREE) =>
        {
            " "
        }
        (_, L_CURLY) if is_block(next) => " ",
        (R_PAREN | R_BRACK | R_ANGLE, _) if next.first().is_word() => " ",
        _ if is_operator(last) || is_operator(next) || is_keyword(last) => " ",
        _ => "",
    }
}
