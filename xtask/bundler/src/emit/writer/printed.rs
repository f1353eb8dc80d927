//! A printed text, with the map that leads from its bytes back to the tree.

use std::ops::Range;

use crate::expand::Program;
use crate::oracle::Diagnostic;
use crate::syntax::{Node, NodeId};

/// A text, and which node each part of it is from.
#[derive(Debug, Default)]
pub struct Printed {
    pub text: String,
    /// In the order of the text.
    pieces: Vec<Piece>,
}

/// The text of one node, which lasts until the next piece starts.
#[derive(Debug)]
struct Piece {
    start: usize,
    node: NodeId,
}

impl Printed {
    /// Appends text that is from `node`. An empty text leaves no trace.
    pub(super) fn push_piece(&mut self, text: &str, node: NodeId) {
        if !text.is_empty() {
            self.pieces.push(Piece { start: self.text.len(), node });
            self.text += text;
        }
    }

    /// The node that the byte at `offset` is from.
    pub fn node_at(&self, offset: usize) -> Option<NodeId> {
        let started = self.pieces.partition_point(|piece| piece.start <= offset);
        self.pieces[..started].last().map(|piece| piece.node)
    }

    /// The node that a diagnostic of this text points at first.
    pub fn node_of<'a>(&self, diagnostic: &Diagnostic, program: &'a Program) -> Option<Node<'a>> {
        let place = diagnostic.places.first()?;
        let id = self.node_at(place.start)?;
        Some(program.tree.node(id))
    }

    /// The nodes of the pieces that start in `range`.
    pub fn nodes_in(&self, range: Range<usize>) -> impl Iterator<Item = NodeId> {
        let first = self.pieces.partition_point(|piece| piece.start < range.start);
        self.pieces[first..]
            .iter()
            .take_while(move |piece| piece.start < range.end)
            .map(|piece| piece.node)
    }

    /// Each node with the bytes that it and the spacing after it take.
    pub fn sizes(&self) -> impl Iterator<Item = (NodeId, usize)> {
        self.pieces.windows(2).map(|pair| (pair[0].node, pair[1].start - pair[0].start))
    }
}
