//! A package's own solutions, sorted into the folders of the verdicts that they must get.

use std::collections::HashSet;

use xtask_runner::problem::{Expectation, Language};
use xtask_support::text;

use super::draft::{Content, Draft, Place};

/// A set of verdicts, with a bit for each.
#[derive(Clone, Copy, PartialEq)]
pub struct Verdicts(u8);

impl Verdicts {
    pub const ANY: Self = Self(0b1111);
    const ACCEPTED: u8 = 1;

    /// Reads names as Kattis and Library Checker write them.
    pub fn named<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Self {
        let bit = |name: S| match &*name.as_ref().to_uppercase() {
            "AC" => Self::ACCEPTED,
            "WA" => 0b10,
            "TLE" => 0b100,
            "RTE" | "RE" => 0b1000,
            _ => 0,
        };
        Self(names.into_iter().map(bit).fold(0, |a, b| a | b))
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The folder for a solution that may get only these verdicts, and must get one of each set in
    /// `required`. There is none for a solution that may as well pass as fail.
    pub fn expectation(self, required: &[Self]) -> Option<Expectation> {
        let must_fail = required.iter().chain([&self]).any(|it| it.0 & Self::ACCEPTED == 0);
        match self.0 & !Self::ACCEPTED {
            0 => Some(Expectation::Accepted).filter(|_| !must_fail),
            _ if !must_fail => None,
            0b10 => Some(Expectation::WrongAnswer),
            0b100 => Some(Expectation::TimeLimit),
            0b1000 => Some(Expectation::RuntimeError),
            _ => Some(Expectation::Rejected),
        }
    }
}

/// Each solution is given by its path in the package. Those that cannot be judged here are counted in a warning.
pub fn add(draft: &mut Draft, solutions: Vec<(String, Option<Expectation>)>) {
    let (mut taken, mut unrunnable, mut unsorted) = (HashSet::new(), Vec::new(), Vec::new());
    for (path, expectation) in solutions {
        let file = path.rsplit('/').next().unwrap_or_default();
        match (Language::of(file), expectation) {
            (None, _) => unrunnable.push(path),
            (_, None) => unsorted.push(path),
            (Some(_), Some(expectation)) => {
                let mut place = format!("{}/{file}", expectation.folder());
                while !taken.insert(place.to_lowercase()) {
                    place = place.replacen('/', "/other-", 1);
                }
                draft.files.push((Place::Solution(place), Content::Member(path)));
            }
        }
    }
    let reasons =
        ["not one file in Rust, C++, C or Python 3", "without a verdict that can be checked here"];
    for (paths, reason) in
        [unrunnable, unsorted].iter().zip(reasons).filter(|(it, _)| !it.is_empty())
    {
        let count = text::count(paths.len(), "solution");
        draft
            .remarks
            .push(format!("left out {count}, as {reason}: {}", text::clip(&paths.join(", "), 300)));
    }
}
