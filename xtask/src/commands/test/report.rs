//! The results of `xtask test`, for people and as JSON.

use std::time::Duration;

use serde_json::{Value, json};

use crate::judging::{Fault, Verdict};
use crate::process::Usage;
use crate::text;

/// Failures past this many are only named.
const DETAILED: usize = 8;

pub struct CaseReport {
    pub name: String,
    pub usage: Option<Usage>,
    pub fault: Option<Fault>,
}

pub struct ProblemReport {
    name: String,
    /// Why no case could run.
    fault: Option<Fault>,
    cases: Vec<CaseReport>,
    snapshots_written: usize,
}

impl CaseReport {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), usage: None, fault: None }
    }
}

impl ProblemReport {
    pub fn untested(name: &str, fault: Fault) -> Self {
        Self { fault: Some(fault), ..Self::tested(name, Vec::new(), 0) }
    }

    pub fn tested(name: &str, cases: Vec<CaseReport>, snapshots_written: usize) -> Self {
        Self { name: name.to_owned(), fault: None, cases, snapshots_written }
    }

    fn failures(&self) -> impl Iterator<Item = (&str, &Fault)> {
        self.cases.iter().filter_map(|case| Some((case.name.as_str(), case.fault.as_ref()?)))
    }

    /// That of the first failure, where a changed snapshot counts last.
    fn verdict(&self) -> Verdict {
        let faults = self.fault.iter().chain(self.failures().map(|failure| failure.1));
        let verdicts = faults.map(|fault| fault.verdict);
        verdicts.min_by_key(|&verdict| verdict == Verdict::Snapshot).unwrap_or(Verdict::Accepted)
    }

    pub fn passed(&self) -> bool {
        self.verdict() == Verdict::Accepted
    }

    pub fn print(&self) {
        let heading = format!("{:4} {}", self.verdict().styled(), self.name);
        if let Some(fault) = &self.fault {
            return say!("{heading}: {}", fault.detail);
        }
        let usages = || self.cases.iter().filter_map(|case| case.usage);
        let slowest = usages().map(|usage| usage.cpu).max().unwrap_or_default().as_millis();
        let peak = text::mebibytes(usages().filter_map(|usage| usage.memory).max());
        let all = text::count(self.cases.len(), "case");
        let tally = match self.failures().count() {
            0 => all,
            failed => format!("{failed} of {all} failed"),
        };
        let written = match self.snapshots_written {
            0 => String::new(),
            written => format!(", {} written", text::count(written, "snapshot")),
        };
        say!("{heading}: {tally}, slowest {slowest} ms, peak {peak}{written}");

        for (name, fault) in self.failures().take(DETAILED) {
            say!(
                "  {:4} {name}: {}",
                fault.verdict.styled(),
                fault.detail.replace('\n', "\n       ")
            );
        }
        let others = self.failures().skip(DETAILED);
        let others: Vec<String> =
            others.map(|(name, fault)| format!("{name} ({})", fault.verdict.code())).collect();
        if !others.is_empty() {
            say!("  and {} more: {}", others.len(), others.join(", "));
        }
    }

    pub fn to_json(&self) -> Value {
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        let case = |case: &CaseReport| {
            json!({
                "name": case.name,
                "verdict": case.fault.as_ref().map_or(Verdict::Accepted, |fault| fault.verdict).code(),
                "detail": case.fault.as_ref().map(|fault| &fault.detail),
                "cpu_ms": case.usage.map(|usage| milliseconds(usage.cpu)),
                "wall_ms": case.usage.map(|usage| milliseconds(usage.wall)),
                "memory_bytes": case.usage.and_then(|usage| usage.memory),
            })
        };
        json!({
            "name": self.name,
            "verdict": self.verdict().code(),
            "detail": self.fault.as_ref().map(|fault| &fault.detail),
            "cases": self.cases.iter().map(case).collect::<Vec<_>>(),
        })
    }
}
