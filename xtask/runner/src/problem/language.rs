//! Tells what language a file is in, by its extension.

use std::path::Path;

/// The languages that a helper or a solution can be in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Rust,
    Cpp,
    C,
    Python,
}

impl Language {
    /// `None` for a header, and for any file that is no source in one of the languages.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match extension(path.as_ref()) {
            "rs" => Some(Self::Rust),
            "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "py" | "py3" => Some(Self::Python),
            _ => None,
        }
    }

    /// The extension that an imported helper gets, with its dot.
    pub fn usual_ending(self) -> &'static str {
        match self {
            Self::Rust => ".rs",
            Self::Cpp => ".cpp",
            Self::C => ".c",
            Self::Python => ".py",
        }
    }
}

/// Whether the file is a header of C or C++.
pub fn is_header(path: impl AsRef<Path>) -> bool {
    matches!(extension(path.as_ref()), "h" | "hh" | "hpp")
}

/// Whether the file is a header, or another piece of C or C++ that is only included.
pub fn is_included(path: impl AsRef<Path>) -> bool {
    is_header(&path) || extension(path.as_ref()) == "inc"
}

pub(super) fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letter_case_tells_cpp_from_c() {
        assert_eq!(Language::of("a/check.C"), Some(Language::Cpp));
        assert_eq!(Language::of("a/check.c"), Some(Language::C));
        assert_eq!(Language::of("a.py/check"), None);
        assert_eq!(Language::of("testlib.h"), None);
    }
}
