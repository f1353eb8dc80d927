//! Times programs in turns on one input. Each output is judged before its time counts.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use xtask_runner::judging::{HELPER_LIMITS, Jury, Pass, Ruling, streams};
use xtask_runner::problem::{Case, JudgeTable};
use xtask_runner::process::{Ending, Invocation, Limits, Program, Runner, Usage};
use xtask_support::disk::Fault;
use xtask_support::text;

use crate::commands::output;

const LIMITS: Limits = Limits { time: Duration::from_secs(12), ..HELPER_LIMITS };
/// A program that has taken this long in all gets no further turn.
const MAX_TOTAL_TIME: Duration = Duration::from_secs(1);

/// A program to be timed.
#[derive(Debug)]
pub struct Candidate {
    pub name: String,
    pub program: Program,
    pub kind: CandidateKind,
}

impl Candidate {
    pub fn new(name: &str, program: Program, kind: CandidateKind) -> Self {
        Self { name: name.to_owned(), program, kind }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CandidateKind {
    /// The baseline: a program that only reads the input, and prints nothing to judge.
    ReadFloor,
    /// The solver or its bundle.
    Solver,
    /// The reference or a program from `--against`. It always uses the standard streams, and if it
    /// prints nothing it is taken for another baseline and not judged.
    Rival,
}

/// How a candidate has done in all of its turns.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// What each of its turns has used.
    Timed(Vec<Usage>),
    /// Why it gets no figure.
    Failed(String),
}

/// How a candidate has done in one turn.
#[derive(Debug)]
enum Turn {
    Timed(Usage),
    Failed(String),
}

#[derive(Debug)]
enum Judging {
    /// Outputs are judged. A checker may do without an answer.
    On {
        answer: Option<Vec<u8>>,
    },
    Off,
}

#[derive(Debug)]
pub struct Benchmark<'a> {
    runner: &'a mut Runner,
    jury: &'a Jury<'a>,
    case: &'a Case,
    pub input: PathBuf,
    judging: Judging,
    /// Outputs that have been judged right, and need not be judged again.
    accepted_outputs: Vec<Vec<u8>>,
}

impl<'a> Benchmark<'a> {
    /// Gets the case's input and answer.
    pub fn prepare(runner: &'a mut Runner, jury: &'a Jury, case: &'a Case) -> Result<Self> {
        let input = jury.input(runner, case)?;
        let judging = match jury.answer(runner, case, &input).map_err(Fault::from) {
            Ok(_) if jury.table(case).only_runs() => Judging::Off,
            Ok(answer) => Judging::On { answer },
            Err(Fault::System(error)) => return Err(error),
            Err(Fault::Problem(error)) => {
                output::warning(&format!("no output for {} is judged: {error:#}", case.name));
                Judging::Off
            }
        };
        Ok(Self { runner, jury, case, input, judging, accepted_outputs: Vec::new() })
    }

    /// Returns an outcome for each candidate. They take turns, so that a change in the machine's
    /// load affects all alike.
    pub fn run(&mut self, candidates: &[Candidate], max_turns: usize) -> Result<Vec<Outcome>> {
        let mut outcomes = vec![Outcome::Timed(Vec::new()); candidates.len()];
        for _ in 0..max_turns {
            for (candidate, outcome) in candidates.iter().zip(&mut outcomes) {
                let Outcome::Timed(usages) = outcome else {
                    continue;
                };
                let time_so_far: Duration = usages.iter().map(|usage| usage.wall).sum();
                if time_so_far > MAX_TOTAL_TIME {
                    continue;
                }
                match self.take_turn(candidate)? {
                    Turn::Timed(usage) => usages.push(usage),
                    Turn::Failed(reason) => *outcome = Outcome::Failed(reason),
                }
            }
        }
        Ok(outcomes)
    }

    fn take_turn(&mut self, candidate: &Candidate) -> Result<Turn> {
        let is_solver = candidate.kind == CandidateKind::Solver;
        let table = if is_solver { self.jury.table(self.case) } else { &JudgeTable::default() };
        let call = streams::call(self.runner, &candidate.program, table)?;
        let call = streams::feed(Invocation { limits: LIMITS, ..call }, table, &self.input)?;
        let run = self.runner.run(&call)?;
        if run.ending != Ending::Exited(0) {
            let ruling = Ruling::of_ending(&run, LIMITS).and(text::excerpt(&run.stderr, 6));
            return Ok(Turn::Failed(format!("did not finish: {}", ruling.detail)));
        }

        let output = fs::read(call.output_file.unwrap_or(run.stdout)).unwrap_or_default();
        let is_baseline = !is_solver && output.is_empty();
        if !is_baseline && let Some(mistake) = self.find_mistake(output)? {
            return Ok(Turn::Failed(format!("is wrong: {mistake}")));
        }
        Ok(Turn::Timed(run.usage))
    }

    /// Says what is wrong with `output`. Returns `None` if it is right, or cannot be judged.
    fn find_mistake(&mut self, output: Vec<u8>) -> Result<Option<String>> {
        let Judging::On { answer } = &self.judging else {
            return Ok(None);
        };
        if self.accepted_outputs.contains(&output) {
            return Ok(None);
        }
        let path = self.runner.store("found", &output)?;
        let first_pass = self.jury.first_pass(self.case, &self.input);
        let pass = Pass { answer: answer.as_deref(), ..first_pass };
        let (ruling, _) = self.jury.check(self.runner, pass, &path)?;
        if !ruling.verdict.passes() {
            return Ok(Some(ruling.detail));
        }
        self.accepted_outputs.push(output);
        Ok(None)
    }
}
