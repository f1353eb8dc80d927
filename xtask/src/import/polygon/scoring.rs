//! Turns the points and the groups of a Polygon testset into the groups of a judge table.

use anyhow::{Result, ensure};
use roxmltree::Node;
use xtask_runner::problem::{Group, Scoring};

use super::testset::{Test, points};
use super::xml::{element_with, elements};

/// The groups, in the order of their first tests. An error says why the scoring does not fit.
pub fn groups(testset: Node, tests: &[Test]) -> Result<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    for name in tests.iter().filter_map(Test::group) {
        if !groups.iter().any(|group| group.name == name) {
            groups.push(read_group(testset, tests, name)?);
        }
    }

    let ungrouped: Vec<&Test> = tests.iter().filter(|test| test.group().is_none()).collect();
    if ungrouped.iter().any(|test| test.points.is_some()) {
        let name = if groups.is_empty() { "tests" } else { "ungrouped" };
        groups.push(Group {
            name: name.to_owned(),
            cases: case_names(&ungrouped),
            scoring: Scoring::Sum,
            ..Group::default()
        });
    }
    Ok(groups)
}

fn read_group(testset: Node, tests: &[Test], name: &str) -> Result<Group> {
    let members: Vec<&Test> = tests.iter().filter(|test| test.group() == Some(name)).collect();
    let test_total = members.iter().filter_map(|test| test.points).reduce(|sum, next| sum + next);
    let mut group = Group {
        name: name.to_owned(),
        cases: case_names(&members),
        points: None,
        scoring: if test_total.is_some() { Scoring::Sum } else { Scoring::All },
        needs: Vec::new(),
    };
    let Some(element) = group_element(testset, name) else { return Ok(group) };

    let is_all_or_nothing = element.attribute("points-policy") == Some("complete-group");
    let stated_points = points(element)?.filter(|&points| points > 0.0);
    if let Some(stated_points) = stated_points {
        let test_total = test_total.unwrap_or(0.0);
        let is_sum = (test_total - stated_points).abs() < 1e-6;
        let only_group_has_points = is_all_or_nothing && test_total <= 0.0;
        ensure!(
            is_sum || only_group_has_points,
            "the points of the group {name} are not the sum of its tests'"
        );
    }
    if is_all_or_nothing {
        group.points = stated_points.or(test_total);
        group.scoring = Scoring::All;
    }

    for dependency in elements(element, "dependencies/dependency") {
        let Some(needed) = dependency.attribute("group") else { continue };
        if tests.iter().any(|test| test.group() == Some(needed)) {
            group.needs.push(needed.to_owned());
        } else {
            // A group without tests always passes, so it only has to exist.
            ensure!(
                group_element(testset, needed).is_some(),
                "the group {name} depends on {needed}, which is no group"
            );
        }
    }
    Ok(group)
}

fn group_element<'a>(testset: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    element_with(testset, "groups/group", "name", name)
}

fn case_names(tests: &[&Test]) -> Vec<String> {
    tests.iter().map(|test| test.name.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::super::{testset, xml};
    use super::*;

    /// The groups of a testset that has three tests.
    fn read(tests: &str, described_groups: &str) -> Result<Vec<Group>> {
        let text = format!(
            "<testset>
               <test-count>3</test-count>
               <input-path-pattern>%02d</input-path-pattern>
               <answer-path-pattern>%02d.a</answer-path-pattern>
               <tests>{tests}</tests>
               <groups>{described_groups}</groups>
             </testset>"
        );
        let document = xml::parse(&text)?;
        let root = document.root_element();
        groups(root, &testset::read_tests(root)?)
    }

    const TESTS: &str =
        "<test group='a' points='10'/><test group='b' points='20'/><test group='b' points='30'/>";

    #[test]
    fn a_complete_group_is_all_or_nothing() {
        let described = "<group name='b' points-policy='complete-group'>
                           <dependencies><dependency group='a'/></dependencies>
                         </group>";
        let groups = read(TESTS, described).unwrap();
        assert_eq!(groups[0].scoring, Scoring::Sum);
        assert_eq!(groups[1].scoring, Scoring::All);
        assert_eq!(groups[1].points, Some(50.0));
        assert_eq!(groups[1].cases, ["02", "03"]);
        assert_eq!(groups[1].needs, ["a"]);
    }

    #[test]
    fn the_points_of_a_group_must_be_those_of_its_tests() {
        assert!(read(TESTS, "<group name='b' points='50'/>").is_ok());
        assert!(read(TESTS, "<group name='b' points='60'/>").is_err());
    }

    #[test]
    fn tests_without_a_group_get_one_only_if_they_have_points() {
        assert!(read("<test/>", "").unwrap().is_empty());
        assert_eq!(read("<test points='1'/>", "").unwrap()[0].name, "tests");
    }
}
