//! How a problem's solutions have done on its cases.

use xtask_runner::problem::Solution;

use crate::commands::report::ProblemReport;

#[derive(Debug)]
pub struct TestedProblem<'a> {
    pub name: &'a str,
    pub case_count: usize,
    pub solutions: Vec<TestedSolution>,
    /// A SKIP report for each file among its solutions or cases that was not run.
    pub skipped: Vec<ProblemReport>,
}

impl TestedProblem<'_> {
    pub fn is_as_expected(&self) -> bool {
        self.solutions.iter().all(|solution| solution.surprise.is_none())
    }
}

#[derive(Debug)]
pub struct TestedSolution {
    pub solution: Solution,
    pub report: ProblemReport,
    /// How it has missed its expectation, if it has.
    pub surprise: Option<String>,
}
