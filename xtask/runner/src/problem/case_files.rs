//! The many ways in which judges name the two files of a case.

use std::collections::BTreeMap;

use super::language::{Language, is_header};

/// What a file among the fixtures is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Input,
    Answer,
    /// The case's own judge table.
    Table,
    /// A list of the generator's arguments, with a case on each line.
    Recipes,
}

/// The endings that our own names for these files have. Letter case is ignored.
const ENDINGS: [(&str, Part); 5] = [
    (".in", Part::Input),
    (".out", Part::Answer),
    (".ans", Part::Answer),
    (".judge.toml", Part::Table),
    ("generated.txt", Part::Recipes),
];

impl Part {
    /// The part that a file of this name plays, and the name without its ending.
    pub fn of(name: &str) -> Option<(Self, &str)> {
        for (ending, part) in ENDINGS {
            let Some(stem) = strip_suffix_ignoring_case(name, ending) else { continue };
            // `generated.txt` has to be the whole name of the file.
            let is_whole_name = stem.is_empty() || stem.ends_with('/');
            if part != Self::Recipes || is_whole_name {
                return Some((part, stem));
            }
        }
        None
    }
}

fn strip_suffix_ignoring_case<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let stem_length = name.len().checked_sub(suffix.len())?;
    let (stem, ending) = name.split_at_checked(stem_length)?;
    if ending.eq_ignore_ascii_case(suffix) { Some(stem) } else { None }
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

/// The endings of files that often lie beside cases, but are never part of one. Sources are told
/// by their `Language`.
const UNRELATED_ENDINGS: [&str; 24] = [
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
        // As on Polygon, the answer to `01` may be `01.a`.
        if let Some(input) = path.strip_suffix(".a")
            && exists(input)
        {
            return Some(Self { name: input.to_owned(), part: Part::Answer });
        }
        if exists(&format!("{path}.a")) {
            return Some(Self { name: path.to_owned(), part: Part::Input });
        }
        if is_unrelated(path) {
            return None;
        }
        Self::by_words(path)
    }

    /// Reads a path such as `1.in`, `sum.in.1`, `input1.txt` or `in/1.txt`. The case's name is the
    /// path without the word that tells the part, and without `.txt`.
    fn by_words(path: &str) -> Option<Self> {
        let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
        let file = file.strip_suffix(".txt").unwrap_or(file);
        let mut pieces: Vec<&str> = file.split('.').collect();
        let part = take_word_after_dot(&mut pieces)
            .or_else(|| take_leading_word(&mut pieces))
            .or_else(|| folders.rsplit('/').find_map(part_named))?;

        let mut name = String::new();
        for folder in folders.split('/') {
            if !folder.is_empty() && part_named(folder).is_none() {
                name.push_str(folder);
                name.push('/');
            }
        }
        name.push_str(&pieces.join("."));
        Some(Self { name, part })
    }
}

fn part_named(word: &str) -> Option<Part> {
    let (_, part) = WORDS.iter().find(|(known, _)| word.eq_ignore_ascii_case(known))?;
    Some(*part)
}

/// Takes the word out of a name such as `1.in` or `sum.in.1`, which has been split at its dots.
fn take_word_after_dot(pieces: &mut Vec<&str>) -> Option<Part> {
    for index in (1..pieces.len()).rev() {
        if let Some(part) = part_named(pieces[index])
            && all_start_with_a_number(&pieces[index + 1..])
        {
            pieces.remove(index);
            return Some(part);
        }
    }
    None
}

/// Takes the word out of a name such as `input1` or `out_2.3`, which has been split at its dots.
/// A name that is only the word becomes `sample`.
fn take_leading_word(pieces: &mut [&str]) -> Option<Part> {
    let first = pieces[0];
    let after_word = first.trim_start_matches(char::is_alphabetic);
    let part = part_named(&first[..first.len() - after_word.len()])?;
    if !all_start_with_a_number(&pieces[1..]) {
        return None;
    }
    let number = after_word.trim_start_matches(['-', '_']);
    pieces[0] = if number.is_empty() { "sample" } else { number };
    Some(part)
}

fn all_start_with_a_number(pieces: &[&str]) -> bool {
    pieces.iter().all(|piece| piece.starts_with(char::is_numeric))
}

/// Whether the file is code, a note, a picture or the like, and so is no part of a case.
fn is_unrelated(path: &str) -> bool {
    let path = path.to_lowercase();
    // A case may be named `1.c`, after `1.a` and `1.b`.
    let is_source = Language::of(&path).is_some_and(|language| language != Language::C);
    is_source || is_header(&path) || UNRELATED_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// What the two files of a case would have in common: their numbers, or else their names without
/// the words and the extensions that tell them apart.
fn pairing_key(path: &str) -> Option<String> {
    if is_unrelated(path) {
        return None;
    }
    let numbers: Vec<&str> = file_name(path)
        .split(|character: char| !character.is_ascii_digit())
        .filter(|number| !number.is_empty())
        .collect();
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

/// Whether a file's path suggests that it is part of a case, as `expected1.txt` does.
pub fn is_lookalike(path: &str) -> bool {
    if is_unrelated(path) {
        return false;
    }
    path.ends_with(".a") || words(path).iter().any(|word| is_case_word(word))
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
    fn our_own_endings_tell_the_part() {
        assert_eq!(Part::of("big/1.IN"), Some((Part::Input, "big/1")));
        assert_eq!(Part::of("1.ans"), Some((Part::Answer, "1")));
        assert_eq!(Part::of("1.judge.toml"), Some((Part::Table, "1")));
        assert_eq!(Part::of("big/generated.txt"), Some((Part::Recipes, "big/")));
        assert_eq!(Part::of("not-generated.txt"), None);
        assert_eq!(Part::of("日本"), None);
    }

    #[test]
    fn the_names_that_judges_use_are_read() {
        for (path, name, part) in [
            ("sum.in.1", "sum.1", Part::Input),
            ("input1.txt", "1", Part::Input),
            ("Output_02.txt", "02", Part::Answer),
            ("input.txt", "sample", Part::Input),
            ("big/out/7.txt", "big/7", Part::Answer),
            ("01", "01", Part::Input),
            ("01.a", "01", Part::Answer),
        ] {
            let file = CaseFile::at(path, |other| matches!(other, "01" | "01.a")).unwrap();
            assert_eq!((file.name.as_str(), file.part), (name, part), "{path}");
        }
        for path in ["input.py", "in/notes.md", "index.txt", "02.a"] {
            assert!(CaseFile::at(path, |_| false).is_none(), "{path}");
        }
    }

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
        assert_eq!(stray_pairs(&["1.c", "1.d"]), [["1.c", "1.d"]]);
        assert!(stray_pairs(&["sol1.cc", "brute1.cc", "sol1.hpp", "sol1.py3"]).is_empty());
        assert!(stray_pairs(&["1.png", "1.md", "2.dat", "README", "LICENSE"]).is_empty());
    }
}
