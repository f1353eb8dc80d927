//! Settles what a macro call means, and expands it by the rules of a `macro_rules!` macro.

use rustc_hash::FxHashMap;

use super::context::{Context, LookupMode};
use super::items::new_item;
use super::lookup::{Candidate, candidates, look_up_macro};
use super::predicate::Predicate;
use super::procedural::Procedures;
use super::program::{Expansion, MacroCall, MarkSource, Program, add_mark};
use super::rules::MacroRules;
use super::text_scopes::TextScopes;
use crate::index::{ItemId, ItemKind, Target};
use crate::procedural::Kind;
use crate::syntax::*;

/// Far beyond the `recursion_limit` of any real crate.
const MAX_EXPANSION_DEPTH: u32 = 4096;

/// What the expansion of a call has to be parsed as.
pub fn position_of(call: Node) -> Position {
    let Some(parent) = call.parent() else { return Position::Items };
    match parent.kind() {
        MACRO_PAT => Position::Pattern,
        MACRO_TYPE => Position::Type,
        MACRO_EXPR => position_of_expression(call, parent),
        _ => Position::Items,
    }
}

/// The parser makes an `expression` of every call in a block, even of one that yields statements.
fn position_of_expression(call: Node, expression: Node) -> Position {
    let Some(container) = expression.parent() else { return Position::Expression };
    match container.kind() {
        EXPR_STMT => Position::Statements,
        // A call that ends a block is an expression, unless it has braces.
        STMT_LIST => match call.child(TOKEN_TREE) {
            Some(arguments) if arguments.first_token().kind != L_CURLY => Position::Expression,
            _ => Position::Statements,
        },
        // A call that ends an expansion has the position of the call that was expanded.
        MACRO_ITEMS => container.parent().map_or(Position::Expression, position_of),
        _ => Position::Expression,
    }
}

/// Enters a `macro_rules!` macro, and adds it to the macros in scope in `context`.
pub fn define_macro(
    program: &mut Program,
    text_scopes: &mut TextScopes,
    id: NodeId,
    context: &mut Context,
) {
    let node = program.tree.node(id);
    let mut item = new_item(program, id, ItemKind::Macro, context);
    item.visible_in = None;
    // The macro may be in scope after its module has ended, so all the `cfg`s around it count.
    item.is_conditional = !program.conditions_of(node).is_empty();
    let name = item.name;
    let definition = program.index.add(item);

    if node.attribute("macro_export").is_some()
        && let Some(root) = program.index.root(context.krate)
    {
        program.index.declare(root, definition);
    }
    text_scopes.define(name, definition, &mut context.macros);

    let body = node.child(TOKEN_TREE).map(Node::tokens).unwrap_or_default();
    program.macros.insert(definition, MacroRules::new(&body));
    // A call that defines a macro is always printed as its expansion.
    program.edits.force_expansion(id);
}

/// A macro to expand a call by.
#[derive(Debug)]
pub struct Callee {
    pub definition: ItemId,
    /// Where the call means this macro, unless it can mean no other.
    pub condition: Option<Predicate>,
}

/// Records what a call means, and returns the macros to expand it by. Returns `None` if the call
/// should wait.
pub fn resolve_call(
    program: &mut Program,
    text_scopes: &TextScopes,
    procedures: &Procedures,
    id: NodeId,
    path: &Path,
    context: &Context,
) -> Option<Vec<Callee>> {
    let (mut found, lookup) = look_up_macro(program, text_scopes, path, context);
    // An attribute or a derive may share its name with a macro that is called.
    found.targets.retain(|&target| can_be_called(program, procedures, target));
    let candidates = candidates(program, id, &found);
    if candidates.is_empty() && context.lookup_mode != LookupMode::Final {
        return None;
    }

    // After `#[cfg(ONLINE_JUDGE)] macro_rules! dbg`, a call of `dbg!` still means the standard
    // macro wherever that `cfg` is off.
    let has_standard_name = path.bare_name().is_some_and(|name| standard::is_macro(name.name()));
    let may_be_external =
        candidates.is_empty() || (has_standard_name && !is_exhaustive(&candidates));
    let may_be_foreign = found.targets.iter().any(|target| matches!(target, Target::Foreign(_)));
    let standard = if may_be_external && !may_be_foreign {
        Some(program.index.original_name(path.last_name(), &found))
    } else {
        None
    };
    let call = MacroCall {
        position: position_of(program.tree.node(id)),
        krate: context.krate,
        lookup,
        found,
        expansions: Vec::new(),
        may_be_external,
        standard,
    };
    program.calls.insert(id, call);

    let has_several_meanings = may_be_external || candidates.len() > 1;
    let mut callees = Vec::new();
    for Candidate { definition, condition } in candidates {
        let condition = if has_several_meanings { Some(condition) } else { None };
        callees.push(Callee { definition, condition });
    }
    Some(callees)
}

fn can_be_called(program: &Program, procedures: &Procedures, target: Target) -> bool {
    let Target::Item(definition) = target else { return true };
    procedures.get(program, definition).is_none_or(|procedure| procedure.kind == Kind::Function)
}

/// Whether some candidate applies on every machine. This is an estimate that tries only all options
/// on and all off, which is enough for a pair such as `a` and `not(a)`.
fn is_exhaustive(candidates: &[Candidate]) -> bool {
    let any_applies =
        |is_on: bool| candidates.iter().any(|candidate| candidate.condition.holds(&|_| is_on));
    any_applies(true) && any_applies(false)
}

/// Attaches to a call what the rules of its macro make of its `arguments`, if any rule matches.
pub fn expand_by_rules(
    program: &mut Program,
    call: NodeId,
    Callee { definition, condition }: Callee,
    arguments: &[Token],
    context: &Context,
) -> Option<Expansion> {
    let first_token = *program.tree.node(call).child(PATH)?.first_token();

    // Tokens that have one mark in the rules get one fresh mark in the expansion.
    let mut fresh_marks = FxHashMap::default();
    let mut fresh_mark = |earlier: Mark| {
        let source = MarkSource { definition, earlier, call: first_token };
        *fresh_marks.entry(earlier).or_insert_with(|| add_mark(&mut program.marks, source))
    };
    let expanded = program.macros[&definition].expand(arguments, &mut fresh_mark)?;
    if context.depth >= MAX_EXPANSION_DEPTH {
        return None;
    }

    Some(Expansion {
        root: program.attach_expansion(call, expanded.tokens, condition),
        rule: Some((definition, expanded.rule)),
        depends_on_edition: expanded.depends_on_edition,
    })
}
