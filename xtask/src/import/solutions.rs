//! A package's own solutions, sorted into the folders of the verdicts that they must get.

use std::collections::HashSet;

use xtask_runner::problem::{Expectation, Language};
use xtask_support::text;

use super::archive::file_name;
use super::draft::{Draft, Place};

#[derive(Debug)]
pub struct Solution {
    /// The path in the package.
    pub path: String,
    /// This is `None` if the package asks for no verdict that can be checked here.
    pub expectation: Option<Expectation>,
}

/// A set of verdicts, with a bit for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdicts(u8);

const ACCEPTED: u8 = 0b0001;
const WRONG_ANSWER: u8 = 0b0010;
const TIME_LIMIT: u8 = 0b0100;
const RUNTIME_ERROR: u8 = 0b1000;

impl Verdicts {
    pub const ANY: Self = Self(ACCEPTED | WRONG_ANSWER | TIME_LIMIT | RUNTIME_ERROR);

    /// Reads names as Kattis and Library Checker write them. An unknown name is ignored.
    pub fn named<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Self {
        let mut bits = 0;
        for name in names {
            bits |= match name.as_ref().to_uppercase().as_str() {
                "AC" => ACCEPTED,
                "WA" => WRONG_ANSWER,
                "TLE" => TIME_LIMIT,
                "RTE" | "RE" => RUNTIME_ERROR,
                _ => 0,
            };
        }
        Self(bits)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn has_accepted(self) -> bool {
        self.0 & ACCEPTED != 0
    }

    /// The folder for a solution that may get only these verdicts, and must get one of each set in
    /// `required`. There is none for a solution that may either pass or fail, or that can do neither.
    pub fn expectation(self, required: &[Self]) -> Option<Expectation> {
        let may_pass = self.has_accepted() && required.iter().all(|set| set.has_accepted());
        let permitted_failures = self.0 & !ACCEPTED;
        match permitted_failures {
            0 if may_pass => Some(Expectation::Accepted),
            0 => None,
            _ if may_pass => None,
            WRONG_ANSWER => Some(Expectation::WrongAnswer),
            TIME_LIMIT => Some(Expectation::TimeLimit),
            RUNTIME_ERROR => Some(Expectation::RuntimeError),
            _ => Some(Expectation::Rejected),
        }
    }
}

/// Adds the solutions that can be judged here, and lists the others in a remark.
pub fn add(draft: &mut Draft, solutions: Vec<Solution>) {
    let mut taken_places = HashSet::new();
    let mut unrunnable = Vec::new();
    let mut without_verdict = Vec::new();
    for Solution { path, expectation } in solutions {
        let file = file_name(&path);
        if Language::of(file).is_none() {
            unrunnable.push(path);
            continue;
        }
        let Some(expectation) = expectation else {
            without_verdict.push(path);
            continue;
        };

        // Some file systems ignore case, so two names must differ by more than that.
        let mut place = format!("{}/{file}", expectation.folder());
        while !taken_places.insert(place.to_lowercase()) {
            place = place.replacen('/', "/other-", 1);
        }
        draft.add_member(Place::Solution(place), path);
    }

    note_left_out(draft, &unrunnable, "not one file in Rust, C++, C or Python 3");
    note_left_out(draft, &without_verdict, "without a verdict that can be checked here");
}

fn note_left_out(draft: &mut Draft, paths: &[String], reason: &str) {
    if paths.is_empty() {
        return;
    }
    let count = text::count(paths.len(), "solution");
    let list = text::clip(&paths.join(", "), 300);
    draft.remarks.push(format!("left out {count}, as {reason}: {list}"));
}
