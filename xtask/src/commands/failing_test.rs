//! Describes the one test that fails in a case whose input has many.

use console::style;
use xtask_runner::isolation::{FailingTest, Tests};

use super::excerpts::{self, ExcerptSize, Labels};

/// Such as `test 7,342 of 10,000, on lines 20 to 22 of the input`.
pub fn heading(test: &FailingTest) -> String {
    format!("{}, on {} of the input", position(test), line_range(test.alone.lines))
}

/// The test's input, answer and output. If it fails only after other tests, their input follows.
pub fn texts(test: &FailingTest, labels: Labels, size: ExcerptSize) -> String {
    let mut sections = vec![excerpts::of_tests(&test.alone, labels, size)];
    if let Some(together) = &test.together {
        let hint = style("it passes alone, so the solver may keep state between tests").bold();
        sections.push(hint.to_string());
        let label = format!("{} fail together", test_range(test, together));
        sections.push(excerpts::of_input(&label, &together.input, size));
    }
    sections.join("\n")
}

/// Says which tests `FailingTest::reproduction` has.
pub fn describe_reproduction(test: &FailingTest) -> String {
    match &test.together {
        None => position(test),
        Some(together) => format!("{}, since the last passes alone", test_range(test, together)),
    }
}

fn position(test: &FailingTest) -> String {
    format!("test {} of {}", with_commas(test.number), with_commas(test.total))
}

/// The numbers of the tests in `together`, of which `last` is the last.
fn test_range(last: &FailingTest, together: &Tests) -> String {
    let first_number = last.number + 1 - together.count;
    format!("tests {} to {}", with_commas(first_number), with_commas(last.number))
}

fn line_range([first, last]: [usize; 2]) -> String {
    if first == last {
        format!("line {}", with_commas(first))
    } else {
        format!("lines {} to {}", with_commas(first), with_commas(last))
    }
}

/// Writes 10000 as `10,000`.
fn with_commas(number: usize) -> String {
    if number < 1000 {
        return number.to_string();
    }
    format!("{},{:03}", with_commas(number / 1000), number % 1000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_separate_thousands() {
        assert_eq!(with_commas(999), "999");
        assert_eq!(with_commas(1000), "1,000");
        assert_eq!(with_commas(12_003_040), "12,003,040");
    }

    #[test]
    fn one_line_is_not_a_range() {
        assert_eq!(line_range([7, 7]), "line 7");
        assert_eq!(line_range([998, 1002]), "lines 998 to 1,002");
    }
}
