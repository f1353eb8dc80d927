//! Shows the bundler's current step on a terminal, and times each one.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use xtask_bundler::Observer;

use crate::commands::output;

#[derive(Debug)]
pub struct Progress {
    bar: ProgressBar,
    problem_name: String,
    started: Instant,
    steps: Mutex<Vec<Step>>,
    cargo_output: Mutex<String>,
}

/// A step lasts until the next one starts.
#[derive(Debug)]
struct Step {
    name: &'static str,
    started: Instant,
}

impl Progress {
    pub fn new(problem_name: &str) -> Self {
        Self {
            bar: output::progress(0),
            problem_name: problem_name.to_owned(),
            started: Instant::now(),
            steps: Mutex::default(),
            cargo_output: Mutex::default(),
        }
    }

    /// All that Cargo has printed so far.
    pub fn cargo_output(&self) -> String {
        lock(&self.cargo_output).clone()
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Takes the line off the terminal for good, so that other text can be printed.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    /// A table of the time that each step took.
    pub fn timings(&self) -> String {
        let mut totals = time_per_step(&lock(&self.steps), Instant::now());
        totals.push(("in all", self.elapsed()));
        let rows: Vec<String> = totals
            .iter()
            .map(|(name, time)| format!("{:>8.2} s  {name}", time.as_secs_f64()))
            .collect();
        rows.join("\n")
    }
}

impl Observer for Progress {
    fn step(&self, name: &'static str) {
        lock(&self.steps).push(Step { name, started: Instant::now() });
        output::show_activity(&self.bar, format!("{}: {name}", self.problem_name));
    }

    fn cargo_message(&self, text: &str) {
        lock(&self.cargo_output).push_str(text);
        self.bar.suspend(|| errln!("{}", text.trim_end()));
    }
}

/// Adds up the time of steps with the same name, in the order in which the names first came.
fn time_per_step(steps: &[Step], end_of_last: Instant) -> Vec<(&'static str, Duration)> {
    let mut totals: Vec<(&str, Duration)> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let end = steps.get(index + 1).map_or(end_of_last, |next| next.started);
        let time = end - step.started;
        match totals.iter_mut().find(|(name, _)| *name == step.name) {
            Some((_, total)) => *total += time,
            None => totals.push((step.name, time)),
        }
    }
    totals
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_step_is_added_up() {
        let start = Instant::now();
        let seconds = Duration::from_secs;
        let steps = [
            Step { name: "print", started: start },
            Step { name: "compile", started: start + seconds(1) },
            Step { name: "print", started: start + seconds(6) },
        ];
        assert_eq!(
            time_per_step(&steps, start + seconds(8)),
            [("print", seconds(3)), ("compile", seconds(5))]
        );
    }
}
