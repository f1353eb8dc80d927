//! The many ways in which judges name the two files of a case.

use std::collections::BTreeMap;

use super::language::{Language, is_header};

/// What a file among the fixtures is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Input,
    Answer,
    Table,
    Recipes,
}

impl Part {
    /// The part that a file of this name plays, and the name without its ending.
    pub fn of(name: &str) -> Option<(Self, &str)> {
        let endings = [
            (".in", Self::Input),
            (".out", Self::Answer),
            (".ans", Self::Answer),
            (".judge.toml", Self::Table),
            ("generated.txt", Self::Recipes),
        ];
        endings.into_iter().find_map(|(ending, part)| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            let is_whole = part != Self::Recipes || stem.is_empty() || stem.ends_with('/');
            (end.eq_ignore_ascii_case(ending) && is_whole).then_some((part, stem))
        })
    }
}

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

/// The endings of files that often lie beside cases, and are none. Nor is any source or header.
const ASIDE: [&str; 24] = [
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
    ".jpeg",
    ".gif",
    ".webp",
    ".svg",
    ".docx",
    ".snap",
    ".snap.new",
    ".sh",
];

/// The input or the answer of a case.
#[derive(Debug)]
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
    let is_code = Language::of(&path).is_some() || is_header(&path);
    is_code || ASIDE.iter().any(|ending| path.ends_with(ending))
}

/// What the two files of a case would have in common: their numbers, or else their names without
/// the words and the extensions that tell them apart.
fn pairing_key(path: &str) -> Option<String> {
    if is_aside(path) {
        return None;
    }
    let file = file_name(path);
    let numbers = file.split(|character: char| !character.is_ascii_digit());
    let numbers = Vec::from_iter(numbers.filter(|number| !number.is_empty()));
    if !numbers.is_empty() {
        return Some(numbers.join("."));
    }
    Some(words(stem(path)).into_iter().filter(|word| !is_case_word(word)).collect())
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

/// The words of a name in lower case. A capital may start one, as in `sampleInput`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether a file has a word in its name that speaks of a case.
pub fn is_lookalike(path: &str) -> bool {
    !is_aside(path) && (path.ends_with(".a") || words(path).iter().any(|word| is_case_word(word)))
}

fn is_case_word(word: &str) -> bool {
    WORDS.iter().any(|&(known, _)| known == word)
        || matches!(word, "inp" | "stdin" | "question" | "generated" | "generate")
        || matches!(word, "expected" | "stdout" | "result" | "sol" | "solution")
}

/// The groups of `paths` that may be an input and its answer.
pub fn stray_pairs<'p>(paths: &[&'p str]) -> Vec<Vec<&'p str>> {
    let mut groups = BTreeMap::<String, Vec<&str>>::new();
    for &path in paths {
        if let Some(key) = pairing_key(path) {
            groups.entry(key).or_default().push(path);
        }
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// Whether one of `stray_pairs` is most likely a case, as `1.dat` and `1.sol` are. `graph1.txt` and
/// `tree1.txt` have only a number in common.
pub fn is_likely_case(pair: &[&str]) -> bool {
    pair.iter().any(|path| is_lookalike(path))
        || pair.iter().all(|path| stem(path) == stem(pair[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_look_like_a_case_are_paired() {
        for pair in [
            ["1.dat", "1.sol"],
            ["test1.txt", "expected1.txt"],
            ["big.q", "big.r"],
            ["q/7", "r/7"],
            ["sampleInput.txt", "sampleOutput.txt"],
            ["stdin", "stdout"],
            ["big.txt", "big_sol.txt"],
        ] {
            assert_eq!(stray_pairs(&[pair[0], "notes.txt", pair[1]]), [pair]);
            assert!(is_likely_case(&pair), "{pair:?}");
        }
        assert!(!is_likely_case(&["graph1.txt", "tree1.txt"]));
        assert!(stray_pairs(&["1.png", "1.md", "2.dat", "README", "LICENSE"]).is_empty());
    }
}
