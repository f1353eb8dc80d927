//! Checks the output of a procedural macro, and puts it in the tree as the expansion of a call.

use super::attributes::{belongs_to_part, comes_before};
use super::exchange::{Provenance, without_docs};
use super::invocation::Invocation;
use super::queue::Procedures;
use crate::expand::program::{
    Expansion, Lookup, MacroCall, MarkSource, Program, Refusal, add_mark,
};
use crate::expand::rules::show_needed_delimiters;
use crate::index::Found;
use crate::procedural::{Failure, Output, Piece};
use crate::syntax::*;

/// rustc's own limit on macros inside one another, by default.
const MAX_PROCEDURAL_DEPTH: u32 = 128;

/// Puts a macro's output in the tree as the expansion of a call, and returns both. It returns `None`
/// if the syntax has no place for that call; the code then stays as it was written.
pub fn attach_output(
    program: &mut Program,
    procedures: &mut Procedures,
    invocation: &Invocation,
    output: Output,
) -> Result<Option<(NodeId, Expansion)>, Failure> {
    let pieces = output?;
    check_invocation(program, invocation)?;
    let tokens = read_tokens(program, procedures, invocation, &pieces);
    check_tokens(program, invocation, &tokens)?;

    let Some(call) = call_for(program, procedures, invocation) else { return Ok(None) };
    program.calls.entry(call).or_insert(MacroCall {
        position: Position::Items,
        krate: invocation.waiting.context.krate,
        lookup: Lookup::Path,
        found: Found::default(),
        expansions: Vec::new(),
        may_be_external: false,
        standard: None,
    });
    let root = program.attach_expansion(call, tokens, None);
    Ok(Some((call, Expansion::without_rule(root))))
}

/// Records a macro's failure, which is an error only if the code is reached or the macro hangs.
pub fn record_failure(program: &mut Program, invocation: &Invocation, failure: Failure) {
    let definition = &program.index[invocation.definition];
    let crate_name = &program.index.project[definition.krate].name;
    let problem = match &failure {
        Failure::Hangs => "hangs",
        Failure::Other(reason) => reason,
    };
    let message = format!("the procedural macro `{}` of {crate_name} {problem}", definition.name);

    if let Failure::Hangs = failure {
        program.hang = Some(Refusal { node: invocation.path, message: message.clone() });
    }
    program.refuse_if_reached(invocation.path, message);
}

fn fail(reason: &str) -> Result<(), Failure> {
    Err(Failure::Other(reason.to_owned()))
}

fn is_derive(program: &Program, invocation: &Invocation) -> bool {
    program.tree.node(invocation.waiting.node).kind() == PATH_TYPE
}

/// Refuses a use whose output cannot be trusted, whatever that is.
fn check_invocation(program: &Program, invocation: &Invocation) -> Result<(), Failure> {
    let node = program.tree.node(invocation.waiting.node);
    if is_derive(program, invocation) && type_has_conditional_part(node) {
        return fail(
            "cannot be expanded, since the judge's `cfg`s decide what its type holds; \
             remove the `cfg`s inside the type",
        );
    }
    if invocation.waiting.context.procedural_depth >= MAX_PROCEDURAL_DEPTH {
        return fail("calls itself without end");
    }
    Ok(())
}

/// Whether the type under a derive has a part behind a `cfg` that the judge decides. A derive
/// sees only the parts that are enabled, so its output could differ on the judge.
fn type_has_conditional_part(derive: Node) -> bool {
    let item = derive.ancestors().find(|ancestor| matches!(ancestor.kind(), STRUCT | ENUM | UNION));
    let Some(item) = item else { return false };
    let attributes = item.find_all(ATTR);
    let mut of_parts = attributes.into_iter().filter(|&attribute| belongs_to_part(attribute, item));
    of_parts.any(|attribute| attribute.attribute_name() == "cfg")
}

/// Turns the output into tokens, and counts its text among the sources of the calling crate.
fn read_tokens(
    program: &mut Program,
    procedures: &mut Procedures,
    invocation: &Invocation,
    pieces: &[Piece],
) -> Vec<Token> {
    let definition = invocation.definition;
    let call = *program.tree.node(invocation.path).first_token();
    let mark_source = MarkSource { definition, earlier: Mark::default(), call };
    let provenance = Provenance {
        call,
        edition: program.index.project[program.index[definition].krate].edition,
        mixed_site: add_mark(&mut program.marks, mark_source),
        generated_token_count: &mut procedures.generated_token_count,
    };
    let (tokens, text) = invocation.request.read_answer(pieces, provenance);
    program.sources.add_generated(text, invocation.waiting.context.krate);
    tokens
}

