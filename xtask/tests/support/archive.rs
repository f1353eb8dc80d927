//! A text format that holds several files, so that a test can spell out a whole folder.
//!
//! A line `--- PATH` starts a file. The line end before such a line belongs to no file.

#[derive(Debug)]
pub struct ArchivedFile<'a> {
    pub path: &'a str,
    pub content: &'a str,
}

/// Splits an archive into its files. `"--- a\n1\n--- b"` has `a`, which holds `1`, and an empty `b`.
pub fn files(archive: &str) -> Vec<ArchivedFile<'_>> {
    let archive = archive.strip_prefix("--- ").expect("an archive starts with `--- PATH`");
    let mut files = Vec::new();
    for section in archive.split("\n--- ") {
        let (path, content) = section.split_once('\n').unwrap_or((section, ""));
        files.push(ArchivedFile { path, content });
    }
    files
}
