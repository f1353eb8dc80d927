//! Lays out the file that is handed over: the command, the code and the notices.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::link::Linker;
use super::notices::notices;
use super::plan::Plan;
use super::print::{Printer, Shape};
use super::writer::{Printed, Spacing};
use crate::expand::Program;
use crate::project::CrateId;
use crate::reach::Live;
use crate::request::Settings;

/// How every bundle starts. This tells a bundle, which may be overwritten, from a source file.
const BUNDLE_PREFIX: &str = "// rustc --edition ";

/// Whether `path` is a regular file that starts as a bundle does.
pub fn is_bundle(path: &Path) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|bytes| bytes.starts_with(BUNDLE_PREFIX.as_bytes()))
}

/// The lints that rustc has reported and that are to be allowed, in the whole file and in the
/// libraries alone.
#[derive(Debug, Default)]
pub struct AllowedLints {
    pub everywhere: BTreeSet<String>,
    pub in_libraries: BTreeSet<String>,
}

/// How much of the file's layout is given up to save space, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Minified {
    Nothing,
    /// Lines are indented by tabs.
    Indentation,
    Libraries,
    Everything,
}

impl Minified {
    fn binary_spacing(self) -> Spacing {
        match self {
            Self::Nothing | Self::Indentation | Self::Libraries => Spacing::AsWritten,
            Self::Everything => Spacing::Minified,
        }
    }

    fn library_spacing(self) -> Spacing {
        match self {
            Self::Nothing | Self::Indentation => Spacing::Lines,
            Self::Libraries | Self::Everything => Spacing::Minified,
        }
    }

    fn indentation(self) -> Option<&'static str> {
        match self {
            Self::Nothing => Some("    "),
            Self::Indentation => Some("\t"),
            Self::Libraries | Self::Everything => None,
        }
    }
}

/// What stays the same in all the drafts of one file.
#[derive(Debug)]
pub struct Layout<'a> {
    /// What the file is called in its first line.
    pub name: &'a str,
    pub settings: &'a Settings,
    pub linker: &'a Linker<'a>,
    pub allowed: AllowedLints,
}

impl Layout<'_> {
    pub fn render(&self, plan: &Plan, minified: Minified) -> Printed {
        let shape = Shape {
            binary: minified.binary_spacing(),
            libraries: minified.library_spacing(),
            indentation: minified.indentation(),
            head: self.head(plan),
            libraries_head: self.libraries_head(minified),
            skipped_bodies: None,
        };
        let mut printed = Printer::print(self.linker, plan, &shape);

        let program = self.linker.graph.program;
        printed.text += &notices(program, &inlined_crates(program, &plan.live), &plan.live);
        printed
    }

    /// The comment that says how to compile the file, and the file's inner attributes.
    fn head(&self, plan: &Plan) -> String {
        let mut flags = self.settings.optimisation();
        if let Some(judge) = &self.settings.judge {
            flags.extend(judge.cfg_flags());
        }
        let flags = flags.join(" ");

        let mut head = format!("{BUNDLE_PREFIX}{} {flags} {}.rs\n", plan.edition, self.name);
        if !self.allowed.everywhere.is_empty() {
            head += &format!("#![allow({})]\n", comma_separated(&self.allowed.everywhere));
        }
        head += &root_attributes(self.linker.graph.program, &plan.live, None);
        head
    }

    /// The attribute of the libraries' module.
    fn libraries_head(&self, minified: Minified) -> String {
        let mut lints = self.allowed.in_libraries.clone();
        if minified != Minified::Everything {
            // Unused fields and variants stay, and compilers differ in which of them they warn
            // about.
            lints.insert("dead_code".to_owned());
        }
        if lints.is_empty() {
            return String::new();
        }
        let blank_line = if minified == Minified::Everything { "" } else { "\n" };
        format!("{blank_line}#[allow({})]\n", comma_separated(&lints))
    }
}

fn comma_separated(lints: &BTreeSet<String>) -> String {
    lints.iter().map(String::as_str).collect::<Vec<_>>().join(", ")
}

/// The crates that have any live item, the binary among them.
pub fn inlined_crates(program: &Program, live: &Live) -> Vec<CrateId> {
    let index = &program.index;
    let mut inlined = Vec::new();
    for krate in index.project.ids() {
        if let Some(root) = index.root(krate)
            && live.contains(index[root].item)
        {
            inlined.push(krate);
        }
    }
    inlined
}

/// The crate-level attributes of the inlined crates, merged. If several set the same limit, such as
/// `recursion_limit`, the highest wins.
pub fn root_attributes(program: &Program, live: &Live, min_recursion_limit: Option<u64>) -> String {
    let mut limits = BTreeMap::new();
    if let Some(limit) = min_recursion_limit {
        limits.insert("#![recursion_limit=", limit);
    }

    let inlined = inlined_crates(program, live);
    let mut other_lines = BTreeSet::new();
    for (krate, attribute) in &program.root_attributes {
        if !inlined.contains(krate) {
            continue;
        }
        if let Some((prefix, limit)) = split_limit(attribute) {
            let highest = limits.entry(prefix).or_default();
            *highest = limit.max(*highest);
        } else {
            other_lines.insert(format!("{attribute}\n"));
        }
    }

    let limit_lines = limits.iter().map(|(prefix, limit)| format!("{prefix}\"{limit}\"]\n"));
    limit_lines.chain(other_lines).collect()
}

/// Splits an attribute that sets a limit into the text before the quotes and the number in them.
fn split_limit(attribute: &str) -> Option<(&str, u64)> {
    let mut parts = attribute.split('"');
    let prefix = parts.next()?;
    let limit = parts.next()?.parse().ok()?;
    Some((prefix, limit))
}

#[cfg(test)]
mod tests {
    use super::split_limit;

    #[test]
    fn only_a_quoted_number_is_a_limit() {
        assert_eq!(split_limit("#![recursion_limit=\"256\"]"), Some(("#![recursion_limit=", 256)));
        assert_eq!(split_limit("#![windows_subsystem=\"console\"]"), None);
        assert_eq!(split_limit("#![feature(test)]"), None);
    }
}
