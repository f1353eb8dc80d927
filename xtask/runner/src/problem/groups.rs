//! Groups of cases, such as subtasks: what each case is worth, and how the scores add up.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};

use super::cases::{Case, Scope};
use super::max_score::MaxScore;
use super::table::{Group, JudgeTable, Scoring};

/// How a solver did on a case.
#[derive(Clone, Copy, Debug)]
pub struct CaseResult {
    pub is_right: bool,
    pub score: f64,
}

impl CaseResult {
    /// The part of the case's maximum that it has earned, from 0 to 1.
    fn share_of(self, max_score: MaxScore) -> f64 {
        match max_score {
            MaxScore::UpTo(points) if points > 0.0 => self.score / points,
            _ if self.is_right => 1.0,
            _ => 0.0,
        }
    }
}

/// A problem's groups, checked against its cases.
#[derive(Debug, Default)]
pub struct ScoringScheme {
    groups: Vec<Subtask>,
    /// The cases that have scores of their own, which are summed. It is empty if any group is scored.
    ungrouped: Subtask,
    /// If this is false, a failure leaves no total, since any total would look too good.
    failure_scores_zero: bool,
}

/// A group, with the cases and the other groups that it names looked up.
#[derive(Debug, Default)]
struct Subtask {
    group: Group,
    members: Vec<Member>,
    /// The indices of the groups that it needs, and of those that they need in turn.
    needs: BTreeSet<usize>,
}

/// A case in a group.
#[derive(Debug)]
struct Member {
    name: String,
    max_score: MaxScore,
}

/// A score, and the most that it could have been.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Points {
    pub earned: f64,
    pub most: Option<f64>,
}

#[derive(Debug)]
pub struct GroupScore {
    pub name: String,
    /// `None` if the group has no points.
    pub points: Option<Points>,
    /// Whether each of its cases got full marks.
    pub is_whole: bool,
    /// A group that it needs, and in which some case did not get full marks.
    pub lacks: Option<String>,
}

#[derive(Debug)]
pub struct Scores {
    pub groups: Vec<GroupScore>,
    /// `None` if no case has a score, or if one has failed where less is better.
    pub total: Option<Points>,
}

impl ScoringScheme {
    /// Checks the groups of `table`, and gives each case the maximum score that its groups give it.
    pub(super) fn of(table: &JudgeTable, cases: &mut [Case]) -> Result<Self> {
        let groups = &table.scoring.groups;
        let mut indices_by_group = Vec::new();
        for group in groups {
            let indices =
                group.select(cases).with_context(|| format!("the group {:?}", group.name))?;
            let max_score = group.max_score_per_case(indices.len());
            for &index in &indices {
                if cases[index].max_score_in_groups < max_score {
                    cases[index].max_score_in_groups = max_score;
                }
            }
            indices_by_group.push(indices);
        }

        // A case may be in several groups, so its maximum is known only now.
        let mut subtasks = Vec::new();
        for (group_index, indices) in indices_by_group.into_iter().enumerate() {
            subtasks.push(Subtask {
                group: groups[group_index].clone(),
                members: indices.iter().map(|&index| Member::of(&cases[index], table)).collect(),
                needs: needs_of(group_index, groups)?,
            });
        }
        Ok(Self {
            groups: subtasks,
            ungrouped: Subtask::ungrouped(table, cases),
            failure_scores_zero: table.scoring.failure_scores_zero(),
        })
    }

    /// Adds up the marks, which are given by the names of their cases.
    /// Returns `None` if nothing is scored, or if a case that counts has no mark.
    pub fn add_up(&self, marks: &HashMap<&str, CaseResult>) -> Option<Scores> {
        let mut groups = Vec::new();
        for subtask in &self.groups {
            groups.push(subtask.score(marks)?);
        }
        self.apply_needs(&mut groups);

        let ungrouped = self.ungrouped.score(marks)?;
        let all_scores = groups.iter().chain([&ungrouped]);
        let total = all_scores.filter_map(|score| score.points).reduce(Points::plus);
        if total.is_none() && groups.is_empty() {
            return None;
        }

        if !self.failure_scores_zero && marks.values().any(|mark| !mark.is_right) {
            for group in &mut groups {
                if !group.is_whole || group.lacks.is_some() {
                    group.points = None;
                }
            }
            return Some(Scores { groups, total: None });
        }
        Some(Scores { groups, total })
    }

    /// Takes the points from each group that needs one which did not get full marks.
    fn apply_needs(&self, scores: &mut [GroupScore]) {
        for (index, subtask) in self.groups.iter().enumerate() {
            let failed = subtask.needs.iter().find(|&&needed| !scores[needed].is_whole);
            let Some(&failed) = failed else { continue };
            scores[index].lacks = Some(scores[failed].name.clone());
            if let Some(points) = &mut scores[index].points {
                points.earned = 0.0;
            }
        }
    }
}

