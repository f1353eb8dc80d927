//! The points and groups of a Polygon testset.

use anyhow::{Context, Result, ensure};
use roxmltree::Node;
use xtask_runner::problem::{Group, Scoring};

use super::parts::Test;
use super::xml::at;

pub fn points(node: Node) -> Result<Option<f64>> {
    let read = |text: &str| {
        let points = text.trim().parse().ok().filter(|&it: &f64| it >= 0.0 && it.is_finite());
        points.with_context(|| format!("points=\"{text}\" is not a number from 0 up"))
    };
    node.attribute("points").map(read).transpose()
}

pub fn groups(testset: Node, tests: &[Test]) -> Result<Vec<Group>> {
    let described = |name: &str| {
        at(testset, "groups/group").into_iter().find(|it| it.attribute("name") == Some(name))
    };
    let mut groups: Vec<Group> = Vec::new();
    for name in tests.iter().filter_map(Test::group) {
        if groups.iter().any(|it| it.name == name) {
            continue;
        }
        let members = || tests.iter().filter(|it| it.group() == Some(name));
        let own = described(name);
        let sum = members().filter_map(|it| it.points).reduce(|a, b| a + b);
        let stated = own.map(points).transpose()?.flatten().filter(|&it| it > 0.0);
        let is_complete =
            own.is_some_and(|it| it.attribute("points-policy") == Some("complete-group"));
        let agree = |stated: f64| {
            (sum.unwrap_or(0.0) - stated).abs() < 1e-6 || is_complete && sum <= Some(0.0)
        };
        ensure!(
            stated.is_none_or(agree),
            "the points of the group {name} are not the sum of its tests'"
        );
        let (points, scoring) = match sum {
            _ if is_complete => (stated.or(sum), Scoring::All),
            Some(_) => (None, Scoring::Sum),
            None => (None, Scoring::All),
        };
        let mut needs = Vec::new();
        for needed in own
            .iter()
            .flat_map(|&it| at(it, "dependencies/dependency"))
            .filter_map(|it| it.attribute("group"))
        {
            let has_tests = tests.iter().any(|it| it.group() == Some(needed));
            ensure!(
                has_tests || described(needed).is_some(),
                "the group {name} depends on {needed}, which is no group"
            );
            needs.extend(has_tests.then(|| needed.to_owned()));
        }
        groups.push(Group {
            name: name.to_owned(),
            cases: members().map(|it| it.name.clone()).collect(),
            points,
            scoring,
            needs,
        });
    }
    let others = Vec::from_iter(tests.iter().filter(|it| it.group().is_none()));
    if others.iter().any(|it| it.points.is_some()) {
        let name = if groups.is_empty() { "tests" } else { "ungrouped" }.to_owned();
        let cases = others.iter().map(|it| it.name.clone()).collect();
        groups.push(Group { name, cases, scoring: Scoring::Sum, ..Group::default() });
    }
    Ok(groups)
}
