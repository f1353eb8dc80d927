//! Simplifies and checks paths as text, without looking at the disk.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};

/// Resolves each `..` by removing the part before it, whether or not the folders exist. So
/// `/a/b/../c` becomes `/a/c`.
pub fn normalize(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}

/// Returns `path`, which is relative and has `/` between its parts. Fails if this system would put
/// a file of that name somewhere else.
pub fn usable_name(path: &str) -> Result<&str> {
    if cfg!(windows) {
        ensure!(path.split('/').all(suits_windows), "Windows cannot have a file named {path:?}");
    }
    Ok(path)
}

/// Whether a file on Windows can have this name. Windows would take any other for a drive, a
/// device, a stream of another file, or a shorter name.
pub fn suits_windows(name: &str) -> bool {
    let has_reserved_character = name.contains([':', '\\', '<', '>', '"', '|', '?', '*']);
    let would_be_trimmed = name.ends_with(['.', ' ']);
    !is_windows_device(name) && !has_reserved_character && !would_be_trimmed
}

/// A device keeps its meaning in any letter case and with any extension, as in `nul.txt`.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    match stem.to_uppercase().as_bytes() {
        b"CON" | b"PRN" | b"AUX" | b"NUL" => true,
        [port @ .., b'1'..=b'9'] => matches!(port, b"COM" | b"LPT"),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_dots_remove_the_part_before_them() {
        assert_eq!(normalize(Path::new("/a/b/../c/./d")), Path::new("/a/c/d"));
        assert_eq!(normalize(Path::new("/a/../../b")), Path::new("/b"));
    }

    #[test]
    fn windows_refuses_devices_drives_and_trailing_dots() {
        for name in ["con", "Nul.in", "COM1.tar.gz", "lpt9", "c:", "a?", "a.", "a "] {
            assert!(!suits_windows(name), "{name}");
        }
        for name in ["1.in", "console", "com0", "com10", "a.con"] {
            assert!(suits_windows(name), "{name}");
        }
    }
}
