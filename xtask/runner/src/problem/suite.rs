//! All the cases of a problem, and the order that they come in.

use std::collections::HashSet;

use super::cases::Case;
use super::groups::ScoringScheme;
use super::warning::Warning;

#[derive(Debug, Default)]
pub struct Suite {
    /// Files in natural order, then generated cases in their order.
    pub cases: Vec<Case>,
    pub warnings: Vec<Warning>,
    pub scheme: ScoringScheme,
}

impl Suite {
    /// Adds the cases of `other`. One whose name is taken is renamed to `<prefix>/<name>`.
    pub(super) fn merge(&mut self, other: Self, prefix: &str) {
        let mut taken: HashSet<String> = self.cases.iter().map(|case| case.name.clone()).collect();
        for mut case in other.cases {
            while !taken.insert(case.name.clone()) {
                case.name = format!("{prefix}/{}", case.name);
            }
            self.cases.push(case);
        }
        self.warnings.extend(other.warnings);
    }
}

/// A key that sorts names by the values of their numbers, so that 2 comes before 10.
///
/// Each number becomes `0`, then its length, then its digits without leading zeros. The `0` keeps
/// numbers where digits sort among other characters.
pub(super) fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    let runs =
        name.as_bytes().chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit());
    for run in runs {
        if run[0].is_ascii_digit() {
            let leading_zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            let digits = &run[leading_zeros..];
            key.push(b'0');
            key.push(digits.len() as u8);
            key.extend_from_slice(digits);
        } else {
            key.extend_from_slice(run);
        }
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::cases::Source;

    fn suite(names: &[&str]) -> Suite {
        let case = |name: &&str| Case::new(name.to_string(), Source::Broken(String::new()));
        Suite { cases: names.iter().map(case).collect(), ..Suite::default() }
    }

    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["b", "a10", "a9", "a008", "a", "10", "2"];
        names.sort_by_key(|name| natural_key(name));
        assert_eq!(names, ["2", "10", "a", "a008", "a9", "a10", "b"]);
    }

    #[test]
    fn a_taken_name_gets_the_prefix_until_it_is_free() {
        let mut merged = suite(&["1", "test/1"]);
        merged.merge(suite(&["1", "2"]), "test");
        let names: Vec<&str> = merged.cases.iter().map(|case| case.name.as_str()).collect();
        assert_eq!(names, ["1", "test/1", "test/test/1", "2"]);
    }
}
