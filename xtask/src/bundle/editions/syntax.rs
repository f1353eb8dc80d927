//! The changes between editions that can be made from the text alone.

use std::collections::BTreeSet;

use crate::bundle::index::{Header, ItemId, ItemKind, Namespace};
use crate::bundle::reach::{Choices, Graph, Live};
use crate::bundle::standard::is_in;
use crate::bundle::syntax::*;
use crate::judges::Edition;

/// What each edition added to the prelude: the trait, its module, and the method that shows its use.
const NEW_IN_PRELUDE: [(Edition, &str, &str, &str); 5] = [
    (Edition::E2021, "TryFrom", "convert", "try_from"),
    (Edition::E2021, "TryInto", "convert", "try_into"),
    (Edition::E2021, "FromIterator", "iter", "from_iter"),
    (Edition::E2024, "Future", "future", "poll"),
    (Edition::E2024, "IntoFuture", "future", "into_future"),
];

/// Hints for errors that come from moving code to an older edition but do not say so. Each has the
/// edition that changed the behaviour, the error codes and the likely cause.
const NEWER_CONSTRUCTS: [(Edition, &str, &str); 4] = [
    (Edition::E2024, "E0700", "a returned `impl Trait` borrows only what it names: add `+ '_`"),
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
    let cause =
        NEWER_CONSTRUCTS.iter().find(|it| target < it.0 && it.0 <= written && is_in(it.1, code))?;
    Some(format!("before edition {}, {}", cause.0, cause.2))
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
                MACRO_CALL
                    if (edition < Edition::E2021) != (target < Edition::E2021)
                        && !node.has(MACRO_ITEMS) =>
                {
                    panic_message(node, edition, &mut edits)
                }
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
                FN if is_before(Edition::E2024) => list_captures(node, &mut edits),
                _ => {}
            }
        });
        imports.extend(missing_from_prelude(id, graph, target));
        avoid_prelude_method(id, graph, choices, target, &mut edits);
    }
    for (module, import) in imports {
        let end = program.node(module).child(ITEM_LIST).and_then(|it| it.child(R_CURLY));
        end.into_iter().for_each(|end| edits.wrap(end.id, &import, ""));
    }
    edits
}

