//! Refuses a program that one Rust file cannot hold, or that its bundle differs from.

use std::collections::BTreeSet;
use std::iter;

use anyhow::{Error, Result, anyhow};

use crate::expand::{Program, Refusal};
use crate::index::ItemId;
use crate::oracle::Severity;
use crate::project::{CrateId, Supply};
use crate::reach::Live;
use crate::refine::{Change, Context, MAX_LISTED_PLACES, NO_COMPARE_HINT};
use crate::syntax::{EXTERN_BLOCK, Node, string_value};

/// The native libraries that the standard library links anyway, which a bundle may therefore use.
const SYSTEM_LIBRARIES: [&str; 9] =
    ["c", "dl", "gcc_s", "kernel32", "m", "ntdll", "pthread", "rt", "util"];

/// Fails if live code needs a native library or cannot be bundled faithfully. Otherwise returns the
/// crates that live code names and that are left to the judge.
pub fn ensure_plain_rust(context: &Context, live: &Live) -> Result<Vec<CrateId>> {
    let Context { project, index, program, graph, .. } = *context;

    let mut on_judge = BTreeSet::new();
    for id in graph.items(live) {
        for &(krate, node) in &graph.references(id).foreign {
            let node = context.node(node);
            if project[krate].is_on_judge() {
                on_judge.insert(krate);
            } else if graph.may_be_compiled(node) {
                let library = format!("the native library behind {}", project[krate].name);
                return Err(for_native_code(context, live, node, krate, &library));
            }
        }
        if let Some(name) = native_library_of(context, id) {
            let library = format!("the native library {name}");
            return Err(for_native_code(
                context,
                live,
                program.node(id),
                index[id].krate,
                &library,
            ));
        }
    }

    for refusal in &program.refusals {
        if is_reached(context, live, context.node(refusal.node)) {
            return Err(to_error(program, refusal));
        }
    }
    Ok(on_judge.into_iter().collect())
}

/// Fails if a procedural macro hangs, even in dead code, since Cargo runs the macro either way and
/// would wait for it forever.
pub fn ensure_no_hang(program: &Program) -> Result<()> {
    match &program.hang {
        Some(refusal) => Err(to_error(program, refusal)),
        None => Ok(()),
    }
}

/// The refusal of a file that differs from the original at `changes`.
pub fn for_changes(program: &Program, changes: &[Change]) -> Error {
    let mut places = Vec::new();
    for change in changes {
        let message = match change.severity {
            Severity::Drops => "the bundle drops values in another order here",
            Severity::Steps | Severity::Values => {
                "the bundle compiles to other code here, and may behave differently"
            }
        };
        let place = program.point_at(change.node, message);
        if places.len() < MAX_LISTED_PLACES && !places.contains(&place) {
            places.push(place);
        }
    }
    anyhow!(
        "{}\nWrite this code more plainly: without a macro that remembers its uses, say, or with \
         a `let` for each value. {NO_COMPARE_HINT}",
        places.join("\n")
    )
}

fn to_error(program: &Program, refusal: &Refusal) -> Error {
    let node = program.tree.node(refusal.node);
    anyhow!(program.point_at(node, &refusal.message))
}

/// Whether a node is in the file, and the judge may compile it.
fn is_reached(context: &Context, live: &Live, node: Node) -> bool {
    !node.ancestors().any(Node::is_removed)
        && context.program.owner(node).is_some_and(|owner| live.contains(owner))
        && context.graph.may_be_compiled(node)
}

/// A library that an `extern` block needs, and that the standard library does not link.
fn native_library_of(context: &Context, id: ItemId) -> Option<String> {
    let block = context.program.node(id);
    let krate = context.crate_of(id);
    if block.kind() != EXTERN_BLOCK || !krate.is_built() {
        return None;
    }

    let mut names = Vec::new();
    // A block behind a `cfg` may name a library that only other targets need, so its `#[link]` is
    // left for the linker to check.
    if context.program.conditions_of(block).is_empty() {
        names.extend(block.attributes().filter_map(linked_name));
    }
    names.extend_from_slice(&krate.native_libraries);
    names.into_iter().find(|name| !SYSTEM_LIBRARIES.contains(&name.as_str()))
}

/// The name in `#[link(name = "…")]`, if that is what the attribute is.
fn linked_name(attribute: Node) -> Option<String> {
    if attribute.attribute_name() != "link" {
        return None;
    }
    for window in attribute.meta().windows(3) {
        if let [key, _equals, value] = window
            && key.first_token().text == "name"
        {
            return string_value(value.first_token().text);
        }
    }
    None
}

/// The error for code at `node` that needs `library`, a part of `krate` that is not written in
/// Rust.
fn for_native_code(
    context: &Context,
    live: &Live,
    node: Node,
    krate: CrateId,
    library: &str,
) -> Error {
    let Context { project, program, .. } = *context;
    // The chain leads from the item around `node` back to a root. Each item keeps the one before
    // it.
    let chain: Vec<ItemId> =
        iter::successors(program.owner(node), |&id| live.reason(id)?.cause()).collect();

    let dependency_path = project.path_to(krate);
    let route = dependency_path.join(" -> ");
    let needs_entropy = chain.iter().any(|&id| context.crate_of(id).name == "getrandom");
    let message = if needs_entropy {
        format!(
            "the program reaches the system's entropy ({route}), which one file cannot hold. Seed \
             a generator instead, as in `StdRng::seed_from_u64(1)` with `SeedableRng` in scope; \
             `SmallRng` makes a far smaller file. For a new seed in each run, take \
             `std::hash::BuildHasher::hash_one(&std::collections::hash_map::RandomState::new(), 0)`"
        )
    } else if let Some(direct) = dependency_path.get(1) {
        format!(
            "the program reaches {library} ({route}), which one file cannot hold. Do without it \
             (fewer features of {direct} may be enough), or use `bundle --exclude {direct}` if the judge \
             has that crate"
        )
    } else {
        format!("the program reaches {library}, which one file cannot hold; do without it")
    };

    let place = exit_from_users_code(context, &chain).unwrap_or(node);
    let mut text = program.point_at(place, &message);
    if let Some(reason) = why_judges_copy_is_unused(context, &chain) {
        text += &format!("\n{reason}");
    }
    anyhow!(text)
}

/// If the judge has a crate on the way to native code, using that copy would have avoided the
/// error. So say why the crate was inlined instead.
fn why_judges_copy_is_unused(context: &Context, chain: &[ItemId]) -> Option<String> {
    for &id in chain.iter().rev() {
        let krate = context.crate_of(id);
        if let Supply::InlinedBecause(reason) = &krate.supply {
            return Some(format!("{} is inlined: {reason}", krate.name));
        }
    }
    None
}

/// The last place in the user's own code on the way to the first item of `chain`. Returns `None` if
/// that item is the user's own, or none of the chain is.
fn exit_from_users_code<'a>(context: &Context<'a>, chain: &[ItemId]) -> Option<Node<'a>> {
    let position = chain.iter().position(|&id| !context.crate_of(id).is_fetched())?;
    let users_item = chain[position];
    let used_item = chain[position.checked_sub(1)?];

    let references = context.graph.references(users_item);
    if let Some(path) = references.uses.iter().find(|used| used.item == used_item) {
        return Some(context.node(path.at));
    }
    let name = context.index[used_item].name;
    if let Some(call) = references.mentions.iter().find(|mention| mention.name == name) {
        return Some(context.node(call.leaf));
    }
    Some(context.program.node(users_item))
}
