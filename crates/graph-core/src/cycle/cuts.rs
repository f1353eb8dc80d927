//! Cuts that no cycle survives: removing k vertices from one leaves at most k pieces
//! (Chvátal, "Tough graphs and Hamiltonian circuits", 1973).

use std::cmp::Reverse;

use crate::{Digraph, words};

/// A set of k vertices whose removal leaves more than k pieces, ignoring the arcs' directions.
#[derive(Debug)]
pub(super) struct Cut {
    pub(super) vertices: Vec<usize>,
    pub(super) pieces: usize,
}

/// Finds a cut if there is one of one or two vertices. Larger cuts are only looked for among the
/// vertices with most neighbours, plus any one other.
///
/// Takes O(n³/64).
pub(super) fn find(graph: &Digraph) -> Option<Cut> {
    let n = graph.vertex_count();
    let undirected = graph.reversed().union(graph);
    let mut hubs: Vec<usize> = (0..n).collect();
    hubs.sort_by_key(|&vertex| Reverse(undirected.out_degree(vertex)));

    let no_vertex = std::iter::once(&hubs[..0]);
    let each_vertex = hubs.chunks(1);
    let largest_hubs = (2..n / 2).map(|len| &hubs[..len]);
    let mut bases = no_vertex.chain(each_vertex).chain(largest_hubs);
    bases.find_map(|base| extend(&undirected, base))
}

/// Looks for a cut of `base` and one more vertex.
fn extend(undirected: &Digraph, base: &[usize]) -> Option<Cut> {
    let Pieces { count, splits } = pieces_without(undirected, base);
    let candidates = (0..undirected.vertex_count()).filter(|vertex| !base.contains(vertex));
    let best = candidates.max_by_key(|&vertex| splits[vertex])?;

    let pieces = count - 1 + splits[best];
    if pieces <= base.len() + 1 {
        return None;
    }
    let mut vertices = base.to_vec();
    vertices.push(best);
    vertices.sort_unstable();
    Some(Cut { vertices, pieces })
}

/// The connected pieces of a graph.
#[derive(Debug)]
struct Pieces {
    count: usize,
    /// For each vertex, how many pieces its own would fall into without it.
    splits: Vec<usize>,
}

/// The pieces that are left without `removed`, by a depth-first search for articulation points.
fn pieces_without(undirected: &Digraph, removed: &[usize]) -> Pieces {
    let n = undirected.vertex_count();
    let mut unseen = words::full(n);
    for &vertex in removed {
        words::remove(&mut unseen, vertex);
    }

    let mut count = 0;
    let mut splits = vec![0; n];
    // Once the search has left a vertex, its row here holds the neighbours of its whole subtree.
    let mut subtree_neighbours = undirected.clone();
    // The vertices above the current one, in order and as a set.
    let mut stack = Vec::new();
    let mut ancestors = words::set_of(n, &[]);
    for root in 0..n {
        if !words::contains(&unseen, root) {
            continue;
        }
        count += 1;
        words::remove(&mut unseen, root);

        let mut vertex = root;
        loop {
            if let Some(child) = words::first_common(undirected.row(vertex), &unseen) {
                words::remove(&mut unseen, child);
                words::insert(&mut ancestors, vertex);
                stack.push(vertex);
                // Without the child, all that is above it is one piece.
                splits[child] = 1;
                vertex = child;
            } else if let Some(parent) = stack.pop() {
                words::remove(&mut ancestors, parent);
                let neighbours = subtree_neighbours.row(vertex).to_vec();
                // A subtree that has no edge past its parent hangs by the parent alone.
                if words::first_common(&neighbours, &ancestors).is_none() {
                    splits[parent] += 1;
                }
                words::unite(subtree_neighbours.row_mut(parent), &neighbours);
                vertex = parent;
            } else {
                break;
            }
        }
    }
    Pieces { count, splits }
}
