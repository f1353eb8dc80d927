//! What is done when the file does not compile or differs, and nothing repairs it.
//!
//! Expanding a call, removing an item and dropping an import only save bytes. So they are given up
//! around the fault, in widening circles, and that code is printed as its author wrote it.

use std::fmt;

use super::decisions::Decisions;
use super::prober::Prober;
use crate::editions;
use crate::emit::Printed;
use crate::index::ItemKind;
use crate::oracle::Diagnostic;
use crate::reach::Graph;
use crate::syntax::*;

const OUR_FAULT: &str = "This is a fault of the bundler, and not of your code.";

/// The most errors that a refusal lists.
const MOST_LISTED: usize = 4;

/// The errors of a bundle.
#[derive(Debug)]
pub struct Fault {
    pub heading: String,
    errors: Vec<String>,
    /// Where they are, if the program's own crates do not have them in the bundle's edition.
    pub suspects: Option<Vec<NodeId>>,
}

impl std::error::Error for Fault {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:\n{}", self.heading, self.errors.join("\n"))?;
        self.suspects.iter().try_for_each(|_| write!(f, "\n{OUR_FAULT}"))
    }
}

pub fn fault<'d>(
    prober: &Prober,
    decisions: &Decisions,
    errors: impl Iterator<Item = &'d Diagnostic>,
    printed: &Printed,
) -> Fault {
    let (mut lines, mut nodes, mut is_ours) = (Vec::new(), Vec::new(), !prober.original.fails());
    for error in errors {
        let mut message = error
            .detail
            .as_ref()
            .map_or(error.message.clone(), |detail| format!("{}: {detail}", error.message));
        if let Some(node) = printed.node_of(error, prober.graph.program) {
            let cause = editions::explain(&error.code, node.first().edition, decisions.edition);
            // rustc gives no code to most syntax that the edition lacks, but it names the year.
            is_ours &= cause.is_none()
                && !(node.first().edition > decisions.edition
                    && error.message.contains(&node.first().edition.to_string()));
            message = prober.graph.program.point_at(node, &message)
                + &cause.map_or(String::new(), |it| format!("\n{it}"));
            nodes.extend([node.id].into_iter().chain(printed.nodes_in(error.places[0].clone())));
        }
        if lines.len() < MOST_LISTED && !lines.contains(&message) {
            lines.push(message);
        }
    }
    let heading = format!("the bundle does not compile as edition {}", decisions.edition);
    Fault { heading, errors: lines, suspects: is_ours.then_some(nodes) }
}

/// Keeps more of the code around `suspects` as it was written. Says what, unless nothing is left.
pub fn fall_back(
    graph: &Graph,
    decisions: &mut Decisions,
    suspects: &[NodeId],
) -> Option<&'static str> {
    let (program, index, live) = (graph.program, &graph.program.index, decisions.live(graph));
    let nodes = Vec::from_iter(suspects.iter().map(|&it| program.tree.node(it)));
    let owners = Vec::from_iter(nodes.iter().filter_map(|&it| program.owner(it)));

    let bodies =
        owners.iter().filter(|&&it| index[it].kind != ItemKind::Module).map(|&it| program.node(it));
    let calls = nodes
        .iter()
        .flat_map(|it| it.ancestors())
        .chain(bodies.flat_map(|it| it.find_all(MACRO_CALL)));
    let calls = calls.filter(|it| it.kind() == MACRO_CALL && it.has(MACRO_ITEMS)).map(|it| it.id);
    // A name that is not found may be that of any item, and a method may need any import.
    let names = Vec::from_iter(
        nodes.iter().filter_map(|it| it.token()).filter(|it| it.kind == IDENT).map(Token::name),
    );
    let modules = Vec::from_iter(owners.iter().map(|&it| index[index[it].scope].module));
    let missing = index.ids().filter(|&id| {
        let is_near =
            index[id].kind == ItemKind::Import && modules.contains(&index[index[id].scope].module);
        !live.contains(id) && (is_near || names.contains(&index[id].name))
    });
    let roots = index.ids().filter(|&id| {
        index[id].parent.is_none() && index.project[index[id].krate].can_be_inlined()
    });
    let circles = [
        ("its macro calls", calls.collect::<Vec<_>>()),
        ("its imports and the items that it names", missing.map(|it| index[it].node).collect()),
        ("all crates", roots.map(|it| index[it].node).collect()),
    ];
    let (what, wider) = circles
        .into_iter()
        .find(|(_, nodes)| nodes.iter().any(|it| !decisions.choices.verbatim.contains(it)))?;
    decisions.choices.verbatim.extend(wider);
    Some(what)
}
