//! Reads a small TOML file of the user's.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use xtask_support::{files, text};

use crate::workspace::RawTable;

/// The size limit for a file of keys or of recipes.
pub(super) const MAX_BYTES: u64 = 1 << 20;

pub(super) fn read_toml(path: &Path) -> Result<RawTable> {
    let bytes = files::read_text_up_to(path, MAX_BYTES)?;
    toml_edit::de::from_slice(&bytes)
        .map_err(|error| anyhow!(text::excerpt(error.to_string().as_bytes(), 8)))
        .with_context(|| text::display_path(path))
}
