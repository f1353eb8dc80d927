//! What `--dot` prints: a chain as a graph for Graphviz.

use super::results::{Results, links};

pub fn graph(results: &Results, chain: Option<&[usize]>) -> String {
    let body = match chain {
        Some(chain) => links(chain).map(|(winner, loser)| edge(results, winner, loser)).collect(),
        None => "    label=\"No Solution\";\n".to_owned(),
    };
    format!("digraph chain {{\n{body}}}")
}

fn edge(results: &Results, winner: usize, loser: usize) -> String {
    let tail = quoted(&results.name(winner));
    let head = quoted(&results.name(loser));
    match results.score(winner, loser) {
        Some(score) => format!("    {tail} -> {head} [label={}];\n", quoted(&score)),
        None => format!("    {tail} -> {head};\n"),
    }
}

/// Graphviz reads a backslash as an escape, and `&name;` as an entity.
fn quoted(text: &str) -> String {
    let mut escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    if text.contains(';') {
        escaped = escaped.replace('&', "&amp;");
    }
    format!("\"{escaped}\"")
}
