//! Scoring in the legacy format, where each folder combines the scores of what is in it.

use anyhow::{Result, bail, ensure};
use xtask_runner::problem::{Group, Scoring, yaml};

use super::test_data::{TestData, group_of, is_folder, score_at};
use crate::import::kattis::flags::words_at;

/// Past this many, a chain of groups that each need the one before is too long for a manifest.
const MAX_CHAIN_LENGTH: usize = 200;

/// Whether the output validator writes a score for each case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValidatorScores {
    Never,
    Perhaps,
    Always,
}

/// The groups that stand for one folder or one case.
#[derive(Debug)]
struct Subtree {
    groups: Vec<Group>,
    /// Whether it is accepted exactly if all its groups pass in full. Only then can `needs` express
    /// "run this if that was accepted".
    is_strict: bool,
}

/// How a folder combines the scores of its children.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Aggregation {
    Sum,
    Average,
    Min,
    Max,
}

impl Aggregation {
    const ALL: [Self; 4] = [Self::Sum, Self::Average, Self::Min, Self::Max];

    fn flag(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Average => "avg",
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    fn from_flag(flag: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|aggregation| aggregation.flag() == flag)
    }
}

/// What a folder's settings say about scoring.
#[derive(Debug)]
struct Grading {
    flags: Vec<String>,
    aggregation: Aggregation,
    stops_at_failure: bool,
    /// What an accepted case scores, or `None` if only the validator decides that.
    accept_score: Option<f64>,
    /// Whether an accepted case may get only a part of the score.
    has_partial_scores: bool,
}

impl Grading {
    fn read(folder: &str, settings: &yaml::Map, scores: ValidatorScores) -> Result<Self> {
        ensure!(words_at(settings, "grading") != ["custom"], "data/{folder} has a custom grader");
        let reject_score = score_at(settings, "reject_score")?.unwrap_or(0.0);
        ensure!(reject_score == 0.0, "data/{folder} has a reject_score");

        let range = words_at(settings, "range");
        let lowest = range.first().and_then(|word| word.parse::<f64>().ok());
        let highest = range.get(1).and_then(|word| word.parse::<f64>().ok());
        let may_be_negative = lowest.is_some_and(|score| score < 0.0 && score.is_finite());
        ensure!(
            scores == ValidatorScores::Never || !may_be_negative,
            "data/{folder} has scores below 0"
        );

        let accept_score = match scores {
            // A range is only a bound, which need not be reached. So it tells the score only if it is 0.
            ValidatorScores::Always => highest.filter(|&score| score == 0.0),
            _ => Some(score_at(settings, "accept_score")?.unwrap_or(1.0)),
        };

        let flags = words_at(settings, "grader_flags");
        let last_aggregation = flags.iter().rev().find_map(|flag| Aggregation::from_flag(flag));
        Ok(Self {
            flags,
            aggregation: last_aggregation.unwrap_or(Aggregation::Sum),
            stops_at_failure: words_at(settings, "on_reject") != ["continue"],
            accept_score,
            has_partial_scores: scores != ValidatorScores::Never && accept_score != Some(0.0),
        })
    }

    fn has_flag(&self, wanted: &str) -> bool {
        self.flags.iter().any(|flag| flag == wanted)
    }

    /// One group that scores as much as its worst case.
    fn worst_case_group(&self, path: &str) -> Subtree {
        let points = self.accept_score.filter(|&score| score > 0.0);
        let scoring = if self.has_partial_scores { Scoring::Min } else { Scoring::All };
        self.subtree_of(group_of(path, points, scoring))
    }

    /// One group whose cases share `points`.
    fn sum_group(&self, folder: &str, points: Option<f64>) -> Subtree {
        self.subtree_of(group_of(folder, points, Scoring::Sum))
    }

    fn subtree_of(&self, group: Group) -> Subtree {
        let is_strict = !self.has_partial_scores || self.accept_score.is_none();
        Subtree { groups: vec![group], is_strict }
    }

    /// The one group that can stand for a folder of nothing but cases, if there is such a group.
    fn single_group(&self, folder: &str, case_count: usize) -> Option<Subtree> {
        let is_worth_nothing = self.accept_score == Some(0.0);
        if self.aggregation == Aggregation::Min || case_count == 1 || is_worth_nothing {
            return Some(self.worst_case_group(folder));
        }
        if self.stops_at_failure {
            return None;
        }
        match (self.aggregation, self.accept_score) {
            (Aggregation::Sum, score) => {
                let total = score.map(|score| score * case_count as f64);
                Some(self.sum_group(folder, total))
            }
            (Aggregation::Average, Some(score)) => Some(self.sum_group(folder, Some(score))),
            _ => None,
        }
    }
}

pub fn groups(data: &mut TestData, scores: ValidatorScores) -> Result<Vec<Group>> {
    Ok(read_folder(data, "", scores)?.groups)
}

fn read_folder(data: &mut TestData, folder: &str, scores: ValidatorScores) -> Result<Subtree> {
    let grading = Grading::read(folder, &data.settings(folder)?, scores)?;
    let mut children = data.children(folder);
    if grading.has_flag("ignore_sample") {
        children.retain(|child| child != "sample/");
    }

    let has_only_cases = !children.iter().any(|child| is_folder(child));
    let mut subtree =
        if has_only_cases && let Some(subtree) = grading.single_group(folder, children.len()) {
            subtree
        } else {
            add_up_children(data, folder, &children, &grading, scores)?
        };

    let accepts_any = grading.has_flag("accept_if_any_accepted") && children.len() > 1;
    if accepts_any || grading.has_flag("always_accept") {
        subtree.is_strict = false;
    }
    Ok(subtree)
}

/// Gives each child groups of its own. A judge table adds up its groups, so the folder must do so too.
fn add_up_children(
    data: &mut TestData,
    folder: &str,
    children: &[String],
    grading: &Grading,
    scores: ValidatorScores,
) -> Result<Subtree> {
    if grading.aggregation != Aggregation::Sum && children.len() != 1 {
        let until = if grading.stops_at_failure { ", until a case fails" } else { "" };
        bail!("data/{folder} is scored by {}{until}", grading.aggregation.flag());
    }
    ensure!(
        !grading.stops_at_failure || children.len() <= MAX_CHAIN_LENGTH,
        "data/{folder} adds up over {MAX_CHAIN_LENGTH} cases until one fails"
    );

    let mut subtrees = Vec::new();
    for child in children {
        if is_folder(child) {
            subtrees.push(read_folder(data, child, scores)?);
        } else {
            subtrees.push(grading.worst_case_group(child));
        }
    }
    if grading.stops_at_failure {
        let mut all_but_last = subtrees.iter().rev().skip(1);
        ensure!(
            all_but_last.all(|subtree| subtree.is_strict),
            "data/{folder} stops at a group that may be accepted in part"
        );
        chain(&mut subtrees);
    }

    let is_strict = subtrees.iter().all(|subtree| subtree.is_strict);
    let groups = subtrees.into_iter().flat_map(|subtree| subtree.groups).collect();
    Ok(Subtree { groups, is_strict })
}

/// Makes each subtree need the one before it.
fn chain(subtrees: &mut [Subtree]) {
    let mut previous_names = Vec::new();
    for subtree in subtrees {
        for group in &mut subtree.groups {
            // A group that needs another in its own subtree inherits the need through that one.
            if group.needs.is_empty() {
                group.needs = previous_names.clone();
            }
        }
        previous_names = subtree.groups.iter().map(|group| group.name.clone()).collect();
    }
}
