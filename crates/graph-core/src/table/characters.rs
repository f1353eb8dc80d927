//! The characters of a table that mean the same in every problem.

pub(super) fn is_blank(found: char) -> bool {
    matches!(found, ' ' | '\t' | '\u{A0}' | '\u{202F}' | '\u{FEFF}')
}

pub(super) fn is_delimiter(found: char) -> bool {
    matches!(found, ',' | ';')
}

/// Ctrl-Z, which marks the end of a DOS file, ends a line too.
pub(super) fn is_line_end(found: char) -> bool {
    matches!(found, '\n' | '\r' | '\u{1A}')
}

pub(super) fn is_gap(found: char) -> bool {
    is_blank(found) || is_delimiter(found) || is_line_end(found)
}

pub(super) fn is_diagonal(found: char) -> bool {
    matches!(found, '-' | 'X' | 'x')
}
