//! The many ways in which judges name the two files of a case.

use std::collections::BTreeMap;

use super::Part;

/// The words that tell what a file holds.
const WORDS: [(&str, Part); 9] = [
    ("inputs", Part::Input),
    ("input", Part::Input),
    ("in", Part::Input),
    ("outputs", Part::Answer),
    ("output", Part::Answer),
    ("out", Part::Answer),
    ("answers", Part::Answer),
    ("answer", Part::Answer),
    ("ans", Part::Answer),
];

/// The endings of files that often lie beside cases, and are none.
const ASIDE: [&str; 22] = [
    "~",
    ".bak",
    ".orig",
    ".swp",
    ".md",
    ".desc",
    ".hint",
    ".dialogue",
    ".interaction",
    ".yaml",
    ".yml",
    ".html",
    ".pdf",
    ".tex",
    ".png",
    ".jpg",
    ".svg",
    ".rs",
    ".py",
    ".cpp",
    ".h",
    ".sh",
];

/// The input or the answer of a case.
pub struct CaseFile {
    /// The case's name.
    pub name: String,
    pub part: Part,
}

impl CaseFile {
    /// What the file at `path` is. `exists` tells which other paths there are.
    pub fn at(path: &str, exists: impl Fn(&str) -> bool) -> Option<Self> {
        match path.strip_suffix(".a") {
            // As on Polygon, the answer to `01` may be `01.a`.
            Some(name) if exists(name) => Some(Self { name: name.to_owned(), part: Part::Answer }),
            _ if exists(&format!("{path}.a")) => {
                Some(Self { name: path.to_owned(), part: Part::Input })
            }
            _ if is_aside(path) => None,
            _ => Self::by_words(path),
        }
    }

    /// Reads a path such as `1.in`, `sum.in.1`, `input1.txt` or `in/1.txt`.
    fn by_words(path: &str) -> Option<Self> {
        let meaning = |word: &str| {
            WORDS.iter().find(|(it, _)| word.eq_ignore_ascii_case(it)).map(|&(_, part)| part)
        };
        let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
        let mut parts: Vec<&str> = file.strip_suffix(".txt").unwrap_or(file).split('.').collect();
        let is_numbered = |rest: &[&str]| rest.iter().all(|it| it.starts_with(char::is_numeric));
        let dotted = (1..parts.len())
            .rfind(|&it| meaning(parts[it]).is_some() && is_numbered(&parts[it + 1..]));
        let number = parts[0].trim_start_matches(char::is_alphabetic);
        let part = if let Some(place) = dotted {
            meaning(parts.remove(place))
        } else if let Some(part) = meaning(&parts[0][..parts[0].len() - number.len()])
            && is_numbered(&parts[1..])
        {
            parts[0] = Some(number.trim_start_matches(['-', '_']))
                .filter(|it| !it.is_empty())
                .unwrap_or("sample");
            Some(part)
        } else {
            folders.rsplit('/').find_map(meaning)
        }?;
        let folders = folders.split('/').filter(|it| !it.is_empty() && meaning(it).is_none());
        let name = folders.map(|it| format!("{it}/")).collect::<String>() + &parts.join(".");
        Some(Self { name, part })
    }
}

fn is_aside(path: &str) -> bool {
    let path = path.to_lowercase();
    ASIDE.iter().any(|ending| path.ends_with(ending))
}

/// What the two files of a case would have in common: their numbers, or else their names without
/// the words and the extensions that tell them apart.
fn pairing_key(path: &str) -> Option<String> {
    if is_aside(path) {
        return None;
    }
    let file = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let numbers = file.split(|character: char| !character.is_ascii_digit());
    let numbers = Vec::from_iter(numbers.filter(|number| !number.is_empty()));
    if !numbers.is_empty() {
        return Some(numbers.join("."));
    }
    let stem = file.split('.').next().unwrap_or_default();
    let words = stem.split(|character: char| !character.is_alphabetic());
    Some(words.filter(|word| !is_case_word(word)).collect())
}

/// Whether a file has a word in its name that speaks of a case.
pub fn is_lookalike(path: &str) -> bool {
    let path = path.to_lowercase();
    let mut words = path.split(|character: char| !character.is_ascii_alphabetic());
    !is_aside(&path) && (path.ends_with(".a") || words.any(is_case_word))
}

fn is_case_word(word: &str) -> bool {
    WORDS.iter().any(|&(known, _)| known == word)
        || matches!(word, "inp" | "expected" | "generated" | "generate")
}

/// The groups of `paths` that look like an input and its answer, as `1.dat` and `1.sol` do.
pub fn stray_pairs<'p>(paths: &[&'p str]) -> Vec<Vec<&'p str>> {
    let mut groups = BTreeMap::<String, Vec<&str>>::new();
    for &path in paths {
        if let Some(key) = pairing_key(path) {
            groups.entry(key).or_default().push(path);
        }
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_look_like_a_case_are_paired() {
        for pair in
            [["1.dat", "1.sol"], ["test1.txt", "expected1.txt"], ["big.q", "big.r"], ["q/7", "r/7"]]
        {
            assert_eq!(stray_pairs(&[pair[0], "notes.txt", pair[1]]), [pair]);
        }
        assert!(stray_pairs(&["1.png", "1.md", "2.dat", "README", "LICENSE"]).is_empty());
    }
}
