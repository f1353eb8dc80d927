//! Programs take turns on one input, and each output is judged before its time counts.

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
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Contestant {
    pub name: String,
    pub program: Program,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// The baseline: a program that only reads the input, and prints nothing to judge.
    Floor,
    /// The solver or its bundle.
    Ours,
    /// The reference or a program from `--against`. It always uses the standard streams, and if it
    /// prints nothing it is taken for another baseline and not judged.
    Guest,
}

/// How a contestant has done.
#[derive(Clone)]
pub enum Outcome {
    /// What each of its turns has used.
    Timed(Vec<Usage>),
    /// Why it gets no figure.
    Failed(String),
}

/// What has come of one turn.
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

pub struct Race<'a> {
    runner: &'a mut Runner,
    jury: &'a Jury<'a>,
    case: &'a Case,
    pub input: PathBuf,
    judging: Judging,
    /// Outputs that have been judged right.
    accepted: Vec<Vec<u8>>,
}

impl<'a> Race<'a> {
    pub fn prepare(runner: &'a mut Runner, jury: &'a Jury, case: &'a Case) -> Result<Self> {
        let (table, input) = (jury.table(case), jury.input(runner, case)?);
        let judging = match jury.answer(runner, case, &input).map_err(Fault::from) {
            Ok(_) if table.only_runs() => Judging::Off,
            Ok(answer) => Judging::On { answer },
            Err(Fault::System(error)) => return Err(error),
            Err(Fault::Problem(error)) => {
                output::warning(&format!("no output for {} is judged: {error:#}", case.name));
                Judging::Off
            }
        };
        Ok(Self { runner, jury, case, input, judging, accepted: Vec::new() })
    }

    pub fn run(&mut self, contestants: &[Contestant], turns: usize) -> Result<Vec<Outcome>> {
        let mut outcomes = vec![Outcome::Timed(Vec::new()); contestants.len()];
        for _ in 0..turns {
            for (contestant, outcome) in contestants.iter().zip(&mut outcomes) {
                let Outcome::Timed(usages) = outcome else { continue };
                let time_so_far: Duration = usages.iter().map(|usage| usage.wall).sum();
                if time_so_far > PATIENCE {
                    continue;
                }
                match self.turn(contestant)? {
                    Turn::Timed(usage) => usages.push(usage),
                    Turn::Failed(reason) => *outcome = Outcome::Failed(reason),
                }
            }
        }
        Ok(outcomes)
    }

    fn turn(&mut self, Contestant { program, standing, .. }: &Contestant) -> Result<Turn> {
        let table = if *standing == Standing::Ours {
            self.jury.table(self.case)
        } else {
            &JudgeTable::default()
        };
        let call = Invocation { limits: LIMITS, ..streams::call(self.runner, program, table)? };
        let call = streams::feed(call, table, &self.input)?;
        let run = self.runner.run(&call)?;
        if run.ending != Ending::Exited(0) {
            let ruling = Ruling::of_ending(&run, LIMITS).and(text::excerpt(&run.stderr, 6));
            return Ok(Turn::Failed(format!("did not finish: {}", ruling.detail)));
        }
        let found = std::fs::read(call.output_file.unwrap_or(run.stdout)).unwrap_or_default();
        let is_floor = *standing != Standing::Ours && found.is_empty();
        if let Judging::On { answer } = &self.judging
            && !is_floor
            && !self.accepted.contains(&found)
        {
            let path = self.runner.store("found", &found)?;
            let pass =
                Pass { answer: answer.as_deref(), ..self.jury.first_pass(self.case, &self.input) };
            let (ruling, _) = self.jury.check(self.runner, pass, &path)?;
            if !ruling.verdict.passes() {
                return Ok(Turn::Failed(format!("is wrong: {}", ruling.detail)));
            }
            self.accepted.push(found);
        }
        Ok(Turn::Timed(run.usage))
    }
}
