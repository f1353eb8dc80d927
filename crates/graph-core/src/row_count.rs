//! The number of rows that opens a table, as both readers take it.

/// The most rows in any table. A row has as many cells, and must fit in a reader's buffer.
pub(crate) const MAX_ROWS: usize = 50_000;

/// Parses a number in digits, or an English word up to twenty, as one statement's samples have it.
pub(crate) fn parse_count(word: &str) -> Option<usize> {
    // Every submission holds these names, and as an array they would take a line each.
    let names = "one two three four five six seven eight nine ten eleven twelve \
        thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";
    let index = names.split(' ').position(|name| name.eq_ignore_ascii_case(word));
    index.map(|index| index + 1).or(word.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::parse_count;

    #[test]
    fn a_count_is_digits_or_a_word_up_to_twenty() {
        assert_eq!(parse_count("300"), Some(300));
        assert_eq!(parse_count("One"), Some(1));
        assert_eq!(parse_count("thirteen"), Some(13));
        assert_eq!(parse_count("TWENTY"), Some(20));
        for word in ["", "zero", "thirty", "-1"] {
            assert_eq!(parse_count(word), None, "{word:?}");
        }
    }
}
