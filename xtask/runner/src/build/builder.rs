//! What all builds share: the workspace, the listener, and the folder that they take turns in.

use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask_support::disk::{self, SystemFailure};
use xtask_support::{platform, text};

use crate::workspace::Workspace;

const CACHE_MARK: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    /// Whether rustc's warnings are cut to a line each, and left out for what was not rebuilt.
    pub is_brief: bool,
    /// Whether the texts for the listener may have colours.
    pub uses_colour: bool,
    /// Takes a compiler's errors and warnings.
    pub listener: Box<dyn Fn(&str) + Sync>,
}

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Builder")
            .field("is_brief", &self.is_brief)
            .field("uses_colour", &self.uses_colour)
            .finish_non_exhaustive()
    }
}

impl Builder<'_> {
    /// The folder under `target/` that holds the built programs. A temporary folder that an
    /// interrupted command leaves in it is removed later.
    pub fn store(&self) -> Result<PathBuf> {
        let folder = self.workspace.target().join("judge");
        self.take_turn(&folder)?;
        Ok(folder)
    }

    /// Makes a folder within the target folder, and waits until no other copy of the tool uses it.
    pub(super) fn take_turn(&self, folder: &Path) -> Result<File> {
        let take = || {
            let target = self.workspace.target();
            // Backup tools and `cargo clean` look for this mark. Cargo writes it only when it
            // creates the target folder itself, so write it in Cargo's stead.
            if !target.exists() {
                fs::create_dir_all(target)?;
                fs::write(target.join("CACHEDIR.TAG"), CACHE_MARK)?;
            }
            fs::create_dir_all(folder)?;
            platform::lock(folder)
        };
        take()
            .with_context(|| SystemFailure::of(format!("cannot write in {}", text::short(folder))))
    }

    /// Fails if a full or read-only disk may be why a build failed, so that the code is not blamed.
    /// `said` is the compiler's output.
    pub fn ensure_disk_is_sound(&self, said: &str) -> Result<()> {
        disk::ensure_no_complaint(said)?;
        // A linker that runs out of room may only crash, and it removes what it had written.
        let is_linkers = ["linking with", "ld terminated"].iter().any(|it| said.contains(it));
        let room = if is_linkers { disk::A_LOT } else { disk::A_LITTLE };
        disk::ensure_room(self.workspace.target(), room)?;
        disk::ensure_room(&std::env::temp_dir(), room)
    }
}
