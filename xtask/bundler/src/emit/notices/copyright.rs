//! Tells a copyright line from the prose of a licence, which uses the same word.

const OPENINGS: [&str; 3] = ["Copyright", "COPYRIGHT", "©"];

/// The words that follow "Copyright" in a licence's prose and headings, where no holder is named.
const PROSE_WORDS: [&str; 12] = [
    "and",
    "holder",
    "holders",
    "law",
    "laws",
    "license",
    "licence",
    "notice",
    "notices",
    "owner",
    "owners",
    "statement",
];

/// What a licence's template has in place of a year or a name.
const PLACEHOLDERS: [&str; 4] = ["yyyy", "<year>", "[year]", "name of"];

/// Whether a line names a copyright holder, as `Copyright (c) 2020 A. Person` does.
pub fn is_copyright(line: &str) -> bool {
    let line = line.trim();
    let Some(rest) = OPENINGS.iter().find_map(|opening| line.strip_prefix(opening)) else {
        return false;
    };
    let Some(next_word) = rest.trim_start_matches(':').split_whitespace().next() else {
        return false;
    };
    (is_copyright_sign(next_word) || is_year_or_name(next_word)) && !is_template(line)
}

fn is_copyright_sign(word: &str) -> bool {
    word.to_lowercase().starts_with("(c)") || word.starts_with('©')
}

fn is_year_or_name(word: &str) -> bool {
    let is_capital_or_digit =
        word.starts_with(|first: char| first.is_alphanumeric() && !first.is_lowercase());
    let bare_word = word.trim_end_matches(|last: char| last.is_ascii_punctuation()).to_lowercase();
    is_capital_or_digit && !PROSE_WORDS.contains(&bare_word.as_str())
}

fn is_template(line: &str) -> bool {
    let line = line.to_lowercase();
    PLACEHOLDERS.iter().any(|placeholder| line.contains(placeholder))
}

/// The lines of the comments that a source file opens with, without their markers.
pub fn opening_comments(source: &str) -> impl Iterator<Item = &str> {
    source.lines().map(str::trim).take_while(|line| may_be_in_comment(line)).map(comment_text)
}

/// A line of a block comment need not start with a `*`, so a bare copyright line counts too.
fn may_be_in_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with(['/', '*']) || is_copyright(line)
}

fn comment_text(line: &str) -> &str {
    // A reference such as `See the COPYRIGHT file` is cut off: it runs on into the next line, and
    // the bundle has no such file.
    let line = line.split_once(" See ").map_or(line, |(before, _)| before);
    line.trim_matches(['/', '*', '!', ' '])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_names_a_holder_counts() {
        for line in [
            "Copyright (c) 2020 A",
            "  Copyright 2019-2021 B",
            "Copyright The C Authors",
            "© 2020 D",
        ] {
            assert!(is_copyright(line), "{line}");
        }
    }

    #[test]
    fn prose_and_templates_do_not_count() {
        for line in [
            "Copyright and Related Rights in the Work",
            "Copyright [yyyy] [name of copyright owner]",
            "Copyright (C) <year> <name of author>",
            "COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM",
            "Copyright Holder. The package",
            "copyright notice that is included",
        ] {
            assert!(!is_copyright(line), "{line}");
        }
    }

    #[test]
    fn only_the_top_of_a_file_is_read() {
        let source = "/*\n * Copyright 1 A */\nfn f() {}\n// Later.";
        let lines: Vec<&str> = opening_comments(source).collect();
        assert_eq!(lines, ["", "Copyright 1 A"]);
    }
}
