//! Chooses the order in which a sweep visits the nodes, so that its frontier stays narrow.

use super::undirected::Undirected;

/// The most nodes that a frontier may have.
pub(super) const MAX_WIDTH: usize = 25;

#[derive(Debug)]
struct Order {
    /// Each node's place in the order.
    places: Vec<usize>,
    /// An estimate of the sweep's work.
    cost: f64,
}

/// Each node's place in the best of greedy orders from up to 64 starts, or `None` if no order is
/// narrow enough.
pub(super) fn narrow_order(graph: &Undirected) -> Option<Vec<usize>> {
    let n = graph.node_count;
    let mut neighbours = vec![Vec::new(); n];
    for edge in &graph.edges {
        let [a, b] = edge.ends;
        neighbours[a].push(b);
        neighbours[b].push(a);
    }

    let starts = (0..n).step_by(n / 64 + 1);
    let orders = starts.filter_map(|start| greedy_order(&neighbours, start));
    let best = orders.min_by(|a, b| a.cost.total_cmp(&b.cost))?;
    Some(best.places)
}

/// Returns `None` if the frontier grows too wide, or if `start` does not reach every node.
fn greedy_order(neighbours: &[Vec<usize>], start: usize) -> Option<Order> {
    let n = neighbours.len();
    let mut order = Order { places: vec![n; n], cost: 0.0 };
    let mut frontier = vec![start];
    let mut is_reached = vec![false; n];
    is_reached[start] = true;

    for place in 0..n {
        // The node that brings in fewest others goes next, and of those the oldest.
        let newcomer_count =
            |node: usize| neighbours[node].iter().filter(|&&other| !is_reached[other]).count();
        let index = (0..frontier.len()).min_by_key(|&index| newcomer_count(frontier[index]))?;
        let node = frontier.remove(index);
        order.places[node] = place;

        for &neighbour in &neighbours[node] {
            if !is_reached[neighbour] {
                is_reached[neighbour] = true;
                frontier.push(neighbour);
            }
        }
        if frontier.len() >= MAX_WIDTH {
            return None;
        }
        // Each node on the frontier has no edge, one or two, so it triples the work.
        order.cost += 3f64.powi(frontier.len() as i32);
    }
    Some(order)
}
