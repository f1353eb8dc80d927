//! Refuses a program that reaches what one Rust file cannot hold.

use std::collections::BTreeSet;

use anyhow::{Error, Result, anyhow};

use crate::expand::{Program, Refusal};
use crate::index::ItemId;
use crate::oracle::Severity;
use crate::project::{CrateId, Supply};
use crate::reach::{Graph, Live};
use crate::refine::{Change, WAY_OUT};
use crate::syntax::standard::is_in;
use crate::syntax::*;

/// The native libraries that the standard library links anyway, which a bundle may therefore use.
const SYSTEM_LIBRARIES: &str = "c dl gcc_s kernel32 m ntdll pthread rt util";

/// The most places that a refusal lists.
const MOST_LISTED: usize = 4;

/// Fails if live code needs a native library or cannot be bundled faithfully. Otherwise returns the
/// crates that live code names and that are left to the judge.
pub fn ensure_plain_rust(graph: &Graph, live: &Live) -> Result<Vec<CrateId>> {
    let (program, project) = (graph.program, graph.program.index.project);
    let mut excluded = BTreeSet::new();
    for id in graph.items(live) {
        for &(krate, node) in &graph.references(id).foreign {
            if project[krate].is_on_judge() {
                excluded.insert(krate);
            } else if graph.may_be_compiled(program.tree.node(node)) {
                let what = format!("the native library behind {}", project[krate].name);
                return Err(cannot_hold(graph, live, program.tree.node(node), krate, &what));
            }
        }
        let (node, krate) = (program.node(id), program.index[id].krate);
        if node.kind() == EXTERN_BLOCK && project[krate].is_built() {
            // A block behind a `cfg` may name a library that only other targets need, so its
            // `#[link]` is left for the linker to check.
            let mut names = linked_by(node)
                .filter(|_| program.conditions_of(node).is_empty())
                .chain(project[krate].native_libraries.clone());
            if let Some(name) = names.find(|name| !is_in(SYSTEM_LIBRARIES, name)) {
                return Err(cannot_hold(
                    graph,
                    live,
                    node,
                    krate,
                    &format!("the native library {name}"),
                ));
            }
        }
    }
    let is_reached = |node: Node| {
        !node.ancestors().any(Node::is_removed)
            && program.owner(node).is_some_and(|it| live.contains(it))
            && graph.may_be_compiled(node)
    };
    match program.refusals.iter().find(|it| is_reached(program.tree.node(it.node))) {
        Some(refusal) => Err(error_for(program, refusal)),
        None => Ok(excluded.into_iter().collect()),
    }
}

/// The refusal of a file that differs from the original at `changes`.
pub fn for_changes(program: &Program, changes: &[Change]) -> Error {
    let mut lines = Vec::new();
    for change in changes {
        let message = match change.severity {
            Severity::Drops => "the bundle drops values in another order here",
            Severity::Steps | Severity::Values => {
                "the bundle compiles to other code here, and may behave differently"
            }
        };
        let line = program.point_at(change.node, message);
        if lines.len() < MOST_LISTED && !lines.contains(&line) {
            lines.push(line);
        }
    }
    anyhow!(
        "{}\nWrite this code more plainly: without a macro that remembers its uses, say, or with \
         a `let` for each value. {WAY_OUT}",
        lines.join("\n")
    )
}

/// Fails if a procedural macro hangs, even in dead code, since Cargo runs the macro either way and
/// would wait for it forever.
pub fn ensure_no_hang(program: &Program) -> Result<()> {
    program.hang.as_ref().map_or(Ok(()), |it| Err(error_for(program, it)))
}

fn error_for(program: &Program, Refusal { node, message }: &Refusal) -> Error {
    anyhow!(program.point_at(program.tree.node(*node), message))
}

/// The names in a block's `#[link(name = "…")]`.
fn linked_by(block: Node) -> impl Iterator<Item = String> {
    let links = block.attributes().filter(|it| it.attribute_name() == "link").map(Node::meta);
    links.filter_map(|leaves| {
        string_value(leaves.windows(3).find(|it| it[0].first().text == "name")?[2].first().text)
    })
}

/// The error for code at `node` that needs `what`, a part of `krate` that is not written in Rust.
fn cannot_hold(graph: &Graph, live: &Live, node: Node, krate: CrateId, what: &str) -> Error {
    let (program, project) = (graph.program, graph.program.index.project);
    let (place, crates) = users_own_place(graph, live, node);
    let is_entropy = crates.iter().any(|&it| project[it].name == "getrandom");
    let path = project.path_to(krate);
    let message = match path.get(1) {
        _ if is_entropy => format!(
            "the program reaches the system's entropy ({}), which one file cannot hold. Seed a \
             generator instead, as in `StdRng::seed_from_u64(1)` with `SeedableRng` in scope; \
             `SmallRng` makes a far smaller file. For a \
             new seed in each run, take `std::hash::BuildHasher::hash_one(\
             &std::collections::hash_map::RandomState::new(), 0)`",
            path.join(" -> ")
        ),
        Some(direct) => format!(
            "the program reaches {what} ({}), which one file cannot hold. Do without it (fewer \
             features of {direct} may be enough), or pass `--exclude {direct}` if the judge has that crate",
            path.join(" -> ")
        ),
        None => format!("the program reaches {what}, which one file cannot hold"),
    };
    // If the judge has a crate on the way here, using that copy would have avoided the error, so
    // say why the crate was inlined instead.
    let offer = crates.iter().rev().find_map(|&id| match &project[id].supply {
        Supply::InlinedBecause(why) => Some(format!("\n{} is inlined: {why}", project[id].name)),
        _ => None,
    });
    anyhow!(program.point_at(place, &message) + &offer.unwrap_or_default())
}

/// Follows the chain of items that keep `node` alive back to the nearest place in the user's own
/// code. Also returns the crate of each item in the chain.
fn users_own_place<'a>(graph: &Graph<'a>, live: &Live, node: Node<'a>) -> (Node<'a>, Vec<CrateId>) {
    let (program, index) = (graph.program, &graph.program.index);
    let chain = std::iter::successors(program.owner(node), |&id| live.reason(id)?.cause());
    let chain: Vec<ItemId> = chain.collect();
    let is_users = |&id: &ItemId| !index.project[index[id].krate].is_fetched();
    let place = chain.iter().position(is_users).filter(|&at| at > 0).map(|at| {
        let (references, next) = (graph.references(chain[at]), chain[at - 1]);
        let named = references.uses.iter().find(|it| it.item == next).map(|it| it.at);
        let called = references.mentions.iter().find(|it| it.name == index[next].name);
        program.tree.node(named.or(called.map(|it| it.leaf)).unwrap_or(index[chain[at]].node))
    });
    (place.unwrap_or(node), chain.iter().map(|&id| index[id].krate).collect())
}
