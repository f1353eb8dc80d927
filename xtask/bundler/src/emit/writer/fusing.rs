//! Which characters need a space between them to stay two tokens.

/// The pairs of characters that would become one token, or open a comment, without a space.
const FUSING_PAIRS: [&str; 26] = [
    "//", "/*", "*/", "::", "->", "=>", "<-", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+=",
    "-=", "*=", "/=", "%=", "^=", "&=", "|=", "..", ".=", "##",
];

/// Whether a token that ends in `left` would run into one that starts with `right`.
pub fn would_fuse(left: char, right: char) -> bool {
    // A word next to a `#` would be a literal's prefix or suffix.
    match (is_word_or_quote(left), is_word_or_quote(right)) {
        (true, true) => true,
        (true, false) => right == '#',
        (false, true) => left == '#',
        (false, false) => {
            FUSING_PAIRS.iter().any(|pair| pair.starts_with(left) && pair.ends_with(right))
        }
    }
}

/// A quote counts as part of a word, since a word next to it would be a prefix or a suffix.
fn is_word_or_quote(character: char) -> bool {
    character.is_alphanumeric() || !character.is_ascii() || matches!(character, '_' | '"' | '\'')
}

#[cfg(test)]
mod tests {
    use super::would_fuse;

    #[test]
    fn words_prefixes_and_operators_fuse() {
        for (left, right) in [('t', 'x'), ('b', '"'), ('r', '#'), ('#', '"'), ('/', '*')] {
            assert!(would_fuse(left, right), "{left}{right}");
        }
    }

    #[test]
    fn other_neighbours_need_no_space() {
        for (left, right) in [('x', '('), ('=', '1'), ('=', '-'), ('#', '['), (')', ';')] {
            assert!(!would_fuse(left, right), "{left}{right}");
        }
    }
}
