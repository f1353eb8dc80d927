//! Reads `problem.xml` within limits, and finds things in it.

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node, ParsingOptions};

use crate::import::archive::resolve;
use crate::import::marks::POLYGON_MARK;

const MOST_NODES: u32 = 1_000_000;

const MOST_LEVELS: usize = 64;

const MOST_ATTRIBUTES: usize = 256;

pub(super) fn parse(text: &str) -> Result<Document<'_>> {
    // roxmltree compares each attribute with all others of its element, and namespaces likewise, and has no
    // limit on either. A hostile file would keep it busy for hours, so they are counted first.
    let attributes = text.split('<').map(|tag| tag.matches('=').count());
    ensure!(
        attributes.chain([text.matches("xmlns").count()]).all(|it| it <= MOST_ATTRIBUTES),
        "an element has over {MOST_ATTRIBUTES} attributes or namespaces"
    );
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)?;
    ensure!(
        document.descendants().all(|it| it.ancestors().nth(MOST_LEVELS + 1).is_none()),
        "it is nested over {MOST_LEVELS} levels deep"
    );
    Ok(document)
}

/// The elements at a path of tags. A tag alone is not enough, since checkers have testsets too.
pub(super) fn at<'a>(from: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![from], |nodes, tag| {
        nodes.iter().flat_map(Node::children).filter(|it| it.has_tag_name(tag)).collect()
    })
}

pub(super) fn inside(path: &str) -> Result<String> {
    resolve("", path)
        .with_context(|| format!("{POLYGON_MARK} names {path:?}, which lies outside the package"))
}
