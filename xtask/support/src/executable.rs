//! Where a compiled program is put, and how its linker is told the size of its stack.

use std::io;
use std::path::PathBuf;

use tempfile::TempDir;

/// The path for an executable, in a folder that is deleted when this is dropped.
#[derive(Debug)]
pub struct TemporaryExecutable(TempDir);

impl TemporaryExecutable {
    pub fn new() -> io::Result<Self> {
        tempfile::tempdir().map(Self)
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("submission").with_extension(std::env::consts::EXE_EXTENSION)
    }
}

/// The linker's argument that sizes the main thread's stack, where no limit can at run time.
pub fn stack_link_argument(bytes: u64) -> Option<String> {
    link_argument(std::env::consts::OS, cfg!(target_env = "msvc"), bytes)
}

/// The same for a C compiler, which on Windows is MinGW's whichever linker Rust uses.
pub fn stack_link_argument_for_gcc(bytes: u64) -> Option<String> {
    link_argument(std::env::consts::OS, false, bytes)
}

fn link_argument(system: &str, is_msvc: bool, bytes: u64) -> Option<String> {
    match system {
        "windows" if is_msvc => Some(format!("/STACK:{bytes}")),
        "windows" => Some(format!("-Wl,--stack,{bytes}")),
        // Apple's linker takes whole pages of 16 KiB, and at most 512 MiB on Arm.
        "macos" => {
            Some(format!("-Wl,-stack_size,{:#x}", bytes.next_multiple_of(1 << 14).min(512 << 20)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::link_argument;

    #[test]
    fn each_linker_is_told_the_stack_in_its_own_words() {
        for (system, is_msvc, bytes, argument) in [
            ("windows", true, 256 << 20, Some("/STACK:268435456")),
            ("windows", false, 256 << 20, Some("-Wl,--stack,268435456")),
            ("macos", false, 1000, Some("-Wl,-stack_size,0x4000")),
            ("macos", false, 1 << 30, Some("-Wl,-stack_size,0x20000000")),
            ("linux", false, 256 << 20, None),
        ] {
            assert_eq!(link_argument(system, is_msvc, bytes).as_deref(), argument);
        }
    }
}
