//! `xtask init`: a workspace with no problem in it yet.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Make an empty workspace; no file is overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  xtask init contests && cd contests && xtask new --listen")]
pub struct Options {
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

/// Resolver 2 is the newest that Cargo 1.75 knows.
const MANIFEST: &str = "[workspace]\nresolver = \"2\"\nmembers = []\n";

pub fn run(Options { folder }: &Options) -> Result<bool> {
    let (manifest, ignored) = (folder.join("Cargo.toml"), folder.join(".gitignore"));
    ensure!(manifest.symlink_metadata().is_err(), "{} exists already", manifest.display());
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    create(&manifest, MANIFEST)?;
    if ignored.symlink_metadata().is_err() {
        create(&ignored, "/target\n")?;
    }
    say!(
        "created {}; start a problem there with `xtask new NAME` or `xtask new --listen`",
        manifest.display()
    );
    Ok(true)
}

fn create(path: &Path, content: &str) -> Result<()> {
    let write = |mut file: File| {
        file.write_all(content.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))
    };
    File::create_new(path)
        .and_then(write)
        .with_context(|| format!("cannot create {}", path.display()))
}