impl Points {
    fn share_of(most: f64, share: f64) -> Self {
        Self { earned: most * share, most: Some(most) }
    }

    fn plus(self, other: Self) -> Self {
        let most = match (self.most, other.most) {
            (Some(most), Some(other_most)) => Some(most + other_most),
            _ => None,
        };
        Self { earned: self.earned + other.earned, most }
    }
}

impl Member {
    fn of(case: &Case, table: &JudgeTable) -> Self {
        Self { name: case.name.clone(), max_score: case.max_score(table) }
    }
}

impl Group {
    /// The indices of its cases. Only a case that a judge could pose can be in a group.
    fn select(&self, cases: &[Case]) -> Result<BTreeSet<usize>> {
        ensure!(!self.cases.is_empty(), "it lists no cases; give it `cases` in the judge table");
        ensure!(self.points.is_none_or(|points| points >= 0.0), "its points are negative");

        let mut indices = BTreeSet::new();
        for pattern in &self.cases {
            let glob = glob::Pattern::new(pattern).with_context(|| format!("{pattern:?}"))?;
            let mut has_match = false;
            for (index, case) in cases.iter().enumerate() {
                if case.scope == Scope::Judged && glob.matches(&case.name) {
                    indices.insert(index);
                    has_match = true;
                }
            }
            ensure!(
                has_match,
                "{pattern:?} matches no case that a judge could pose; \
                 correct `cases` in the judge table (beyond/ and refused/ do not count)"
            );
        }
        Ok(indices)
    }

    fn max_score_per_case(&self, case_count: usize) -> MaxScore {
        match (self.scoring, self.points) {
            (Scoring::All, None) => MaxScore::Nothing,
            (Scoring::All, Some(_)) => MaxScore::PassOrFail,
            (Scoring::Sum, Some(points)) => MaxScore::UpTo(points / case_count as f64),
            (Scoring::Min, Some(points)) => MaxScore::UpTo(points),
            (Scoring::Sum | Scoring::Min, None) => MaxScore::Open,
        }
    }
}

/// The indices of all groups that the one at `start` needs, directly or through others.
fn needs_of(start: usize, groups: &[Group]) -> Result<BTreeSet<usize>> {
    let own_name = &groups[start].name;
    let index_of = |name: &str| groups.iter().position(|group| group.name == name);
    ensure!(
        index_of(own_name) == Some(start),
        "two groups are named {own_name:?}; rename one in the judge table"
    );

    let mut needs = BTreeSet::new();
    let mut pending = vec![&groups[start]];
    while let Some(group) = pending.pop() {
        let name = &group.name;
        for needed in &group.needs {
            let index = index_of(needed).with_context(|| {
                format!("the group {name:?} needs {needed:?}, which is no group; correct `needs` in the judge table")
            })?;
            ensure!(
                index != start,
                "needs is circular: {name:?} needs {own_name:?}, and so itself; correct `needs` in the judge table"
            );
            if needs.insert(index) {
                pending.push(&groups[index]);
            }
        }
    }
    Ok(needs)
}

impl Subtask {
    /// A nameless group that sums the scores of single cases, for a problem with no scored group.
    fn ungrouped(table: &JudgeTable, cases: &[Case]) -> Self {
        let mut members = Vec::new();
        if !table.scoring.has_scored_groups() {
            for case in cases {
                if case.scope == Scope::Judged && case.max_score(table) != MaxScore::Nothing {
                    members.push(Member::of(case, table));
                }
            }
        }
        let group = Group { scoring: Scoring::Sum, ..Group::default() };
        Self { group, members, needs: BTreeSet::new() }
    }

    /// What it earns if all that it needs has passed. Returns `None` if one of its cases has no mark.
    fn score(&self, marks: &HashMap<&str, CaseResult>) -> Option<GroupScore> {
        let mut scores = Vec::new();
        let mut shares = Vec::new();
        for member in &self.members {
            let mark = marks.get(member.name.as_str())?;
            scores.push(mark.score);
            shares.push(mark.share_of(member.max_score));
        }

        let is_whole = shares.iter().all(|&share| share >= 1.0);
        let points = match self.group.points {
            Some(most) => {
                let share = match self.group.scoring {
                    Scoring::All => Some(if is_whole { 1.0 } else { 0.0 }),
                    Scoring::Sum => Some(shares.iter().sum::<f64>() / shares.len() as f64),
                    Scoring::Min => shares.into_iter().reduce(f64::min),
                };
                share.map(|share| Points::share_of(most, share))
            }
            None => self.points_from_cases(scores),
        };
        Some(GroupScore { name: self.group.name.clone(), points, is_whole, lacks: None })
    }

