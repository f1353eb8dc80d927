//! The `Project`: a binary and the graph of its dependencies.

use std::collections::BTreeSet;
use std::ops::Index;
use std::path::PathBuf;

use ra_ap_parser::SyntaxKind;

use super::krate::{Crate, CrateId};

#[derive(Debug)]
pub struct Project {
    /// The binary first, then by distance from it.
    pub(super) crates: Vec<Crate>,
    /// The `cfg`s that a judge may set and Cargo does not. Code is checked with and without each.
    pub switches: Vec<String>,
    /// The name of this machine's target, such as `x86_64-unknown-linux-gnu`.
    pub host: String,
    /// Where Cargo has put the crates that it built.
    pub folders: BTreeSet<PathBuf>,
    /// The root of the workspace.
    pub root: PathBuf,
}

impl Index<CrateId> for Project {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.crates[id.0]
    }
}

impl Project {
    pub fn ids(&self) -> impl Iterator<Item = CrateId> + use<> {
        (0..self.crates.len()).map(CrateId)
    }

    pub fn has_procedural_macros(&self) -> bool {
        self.crates.iter().any(|krate| krate.is_procedural() && krate.is_read())
    }

    /// `top`, and the dependencies that it reaches through wanted crates alone.
    pub fn transitive_dependencies(
        &self,
        top: CrateId,
        is_wanted: impl Fn(&Crate) -> bool,
    ) -> BTreeSet<CrateId> {
        let mut found = BTreeSet::from([top]);
        let mut stack = vec![top];
        while let Some(id) = stack.pop() {
            for &dependency in self[id].dependencies.values() {
                if is_wanted(&self[dependency]) && found.insert(dependency) {
                    stack.push(dependency);
                }
            }
        }
        found
    }

    /// Whether a crate needs procedural macros that Cargo builds only for another target.
    pub fn needs_unbuilt_macros(&self, id: CrateId) -> bool {
        if self[id].is_built() {
            return false;
        }
        let unbuilt = self.transitive_dependencies(id, |krate| !krate.is_built());
        unbuilt.into_iter().any(|other| self[other].is_procedural())
    }

    /// The names of the packages on a shortest chain of dependencies from the binary to a crate.
    pub fn path_to(&self, mut id: CrateId) -> Vec<&str> {
        let mut names = vec![self[id].name.as_str()];
        while id != CrateId::BINARY {
            id = self[id].dependent;
            names.push(&self[id].name);
        }
        names.reverse();
        // The binary may depend on the library of its own package.
        names.dedup();
        names
    }

    /// Gives each library a module name that is unique and no keyword. Crates left to the judge
    /// choose first, since they have to keep their own names.
    pub(super) fn name_modules(&mut self) {
        let mut libraries: Vec<&mut Crate> = self.crates.iter_mut().skip(1).collect();
        libraries.sort_by_key(|krate| !krate.is_on_judge());

        let mut taken = BTreeSet::new();
        for krate in libraries {
            while is_keyword(&krate.module) || taken.contains(&krate.module) {
                krate.module.push('_');
            }
            taken.insert(krate.module.clone());
        }
    }
}

fn is_keyword(name: &str) -> bool {
    SyntaxKind::from_keyword(name, ra_ap_parser::Edition::LATEST).is_some()
}
