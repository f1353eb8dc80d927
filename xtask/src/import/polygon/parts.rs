//! The tests and the programs that `problem.xml` describes.

use anyhow::{Context, Result};
use roxmltree::Node;

use super::xml::{at, inside};

/// A test of the main testset.
pub(super) struct Test<'a> {
    pub(super) number: u64,
    /// Its name as a case.
    pub(super) name: String,
    /// The paths of its files, which the package may lack.
    pub(super) input: String,
    pub(super) answer: String,
    pub(super) points: Option<f64>,
    pub(super) node: Option<Node<'a, 'a>>,
}

impl Test<'_> {
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.node?.attribute(name)
    }

    pub(super) fn group(&self) -> Option<&str> {
        self.attribute("group").filter(|it| !it.is_empty())
    }
}

pub(super) struct Source {
    pub(super) path: String,
    is_python_2: bool,
    /// The year in a type such as `cpp.g++17`.
    pub(super) cpp_standard: Option<u8>,
}

impl Source {
    /// Its path, with an extension that tells its language.
    pub(super) fn name(&self) -> String {
        format!("{}{}", self.path, if self.is_python_2 { "2" } else { "" })
    }
}

pub(super) fn source_of(asset: Node) -> Result<Source> {
    let source = |key| at(asset, "source").first().and_then(|it| it.attribute(key));
    let path =
        source("path").with_context(|| format!("its {} has no source", asset.tag_name().name()))?;
    Ok(Source {
        path: inside(path)?,
        is_python_2: matches!(source("type"), Some("python.2" | "python.pypy2")),
        cpp_standard: source("type").and_then(|kind| kind.rsplit_once("++")?.1.parse().ok()),
    })
}

pub(super) fn main_solution<'a>(problem: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    at(problem, "assets/solutions/solution")
        .into_iter()
        .find(|it| it.attribute("tag") == Some("main"))
}
