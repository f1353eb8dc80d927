//! The changes between editions that can be made from the text alone.

use std::collections::BTreeSet;

use xtask_support::judges::Edition;

use super::opaque::{CAPTURES, capture_lifetimes, list_captures};
use crate::index::{ItemId, ItemKind, Namespace};
use crate::project::CrateId;
use crate::reach::{Choices, Graph, Live, Qualifier};
use crate::syntax::standard::is_in;
use crate::syntax::*;

/// A trait that an edition added to the prelude.
struct NewTrait {
    since: Edition,
    name: &'static str,
    module: &'static str,
    /// The method that shows its use.
    method: &'static str,
}

const NEW_IN_PRELUDE: [NewTrait; 5] = [
    NewTrait { since: Edition::E2021, name: "TryFrom", module: "convert", method: "try_from" },
    NewTrait { since: Edition::E2021, name: "TryInto", module: "convert", method: "try_into" },
    NewTrait { since: Edition::E2021, name: "FromIterator", module: "iter", method: "from_iter" },
    NewTrait { since: Edition::E2024, name: "Future", module: "future", method: "poll" },
    NewTrait { since: Edition::E2024, name: "IntoFuture", module: "future", method: "into_future" },
];

/// Hints for errors that come from moving code to an older edition but do not say so. Each has the
/// edition that changed the behaviour, the error codes and the likely cause.
const NEWER_CONSTRUCTS: [(Edition, &str, &str); 4] = [
    (Edition::E2024, "E0658", "this syntax is not allowed"),
    (
        Edition::E2024,
        "E0597",
        "a temporary in a block's last expression outlives the block's variables",
    ),
    (
        Edition::E2021,
        "E0373 E0382 E0499 E0500 E0501 E0502 E0503 E0505 E0506 E0507",
        "a closure captures a whole variable, not one field of it",
    ),
    (Edition::E2021, "E0271 E0277 E0308", "`.into_iter()` on an array yields references"),
];

/// Why code of the edition `written` may get the error `code` in the older edition `target`.
pub fn explain(code: &str, written: Edition, target: Edition) -> Option<String> {
    let (since, _, cause) = NEWER_CONSTRUCTS
        .into_iter()
        .find(|&(since, codes, _)| target < since && since <= written && is_in(codes, code))?;
    Some(format!("before edition {since}, {cause}"))
}

pub fn syntax_edits(graph: &Graph, live: &Live, choices: &Choices, target: Edition) -> Edits {
    let (program, mut edits) = (graph.program, Edits::default());
    let mut imports = BTreeSet::new();
    for id in graph.items(live) {
        program.walk_own(id, &mut |node| {
            let edition = node.token().unwrap_or_else(|| node.first()).edition;
            let is_before = |change| edition < change && change <= target;
            match node.kind() {
                _ if edition == target => {}
                RANGE_PAT if is_before(Edition::E2021) && node.children_of(DOT).count() == 3 => {
                    edits.replace(&node.children_of(DOT).collect::<Vec<_>>(), "..=");
                }
                ABI if is_before(Edition::E2024)
                    && node
                        .parent()
                        .is_some_and(|it| it.kind() == EXTERN_BLOCK && !it.has(UNSAFE_KW)) =>
                {
                    edits.wrap(node.id, "unsafe ", "")
                }
                META if is_before(Edition::E2024)
                    && is_in("export_name link_section no_mangle", node.first().text) =>
                {
                    edits.wrap(node.id, "unsafe(", ")")
                }
                // Judges of older editions may lack the 2024 spellings.
                EXTERN_BLOCK | META if edition == Edition::E2024 => drop_unsafe(node, &mut edits),
                CALL_EXPR if is_before(Edition::E2024) && changes_environment(node) => {
                    edits.wrap(node.id, "(unsafe { ", " })")
                }
                FN if is_before(Edition::E2024) && !choices.capturing_all.contains(&id) => {
                    list_captures(node, &mut edits)
                }
                _ => {}
            }
        });
        imports.extend(missing_from_prelude(id, graph, target));
        avoid_prelude_method(id, graph, choices, target, &mut edits);
        if target < Edition::E2024 && choices.capturing_all.contains(&id) {
            capture_lifetimes(program.node(id), &mut edits);
            imports.extend(
                program
                    .index
                    .root(CrateId::BINARY)
                    .map(|it| (program.index[it].item, CAPTURES.to_owned())),
            );
        }
    }
    for (module, import) in imports {
        let end = program.node(module).child(ITEM_LIST).and_then(|it| it.child(R_CURLY));
        end.into_iter().for_each(|end| edits.wrap(end.id, &import, ""));
    }
    edits
}

