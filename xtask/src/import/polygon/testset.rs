//! Reads the limits and the tests of a `<testset>`.

use anyhow::{Context, Result, bail, ensure};
use roxmltree::Node;

use super::xml::{elements, package_path};
use crate::import::draft::{Draft, as_limit};

const MAX_TESTS: u64 = 10_000;

#[derive(Debug)]
pub struct Test<'a> {
    /// The first test has the number 1.
    pub number: u64,
    /// Its name as a case, such as `07`.
    pub name: String,
    /// The path of the input, which the package may lack.
    pub input: String,
    /// The path of the answer, which the package may lack.
    pub answer: String,
    pub points: Option<f64>,
    /// Its `<test>` element, if the testset lists one.
    node: Option<Node<'a, 'a>>,
}

impl Test<'_> {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.node?.attribute(name)
    }

    pub fn group(&self) -> Option<&str> {
        self.attribute("group").filter(|group| !group.is_empty())
    }
}

pub fn set_limits(draft: &mut Draft, testset: Node) -> Result<()> {
    let milliseconds = child_number(testset, "time-limit")?;
    draft.table.time_limit_ms = as_limit(milliseconds as f64);
    draft.note_missing_time_limit("the package");

    let mebibytes = child_number(testset, "memory-limit")?.div_ceil(1 << 20);
    draft.table.memory_limit_mib = as_limit(mebibytes as f64);
    Ok(())
}

pub fn read_tests<'a>(testset: Node<'a, 'a>) -> Result<Vec<Test<'a>>> {
    let count = child_number(testset, "test-count")?;
    ensure!(count <= MAX_TESTS, "it has over {MAX_TESTS} tests");
    let name_width = count.to_string().len().max(2);

    let mut nodes = elements(testset, "tests/test").into_iter();
    let mut tests = Vec::new();
    for number in 1..=count {
        let node = nodes.next();
        let input = test_path(testset, "input-path-pattern", number)?;
        let answer = test_path(testset, "answer-path-pattern", number)?;
        let points = match node {
            Some(node) => points(node)?,
            None => None,
        };
        let name = format!("{number:0name_width$}");
        tests.push(Test { number, name, input, answer, points, node });
    }
    Ok(tests)
}

/// The `points` attribute of a test or a group.
pub fn points(node: Node) -> Result<Option<f64>> {
    let Some(text) = node.attribute("points") else { return Ok(None) };
    match text.trim().parse::<f64>() {
        Ok(points) if points >= 0.0 && points.is_finite() => Ok(Some(points)),
        _ => bail!("points=\"{text}\" is not a number from 0 up"),
    }
}

fn child_text<'a>(testset: Node<'a, 'a>, tag: &str) -> Result<&'a str> {
    let text = elements(testset, tag).first().and_then(Node::text);
    text.map(str::trim).with_context(|| format!("its testset has no <{tag}>"))
}

fn child_number(testset: Node, tag: &str) -> Result<u64> {
    child_text(testset, tag)?.parse().with_context(|| format!("<{tag}> is not a number"))
}

/// The path of a test's file, by the pattern in the element `tag`.
fn test_path(testset: Node, tag: &str, number: u64) -> Result<String> {
    let pattern = child_text(testset, tag)?;
    let path = fill_pattern(pattern, number)
        .with_context(|| format!("the pattern {pattern:?} has no place for a number"))?;
    package_path(&path)
}

/// Puts `number` into a printf-style pattern such as `tests/%02d.a`.
fn fill_pattern(pattern: &str, number: u64) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    // The zero in front makes the empty width of `%d` a number too.
    let width: u8 = format!("0{width}").parse().ok()?;
    let width = usize::from(width);
    Some(format!("{before}{number:0width$}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_filled_as_by_printf() {
        assert_eq!(fill_pattern("tests/%02d.a", 7).unwrap(), "tests/07.a");
        assert_eq!(fill_pattern("%d", 123).unwrap(), "123");
        assert_eq!(fill_pattern("tests/01", 1), None);
        assert_eq!(fill_pattern("%9999d", 1), None);
    }
}
