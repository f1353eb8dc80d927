//! Reads `problem.xml` within limits, and finds things in it.

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node, ParsingOptions};

use crate::import::archive::resolve;
use crate::import::marks::POLYGON_MARK;

const MAX_NODES: u32 = 1_000_000;
const MAX_DEPTH: usize = 64;
const MAX_ATTRIBUTES: usize = 256;

pub fn parse(text: &str) -> Result<Document<'_>> {
    // roxmltree compares each attribute with all others of its element, and namespaces likewise, and has no
    // limit on either. A hostile file would keep it busy for hours, so they are counted first.
    let attribute_count = text.split('<').map(|tag| tag.matches('=').count()).max().unwrap_or(0);
    let namespace_count = text.matches("xmlns").count();
    ensure!(
        attribute_count <= MAX_ATTRIBUTES && namespace_count <= MAX_ATTRIBUTES,
        "an element has over {MAX_ATTRIBUTES} attributes or namespaces"
    );

    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)?;
    let is_too_deep = |node: Node| node.ancestors().nth(MAX_DEPTH + 1).is_some();
    ensure!(!document.descendants().any(is_too_deep), "it is nested over {MAX_DEPTH} levels deep");
    Ok(document)
}

/// The elements at a path of tags below `parent`, such as `assets/solutions/solution`. A search for
/// the last tag alone would find too much, since checkers have testsets too.
pub fn elements<'a>(parent: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    let mut nodes = vec![parent];
    for tag in path.split('/') {
        let children = nodes.iter().flat_map(Node::children);
        nodes = children.filter(|child| child.has_tag_name(tag)).collect();
    }
    nodes
}

/// The first element at `path` whose `attribute` has this value.
pub fn element_with<'a>(
    parent: Node<'a, 'a>,
    path: &str,
    attribute: &str,
    value: &str,
) -> Option<Node<'a, 'a>> {
    elements(parent, path).into_iter().find(|node| node.attribute(attribute) == Some(value))
}

/// Normalises a path that `problem.xml` gives. It is an error if the path leads out of the package.
pub fn package_path(path: &str) -> Result<String> {
    resolve("", path)
        .with_context(|| format!("{POLYGON_MARK} names {path:?}, which lies outside the package"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_matches_only_from_its_parent() {
        let document = parse("<p><a><b/><b/></a><c><a><b/></a></c></p>").unwrap();
        assert_eq!(elements(document.root_element(), "a/b").len(), 2);
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth| format!("{}{}", "<a>".repeat(depth), "</a>".repeat(depth));
        assert!(parse(&nested(64)).is_ok());
        assert!(parse(&nested(65)).is_err());
    }

    #[test]
    fn attributes_are_limited() {
        let element = |count| {
            let attributes: Vec<String> = (0..count).map(|index| format!("a{index}=''")).collect();
            format!("<p {}/>", attributes.join(" "))
        };
        assert!(parse(&element(256)).is_ok());
        assert!(parse(&element(257)).is_err());
    }
}
