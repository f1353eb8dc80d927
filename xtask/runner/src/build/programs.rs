//! Builds the solvers and the helpers of problems.

use anyhow::Result;
use rayon::prelude::*;
use xtask_support::disk::Fault;

use super::builder::Builder;
use super::request::{BuildRequest, Profile};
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
struct JuryRequest<'a> {
    problem: &'a Problem,
    helpers: Vec<(Role, Helper)>,
}

impl Builder<'_> {
    pub fn solvers(&self, problems: &[&Problem], profile: Profile) -> Result<Vec<Built>> {
        let mut requests = Vec::new();
        for problem in problems {
            requests.push(BuildRequest {
                package: &problem.package,
                target: &problem.binary,
                stack: problem.table.limits.stack,
            });
        }
        self.build_with_cargo(&requests, profile)
    }

    /// Builds one solver. It is an error if that does not compile.
    pub fn solver(&self, problem: &Problem, profile: Profile) -> Result<Program> {
        self.solvers(&[problem], profile)?[0].program().cloned()
    }

    /// Builds these helpers of the problem, and makes its cases if they are Library Checker's.
    pub fn jury<'a>(&self, problem: &'a Problem, helpers: Vec<(Role, Helper)>) -> Result<Jury<'a>> {
        match self.build_juries(&[JuryRequest { problem, helpers }])?.remove(0) {
            JuryBuild::Ready(jury) => Ok(jury),
            JuryBuild::Failed(fault) => Err(fault.into()),
        }
    }

    /// Builds the jury that each suite needs. One problem's unusable helpers do not stop the others.
    pub fn juries<'a>(&self, suites: &[(&'a Problem, Suite)]) -> Result<Vec<JuryBuild<'a>>> {
        let mut wanted = Vec::new();
        let mut not_found = Vec::new();
        for (index, (problem, suite)) in suites.iter().enumerate() {
            let helpers = match helpers_for(problem, &suite.cases) {
                Ok(helpers) => helpers,
                Err(error) => {
                    not_found.push((index, error));
                    Vec::new()
                }
            };
            wanted.push(JuryRequest { problem, helpers });
        }

        let mut juries = self.build_juries(&wanted)?;
        for (index, error) in not_found {
            juries[index] = JuryBuild::Failed(error.into());
        }
        Ok(juries)
    }

    fn build_juries<'a>(&self, wanted: &[JuryRequest<'a>]) -> Result<Vec<JuryBuild<'a>>> {
        let examples = self.build_examples(wanted)?;
        // The cases of one problem already take all processors, so these are made one after another.
        let mut case_results = Vec::new();
        for request in wanted {
            case_results.push(self.make_any_cases(request.problem));
        }
        let foreign_results: Vec<Result<Helpers>> =
            wanted.par_iter().map(|request| self.build_foreign_helpers(request)).collect();

        let mut juries = Vec::new();
        let results = case_results.into_iter().zip(foreign_results);
        for ((request, mut programs), result) in wanted.iter().zip(examples).zip(results) {
            let jury = match result {
                (Err(error), _) | (_, Err(error)) => JuryBuild::Failed(error.into()),
                (Ok(()), Ok(foreign)) => {
                    programs.extend(foreign);
                    JuryBuild::Ready(Jury { problem: request.problem, programs })
                }
            };
            juries.push(jury);
        }
        Ok(juries)
    }

    /// Builds the helpers that are Cargo's examples, for all problems at once.
    fn build_examples(&self, wanted: &[JuryRequest]) -> Result<Vec<Helpers>> {
        let mut requests = Vec::new();
        let mut owners = Vec::new();
        for (index, JuryRequest { problem, helpers }) in wanted.iter().enumerate() {
            for (role, helper) in helpers {
                if let Helper::Example(target) = helper {
                    requests.push(BuildRequest {
                        package: &problem.package,
                        target,
                        stack: HELPER_LIMITS.stack,
                    });
                    owners.push((index, *role));
                }
            }
        }

        let built = self.build_with_cargo(&requests, Profile::Release)?;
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

    fn build_foreign_helpers(&self, request: &JuryRequest) -> Result<Helpers> {
        let problem = request.problem;
        let mut programs = Vec::new();
        for (role, helper) in &request.helpers {
            if let Helper::Foreign(program) = helper {
                programs.push((*role, program));
            }
        }

        let builds = programs.into_par_iter().map(|(role, program)| {
            let name = format!("{}-{}", problem.binary.name, role.suffix());
            let folder = ProgramFolder::of(self.workspace, &problem.package, &name, "foreign");
            Ok((role, self.foreign(program, &folder)?))
        });
        // All builds finish before an error is picked, so that it is the same one on every run.
        let results: Vec<Result<(Role, Built)>> = builds.collect();
        results.into_iter().collect()
    }
}
