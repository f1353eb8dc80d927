//! What all builds share: the workspace, the listener, and the locks on their folders.

use std::fmt;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask_support::disk::{self, SystemFailure};
use xtask_support::{platform, text};

use crate::workspace::Workspace;

const CACHEDIR_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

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
        let folder = self.workspace.store();
        // Locking makes the folder. The lock itself is not needed.
        self.lock(&folder)?;
        Ok(folder)
    }

    /// Makes a folder within the target folder, and waits until no other copy of the tool uses it. The lock
    /// lasts until the file is dropped.
    pub(super) fn lock(&self, folder: &Path) -> Result<File> {
        self.create_and_lock(folder).with_context(|| {
            SystemFailure::of(format!("cannot write in {}", text::display_path(folder)))
        })
    }

    fn create_and_lock(&self, folder: &Path) -> io::Result<File> {
        let target = self.workspace.target();
        // Backup tools and `cargo clean` look for this tag. Cargo writes it only when it creates the
        // target folder itself, so write it in Cargo's stead.
        if !target.exists() {
            fs::create_dir_all(target)?;
            fs::write(target.join("CACHEDIR.TAG"), CACHEDIR_TAG)?;
        }
        fs::create_dir_all(folder)?;
        platform::lock(folder)
    }

    /// Fails if a full or read-only disk may be why a build failed, so that the code is not blamed.
    pub fn ensure_disk_is_not_at_fault(&self, compiler_output: &str) -> Result<()> {
        disk::ensure_no_disk_error(compiler_output)?;

        // A linker that runs out of room may only crash, and it removes what it had written.
        let has_linker_failed =
            compiler_output.contains("linking with") || compiler_output.contains("ld terminated");
        let room = if has_linker_failed { disk::AMPLE_FREE_BYTES } else { disk::MIN_FREE_BYTES };
        disk::ensure_room(self.workspace.target(), room)?;
        disk::ensure_room(&std::env::temp_dir(), room)
    }
}
