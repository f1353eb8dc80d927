//! The letter that a problem has in its contest.

use super::listing::Listing;

impl Listing<'_> {
    /// Its letter in its contest, such as `b` or `e2`, or its alias in cargo-compete.
    pub fn letter(&self) -> Option<String> {
        if let Some(entry) = self.compete_entry() {
            return Some(entry.alias.to_lowercase());
        }
        // The package's description is the title of its main problem.
        if let Some(title) = &self.package.description
            && self.is_main()
        {
            if let Some(letter) = letter_of_title(title) {
                return Some(letter);
            }
            if self.preview.url.is_present() {
                return letter_of_url(self.preview.url.get()?);
            }
            return self.letter_by_name();
        }
        self.letter_by_name().or_else(|| self.letter_by_own_url())
    }

    pub(super) fn has_letter(&self, letter: &str) -> bool {
        self.letter().as_deref() == Some(letter)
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
    letter_of_title(title).is_some() || letter_of_name(name).is_some()
}

/// The letter is the first or the last word, or follows the contest's number as in `round1-b-title`.
fn letter_of_name(name: &str) -> Option<String> {
    let words: Vec<&str> = name.split(['-', '_']).collect();
    if let Some(letter) = as_letter(words[0]) {
        return Some(letter);
    }
    for pair in words.windows(2) {
        let follows_number = pair[0].ends_with(|last: char| last.is_ascii_digit());
        if follows_number && let Some(letter) = as_letter(pair[1]) {
            return Some(letter);
        }
    }
    as_letter(words.last()?)
}

/// The last word of the URL, if it has the form of a letter.
fn letter_of_url(url: &str) -> Option<String> {
    let last_word = url.rsplit(['/', '_', '=']).find(|word| !word.is_empty())?;
    as_letter(last_word)
}

/// The word in lower case, if it has the form of a letter: `b`, `e2`, or AtCoder's `ex`.
pub fn as_letter(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    match word.as_bytes() {
        [b'a'..=b'z'] | [b'a'..=b'z', b'0'..=b'9'] | b"ex" => Some(word),
        _ => None,
    }
}

/// The letter that starts a title such as "B. Two Sum". It must stand alone or be followed by
/// punctuation, so "A Different Problem" has none.
fn letter_of_title(title: &str) -> Option<String> {
    let title = title.trim().trim_start_matches("Problem ");
    let word_end = title.find(|character: char| !character.is_alphanumeric());
    let (word, rest) = title.split_at(word_end.unwrap_or(title.len()));
    let is_set_off =
        rest.is_empty() || rest.trim_start().starts_with(['.', ':', '-', ')', '–', '—', '：']);
    if is_set_off { as_letter(word) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_its_letter_at_either_end_or_after_a_number() {
        for (name, letter) in [
            ("b-two-sum", Some("b")),
            ("abc168_E2", Some("e2")),
            ("round1-b-plan-c", Some("b")),
            ("make-a-wish", None),
            ("aa", None),
        ] {
            assert_eq!(letter_of_name(name).as_deref(), letter, "{name}");
        }
    }

    #[test]
    fn a_url_has_its_letter_at_the_end() {
        for (url, letter) in [
            ("https://codeforces.com/contest/2102/problem/C1/", Some("c1")),
            ("https://atcoder.jp/contests/abc168/tasks/abc168_d", Some("d")),
            ("https://cses.fi/problemset/task/1068", None),
        ] {
            assert_eq!(letter_of_url(url).as_deref(), letter, "{url}");
        }
    }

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
            assert_eq!(letter_of_title(title).as_deref(), letter, "{title}");
        }
    }
}
