//! Groups of cases, such as subtasks: what each case is worth, and how the scores add up.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};

use super::cases::{Case, Scope};
use super::max_score::MaxScore;
use super::table::{Group, JudgeTable, Scoring};

/// How a solver did on a case.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub is_right: bool,
    pub score: f64,
}

impl Mark {
    /// The part of the case's worth that it has earned, from 0 to 1.
    fn share(self, worth: MaxScore) -> f64 {
        match worth {
            MaxScore::UpTo(points) if points > 0.0 => self.score / points,
            _ => u8::from(self.is_right).into(),
        }
    }
}

/// A problem's groups, checked against its cases.
#[derive(Debug, Default)]
pub struct Scheme {
    groups: Vec<Subtask>,
    /// Where no group has a score, the cases that do.
    loose: Subtask,
    /// If not, a failure leaves no total, since any would look too good.
    failure_scores_zero: bool,
}

#[derive(Debug, Default)]
struct Subtask {
    group: Group,
    members: Vec<(String, MaxScore)>,
    /// The places of the groups that it needs, and of those that they need in turn.
    needs: BTreeSet<usize>,
}

/// A score, and the most that it could have been.
#[derive(Clone, Copy, Debug)]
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
    /// A group that it needs, and that did not pass whole.
    pub lacks: Option<String>,
}

#[derive(Debug)]
pub struct Scores {
    pub groups: Vec<GroupScore>,
    /// `None` if no case has a score, or if one has failed where less is better.
    pub total: Option<Points>,
}

impl Scheme {
    /// Also tells each case of a group its worth.
    pub(super) fn of(table: &JudgeTable, cases: &mut [Case]) -> Result<Self> {
        let mut cases = Vec::from_iter(cases.iter_mut().filter(|it| it.scope == Scope::Judged));
        let places = table.scoring.groups.iter().map(|group| {
            group.select(&cases).with_context(|| format!("the group {:?}", group.name))
        });
        let places = places.collect::<Result<Vec<_>>>()?;
        for (group, places) in table.scoring.groups.iter().zip(&places) {
            for &place in places {
                let (case, worth) = (&mut cases[place], group.worth_of_one_in(places.len()));
                if case.worth_in_groups < worth {
                    case.worth_in_groups = worth;
                }
            }
        }
        let member = |case: &Case| (case.name.clone(), case.worth(table));
        let mut scheme =
            Self { failure_scores_zero: table.scoring.failure_scores_zero(), ..Self::default() };
        for (place, (group, places)) in table.scoring.groups.iter().zip(places).enumerate() {
            let members = places.into_iter().map(|it| member(cases[it])).collect();
            let needs = needs_of(place, &table.scoring.groups)?;
            scheme.groups.push(Subtask { group: group.clone(), members, needs });
        }
        let loose =
            cases.iter().filter(|_| !table.scoring.has_scored_groups()).map(|it| member(it));
        scheme.loose.members = loose.filter(|&(_, worth)| worth != MaxScore::Nothing).collect();
        scheme.loose.group.scoring = Scoring::Sum;
        Ok(scheme)
    }

    /// `None` if nothing is scored, or if a case that counts has no mark.
    pub fn add_up(&self, marks: &HashMap<&str, Mark>) -> Option<Scores> {
        let own = self.groups.iter().map(|it| it.score(marks)).collect::<Option<Vec<_>>>()?;
        let with_needs = |(subtask, score): (&Subtask, &GroupScore)| {
            let lacks = subtask.needs.iter().map(|&it| &own[it]).find(|it| !it.is_whole);
            let forfeit = |it| if lacks.is_some() { Points { earned: 0.0, ..it } } else { it };
            GroupScore {
                name: score.name.clone(),
                points: score.points.map(forfeit),
                is_whole: score.is_whole,
                lacks: lacks.map(|it| it.name.clone()),
            }
        };
        let mut groups = Vec::from_iter(self.groups.iter().zip(&own).map(with_needs));
        let parts = groups.iter().map(|it| it.points).chain([self.loose.score(marks)?.points]);
        let total = parts.flatten().reduce(|a, b| Points {
            earned: a.earned + b.earned,
            most: a.most.zip(b.most).map(|(a, b)| a + b),
        });
        if total.is_none() && groups.is_empty() {
            return None;
        }
        if !self.failure_scores_zero && marks.values().any(|mark| !mark.is_right) {
            for group in groups.iter_mut().filter(|group| !group.is_whole || group.lacks.is_some())
            {
                group.points = None;
            }
            return Some(Scores { groups, total: None });
        }
        Some(Scores { groups, total })
    }
}