/// Refuses output that may mean something else in the bundle than it does to rustc.
fn check_tokens(
    program: &Program,
    invocation: &Invocation,
    tokens: &[Token],
) -> Result<(), Failure> {
    if depends_on_grouping(tokens) {
        return fail(
            "is given a `macro_rules!` fragment beside an operator, and rustc may or may not keep it \
             in one piece; put the fragment in parentheses",
        );
    }
    if changes_type_of_earlier_derive(program, invocation, tokens) {
        return fail("changes a type that a derive above it has seen; put the derive below it");
    }
    Ok(())
}

/// Whether the meaning of a macro's output depends on a fragment staying grouped, as in `$e * 2`.
/// rustc keeps the grouping only if the macro has not looked at the tokens around the fragment, and
/// the output does not show whether it has.
fn depends_on_grouping(tokens: &[Token]) -> bool {
    let mut grouped = tokens.to_vec();
    show_needed_delimiters(&mut grouped);
    grouped.iter().any(|token| token.fragment.is_some() && token.text == "(")
}

/// Whether an attribute macro drops or reorders the parts of a type that has a derive above it.
/// rustc gives such a derive the original type, while we give it the macro's output, so the
/// results could differ.
fn changes_type_of_earlier_derive(
    program: &Program,
    invocation: &Invocation,
    output: &[Token],
) -> bool {
    let path = program.tree.node(invocation.path);
    if !path.has_parent(META) {
        return false;
    }
    let Some(attribute) = path.parent().and_then(Node::parent) else { return false };
    let item = program.tree.node(invocation.waiting.node);
    let has_earlier_derive = item
        .children_of(ATTR)
        .any(|other| other.attribute_name() == "derive" && comes_before(other, attribute));
    if !has_earlier_derive {
        return false;
    }

    // Each search goes on where the last one ended, so the names have to come in their old order.
    let mut rest = output.iter();
    for name in item.find_all(NAME) {
        let name = name.first_token().text;
        if !rest.any(|token| token.text == name) {
            return true;
        }
    }
    false
}

/// The call whose expansion the output becomes. An attribute or a derive has none, so a call with
/// no arguments is put in the place of the attribute's item, or after the derive's type.
fn call_for(
    program: &mut Program,
    procedures: &Procedures,
    invocation: &Invocation,
) -> Option<NodeId> {
    let path = program.tree.node(invocation.path);
    if path.has_parent(MACRO_CALL) {
        return Some(invocation.waiting.node);
    }
    let attribute = path.ancestors().find(|ancestor| ancestor.kind() == ATTR)?;
    let item = attribute.parent()?;
    let gap = item.first_token().gap;
    let attribute = attribute.id;
    let item = item.id;

    if !is_derive(program, invocation) {
        let call = parse_empty_call(program, invocation.path, without_docs(gap))?;
        program.tree.overwrite(item, call);
        return Some(item);
    }

    let call = parse_empty_call(program, invocation.path, "\n")?;
    program.tree.insert_after(item, call);
    if let Some(condition) = program.conditions.get(&item) {
        program.conditions.insert(call, condition.clone());
    }
    let helpers = &procedures.get(program, invocation.definition)?.helpers;
    remove_derive(&mut program.tree, item, attribute, invocation.waiting.node, helpers);
    Some(call)
}

/// Parses `path!();`, with `gap` before it.
fn parse_empty_call(program: &mut Program, path: NodeId, gap: &'static str) -> Option<NodeId> {
    let path = program.tree.node(path);
    let mut tokens = path.tokens();
    tokens.extend(synthetic_tokens("!();", path.first_token()));
    tokens[0].gap = gap;
    program.tree.parse(&tokens, Position::Items).nodes.first().copied()
}

/// Removes a derive's `name` from its `attribute`, and its helper attributes from the `item`.
/// Without the macro, rustc would know neither.
fn remove_derive(tree: &mut Tree, item: NodeId, attribute: NodeId, name: NodeId, helpers: &[&str]) {
    let mut unneeded = Vec::new();
    for other in tree.node(item).find_all(ATTR) {
        if helpers.contains(&other.attribute_name()) {
            unneeded.push(other.id);
        }
    }
    let is_only_name = tree.node(attribute).find_all(PATH_TYPE).len() == 1;
    if is_only_name {
        unneeded.push(attribute);
    }
    unneeded.push(name);

    for node in unneeded {
        tree.remove(node);
    }
}