/// Takes the `unsafe` off an attribute, and off a block unless an item in it is marked as well.
fn drop_unsafe(node: Node, edits: &mut Edits) {
    let items = node.child(EXTERN_ITEM_LIST).into_iter().flat_map(Node::parts);
    if node.has(UNSAFE_KW) && !items.into_iter().any(|it| it.has(SAFE_KW) || it.has(UNSAFE_KW)) {
        let spare = node.children().filter(|it| matches!(it.kind(), UNSAFE_KW | L_PAREN | R_PAREN));
        spare.for_each(|leaf| edits.replace(&[leaf], ""));
    }
}

/// These two functions became unsafe to call in 2024.
fn changes_environment(call: Node) -> bool {
    let callee = call.child(PATH_EXPR).and_then(|it| it.child(PATH));
    callee.is_some_and(|it| is_in("remove_var set_var", Path::of(it).last_name()))
}

/// The imports that an item needs in an older edition, each with the module to put it in.
fn missing_from_prelude(id: ItemId, graph: &Graph, target: Edition) -> Vec<(ItemId, String)> {
    let (program, index) = (graph.program, &graph.program.index);
    let (mut missing, module) = (Vec::new(), index[index[id].scope].module);
    let lacking = NEW_IN_PRELUDE
        .iter()
        .filter(|it| target < it.since && it.since <= index.project[index[id].krate].edition);
    for NewTrait { name, module: from, method, .. } in lacking {
        let mut is_used = graph.references(id).mentions.iter().any(|it| it.name == *method);
        program.walk_own(id, &mut |node| {
            is_used |= node.kind() == NAME_REF && node.first().text == *name
        });
        if is_used
            && index[id].kind != ItemKind::Import
            && !index.resolve_name(module, name, Namespace::Types).is_certain
        {
            missing.push((index[module].item, format!("use ::std::{from}::{name};")));
        }
    }
    missing
}

/// An older crate's trait may have a method that a trait of the newer prelude has too. Calls
/// would then be ambiguous or go to the standard one, so the crate's method gets another name.
fn avoid_prelude_method(
    id: ItemId,
    graph: &Graph,
    choices: &Choices,
    target: Edition,
    edits: &mut Edits,
) {
    let (program, index) = (graph.program, &graph.program.index);
    // All our members of that name are renamed, so that each call still picks the same one.
    let collides = |name: &str| {
        let is_older = |&member: &ItemId| {
            let edition = index.project[index[member].krate].edition;
            index.holder(member).is_some_and(|it| index[it].kind == ItemKind::Trait)
                && NEW_IN_PRELUDE
                    .iter()
                    .any(|it| it.method == name && edition < it.since && it.since <= target)
        };
        NEW_IN_PRELUDE.iter().any(|it| it.method == name)
            && graph.members_named(name).iter().any(is_older)
    };
    if collides(index[id].name)
        && (graph.is_declared_member(id) || !graph.implemented(id).is_empty())
    {
        edits
            .replace(&Vec::from_iter(program.node(id).name_leaf()), format!("{}_", index[id].name));
    }
    for mention in graph.references(id).mentions.iter().filter(|it| collides(it.name)) {
        let is_meant = |member: &ItemId| index[*member].name == mention.name;
        let path = program.tree.node(mention.leaf).ancestors().find(|it| it.kind() == PATH);
        let owner = path.and_then(|it| it.child(PATH)).map(|it| Path::of(it).last_name());
        let is_standard = mention.qualifier == Qualifier::Other
            && NEW_IN_PRELUDE.iter().any(|it| Some(it.name) == owner);
        if !is_standard && choices.calls.get(&id).is_none_or(|calls| calls.iter().any(is_meant)) {
            edits.replace(&[program.tree.node(mention.leaf)], format!("{}_", mention.name));
        }
    }
}
