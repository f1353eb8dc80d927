//! Turns any text into words that are safe in a name or a path.

/// The text's words in lower-case ASCII, joined by `-`.
pub fn words(text: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(text, " ").to_ascii_lowercase().replace('\'', "");
    let words: Vec<&str> =
        ascii.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    words.join("-")
}

/// As `words`, and short enough for a name.
pub fn slug(text: &str) -> String {
    let name: String = words(text).chars().take(48).collect();
    name.trim_end_matches('-').to_owned()
}
