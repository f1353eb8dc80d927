//! Settles what a macro call means, and expands it by the rules of a `macro_rules!` macro.

use rustc_hash::FxHashMap;

use super::context::{Context, Patience, TextScopes};
use super::items::describe;
use super::lookup::{choices, look_up};
use super::procedural::Procedures;
use super::{Expansion, MacroCall, MacroRules, MarkSource, Predicate, Program};
use crate::index::{Item, ItemId, ItemKind, Target};
use crate::procedural::Kind;
use crate::syntax::*;

/// Far beyond the `recursion_limit` of any real crate.
const DEEPEST: u32 = 4096;

pub fn position_of(call: Node) -> Position {
    let Some(parent) = call.parent() else { return Position::Items };
    match parent.kind() {
        MACRO_PAT => Position::Pattern,
        MACRO_TYPE => Position::Type,
        MACRO_EXPR => match parent.parent() {
            // A call that ends a block is an expression, unless it has braces.
            Some(list)
                if list.kind() == STMT_LIST
                    && call.child(TOKEN_TREE).is_some_and(|it| it.first().kind != L_CURLY) =>
            {
                Position::Expression
            }
            Some(list) if matches!(list.kind(), EXPR_STMT | STMT_LIST) => Position::Statements,
            Some(root) if root.kind() == MACRO_ITEMS => {
                root.parent().map_or(Position::Expression, position_of)
            }
            _ => Position::Expression,
        },
        _ => Position::Items,
    }
}

pub fn define_macro(
    program: &mut Program,
    text_scopes: &mut TextScopes,
    id: NodeId,
    context: &mut Context,
) {
    let node = program.tree.node(id);
    let rules = MacroRules::new(&node.child(TOKEN_TREE).map(Node::tokens).unwrap_or_default());
    let is_exported = node.attribute("macro_export").is_some();
    let is_conditional = !program.conditions_of(node).is_empty();
    let item = Item {
        visible_in: None,
        is_conditional,
        ..describe(program, id, ItemKind::Macro, context)
    };
    let name = item.name;
    let index = &mut program.index;
    let item = index.add(item);
    if let Some(root) = index.root(context.krate).filter(|_| is_exported) {
        index.declare(root, item);
    }
    program.macros.insert(item, rules);
    text_scopes.define(name, item, &mut context.macros);
    // A call that defines a macro is always printed as its expansion.
    program.edits.force_expansion(id);
}

/// Records what a call means, and returns the macros to expand it by, each with the condition
/// under which it applies if there is a choice. Returns `None` if the call should wait.
pub fn resolve_call(
    program: &mut Program,
    text_scopes: &TextScopes,
    procedures: &Procedures,
    id: NodeId,
    path: &Path,
    context: &Context,
) -> Option<Vec<(ItemId, Option<Predicate>)>> {
    let (mut found, lookup) = look_up(program, text_scopes, path, context);
    // An attribute or a derive may share its name with a macro that is called.
    found.targets.retain(|target| match *target {
        Target::Item(id) => procedures.get(program, id).is_none_or(|it| it.kind == Kind::Function),
        _ => true,
    });
    let choices = choices(program, id, &found);
    if choices.is_empty() && context.patience != Patience::Exhausted {
        return None;
    }
    // After `#[cfg(ONLINE_JUDGE)] macro_rules! dbg`, a call of `dbg!` still means the standard
    // macro wherever that `cfg` is off.
    let may_be_standard = path.bare_name().is_some_and(|it| standard::is_macro(it.name()));
    let may_be_external = choices.is_empty() || (may_be_standard && !is_exhaustive(&choices));
    let is_standard =
        may_be_external && found.targets.iter().all(|it| !matches!(it, Target::Foreign(_)));
    let standard = is_standard.then(|| program.index.original_name(path.last_name(), &found));
    let (position, krate, expansions) =
        (position_of(program.tree.node(id)), context.krate, Vec::new());
    program.calls.insert(
        id,
        MacroCall { position, krate, lookup, found, expansions, may_be_external, standard },
    );
    let is_choice = may_be_external || choices.len() > 1;
    Some(choices.into_iter().map(|(id, condition)| (id, is_choice.then_some(condition))).collect())
}

/// Attaches to a call what the rules of `definition` make of its `arguments`, if any rule matches.
pub fn expand_by_rules(
    program: &mut Program,
    call: NodeId,
    definition: ItemId,
    arguments: &[Token],
    condition: Option<Predicate>,
    context: &Context,
) -> Option<Expansion> {
    let name = *program.tree.node(call).child(PATH)?.first();
    let marks = &mut program.marks;
    let mut renamed = FxHashMap::default();
    let mut mark = |earlier: Mark| {
        *renamed.entry(earlier).or_insert_with(|| {
            let new = Mark(marks.len() as u32 + 1);
            marks.insert(new, MarkSource { definition, earlier, call: name });
            new
        })
    };
    let expanded = program.macros[&definition].expand(arguments, &mut mark);
    let expanded = expanded.filter(|_| context.depth < DEEPEST)?;
    let (root, rule) =
        (program.attach(call, expanded.tokens, condition), Some((definition, expanded.rule)));
    Some(Expansion { root, rule, depends_on_edition: expanded.depends_on_edition })
}

/// Whether some choice applies on every machine. This is an estimate that tries only all options on
/// and all off, which is enough for a pair such as `a` and `not(a)`.
fn is_exhaustive(choices: &[(ItemId, Predicate)]) -> bool {
    [true, false]
        .iter()
        .all(|&value| choices.iter().any(|(_, condition)| condition.holds(&|_| value)))
}
