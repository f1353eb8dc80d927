//! The cases of a problem, gathered.

use std::collections::HashSet;

use super::cases::Case;
use super::groups::Scheme;
use super::warning::Warning;

#[derive(Debug, Default)]
pub struct Suite {
    /// Files in natural order, then generated cases in their order.
    pub cases: Vec<Case>,
    pub warnings: Vec<Warning>,
    pub scheme: Scheme,
}

impl Suite {
    /// Adds the cases of `other`. One whose name is taken is renamed to `<prefix>/<name>`.
    pub(super) fn merge(&mut self, other: Self, prefix: &str) {
        let mut taken: HashSet<String> = self.cases.iter().map(|it| it.name.clone()).collect();
        for mut case in other.cases {
            while !taken.insert(case.name.clone()) {
                case.name = format!("{prefix}/{}", case.name);
            }
            self.cases.push(case);
        }
        self.warnings.extend(other.warnings);
    }
}

/// Sorts names by the values of their numbers, so that 2 comes before 10.
pub(super) fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&it| it == b'0').count()..];
            key.extend([b'0', digits.len() as u8].iter().chain(digits));
        } else {
            key.extend(run);
        }
    }
    key
}
