//! Builds the solvers and the helpers of problems.

use anyhow::Result;
use rayon::prelude::*;
use xtask_support::disk::Fault;

use super::builder::Builder;
use super::order::{Order, Profile};
use super::store::ProgramFolder;
use crate::judging::{Built, HELPER_LIMITS, Helpers, Jury, helpers_for};
use crate::problem::{Helper, Problem, Role, Suite};
use crate::process::Program;

/// What has come of building one problem's helpers. A helper that does not compile is still part of a
/// jury, and only fails the cases that need it.
#[derive(Debug)]
pub enum JuryBuild<'a> {
    Ready(Jury<'a>),
    /// A helper is ambiguous, a compiler is missing, or Library Checker's cases cannot be made.
    Failed(Fault),
}

/// A problem, and those of its helpers that are to be built.
#[derive(Debug)]
struct Wanted<'a> {
    problem: &'a Problem,
    helpers: Vec<(Role, Helper)>,
}

impl Builder<'_> {
    pub fn solvers(&self, problems: &[&Problem], profile: Profile) -> Result<Vec<Built>> {
        let mut orders = Vec::new();
        for problem in problems {
            orders.push(Order {
                package: &problem.package,
                target: &problem.binary,
                stack: problem.table.limits.stack,
            });
        }
        self.build_with_cargo(&orders, profile)
    }

    /// Builds one solver. It is an error if that does not compile.
    pub fn solver(&self, problem: &Problem, profile: Profile) -> Result<Program> {
        self.solvers(&[problem], profile)?[0].program().cloned()
    }

    /// Builds these helpers of the problem, and makes its cases if they are Library Checker's.
    pub fn jury<'a>(&self, problem: &'a Problem, helpers: Vec<(Role, Helper)>) -> Result<Jury<'a>> {
        match self.build_juries(&[Wanted { problem, helpers }])?.remove(0) {
            JuryBuild::Ready(jury) => Ok(jury),
            JuryBuild::Failed(fault) => Err(fault.into()),
        }
    }

    /// Builds the jury that each suite needs. One problem's unusable helpers do not stop the others.
    pub fn juries<'a>(&self, suites: &[(&'a Problem, Suite)]) -> Result<Vec<JuryBuild<'a>>> {
        let mut wanted = Vec::new();
        let mut not_found = Vec::new();
        for (index, (problem, suite)) in suites.iter().enumerate() {
            let helpers = helpers_for(problem, &suite.cases).unwrap_or_else(|error| {
                not_found.push((index, error));
                Vec::new()
            });
            wanted.push(Wanted { problem, helpers });
        }

        let mut juries = self.build_juries(&wanted)?;
        for (index, error) in not_found {
            juries[index] = JuryBuild::Failed(error.into());
        }
        Ok(juries)
    }

    fn build_juries<'a>(&self, wanted: &[Wanted<'a>]) -> Result<Vec<JuryBuild<'a>>> {
        let examples = self.build_examples(wanted)?;
        // The cases of one problem already take all processors, so these are made one after another.
        let cases: Vec<Result<()>> =
            wanted.iter().map(|wanted| self.make_any_cases(wanted.problem)).collect();
        let foreign: Vec<Result<Helpers>> =
            wanted.par_iter().map(|wanted| self.build_foreign_helpers(wanted)).collect();

        let mut juries = Vec::new();
        let outcomes = cases.into_iter().zip(foreign);
        for ((wanted, mut programs), outcome) in wanted.iter().zip(examples).zip(outcomes) {
            juries.push(match outcome {
                (Err(error), _) | (_, Err(error)) => JuryBuild::Failed(error.into()),
                (Ok(()), Ok(foreign)) => {
                    programs.extend(foreign);
                    JuryBuild::Ready(Jury { problem: wanted.problem, programs })
                }
            });
        }
        Ok(juries)
    }

    /// Builds the helpers that are Cargo's examples, for all problems at once.
    fn build_examples(&self, wanted: &[Wanted]) -> Result<Vec<Helpers>> {
        let mut orders = Vec::new();
        let mut owners = Vec::new();
        for (index, Wanted { problem, helpers }) in wanted.iter().enumerate() {
            for (role, helper) in helpers {
                if let Helper::Example(target) = helper {
                    orders.push(Order {
                        package: &problem.package,
                        target,
                        stack: HELPER_LIMITS.stack,
                    });
                    owners.push((index, *role));
                }
            }
        }

        let built = self.build_with_cargo(&orders, Profile::Release)?;
        let mut examples = vec![Helpers::new(); wanted.len()];
        for ((index, role), program) in owners.into_iter().zip(built) {
            examples[index].insert(role, program);
        }
        Ok(examples)
    }

    fn make_any_cases(&self, problem: &Problem) -> Result<()> {
        match problem.library() {
            Some(library) => self.make_cases(library),
            None => Ok(()),
        }
    }

    fn build_foreign_helpers(&self, Wanted { problem, helpers }: &Wanted) -> Result<Helpers> {
        let build = |(role, helper): &(Role, Helper)| {
            let Helper::Foreign(program) = helper else { return None };
            let name = format!("{}-{}", problem.binary.name, role.suffix());
            let home = ProgramFolder::of(self.workspace, &problem.package, &name, "foreign");
            Some(self.foreign(program, &home).map(|built| (*role, built)))
        };
        // All builds finish before an error is picked, so that it is the same one on every run.
        let built: Vec<_> = helpers.par_iter().filter_map(build).collect();
        built.into_iter().collect()
    }
}
