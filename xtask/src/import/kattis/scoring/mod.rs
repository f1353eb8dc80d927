//! Turns a Kattis package's scoring into groups. An error says what groups cannot express.
//!
//! Paths here start below `data/`, and that of a folder ends with a slash.

mod legacy;
mod modern;
mod test_data;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xtask_runner::problem::Group;

pub use self::legacy::ValidatorScores;
pub use self::test_data::TestData;
use super::problem_yaml::Version;

/// The keys by which only the legacy format describes scoring.
const LEGACY_KEYS: [&str; 4] = ["grader_flags", "accept_score", "on_reject", "range"];

pub fn groups(
    data: &mut TestData,
    version: Version,
    scores: ValidatorScores,
) -> Result<Vec<Group>> {
    // A package in a draft version of the newer format may have either kind of keys.
    let mut has_legacy_keys = false;
    for case in data.cases {
        let settings = data.settings(case)?;
        has_legacy_keys |= LEGACY_KEYS.iter().any(|&key| settings.contains_key(key));
    }

    let groups = if version == Version::Legacy || has_legacy_keys {
        legacy::groups(data, scores)?
    } else {
        modern::groups(data)?
    };

    let names: BTreeSet<&String> = groups.iter().map(|group| &group.name).collect();
    ensure!(names.len() == groups.len(), "two groups have one name");
    Ok(groups)
}

#[cfg(test)]
mod tests {
    use xtask_runner::problem::{Scoring, yaml};

    use super::*;
    use crate::import::archive::Archive;

    /// The groups of a package with a sample and two folders of two cases, and with these settings.
    fn read(version: Version, files: &[(&str, &str)]) -> Result<Vec<Group>> {
        let cases = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"];
        let mut data = TestData {
            archive: &mut Archive::of_files(files),
            yaml: &mut yaml::Reader::default(),
            cases: &cases.map(str::to_owned),
        };
        groups(&mut data, version, ValidatorScores::Never)
    }

    #[test]
    fn legacy_groups_need_the_one_before_unless_the_run_continues() {
        let files = [
            ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample"),
            ("data/secret/testdata.yaml", "on_reject: break"),
            ("data/secret/a/testdata.yaml", "grader_flags: min\naccept_score: 30"),
            ("data/secret/b/testdata.yaml", "on_reject: continue\naccept_score: 35"),
        ];
        let groups = read(Version::Legacy, &files).unwrap();
        let [first, second] = groups.as_slice() else { panic!("{groups:?}") };
        assert_eq!(first.cases, ["secret/a/*"]);
        assert_eq!((first.points, first.scoring), (Some(30.0), Scoring::All));
        assert_eq!((second.points, second.scoring), (Some(70.0), Scoring::Sum));
        assert_eq!(second.needs, ["a"]);
    }

    #[test]
    fn the_best_case_cannot_be_a_groups_score() {
        let files = [("data/secret/a/testdata.yaml", "grader_flags: max")];
        let error = read(Version::Legacy, &files).unwrap_err();
        assert_eq!(error.to_string(), "data/secret/a/ is scored by max, until a case fails");
    }

    #[test]
    fn the_samples_are_a_group_if_another_needs_them() {
        let files = [
            ("data/secret/a/test_group.yaml", "max_score: 40\nrequire_pass: sample"),
            ("data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: secret/a"),
        ];
        let groups = read(Version::Modern, &files).unwrap();
        let names: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
        assert_eq!(names, ["sample", "a", "b"]);
        assert_eq!(groups[2].needs, ["a"]);
    }

    #[test]
    fn groups_may_not_score_over_a_hundred_by_default() {
        let files = [
            ("data/secret/a/test_group.yaml", "max_score: 41"),
            ("data/secret/b/test_group.yaml", "max_score: 60"),
        ];
        assert!(read(Version::Modern, &files).is_err());
    }
}