    /// The points of a group that has no `points` key, from the `scores` of its cases.
    fn points_from_cases(&self, scores: Vec<f64>) -> Option<Points> {
        let maximums = self.members.iter().map(|member| member.max_score.points());
        match self.group.scoring {
            Scoring::All => None,
            Scoring::Sum => {
                let earned = scores.into_iter().reduce(|sum, score| sum + score)?;
                // The sum has no maximum if any one case has none.
                Some(Points { earned, most: maximums.sum() })
            }
            Scoring::Min => {
                let earned = scores.into_iter().reduce(f64::min)?;
                Some(Points { earned, most: maximums.flatten().reduce(f64::min) })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::cases::Source;
    use crate::problem::table::Layer;

    const WRONG: CaseResult = CaseResult { is_right: false, score: 0.0 };

    fn right(score: f64) -> CaseResult {
        CaseResult { is_right: true, score }
    }

    fn out_of(earned: f64, most: f64) -> Option<Points> {
        Some(Points { earned, most: Some(most) })
    }

    /// The scheme of a problem with the cases `a1`, `a2`, `b1` and `beyond/c1`.
    fn scheme(toml: &str) -> Result<ScoringScheme> {
        let table = JudgeTable::of(Layer::parse(&toml_edit::de::from_str(toml)?)?)?;
        let mut cases = ["a1", "a2", "b1", "beyond/c1"].map(|name| {
            Case::new(name.into(), Source::Inline { input: String::new(), answer: None })
        });
        ScoringScheme::of(&table, &mut cases)
    }

    fn scores(toml: &str, [a1, a2, b1]: [CaseResult; 3]) -> Option<Scores> {
        scheme(toml).unwrap().add_up(&HashMap::from([("a1", a1), ("a2", a2), ("b1", b1)]))
    }

    fn total(toml: &str, marks: [CaseResult; 3]) -> Option<Points> {
        scores(toml, marks).unwrap().total
    }

    #[test]
    fn a_group_is_all_or_nothing_by_default() {
        let toml = "groups = [
            { name = 'a', cases = ['a*'], points = 30 },
            { name = 'b', cases = ['b*'], points = 70 },
        ]";
        assert_eq!(total(toml, [right(0.0); 3]), out_of(100.0, 100.0));
        assert_eq!(total(toml, [right(0.0), WRONG, right(0.0)]), out_of(70.0, 100.0));
    }

    #[test]
    fn sum_shares_the_points_and_min_takes_the_worst_case() {
        let sum = "groups = [{ name = 'a', cases = ['a*'], points = 40, scoring = 'sum' }]";
        assert_eq!(total(sum, [right(20.0), right(5.0), WRONG]), out_of(25.0, 40.0));

        let min = "groups = [{ name = 'a', cases = ['a*'], points = 40, scoring = 'min' }]";
        assert_eq!(total(min, [right(40.0), right(10.0), WRONG]), out_of(10.0, 40.0));
    }

    #[test]
    fn a_failure_costs_every_group_that_needs_it_even_through_another() {
        let toml = "groups = [
            { name = 'x', cases = ['a1'], points = 1 },
            { name = 'y', cases = ['a2'], points = 2, needs = ['x'] },
            { name = 'z', cases = ['b1'], points = 4, needs = ['y'] },
        ]";
        let scores = scores(toml, [WRONG, right(0.0), right(0.0)]).unwrap();
        assert_eq!(scores.total, out_of(0.0, 7.0));
        assert!(scores.groups[2].is_whole);
        assert_eq!(scores.groups[2].lacks.as_deref(), Some("x"));
    }

    #[test]
    fn without_groups_the_judged_cases_are_summed() {
        assert_eq!(total("points = 10", [right(10.0), right(4.0), WRONG]), out_of(14.0, 30.0));
        assert!(scores("", [right(0.0); 3]).is_none());
    }

    #[test]
    fn a_failure_leaves_no_total_where_less_is_better() {
        let marks = [right(3.0), right(4.0), WRONG];
        assert_eq!(total("objective = 'max'", marks), Some(Points { earned: 7.0, most: None }));
        assert_eq!(total("objective = 'min'", marks), None);
    }

    #[test]
    fn a_run_of_only_some_cases_has_no_score() {
        let marks = HashMap::from([("a1", right(10.0))]);
        assert!(scheme("points = 10").unwrap().add_up(&marks).is_none());
    }

    #[test]
    fn a_mistake_in_the_groups_is_named() {
        for (groups, words) in [
            ("{ name = 'x', cases = [] }", "it lists no cases"),
            ("{ name = 'x', cases = ['beyond/*'] }", "matches no case"),
            ("{ name = 'x', cases = ['a1'], points = -1 }", "negative"),
            ("{ name = 'x', cases = ['a1'], needs = ['y'] }", "which is no group"),
            ("{ name = 'x', cases = ['a1'], needs = ['x'] }", "circular"),
            ("{ name = 'x', cases = ['a1'] }, { name = 'x', cases = ['a2'] }", "two groups"),
        ] {
            let error = scheme(&format!("groups = [{groups}]")).unwrap_err();
            assert!(format!("{error:#}").contains(words), "{error:#}");
        }
    }
}
