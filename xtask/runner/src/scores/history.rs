//! The kept runs of an open-ended problem. Each is a file of its own, which nothing changes again.

use std::collections::BTreeMap;
use std::collections::HashMap;
use std::path::Path;
use std::path::PathBuf;

use anyhow::Context;
use anyhow::Result;
use anyhow::ensure;
use serde::Deserialize;
use serde::Serialize;
use xtask_support::files;
use xtask_support::text;
use xtask_support::walk;

use crate::problem::Objective;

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
        self.cases.values().filter(|entry| entry.score.is_none()).count()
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
    pub fn read(folder: &Path, objective: Objective, checker: Option<String>) -> Result<Self> {
        let mut runs = Vec::new();
        for entry in walk::files(folder)? {
            let Some(Ok(number)) = entry.name.strip_suffix(".json").map(str::parse) else {
                continue;
            };
            // To leave it out would be to rate against the wrong bests.
            let run: Run =
                serde_json::from_slice(&files::read_text(&entry.path)?).with_context(|| {
                    format!("{} is damaged; mend or delete it", text::short(&entry.path))
                })?;
            runs.push(Run { number, ..run });
        }
        runs.sort_by_key(|run| run.number);

        // A run with no digest is taken to have had the checker of the next run that has one.
        let mut next_checker = checker.clone();
        for run in runs.iter_mut().rev() {
            run.checker = run.checker.take().or(next_checker);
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
        Ok(history)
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
            if let Some(score) = score.filter(|&it| self.is_better(Some(it), self.best(input))) {
                self.bests.insert(input.clone(), score);
            }
        }
    }

    /// Writes the run under the next number that no other has taken, even one that ends at the same time.
    pub fn keep(&mut self, run: &mut Run) -> Result<()> {
        let content = serde_json::to_string_pretty(&run)? + "\n";
        let mut number = self.runs.last().map_or(1, |it| it.number + 1);
        while !files::write_new(&self.folder.join(format!("{number:04}.json")), content.as_bytes())?
        {
            number += 1;
        }
        run.number = number;
        self.add(run.clone());
        Ok(())
    }

    /// The place of the run with this number, or else of the newest with this note.
    pub fn find(&self, name: &str) -> Result<usize> {
        let by_number = self.runs.iter().position(|it| name.parse() == Ok(it.number));
        let place = by_number
            .or_else(|| self.runs.iter().rposition(|it| it.note.as_deref() == Some(name)))
            .with_context(|| format!("no run has the number or the note {name:?}; see --list"))?;
        let run = &self.runs[place];
        ensure!(
            self.is_rated(run),
            "run {} was scored by another checker, so it cannot be compared",
            run.number
        );
        Ok(place)
    }

    pub fn best(&self, input: &str) -> Option<f64> {
        self.bests.get(input).copied()
    }

    /// Any score is better than a failure.
    pub fn is_better(&self, score: Option<f64>, other: Option<f64>) -> bool {
        match (score, other, self.objective) {
            (Some(score), Some(other), Objective::Min) => score < other,
            _ => score > other,
        }
    }

    /// A case's score as a percentage of the best. A failure has 0, and a run that is not kept may
    /// have over 100.
    pub fn percentage(&self, CaseScore { input, score }: &CaseScore) -> f64 {
        let Some(score) = *score else { return 0.0 };
        let best = self.best(input).unwrap_or(score);
        let (part, whole) =
            if self.objective == Objective::Min { (best, score) } else { (score, best) };
        if part == whole || whole == 0.0 { 100.0 } else { 100.0 * part / whole }
    }

    /// The mean percentage of a run's cases, if it is rated.
    pub fn relative(&self, run: &Run) -> Option<f64> {
        let sum: f64 = run.cases.values().map(|entry| self.percentage(entry)).sum();
        self.is_rated(run).then_some(sum / run.cases.len().max(1) as f64)
    }
}
