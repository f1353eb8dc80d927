//! Lays out the file that is handed over: the command, the code and the notices.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Linker, Plan, Printed, Printer, Shape, Spacing, notices};
use crate::expand::Program;
use crate::project::CrateId;
use crate::reach::Live;
use crate::request::Settings;

/// How every bundle starts. This tells a bundle, which may be overwritten, from a source file.
const FIRST_WORDS: &str = "// rustc --edition ";

/// Whether `path` is a regular file that starts as a bundle does.
pub fn is_bundle(path: &Path) -> bool {
    path.is_file() && std::fs::read(path).is_ok_and(|it| it.starts_with(FIRST_WORDS.as_bytes()))
}

/// The lints that rustc has reported and that are to be allowed, in the whole file and in the
/// libraries alone.
#[derive(Default)]
pub struct Allowed {
    pub everywhere: BTreeSet<String>,
    pub in_libraries: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Minified {
    Nothing,
    /// Lines are indented by tabs.
    Indentation,
    Libraries,
    Everything,
}

pub struct Layout<'a> {
    pub name: &'a str,
    pub settings: &'a Settings,
    pub linker: &'a Linker<'a>,
    pub allowed: Allowed,
}

impl Layout<'_> {
    pub fn render(&self, plan: &Plan, minified: Minified) -> Printed {
        let (program, settings) = (self.linker.graph.program, self.settings);
        let cfgs = settings.judge.iter().flat_map(|it| it.cfg_flags());
        let flags: Vec<String> = settings.optimisation().into_iter().chain(cfgs).collect();
        let allow =
            |start: &str, lints: &BTreeSet<String>| match Vec::from_iter(lints.iter().cloned())
                .join(", ")
            {
                list if list.is_empty() => list,
                list => format!("{start}[allow({list})]\n"),
            };
        // Unused fields and variants stay, and compilers differ in which of them they warn about.
        let mut in_libraries = self.allowed.in_libraries.clone();
        if minified != Minified::Everything {
            in_libraries.insert("dead_code".to_owned());
        }
        let shape = Shape {
            binary: if minified == Minified::Everything {
                Spacing::Minified
            } else {
                Spacing::AsWritten
            },
            indentation: match minified {
                Minified::Nothing => Some("    "),
                Minified::Indentation => Some("\t"),
                Minified::Libraries | Minified::Everything => None,
            },
            libraries: if minified < Minified::Libraries {
                Spacing::Lines
            } else {
                Spacing::Minified
            },
            head: [
                format!("{FIRST_WORDS}{} {} {}.rs\n", plan.edition, flags.join(" "), self.name),
                allow("#!", &self.allowed.everywhere),
                root_attributes(program, &plan.live, None),
            ]
            .concat(),
            libraries_head: allow(
                if minified == Minified::Everything { "#" } else { "\n#" },
                &in_libraries,
            ),

            skipped_bodies: None,
        };
        let mut printed = Printer::print(self.linker, plan, &shape);
        printed.text +=
            &notices::notices(program, &inlined_crates(program, &plan.live), &plan.live);
        printed
    }
}

/// The crates that have any live item, the binary among them.
pub fn inlined_crates(program: &Program, live: &Live) -> Vec<CrateId> {
    let index = &program.index;
    index
        .project
        .ids()
        .filter(|&id| index.root(id).is_some_and(|root| live.contains(index[root].item)))
        .collect()
}

/// The crate-level attributes of the inlined crates, merged. If several set the same limit, such as
/// `recursion_limit`, the highest wins.
pub fn root_attributes(
    program: &Program,
    live: &Live,
    least_recursion_limit: Option<u64>,
) -> String {
    let inlined = inlined_crates(program, live);
    let mut limits =
        BTreeMap::from_iter(least_recursion_limit.map(|it| ("#![recursion_limit=", it)));
    let mut others = BTreeSet::new();
    for (_, attribute) in
        program.root_attributes.iter().filter(|(krate, _)| inlined.contains(krate))
    {
        let mut parts = attribute.split('"');
        match (parts.next(), parts.next().and_then(|it| it.parse::<u64>().ok())) {
            (Some(name), Some(limit)) => {
                _ = limits.insert(name, limit.max(limits.get(name).copied().unwrap_or(0)))
            }
            _ => _ = others.insert(format!("{attribute}\n")),
        }
    }
    limits.iter().map(|(name, limit)| format!("{name}\"{limit}\"]\n")).chain(others).collect()
}
