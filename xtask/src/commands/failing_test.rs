//! Shows the failing test of a case.

use console::style;
use xtask_runner::isolation::{FailingTest, Tests};

use super::excerpts::{self, Screen};

/// A number as in `10,000`.
fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn lines_of(tests: &Tests) -> String {
    match tests.lines {
        [first, last] if first == last => format!("line {}", grouped(first)),
        [first, last] => format!("lines {} to {}", grouped(first), grouped(last)),
    }
}

fn numbers_of_run(test: &FailingTest, run: &Tests) -> String {
    format!("tests {} to {}", grouped(test.number + 1 - run.count), grouped(test.number))
}

/// As in `test 7,342 of 10,000, on lines 20 to 22 of the input`.
pub fn heading(test: &FailingTest) -> String {
    format!(
        "test {} of {}, on {} of the input",
        grouped(test.number),
        grouped(test.total),
        lines_of(&test.alone)
    )
}

/// The test's texts. `labels` are the headings of the answer and the output.
pub fn texts(test: &FailingTest, labels: [&str; 2], screen: Screen) -> String {
    let mut parts = vec![excerpts::of_tests(&test.alone, labels, screen)];
    if let Some(run) = &test.together {
        parts.push(
            style("it passes alone, so the solver may keep state between tests").bold().to_string(),
        );
        let label = format!("{} fail together", numbers_of_run(test, run));
        parts.push(excerpts::of_input(&label, &run.input, screen));
    }
    parts.join("\n")
}

/// Which tests a case that is made of `FailingTest::reproduction` has.
pub fn describe_reproduction(test: &FailingTest) -> String {
    match &test.together {
        None => format!("test {} of {}", grouped(test.number), grouped(test.total)),
        Some(run) => format!("{}, since the last passes alone", numbers_of_run(test, run)),
    }
}
