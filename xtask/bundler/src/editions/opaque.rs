//! What a returned `impl Trait` borrows: since 2024 every lifetime in scope, and before that only
//! those that it names.

use crate::index::Header;
use crate::syntax::*;

/// A trait that holds for every type, so that a bound on it only names a lifetime. Unlike `use<…>`,
/// the compilers of all judges take it.
pub const BORROWS_TRAIT: &str = "pub trait Borrows<'a> {} impl<T: ?Sized> Borrows<'_> for T {}\n";

/// For a function of an older edition in 2024, lists what each returned `impl Trait` uses, as in
/// `impl Iterator + use<'a, T>`.
pub fn list_captures(function: Node, edits: &mut Edits) {
    let Some(inputs) = function.child(PARAM_LIST) else { return };
    let Some(output) = function.child(RET_TYPE) else { return };

    let parameters = generic_parameters(function);
    let has_lifetimes =
        inputs.tokens().iter().any(|token| matches!(token.kind, AMP | LIFETIME_IDENT))
            || parameters.iter().any(|parameter| parameter.kind() == LIFETIME_PARAM);
    // An `impl Trait` parameter has no name to put in `use<…>`, so that case is left to rustc's
    // suggested fix, which names it.
    if !has_lifetimes || belongs_to_trait(function) || !inputs.find_all(IMPL_TRAIT_TYPE).is_empty()
    {
        return;
    }

    for opaque in output.find_all(IMPL_TRAIT_TYPE) {
        if !has_lifetime_or_use_bound(opaque) {
            let captures = captures_before_2024(opaque, &parameters).join(", ");
            add_bounds(opaque, &format!(" + use<{captures}>"), edits);
        }
    }
}

/// Whether a function is in a trait or in a trait's impl, where every edition captures everything.
fn belongs_to_trait(function: Node) -> bool {
    let Some(holder) = trait_or_impl_of(function) else { return false };
    Header::of(holder).is_none_or(|header| header.of_trait.is_some())
}

fn has_lifetime_or_use_bound(opaque: Node) -> bool {
    let Some(bounds) = opaque.child(TYPE_BOUND_LIST) else { return false };
    bounds.parts().any(|bound| bound.has(LIFETIME) || bound.has(USE_KW))
}

/// The lifetimes that an `impl Trait` names, and then all type and const parameters.
fn captures_before_2024(opaque: Node, parameters: &[Node]) -> Vec<&'static str> {
    let tokens = opaque.tokens();
    // `Self` may stand for a type with any of the lifetimes.
    let names_self = tokens.iter().any(|token| token.kind == SELF_TYPE_KW);

    let mut captures = Vec::new();
    for lifetime in lifetime_names(parameters) {
        if names_self || tokens.iter().any(|token| token.text == lifetime) {
            captures.push(lifetime);
        }
    }
    if !elided_lifetimes(opaque).is_empty() {
        captures.push("'_");
    }
    for name in parameters.iter().filter_map(|parameter| parameter.name_leaf()) {
        captures.push(name.first_token().text);
    }
    captures
}

/// For a function of 2024 in an older edition, names every lifetime in each returned `impl Trait`,
/// as in `impl Iterator + crate::Borrows<'a>`.
pub fn capture_lifetimes(function: Node, edits: &mut Edits) {
    let parameters = generic_parameters(function);
    let mut lifetimes: Vec<String> = lifetime_names(&parameters).map(str::to_owned).collect();

    if let Some(holder) = trait_or_impl_of(function)
        && let Some(header) = Header::of(holder)
    {
        let new_names = name_elided_lifetimes(header.self_type, "'outer", edits);
        declare_lifetimes(holder, &new_names, edits);
        lifetimes.extend(new_names);
    }
    if let Some(inputs) = function.child(PARAM_LIST) {
        let new_names = name_elided_lifetimes(inputs, "'input", edits);
        declare_lifetimes(function, &new_names, edits);
        lifetimes.extend(new_names);
    }
    // With no lifetime in sight, there is one that a path such as `Chars` hides.
    if lifetimes.is_empty() {
        lifetimes.push("'_".to_owned());
    }

    let Some(output) = function.child(RET_TYPE) else { return };
    let bounds: String =
        lifetimes.iter().map(|lifetime| format!(" + crate::Borrows<{lifetime}>")).collect();
    for opaque in output.find_all(IMPL_TRAIT_TYPE) {
        add_bounds(opaque, &bounds, edits);
    }
}

