//! A chain as a graph for Graphviz.

use super::results::{Results, links};

pub fn graph(results: &Results, chain: Option<&[usize]>) -> String {
    let link = |(winner, loser)| {
        let label = results.score(winner, loser).map(|it| format!(" [label={}]", quoted(&it)));
        let [winner, loser] = [winner, loser].map(|it| quoted(&results.name(it)));
        format!("    {winner} -> {loser}{};\n", label.unwrap_or_default())
    };
    let body =
        chain.map_or("    label=\"No Solution\";\n".to_owned(), |it| links(it).map(link).collect());
    format!("digraph chain {{\n{body}}}")
}

/// Graphviz reads a backslash as an escape, and `&name;` as an entity.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", if text.contains(';') { escaped.replace('&', "&amp;") } else { escaped })
}
