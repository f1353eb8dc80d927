//! Paths within a package, which have `/` between their parts on every system.

/// Joins `path` to `folder`, and removes each `.` and `..`. Returns `None` if the path is absolute
/// on any system, or leads out of the package's root.
pub fn resolve(folder: &str, path: &str) -> Option<String> {
    let has_drive = path.get(1..2) == Some(":");
    if path.starts_with('/') || path.contains(['\\', '\0']) || has_drive {
        return None;
    }

    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_resolved() {
        assert_eq!(resolve("data/secret", "../sample/./1.in").unwrap(), "data/sample/1.in");
    }

    #[test]
    fn no_path_leads_out_of_the_root() {
        for path in ["../../x", "/x", "C:x", "a\\b", "a\0"] {
            assert_eq!(resolve("data", path), None, "{path:?}");
        }
    }
}
