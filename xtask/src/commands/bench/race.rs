//! Programs take turns on one input, and each output is judged before its time counts.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use xtask_runner::judging::{HELPER_LIMITS, Jury, Pass, Ruling, streams};
use xtask_runner::problem::{Case, Compare, JudgeTable};
use xtask_runner::process::{Ending, Invocation, Limits, Program, Runner, Usage};
use xtask_support::{disk, text};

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

pub struct Race<'a> {
    runner: &'a mut Runner,
    jury: &'a Jury<'a>,
    case: &'a Case,
    pub input: PathBuf,
    /// `None` if outputs cannot be judged, and `Some(None)` if a checker judges them with no
    /// answer.
    answer: Option<Option<Vec<u8>>>,
    /// Outputs that have been judged right.
    accepted: Vec<Vec<u8>>,
}

impl<'a> Race<'a> {
    pub fn prepare(runner: &'a mut Runner, jury: &'a Jury, case: &'a Case) -> Result<Self> {
        let (table, input) = (jury.table(case), jury.input(runner, case)?);
        let answer = match jury.answer(runner, case, &input) {
            Err(error) if disk::is_system_failure(&error) => return Err(error),
            Err(error) => {
                output::warning(&format!("no output for {} is judged: {error:#}", case.name));
                None
            }
            Ok(answer) => (table.compare != Compare::None).then_some(answer),
        };
        Ok(Self { runner, jury, case, input, answer, accepted: Vec::new() })
    }

    /// Each contestant's runs, or why it gets no figure.
    pub fn run(
        &mut self,
        contestants: &[Contestant],
        turns: usize,
    ) -> Result<Vec<Result<Vec<Usage>, String>>> {
        let mut results = vec![Ok(Vec::<Usage>::new()); contestants.len()];
        for _ in 0..turns {
            for (contestant, result) in contestants.iter().zip(&mut results) {
                let Ok(usages) = result else { continue };
                if usages.iter().map(|usage| usage.wall).sum::<Duration>() <= PATIENCE {
                    match self.turn(contestant)? {
                        Ok(usage) => usages.push(usage),
                        Err(reason) => *result = Err(reason),
                    }
                }
            }
        }
        Ok(results)
    }

    fn turn(
        &mut self,
        Contestant { program, standing, .. }: &Contestant,
    ) -> Result<Result<Usage, String>> {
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
            return Ok(Err(format!("did not finish: {}", ruling.detail)));
        }
        let found = std::fs::read(call.output_file.unwrap_or(run.stdout)).unwrap_or_default();
        let is_floor = *standing != Standing::Ours && found.is_empty();
        if let Some(answer) =
            self.answer.as_ref().filter(|_| !is_floor && !self.accepted.contains(&found))
        {
            let path = self.runner.store("found", &found)?;
            let pass =
                Pass { answer: answer.as_deref(), ..self.jury.first_pass(self.case, &self.input) };
            let (ruling, _) = self.jury.check(self.runner, pass, &path)?;
            if !ruling.verdict.passes() {
                return Ok(Err(format!("is wrong: {}", ruling.detail)));
            }
            self.accepted.push(found);
        }
        Ok(Ok(run.usage))
    }
}
