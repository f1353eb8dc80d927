//! Refuses a program that reaches what one Rust file cannot hold.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail};

use super::project::{CrateId, Project};
use super::reach::{Graph, Live};
use super::standard::is_in;
use super::syntax::*;

/// What the standard library links anyway.
const SYSTEM_LIBRARIES: &str = "c dl gcc_s kernel32 m ntdll pthread rt util";

/// Returns the crates that live code names and that the judge has installed.
pub fn ensure_plain_rust(graph: &Graph, live: &Live) -> Result<Vec<CrateId>> {
    let (program, project) = (graph.program, graph.program.index.project);
    let mut excluded = BTreeSet::new();
    for id in graph.items(live) {
        for &(krate, node) in &graph.references(id).foreign {
            if !project[krate].is_excluded {
                let kind = if project[krate].is_procedural {
                    "procedural macro crate"
                } else {
                    "native library behind"
                };
                let message =
                    cannot_hold(project, krate, &format!("the {kind} {}", project[krate].name));
                bail!(program.point_at(program.tree.node(node), &message));
            }
            excluded.insert(krate);
        }
        let (node, krate) = (program.node(id), program.index[id].krate);
        if node.kind() == EXTERN_BLOCK && project[krate].compiled.is_some() {
            // A block for some targets only may name a library of theirs. Linking will tell.
            let mut names = linked_by(node)
                .filter(|_| program.conditions_of(node).is_empty())
                .chain(project[krate].native_libraries.clone());
            if let Some(name) = names.find(|name| !is_in(SYSTEM_LIBRARIES, name)) {
                bail!(program.point_at(
                    node,
                    &cannot_hold(project, krate, &format!("the native library {name}"))
                ));
            }
        }
    }
    let is_reached = |node: Node| {
        !node.ancestors().any(Node::is_removed)
            && program.owner(node).is_some_and(|it| live.contains(it))
    };
    match program.hazards.iter().find(|hazard| is_reached(program.tree.node(hazard.0))) {
        Some((node, message)) => Err(anyhow!(program.point_at(program.tree.node(*node), message))),
        None => Ok(excluded.into_iter().collect()),
    }
}

/// The names in a block's `#[link(name = "…")]`.
fn linked_by(block: Node) -> impl Iterator<Item = String> {
    let links = block
        .attributes()
        .map(Node::meta)
        .filter(|it| it.first().is_some_and(|it| it.first().text == "link"));
    links.filter_map(|leaves| {
        string_value(leaves.windows(3).find(|it| it[0].first().text == "name")?[2].first().text)
    })
}

fn cannot_hold(project: &Project, krate: CrateId, what: &str) -> String {
    let path = project.path_to(krate);
    let advice = match path.get(1) {
        Some(direct) => format!(
            "Do without it (fewer features of {direct} may be enough), or pass `--exclude {direct}` if the judge has that crate"
        ),
        None => "Do without it".to_owned(),
    };
    format!(
        "the program reaches {what} ({}), which one file cannot hold. {advice}",
        path.join(" -> ")
    )
}