/// Keeps the meaning of a panic message that has no arguments. Before 2021 it is not a format
/// string, and need not be a string at all.
fn panic_message(call: Node, edition: Edition, edits: &mut Edits) {
    let (Some(path), Some(list)) = (call.child(PATH), call.child(TOKEN_TREE)) else { return };
    let name = Path::of(path).last_name();
    let place = match name {
        "panic" | "unreachable" => 0,
        "assert" | "debug_assert" => 1,
        _ => return,
    };
    let Some(message) = list.parts().nth(place).filter(|_| list.parts().count() == place + 1)
    else {
        return;
    };
    let is_literal = message.kind() == LITERAL && message.has(STRING);
    let is_constant = call
        .ancestors()
        .any(|it| matches!(it.kind(), CONST | STATIC) || (it.kind() == FN && it.has(CONST_KW)));
    if is_literal && !message.first().text.contains(['{', '}']) {
        return;
    }
    if edition >= Edition::E2021 {
        edits.wrap(message.id, "\"{}\", format_args!(", ")");
    } else if name == "panic" && !is_literal && !is_constant {
        edits.wrap(message.id, "\"{:?}\", ::std::panic::panic_any(", ") as ()");
    } else {
        edits.wrap(message.id, "\"{}\", ", "");
    }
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

/// Since 2024 a returned `impl Trait` borrows from every input, unless it lists what it uses.
fn list_captures(function: Node, edits: &mut Edits) {
    let (Some(inputs), Some(output)) = (function.child(PARAM_LIST), function.child(RET_TYPE))
    else {
        return;
    };
    let holder = function
        .ancestors()
        .skip(1)
        .find(|it| matches!(it.kind(), IMPL | TRAIT | STMT_LIST | ITEM_LIST));
    let is_of_trait = holder.is_some_and(|it| {
        it.kind() == TRAIT || Header::of(it).is_some_and(|it| it.of_trait.is_some())
    });
    let lists = holder.into_iter().chain([function]).filter_map(|it| it.child(GENERIC_PARAM_LIST));
    let parameters: Vec<Node> = lists.flat_map(Node::parts).collect();
    let borrows = inputs.tokens().iter().any(|it| matches!(it.kind, AMP | LIFETIME_IDENT))
        || parameters.iter().any(|it| it.kind() == LIFETIME_PARAM);
    // An `impl Trait` parameter has no name to put in `use<…>`, so that case is left to rustc's
    // suggested fix, which names it.
    if is_of_trait || !borrows || !inputs.find_all(IMPL_TRAIT_TYPE).is_empty() {
        return;
    }
    for opaque in output.find_all(IMPL_TRAIT_TYPE) {
        let tokens = opaque.tokens();
        let mut bounds = opaque.child(TYPE_BOUND_LIST).into_iter().flat_map(Node::parts);
        if bounds.any(|bound| bound.has(LIFETIME) || bound.has(USE_KW)) {
            continue;
        }
        let is_named =
            |name: &str| tokens.iter().any(|it| it.text == name || it.kind == SELF_TYPE_KW);
        let is_elided = |it: &Node| {
            !it.has(LIFETIME) && it.ancestors().all(|it| it.kind() != PARENTHESIZED_ARG_LIST)
        };
        let elided = tokens.iter().any(|it| it.text == "'_")
            || opaque.find_all(REF_TYPE).iter().any(is_elided);
        let lifetimes = parameters
            .iter()
            .filter(|it| it.kind() == LIFETIME_PARAM)
            .map(|it| it.first().text)
            .filter(|it| is_named(it));
        let others = parameters.iter().filter_map(|it| Some(it.name_leaf()?.first().text));
        let names: Vec<&str> = lifetimes.chain(elided.then_some("'_")).chain(others).collect();
        let needs_parentheses =
            !opaque.is_in(RET_TYPE) && !opaque.is_in(TYPE_ARG) && !opaque.is_in(ASSOC_TYPE_ARG);
        edits.wrap(opaque.id, "", &format!(" + use<{}>", names.join(", ")));
        if needs_parentheses {
            edits.wrap(opaque.id, "(", ")");
        }
    }
}

/// The imports that an item needs in an older edition, each with the module to put it in.
fn missing_from_prelude(id: ItemId, graph: &Graph, target: Edition) -> Vec<(ItemId, String)> {
    let (program, index) = (graph.program, &graph.program.index);
    let (mut missing, module) = (Vec::new(), index[index[id].scope].module);
    let lacking = NEW_IN_PRELUDE
        .iter()
        .filter(|it| target < it.0 && it.0 <= index.project[index[id].krate].edition);
    for (_, name, from, method) in lacking {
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
    let collides = |member: &ItemId| {
        let (item, is_of_trait) = (
            &index[*member],
            index.holder(*member).is_some_and(|it| index[it].kind == ItemKind::Trait),
        );
        is_of_trait
            && NEW_IN_PRELUDE.iter().any(|it| {
                it.3 == item.name && index.project[item.krate].edition < it.0 && it.0 <= target
            })
    };
    if collides(&id) || graph.implemented(id).iter().any(collides) {
        edits
            .replace(&Vec::from_iter(program.node(id).name_leaf()), format!("{}_", index[id].name));
    }
    for mention in &graph.references(id).mentions {
        let mut members = graph.members_named(mention.name).iter().filter(|it| collides(it));
        if members.any(|member| choices.calls.get(&id).is_none_or(|calls| calls.contains(member))) {
            edits.replace(&[program.tree.node(mention.leaf)], format!("{}_", mention.name));
        }
    }
}
