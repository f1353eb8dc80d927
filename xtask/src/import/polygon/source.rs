//! The source file of a program that `problem.xml` describes.

use anyhow::{Context, Result};
use roxmltree::Node;

use super::xml::{element_with, elements, package_path};

/// Where a package keeps the header that its helpers include.
pub const TESTLIB: &str = "files/testlib.h";

#[derive(Debug)]
pub struct Source {
    pub path: String,
    is_python_2: bool,
    /// The year in a type such as `cpp.g++17`.
    pub cpp_standard: Option<u8>,
}

impl Source {
    /// Reads the `<source>` of an element such as `<checker>` or `<solution>`.
    pub fn of(program: Node) -> Result<Self> {
        let source = elements(program, "source").first().copied();
        let path = source
            .and_then(|source| source.attribute("path"))
            .with_context(|| format!("its {} has no source", program.tag_name().name()))?;
        let kind = source.and_then(|source| source.attribute("type")).unwrap_or_default();
        Ok(Self {
            path: package_path(path)?,
            is_python_2: matches!(kind, "python.2" | "python.pypy2"),
            cpp_standard: kind.rsplit_once("++").and_then(|(_, year)| year.parse().ok()),
        })
    }

    /// The path with an extension that tells the language. In the package, Python 2 has the same
    /// extension as Python 3; here it has `.py2`.
    pub fn name(&self) -> String {
        if self.is_python_2 { format!("{}2", self.path) } else { self.path.clone() }
    }
}

/// The solution that gives the answers.
pub fn main_solution<'a>(problem: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    element_with(problem, "assets/solutions/solution", "tag", "main")
}
