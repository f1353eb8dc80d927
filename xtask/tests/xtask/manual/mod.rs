//! Holds the manual to the tool, so that a page that drifts fails.

#[cfg(target_os = "linux")]
mod guide;
mod links;
mod reference;

use std::fs;

use crate::support::repository;

/// The text of a page, by its path from the repository's root.
fn read_page(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap().replace('\r', "")
}
