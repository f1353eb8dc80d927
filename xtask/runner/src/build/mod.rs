//! Turns solvers and helpers into programs.

mod batches;
mod cargo;
mod clean;
mod diagnostics;
mod foreign;
mod headers;
mod library_cases;
mod receipts;
mod rust;
mod store;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use xtask_support::disk::{self, SystemFailure};
use xtask_support::text;

use self::cargo::Order;
pub use self::cargo::Profile;
pub use self::store::{ProgramFolder, sources_of_programs};
use crate::judging::{HELPER_LIMITS, Helpers};
use crate::problem::{Helper, Problem, Role};
use crate::process::Program;
use crate::workspace::Workspace;
use xtask_support::platform;

const CACHE_MARK: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// A program, or the error message if it does not compile.
pub type Built = Result<Program, String>;

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    /// Whether rustc's warnings are cut to a line each, and left out for what was not rebuilt.
    pub is_brief: bool,
    /// Takes a compiler's errors and warnings.
    pub listener: Box<dyn Fn(&str) + Sync>,
}

impl Builder<'_> {
    pub fn solvers(&self, problems: &[&Problem], profile: Profile) -> Result<Vec<Built>> {
        let orders = problems.iter().map(|it| Order {
            package: &it.package,
            target: &it.binary,
            stack: it.table.limits().stack,
        });
        self.build_with_cargo(&orders.collect::<Vec<_>>(), profile)
    }

    pub fn solver(&self, problem: &Problem, profile: Profile) -> Result<Program> {
        self.solvers(&[problem], profile)?.remove(0).map_err(anyhow::Error::msg)
    }

    /// Builds each problem's helpers, and makes its cases if they are Library Checker's. An inner error
    /// means that a compiler is missing, or that those cases cannot be made.
    pub fn helpers_of(
        &self,
        wanted: &[(&Problem, &[(Role, Helper)])],
    ) -> Result<Vec<Result<Helpers>>> {
        let mut orders = Vec::new();
        for (problem, helpers) in wanted {
            for (_, helper) in *helpers {
                if let Helper::Example(target) = helper {
                    orders.push(Order {
                        package: &problem.package,
                        target,
                        stack: HELPER_LIMITS.stack,
                    });
                }
            }
        }
        let mut examples = self.build_with_cargo(&orders, Profile::Release)?.into_iter();
        let made =
            wanted.iter().map(|(it, _)| it.library().map_or(Ok(()), |it| self.make_cases(it)));
        let made = Vec::from_iter(made);
        let build_foreign = |(problem, helpers): &(&Problem, &[(Role, Helper)])| {
            let build = |(role, helper): &(Role, Helper)| match helper {
                Helper::Example(_) => None,
                Helper::Foreign(program) => {
                    let name = format!("{}-{}", problem.binary.name, role.suffix());
                    let home =
                        ProgramFolder::of(self.workspace, &problem.package, &name, "foreign");
                    Some(self.foreign(program, &home))
                }
            };
            helpers.par_iter().map(build).collect::<Vec<_>>()
        };
        let foreign: Vec<_> = wanted.par_iter().map(build_foreign).collect();

        let mut all = Vec::new();
        for (((_, helpers), foreign), made) in wanted.iter().zip(foreign).zip(made) {
            let built = foreign.into_iter().filter_map(|it| it.or_else(|| examples.next().map(Ok)));
            // Stopping at an error would leave this problem's examples for the next one to take.
            let members: Vec<_> =
                helpers.iter().zip(built).map(|(&(role, _), built)| Ok((role, built?))).collect();
            all.push(made.and(members.into_iter().collect()));
        }
        Ok(all)
    }

    /// The folder under `target/` that holds the built programs. A temporary folder that an
    /// interrupted command leaves in it is removed later.
    pub fn store(&self) -> Result<PathBuf> {
        let folder = self.workspace.target().join("judge");
        self.take_turn(&folder)?;
        Ok(folder)
    }

    /// Makes a folder within the target folder, and waits until no other copy of the tool uses it.
    fn take_turn(&self, folder: &Path) -> Result<File> {
        let take = || {
            let target = self.workspace.target();
            // Backup tools and `cargo clean` look for this mark. Cargo writes it only when it
            // creates the target folder itself, so write it in Cargo's stead.
            if !target.exists() {
                fs::create_dir_all(target)?;
                fs::write(target.join("CACHEDIR.TAG"), CACHE_MARK)?;
            }
            fs::create_dir_all(folder)?;
            platform::lock(folder)
        };
        take()
            .with_context(|| SystemFailure::of(format!("cannot write in {}", text::short(folder))))
    }

    /// Fails if a full or read-only disk may be why a build failed, so that the code is not blamed.
    /// `said` is the compiler's output.
    pub fn ensure_disk_is_sound(&self, said: &str) -> Result<()> {
        disk::ensure_no_complaint(said)?;
        // A linker that runs out of room may only crash, and it removes what it had written.
        let is_linkers = ["linking with", "ld terminated"].iter().any(|it| said.contains(it));
        let room = if is_linkers { disk::A_LOT } else { disk::A_LITTLE };
        disk::ensure_room(self.workspace.target(), room)?;
        disk::ensure_room(&std::env::temp_dir(), room)
    }
}
