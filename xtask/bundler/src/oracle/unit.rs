//! Splits the LLVM IR of one crate into its definitions, its types and its debug information.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::instruction::{split_name, unquoted};

/// The LLVM IR of one crate.
#[derive(Debug, Default)]
pub struct Unit<'a> {
    /// The text of each function, static and constant, by its mangled name.
    pub definitions: FxHashMap<&'a str, &'a str>,
    /// What each named type stands for.
    pub types: FxHashMap<&'a str, &'a str>,
    /// The nodes `!0`, `!1` and so on, which hold the debug information.
    metadata: Vec<&'a str>,
}

/// A place in the source that some code was compiled from.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: PathBuf,
    pub line: u32,
    /// The column in bytes. It is zero for a whole function, and on Windows.
    pub column: u32,
}

impl<'a> Unit<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut unit = Self::default();
        let mut rest = text;
        while let Some(line) = rest.lines().next() {
            let mut length = line.len();
            if line.starts_with("define ") {
                length = rest.find("\n}").unwrap_or(length);
                if let Some(name) = name_after(line, "@") {
                    unit.definitions.insert(name, &rest[..length]);
                }
            } else if let Some((name, value)) = line.split_once(" = ") {
                unit.read_assignment(name, value);
            }
            rest = rest[length..].split_once('\n').map_or("", |(_, next_lines)| next_lines);
        }
        unit
    }

    /// Reads a line of the form `@global = …`, `%type = …` or `!7 = …`.
    fn read_assignment(&mut self, name: &'a str, value: &'a str) {
        if let Some(global) = name.strip_prefix('@') {
            if !value.starts_with("external ") {
                self.definitions.insert(global, without_alignment(value));
            }
        } else if let Some(type_name) = name.strip_prefix('%') {
            self.types.insert(type_name, value);
        } else if let Some(number) = name.strip_prefix('!')
            && number.parse() == Ok(self.metadata.len())
        {
            self.metadata.push(value);
        }
    }

    /// The place that the debug information gives for an instruction, or for a function's first
    /// line.
    pub fn place_of(&self, line: &str) -> Option<Place> {
        let location = self.metadata_after(line, "!dbg !")?;
        let is_whole_function = location.starts_with("distinct !DISubprogram");
        let scope =
            if is_whole_function { location } else { self.metadata_after(location, "scope: !")? };

        let file = self.metadata_after(scope, "file: !")?;
        let directory = path_after(file, "directory: ")?;
        let file_name = path_after(file, "filename: ")?;
        Some(Place {
            file: directory.join(file_name),
            line: number_after(location, "line: ").unwrap_or(0),
            column: number_after(location, "column: ").unwrap_or(0),
        })
    }

    /// The node of metadata whose number follows `marker` in `text`.
    fn metadata_after(&self, text: &str, marker: &str) -> Option<&'a str> {
        let number = number_after(text, marker)?;
        self.metadata.get(number as usize).copied()
    }
}

/// Constants with the same bytes are merged and get the greatest of their alignments, so an
/// alignment depends on what else is in the crate.
fn without_alignment(constant: &str) -> &str {
    match constant.rsplit_once(", align ") {
        Some((value, _)) => value,
        None => constant,
    }
}

/// The name that follows the first `marker` in `text`.
fn name_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    let (_, after) = text.split_once(marker)?;
    let (name, _) = split_name(after);
    Some(name)
}

fn number_after(text: &str, marker: &str) -> Option<u32> {
    name_after(text, marker)?.parse().ok()
}

fn path_after(text: &str, marker: &str) -> Option<PathBuf> {
    let bytes = unquoted(name_after(text, marker)?);
    String::from_utf8(bytes).ok().map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = r#"%Pair = type { i8, i8 }
@text = private constant [2 x i8] c"hi", align 1
@errno = external global i32
define void @main() !dbg !1 {
  ret void, !dbg !2
}
!0 = !DIFile(filename: "main.rs", directory: "src")
!1 = distinct !DISubprogram(name: "main", file: !0, line: 3)
!2 = !DILocation(line: 4, column: 9, scope: !1)
"#;

    #[test]
    fn only_what_the_crate_defines_is_a_definition() {
        let unit = Unit::read(TEXT);
        assert_eq!(unit.definitions.len(), 2);
        assert_eq!(unit.definitions["text"], r#"private constant [2 x i8] c"hi""#);
        assert_eq!(unit.definitions["main"], "define void @main() !dbg !1 {\n  ret void, !dbg !2");
        assert_eq!(unit.types["Pair"], "type { i8, i8 }");
    }

    #[test]
    fn a_line_leads_to_its_place_in_the_source() {
        let unit = Unit::read(TEXT);

        let instruction = unit.place_of("ret void, !dbg !2").unwrap();
        assert_eq!(instruction.file, PathBuf::from("src/main.rs"));
        assert_eq!((instruction.line, instruction.column), (4, 9));

        let function = unit.place_of("define void @main() !dbg !1 {").unwrap();
        assert_eq!((function.line, function.column), (3, 0));
    }
}
