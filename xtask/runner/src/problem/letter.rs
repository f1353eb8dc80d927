//! The letter that a problem has in its contest.

use super::compete;
use super::listing::Listing;

impl Listing<'_> {
    /// Its letter in its contest, such as `b` or `e2`, or its alias in cargo-compete.
    pub fn letter(&self) -> Option<String> {
        if let Some(entry) = compete::Entry::of(self.package, self.binary) {
            return Some(entry.alias.to_lowercase());
        }
        match &self.package.description {
            Some(title) if self.is_main() && self.preview.url.is_present() => {
                letter_of_title(title).or_else(|| letter_of_url(self.preview.url.get()?))
            }
            Some(title) if self.is_main() => {
                letter_of_title(title).or_else(|| self.letter_by_name())
            }
            _ => self.letter_by_name().or_else(|| self.letter_by_own_url()),
        }
    }

    fn letter_by_name(&self) -> Option<String> {
        if self.is_main() {
            letter_of_name(&self.package.name)
        } else {
            letter_of_name(&self.binary.name)
        }
    }

    fn letter_by_own_url(&self) -> Option<String> {
        let own = self.preview.of_binary(&self.binary.name)?;
        letter_of_url(own.url.get()?)
    }
}

/// Whether a new problem of this name and title would answer to a letter.
pub fn has_letter(name: &str, title: &str) -> bool {
    letter_of_title(title).or_else(|| letter_of_name(name)).is_some()
}

/// The letter is the first or the last word, or follows the contest's number as in `round1-b-title`.
fn letter_of_name(name: &str) -> Option<String> {
    let words: Vec<&str> = name.split(['-', '_']).collect();
    let mut pairs =
        words.windows(2).filter(|pair| pair[0].ends_with(|last: char| last.is_ascii_digit()));
    as_letter(words[0])
        .or_else(|| pairs.find_map(|pair| as_letter(pair[1])))
        .or_else(|| as_letter(words.last()?))
}

/// The last word of the URL, if it has the form of a letter.
fn letter_of_url(url: &str) -> Option<String> {
    let last_word = url.rsplit(['/', '_', '=']).find(|word| !word.is_empty())?;
    as_letter(last_word)
}

/// The word in lower case, if it has the form of a letter.
pub fn as_letter(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    matches!(word.as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'0'..=b'9'] | b"ex").then_some(word)
}

/// The letter that starts a title such as "B. Two Sum". It must stand alone or be followed by
/// punctuation, so "A Different Problem" has none.
fn letter_of_title(title: &str) -> Option<String> {
    let title = title.trim().trim_start_matches("Problem ");
    let (word, rest) =
        title.split_at(title.find(|it: char| !it.is_alphanumeric()).unwrap_or(title.len()));
    let is_set_off =
        rest.is_empty() || rest.trim_start().starts_with(['.', ':', '-', ')', '–', '—', '：']);
    as_letter(word).filter(|_| is_set_off)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_has_a_letter_only_if_it_is_set_off() {
        for (title, letter) in [
            ("A. Watermelon", Some("a")),
            ("E2. Hard Version", Some("e2")),
            ("Ex - Last", Some("ex")),
            ("Problem C - Access Denied", Some("c")),
            ("M: Minimum Edit Area", Some("m")),
            ("A Different Problem", None),
            ("A + B", None),
            ("1000. Sum", None),
        ] {
            assert_eq!(super::letter_of_title(title).as_deref(), letter, "{title}");
        }
    }
}
