//! Shows the bundler's current step on a terminal, and times each one.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use xtask_bundler::Observer;

use crate::commands::output;

pub struct Progress {
    bar: ProgressBar,
    name: String,
    started: Instant,
    /// Each step with the moment at which it began.
    steps: Mutex<Vec<(&'static str, Instant)>>,
    cargos_words: Mutex<String>,
}

impl Progress {
    pub fn new(name: &str) -> Self {
        let bar = output::progress(0);
        let (steps, cargos_words) = Default::default();
        Self { bar, name: name.to_owned(), started: Instant::now(), steps, cargos_words }
    }

    fn steps(&self) -> MutexGuard<'_, Vec<(&'static str, Instant)>> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn cargos_words(&self) -> MutexGuard<'_, String> {
        self.cargos_words.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Takes the line off the terminal for good, and then does something that may print.
    pub fn then<T>(&self, action: impl FnOnce() -> T) -> T {
        self.bar.finish_and_clear();
        action()
    }

    /// Returns a table of the time that each step took, with a repeated step added up.
    pub fn finish(&self) -> String {
        self.bar.finish_and_clear();
        let (steps, mut totals) = (self.steps(), Vec::<(&str, Duration)>::new());
        let ends = steps.iter().skip(1).map(|&(_, start)| start).chain([Instant::now()]);
        for (&(name, start), end) in steps.iter().zip(ends) {
            match totals.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += end - start,
                None => totals.push((name, end - start)),
            }
        }
        totals.push(("in all", self.elapsed()));
        let rows =
            totals.iter().map(|(name, time)| format!("{:>8.2} s  {name}", time.as_secs_f64()));
        rows.collect::<Vec<_>>().join("\n")
    }
}

impl Observer for Progress {
    fn step(&self, step: &'static str) {
        self.steps().push((step, Instant::now()));
        output::show_activity(&self.bar, format!("{}: {step}", self.name));
    }

    fn cargo_says(&self, text: &str) {
        self.cargos_words().push_str(text);
        self.bar.suspend(|| errln!("{}", text.trim_end()));
    }
}
