//! The kept runs of an open-ended problem. Each is a file of its own, which nothing changes again.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xtask_support::{files, text, walk};

use crate::problem::Objective;

/// A solver's scores on a set of cases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// The number in its file's name, or 0 while it has no file.
    #[serde(skip)]
    pub number: u32,
    pub time: String,
    pub note: Option<String>,
    pub commit: Option<String>,
    /// A digest of the helpers that scored it. The runs of earlier releases have none.
    pub checker: Option<String>,
    /// `None` if a case has failed where less is better.
    pub total: Option<f64>,
    pub cases: BTreeMap<String, CaseScore>,
}

impl Run {
    pub fn number_if_kept(&self) -> Option<u32> {
        if self.number == 0 { None } else { Some(self.number) }
    }

    pub fn failures(&self) -> usize {
        self.cases.values().filter(|case| case.score.is_none()).count()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseScore {
    /// The start of the input's SHA-256. Runs are compared by it, since a name may come to mean another input.
    pub input: String,
    /// `None` for a failure.
    pub score: Option<f64>,
}

#[derive(Debug)]
pub struct History {
    folder: PathBuf,
    objective: Objective,
    /// The digest of the helpers as they are now.
    checker: Option<String>,
    /// Oldest first.
    pub runs: Vec<Run>,
    /// The best score that any rated run has on each input.
    bests: HashMap<String, f64>,
}

impl History {
    /// `checker` is the digest of today's scoring helpers.
    pub fn read(folder: &Path, objective: Objective, checker: Option<String>) -> Result<Self> {
        let mut runs = Vec::new();
        for file in walk::files(folder)? {
            let Some(stem) = file.name.strip_suffix(".json") else { continue };
            let Ok(number) = stem.parse() else { continue };
            // A damaged file is an error, since without it the runs would be rated against the wrong bests.
            let json = files::read_text(&file.path)?;
            let run: Run = serde_json::from_slice(&json).with_context(|| {
                format!("{} is damaged; mend or delete it", text::display_path(&file.path))
            })?;
            runs.push(Run { number, ..run });
        }
        Ok(Self::of(runs, folder, objective, checker))
    }

    fn of(
        mut runs: Vec<Run>,
        folder: &Path,
        objective: Objective,
        checker: Option<String>,
    ) -> Self {
        runs.sort_by_key(|run| run.number);

        // A run with no digest is taken to have had the checker of the next run that has one.
        let mut next_checker = checker.clone();
        for run in runs.iter_mut().rev() {
            if run.checker.is_none() {
                run.checker = next_checker;
            }
            next_checker = run.checker.clone();
        }

        let mut history = Self {
            folder: folder.to_owned(),
            objective,
            checker,
            runs: Vec::new(),
            bests: HashMap::new(),
        };
        for run in runs {
            history.add(run);
        }
        history
    }

    /// Whether the run was scored by today's helpers, so that it can be rated with today's runs.
    pub fn is_rated(&self, run: &Run) -> bool {
        run.checker == self.checker
    }

    /// A run's total, unless a failure would make that look too good.
    pub fn total(&self, run: &Run) -> Option<f64> {
        if self.objective == Objective::Min && run.failures() > 0 { None } else { run.total }
    }

    fn add(&mut self, run: Run) {
        if self.is_rated(&run) {
            self.update_bests(&run);
        }
        self.runs.push(run);
    }

    fn update_bests(&mut self, run: &Run) {
        for CaseScore { input, score } in run.cases.values() {
            let Some(score) = *score else { continue };
            if self.is_better(Some(score), self.best(input)) {
                self.bests.insert(input.clone(), score);
            }
        }
    }

    /// Writes the run under the next number that no other has taken, even one that ends at the same time.
    pub fn keep(&mut self, run: &mut Run) -> Result<()> {
        let content = serde_json::to_string_pretty(&run)? + "\n";
        let mut number = self.runs.last().map_or(1, |last| last.number + 1);
        while !files::write_new(&self.path_of(number), content.as_bytes())? {
            number += 1;
        }
        run.number = number;
        self.add(run.clone());
        Ok(())
    }

    /// The index in `runs` of the run with this number, or else of the newest with this note.
    pub fn find(&self, name: &str) -> Result<usize> {
        let by_number = self.runs.iter().position(|run| name.parse() == Ok(run.number));
        let by_note = self.runs.iter().rposition(|run| run.note.as_deref() == Some(name));
        let index = by_number
            .or(by_note)
            .with_context(|| format!("no run has the number or the note {name:?}; see --list"))?;

        let run = &self.runs[index];
        ensure!(
            self.is_rated(run),
            "run {} was scored by another checker, so it cannot be compared; give --against another run from --list",
            run.number
        );
        Ok(index)
    }

    fn path_of(&self, number: u32) -> PathBuf {
        self.folder.join(format!("{number:04}.json"))
    }

    pub fn best(&self, input: &str) -> Option<f64> {
        self.bests.get(input).copied()
    }

    /// Any score is better than a failure, which is `None`.
    pub fn is_better(&self, score: Option<f64>, other: Option<f64>) -> bool {
        let Some(score) = score else { return false };
        let Some(other) = other else { return true };
        match self.objective {
            Objective::Min => score < other,
            Objective::Max => score > other,
        }
    }

    /// A case's score as a percentage of the best. A failure has 0, and a run that is not kept may
    /// have over 100.
    pub fn percentage(&self, case: &CaseScore) -> f64 {
        let Some(score) = case.score else { return 0.0 };
        let best = self.best(&case.input).unwrap_or(score);
        match self.objective {
            Objective::Min => percent(best, score),
            Objective::Max => percent(score, best),
        }
    }

    /// The mean percentage of a run's cases, if it is rated.
    pub fn mean_percentage(&self, run: &Run) -> Option<f64> {
        if !self.is_rated(run) {
            return None;
        }
        let sum: f64 = run.cases.values().map(|case| self.percentage(case)).sum();
        Some(sum / run.cases.len().max(1) as f64)
    }
}

fn percent(part: f64, whole: f64) -> f64 {
    if part == whole || whole == 0.0 { 100.0 } else { 100.0 * part / whole }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A run on the inputs `a` and `b`.
    fn run(number: u32, checker: Option<&str>, scores: [Option<f64>; 2]) -> Run {
        let mut cases = BTreeMap::new();
        for (name, score) in ["a", "b"].into_iter().zip(scores) {
            cases.insert(name.to_owned(), CaseScore { input: name.to_owned(), score });
        }
        let total = Some(scores.iter().flatten().sum());
        let checker = checker.map(str::to_owned);
        Run {
            number,
            time: String::new(),
            note: Some("greedy".to_owned()),
            commit: None,
            checker,
            total,
            cases,
        }
    }

    fn history(objective: Objective) -> History {
        let runs = vec![
            run(4, Some("new"), [Some(40.0), None]),
            run(1, None, [Some(999.0), Some(1.0)]),
            run(2, Some("old"), [Some(999.0), Some(1.0)]),
            run(3, None, [Some(10.0), Some(8.0)]),
        ];
        History::of(runs, Path::new("scores"), objective, Some("new".to_owned()))
    }

    fn ratings(history: &History) -> Vec<Option<f64>> {
        history.runs.iter().map(|run| history.mean_percentage(run)).collect()
    }

    #[test]
    fn only_runs_of_todays_checker_are_rated_and_set_bests() {
        let history = history(Objective::Max);
        assert_eq!(history.best("a"), Some(40.0));
        assert_eq!(ratings(&history), [None, None, Some(62.5), Some(50.0)]);
        assert_eq!(history.total(&history.runs[3]), Some(40.0));
    }

    #[test]
    fn where_less_is_better_a_failure_leaves_no_total() {
        let history = history(Objective::Min);
        assert_eq!(history.best("a"), Some(10.0));
        assert_eq!(ratings(&history), [None, None, Some(100.0), Some(12.5)]);
        assert_eq!(history.total(&history.runs[3]), None);
    }

    #[test]
    fn a_run_is_found_by_its_number_or_its_note() {
        let history = history(Objective::Max);
        assert_eq!(history.find("3").unwrap(), 2);
        assert_eq!(history.find("greedy").unwrap(), 3);
        assert!(history.find("2").is_err());
        assert!(history.find("9").is_err());
    }
}
