//! The items of a file as one flat list, parents before children.

use std::ops::Range;

use super::outline_builder;
use super::resolve::Names;
use super::text::{SyntaxError, Text};

pub type NodeId = usize;
pub type Path = Vec<String>;

#[derive(Clone, PartialEq)]
pub enum Kind {
    Module,
    ExternCrate,
    /// A function, constant or static, alone or in an impl or a trait.
    Value,
    /// A struct, enum or union, with the names of its variants.
    Type(Vec<String>),
    /// With the type that it stands for, if that has a name.
    Alias(Option<Path>),
    Trait,
    Macro,
    /// One rule of a macro.
    Rule,
    /// `needs` are types without which nothing can select it.
    Impl {
        of_trait: Option<Path>,
        needs: Vec<Path>,
    },
    /// One leaf of a `use`. A glob is named `*`.
    Import(Path),
    /// A `use`, a branch of one or an `extern` block: nothing without its children.
    Group,
    /// A macro call whose children are all the items that it defines.
    Call,
    /// Anything that cannot be seen through.
    Opaque,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Private,
    /// To a part of the bundle, which is taken to be the crate it came from.
    Restricted,
    Public,
}

pub struct Node {
    pub kind: Kind,
    pub name: String,
    pub range: Range<usize>,
    /// The offset of its name, where rustc points.
    pub anchor: usize,
    pub visibility: Visibility,
    /// Defined by a macro call, so that it has no text of its own.
    pub is_generated: bool,
    /// The root is its own parent.
    pub parent: NodeId,
    pub children: Vec<NodeId>,
}

pub struct Outline {
    /// The first is the file's root module.
    pub nodes: Vec<Node>,
    /// The module that holds the inlined crates.
    pub libraries: Option<NodeId>,
    pub(super) names: Names,
}

impl Outline {
    pub fn of(text: &Text, libraries: &str) -> Result<Self, SyntaxError> {
        Self::build(text, libraries, false)
    }

    /// Also has the items that macro calls define, which takes longer.
    pub fn expanded(text: &Text, libraries: &str) -> Result<Self, SyntaxError> {
        Self::build(text, libraries, true)
    }

    fn build(text: &Text, libraries: &str, expands: bool) -> Result<Self, SyntaxError> {
        let nodes = outline_builder::nodes(&text.tree()?, text.len(), expands);
        let libraries = nodes[0].children.iter().copied().find(|&id| nodes[id].name == libraries);
        let mut outline = Self { nodes, libraries, names: Names::default() };
        outline.resolve_imports();
        Ok(outline)
    }

    /// The node, then those around it.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| (id != 0).then(|| self.nodes[id].parent))
    }

    /// The module that the node is, or is in.
    pub fn module_of(&self, id: NodeId) -> NodeId {
        self.lineage(id).find(|&id| self.nodes[id].kind == Kind::Module).unwrap_or(0)
    }

    /// Where an import can be added to a module: before its first item, if it has one.
    pub fn top_of(&self, module: NodeId) -> Option<usize> {
        self.nodes[module].children.first().map(|&first| self.nodes[first].range.start)
    }

    /// The inlined crates, and those that are still `extern`.
    pub fn crates(&self) -> impl Iterator<Item = &Node> {
        self.libraries.iter().flat_map(|&id| &self.nodes[id].children).map(|&id| &self.nodes[id])
    }

    pub fn is_crate(&self, id: NodeId) -> bool {
        Some(self.nodes[id].parent) == self.libraries
    }

    /// The root module of the crate that the node came from.
    pub fn crate_of(&self, id: NodeId) -> NodeId {
        self.lineage(id).find(|&id| self.is_crate(id)).unwrap_or(0)
    }

    /// The innermost node around an offset.
    pub fn node_at(&self, offset: usize) -> NodeId {
        let last_started = self.nodes.partition_point(|node| node.range.start <= offset) - 1;
        self.lineage(last_started).find(|&id| offset < self.nodes[id].range.end).unwrap_or(0)
    }
}
