//! Turns any text into words that are safe in a name or a path.

const MAX_SLUG_CHARS: usize = 48;

/// The text's words in lower-case ASCII, joined by `-`. "Johnny's Café" becomes `johnnys-cafe`.
pub fn words(text: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(text, " ").to_ascii_lowercase().replace('\'', "");
    let pieces = ascii.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
    words.join("-")
}

/// The same as `words`, but cut short enough for a name.
pub fn slug(text: &str) -> String {
    let name: String = words(text).chars().take(MAX_SLUG_CHARS).collect();
    name.trim_end_matches('-').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_becomes_one_part_of_a_path() {
        assert_eq!(slug("https://judge.test/../A?b=1"), "https-judge-test-a-b-1");
    }

    #[test]
    fn a_long_text_is_cut_and_does_not_end_with_a_hyphen() {
        let first_word = "a".repeat(47);
        assert_eq!(slug(&format!("{first_word} b")), first_word);
    }
}
