//! A problem's other solutions, right and wrong, each in a folder that names the verdict it must get.

use std::path::{Path, PathBuf};

use xtask_support::{text, walk};

use super::foreign::Foreign;
use super::language::{extension, is_included};
use super::loaded::Problem;
use super::warning::Warning;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Expectation {
    Accepted,
    WrongAnswer,
    TimeLimit,
    RuntimeError,
    /// Anything short of full marks.
    Rejected,
}

impl Expectation {
    pub const ALL: [Self; 5] =
        [Self::Accepted, Self::WrongAnswer, Self::TimeLimit, Self::RuntimeError, Self::Rejected];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Accepted => "ac",
            Self::WrongAnswer => "wa",
            Self::TimeLimit => "tle",
            Self::RuntimeError => "re",
            Self::Rejected => "rejected",
        }
    }

    fn of_folder(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|expectation| name.eq_ignore_ascii_case(expectation.folder()))
    }
}

#[derive(Debug)]
pub struct Solution {
    /// Its folder and its file, as in `wa/greedy.rs`.
    pub name: String,
    pub expectation: Expectation,
    pub program: Foreign,
}

impl Problem {
    /// The solutions, and a warning for each thing among them that cannot be judged.
    pub fn solutions(&self) -> (Vec<Solution>, Vec<Warning>) {
        let mut solutions = Vec::new();
        let mut warnings = Vec::new();
        for folder in candidates_in(&self.own_folder("solutions")) {
            let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
            let Some(expectation) = Expectation::of_folder(&folder_name) else {
                // A folder that is named after a target has the solutions of that other problem.
                let is_of_another_problem =
                    self.package.targets.iter().any(|target| target.name == folder_name);
                if !is_of_another_problem && !has_only_support_files(&folder) {
                    let reason = "a solution lies in ac/, wa/, tle/, re/ or rejected/";
                    warnings.push(not_run(&folder, reason));
                }
                continue;
            };

            for path in candidates_in(&folder) {
                let edition = self.table.submission.edition;
                let Some(mut program) = Foreign::submission(&path, edition) else {
                    warnings
                        .push(not_run(&path, "a solution is one file in Rust, C++, C or Python"));
                    continue;
                };
                let name = format!("{folder_name}/{}", program.sources[0]);
                program.set_cpp_standard(self.table.cpp_standard(&name));
                solutions.push(Solution { name, expectation, program });
            }
        }
        solutions.sort_by_key(|solution| solution.expectation as usize);
        (solutions, warnings)
    }
}

/// What lies directly in `folder`, apart from hidden files, backups and support files.
fn candidates_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = walk::children(folder);
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with('.') && !name.ends_with('~') && !is_support_file(path)
    });
    paths
}

/// Whether a file may lie among the solutions without being one, as a header or a note does.
fn is_support_file(path: &Path) -> bool {
    is_included(path) || matches!(extension(path), "md" | "txt" | "bak" | "desc")
}

fn has_only_support_files(path: &Path) -> bool {
    if !path.is_dir() {
        return false;
    }
    let Ok(files) = walk::files(path) else { return false };
    files.iter().all(|file| is_support_file(&file.path))
}

fn not_run(path: &Path, reason: &str) -> Warning {
    Warning::NotRun { name: text::display_path(path), reason: reason.to_owned() }
}