impl Group {
    /// The places of its cases.
    fn select(&self, cases: &[&mut Case]) -> Result<BTreeSet<usize>> {
        ensure!(!self.cases.is_empty(), "it lists no cases");
        ensure!(self.points.is_none_or(|it| it >= 0.0), "its points are negative");
        let mut places = BTreeSet::new();
        for pattern in &self.cases {
            let glob = glob::Pattern::new(pattern).with_context(|| format!("{pattern:?}"))?;
            let mut found = (0..cases.len()).filter(|&it| glob.matches(&cases[it].name)).peekable();
            ensure!(found.peek().is_some(), "{pattern:?} matches no case that a judge could pose");
            places.extend(found);
        }
        Ok(places)
    }

    fn worth_of_one_in(&self, count: usize) -> MaxScore {
        match (self.scoring, self.points) {
            (Scoring::All, None) => MaxScore::Nothing,
            (Scoring::All, Some(_)) => MaxScore::Whole,
            (Scoring::Sum, Some(points)) => MaxScore::UpTo(points / count as f64),
            (Scoring::Min, Some(points)) => MaxScore::UpTo(points),
            (Scoring::Sum | Scoring::Min, None) => MaxScore::Open,
        }
    }
}

fn needs_of(start: usize, groups: &[Group]) -> Result<BTreeSet<usize>> {
    let own = &groups[start].name;
    let place_of = |name: &str| groups.iter().position(|it| it.name == name);
    ensure!(place_of(own) == Some(start), "two groups are named {own:?}");
    let (mut needs, mut waiting) = (BTreeSet::new(), vec![&groups[start]]);
    while let Some(Group { name, needs: direct, .. }) = waiting.pop() {
        for needed in direct {
            let place = place_of(needed).with_context(|| {
                format!("the group {name:?} needs {needed:?}, which is no group")
            })?;
            ensure!(place != start, "needs is circular: {name:?} needs {own:?}, and so itself");
            if needs.insert(place) {
                waiting.push(&groups[place]);
            }
        }
    }
    Ok(needs)
}

impl Subtask {
    /// What it earns if all that it needs has passed.
    fn score(&self, marks: &HashMap<&str, Mark>) -> Option<GroupScore> {
        let marked = self.members.iter().map(|(name, worth)| Some((*marks.get(&**name)?, *worth)));
        let marked = marked.collect::<Option<Vec<_>>>()?;
        let shares = || marked.iter().map(|&(mark, worth)| mark.share(worth));
        let scores = || marked.iter().map(|(mark, _)| mark.score);
        let worths = || marked.iter().map(|(_, worth)| worth.points());
        let is_whole = shares().all(|it| it >= 1.0);
        let out_of = |most: f64, share: f64| Points { earned: most * share, most: Some(most) };
        let points = match (self.group.scoring, self.group.points) {
            (Scoring::All, most) => most.map(|most| out_of(most, u8::from(is_whole).into())),
            (Scoring::Sum, Some(most)) => {
                Some(out_of(most, shares().sum::<f64>() / marked.len() as f64))
            }
            (Scoring::Min, Some(most)) => shares().reduce(f64::min).map(|it| out_of(most, it)),
            (Scoring::Sum, None) => {
                scores().reduce(|a, b| a + b).map(|earned| Points { earned, most: worths().sum() })
            }
            (Scoring::Min, None) => {
                let most = worths().flatten().reduce(f64::min);
                scores().reduce(f64::min).map(|earned| Points { earned, most })
            }
        };
        Some(GroupScore { name: self.group.name.clone(), points, is_whole, lacks: None })
    }
}
