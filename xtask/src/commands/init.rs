//! `xtask init`: a workspace with no problem in it yet.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xtask_support::files;

/// Make an empty workspace; no file is overwritten
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  xtask init contests && cd contests && xtask new --listen")]
pub struct Options {
    /// The folder to make it in
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

/// Resolver 2 is the newest that Cargo 1.75 knows.
const MANIFEST: &str = "[workspace]\nresolver = \"2\"\nmembers = []\n";

pub fn run(options: &Options) -> Result<bool> {
    let manifest = options.folder.join("Cargo.toml");
    let is_created = files::write_new(&manifest, MANIFEST.as_bytes())?;
    ensure!(
        is_created,
        "{} exists already; run `xtask new NAME` there, or give init another folder",
        manifest.display()
    );
    files::write_new(&options.folder.join(".gitignore"), b"/target\n")?;

    outln!(
        "created {}; start a problem there with `xtask new NAME` or `xtask new --listen`",
        manifest.display()
    );
    Ok(true)
}
