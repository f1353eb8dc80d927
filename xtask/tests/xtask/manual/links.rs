//! Every link between the pages must lead to a file, and to a heading if it names one.

use std::fs;
use std::path::{Path, PathBuf};

use xtask_support::walk;

use crate::support::repository;

fn pages() -> Vec<PathBuf> {
    let mut pages = vec![repository().join("README.md"), repository().join("CHANGELOG.md")];
    for folder in ["docs", "crates"] {
        for file in walk::files(&repository().join(folder)).unwrap() {
            if file.name.ends_with(".md") {
                pages.push(file.path);
            }
        }
    }
    pages
}

/// Whether the page has a heading that GitHub would give this anchor.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    // Every second part is a code block, where `#` starts a comment.
    let prose = text.split("```").step_by(2);
    let mut headings = prose.flat_map(str::lines).filter(|line| line.starts_with('#'));
    headings.any(|heading| {
        let mut name = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        name.retain(|letter| letter.is_alphanumeric() || letter == '-');
        name == anchor
    })
}

#[test]
fn no_link_is_broken() {
    let mut broken = Vec::new();
    let mut link_count = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for rest in text.split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if link.starts_with("https://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || (!anchor.is_empty() && !has_anchor(&target, anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
            link_count += 1;
        }
    }
    assert!(link_count > 0);
    assert_eq!(broken, Vec::<String>::new());
}