/// Gives each elided lifetime in a node a numbered name that starts with `prefix`, and returns
/// those names.
fn name_elided_lifetimes(node: Node, prefix: &str, edits: &mut Edits) -> Vec<String> {
    let mut names = Vec::new();
    for (number, leaf) in elided_lifetimes(node).into_iter().enumerate() {
        let name = format!("{prefix}{number}");
        let ampersand = if leaf.kind() == AMP { "&" } else { "" };
        edits.replace(&[leaf], format!("{ampersand}{name}"));
        names.push(name);
    }
    names
}

/// Adds lifetimes at the start of the generic parameters of a function or an impl.
fn declare_lifetimes(item: Node, lifetimes: &[String], edits: &mut Edits) {
    let declarations: String = lifetimes.iter().map(|name| format!("{name}, ")).collect();
    if let Some(list) = item.child(GENERIC_PARAM_LIST)
        && let Some(opening) = list.child(L_ANGLE)
    {
        edits.replace(&[opening], format!("<{declarations}"));
    } else if !lifetimes.is_empty()
        && let Some(word) = item.name_leaf().or_else(|| item.child(IMPL_KW))
    {
        edits.replace(&[word], format!("{}<{declarations}>", word.first_token().text));
    }
}

/// Appends bounds to an `impl Trait`, with parentheses where a `+` would be ambiguous.
fn add_bounds(opaque: Node, bounds: &str, edits: &mut Edits) {
    edits.wrap(opaque.id, "", bounds);
    let is_delimited = opaque.has_parent(RET_TYPE)
        || opaque.has_parent(TYPE_ARG)
        || opaque.has_parent(ASSOC_TYPE_ARG);
    if !is_delimited {
        edits.wrap(opaque.id, "(", ")");
    }
}

/// The trait or the impl that a function is a member of.
fn trait_or_impl_of(function: Node<'_>) -> Option<Node<'_>> {
    for node in function.ancestors() {
        match node.kind() {
            IMPL | TRAIT => return Some(node),
            STMT_LIST | ITEM_LIST => return None,
            _ => {}
        }
    }
    None
}

/// The generic parameters of a function's trait or impl, and then its own.
fn generic_parameters(function: Node<'_>) -> Vec<Node<'_>> {
    let mut parameters = Vec::new();
    if let Some(holder) = trait_or_impl_of(function)
        && let Some(list) = holder.child(GENERIC_PARAM_LIST)
    {
        parameters.extend(list.parts());
    }
    if let Some(list) = function.child(GENERIC_PARAM_LIST) {
        parameters.extend(list.parts());
    }
    parameters
}

fn lifetime_names(parameters: &[Node]) -> impl Iterator<Item = &'static str> {
    let lifetimes = parameters.iter().filter(|parameter| parameter.kind() == LIFETIME_PARAM);
    lifetimes.map(|lifetime| lifetime.first_token().text)
}

/// The `&` and `'_` in a node that stand for a lifetime of the function or the impl around it.
fn elided_lifetimes(node: Node<'_>) -> Vec<Node<'_>> {
    let mut leaves = node.leaves();
    leaves.retain(|&leaf| is_elided_lifetime(leaf) && !is_in_function_type(leaf));
    leaves
}

fn is_elided_lifetime(leaf: Node) -> bool {
    if leaf.kind() != AMP {
        return leaf.first_token().text == "'_";
    }
    let Some(parent) = leaf.parent() else { return false };
    matches!(parent.kind(), REF_TYPE | SELF_PARAM) && !parent.has(LIFETIME)
}

/// A type such as `Fn(&T)` or `fn(&T)` has elided lifetimes of its own.
fn is_in_function_type(leaf: Node) -> bool {
    leaf.ancestors().any(|node| matches!(node.kind(), PARENTHESIZED_ARG_LIST | FN_PTR_TYPE))
}
