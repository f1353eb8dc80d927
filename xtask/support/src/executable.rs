//! What a compiler is told about its executable: where to put it, and how large its stack is.

use std::env::consts::{EXE_EXTENSION, OS};
use std::io;
use std::path::PathBuf;

use tempfile::TempDir;

/// Apple's linker takes a stack size in whole pages of 16 KiB.
const APPLE_PAGE_BYTES: u64 = 16 << 10;

/// Apple's linker takes at most 512 MiB on Arm.
const APPLE_MAX_STACK_BYTES: u64 = 512 << 20;

/// The path for an executable, in a folder that is deleted when this is dropped.
#[derive(Debug)]
pub struct TemporaryExecutable {
    folder: TempDir,
}

impl TemporaryExecutable {
    pub fn new() -> io::Result<Self> {
        Ok(Self { folder: tempfile::tempdir()? })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("submission").with_extension(EXE_EXTENSION)
    }
}

/// The argument that has Rust's linker set the size of the main thread's stack. It is `None` on a
/// system where the size is set when the program is run.
pub fn stack_link_argument(bytes: u64) -> Option<String> {
    let linker = if cfg!(target_env = "msvc") { Linker::Msvc } else { Linker::CCompiler };
    link_argument(OS, linker, bytes)
}

/// Like [`stack_link_argument`], for a C compiler. On Windows that is MinGW's, whichever linker
/// Rust uses.
pub fn stack_link_argument_for_gcc(bytes: u64) -> Option<String> {
    link_argument(OS, Linker::CCompiler, bytes)
}

/// The program that gets the argument.
#[derive(Clone, Copy, Debug)]
enum Linker {
    /// Microsoft's `link.exe`.
    Msvc,
    /// GCC or Clang, which pass on to the real linker what follows `-Wl,`.
    CCompiler,
}

fn link_argument(system: &str, linker: Linker, bytes: u64) -> Option<String> {
    match (system, linker) {
        ("windows", Linker::Msvc) => Some(format!("/STACK:{bytes}")),
        ("windows", Linker::CCompiler) => Some(format!("-Wl,--stack,{bytes}")),
        ("macos", _) => {
            let bytes = bytes.next_multiple_of(APPLE_PAGE_BYTES).min(APPLE_MAX_STACK_BYTES);
            Some(format!("-Wl,-stack_size,{bytes:#x}"))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{Linker, link_argument};

    #[test]
    fn each_linker_has_its_own_argument_for_the_stack_size() {
        for (system, linker, bytes, expected) in [
            ("windows", Linker::Msvc, 256 << 20, Some("/STACK:268435456")),
            ("windows", Linker::CCompiler, 256 << 20, Some("-Wl,--stack,268435456")),
            ("macos", Linker::CCompiler, 1000, Some("-Wl,-stack_size,0x4000")),
            ("macos", Linker::CCompiler, 1 << 30, Some("-Wl,-stack_size,0x20000000")),
            ("linux", Linker::CCompiler, 256 << 20, None),
        ] {
            assert_eq!(link_argument(system, linker, bytes).as_deref(), expected);
        }
    }
}
