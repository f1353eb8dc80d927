//! A text in which each construct has the meaning of the edition that it was written in.
//!
//! rustc goes by the edition of a construct's own tokens, and a macro's tokens have that of its
//! crate. So a tiny crate of the right edition writes the braces, the `if` or the `|`, and the
//! rest of the text stays as it is.

use std::collections::BTreeSet;

use xtask_support::judges::Edition;

use super::construct::{Construct, Site};
use crate::expand::Program;
use crate::syntax::*;

/// The source of the helper crate. Each macro writes one construct around the tokens that it gets.
pub const HELPER_MACROS: &str = "
#[macro_export] macro_rules! block {
    ((async $($head:tt)*) {$($body:tt)*}) => { async $($head)* {$($body)*} };
    (($($head:tt)*) {$($body:tt)*}) => { $($head)* {$($body)*} };
}
#[macro_export] macro_rules! branch {
    (($($test:tt)*) {$($then:tt)*} $($other:tt)*) => { if $($test)* {$($then)*} else {$($other)*} }
}
#[macro_export] macro_rules! closure {
    ((move) ($($inputs:tt)*) ($($output:tt)*) ($($body:tt)*)) => {
        move |$($inputs)*| $($output)* {$($body)*}
    };
    (($($head:tt)*) ($($inputs:tt)*) ($($output:tt)*) ($($body:tt)*)) => {
        $($head)* |$($inputs)*| $($output)* {$($body)*}
    }
}
#[macro_export] macro_rules! iterate { ($value:expr) => { $value.into_iter() } }
#[macro_export] macro_rules! as_assert { ($($all:tt)*) => { ::std::assert!($($all)*) } }
#[macro_export] macro_rules! as_debug_assert { ($($all:tt)*) => { ::std::debug_assert!($($all)*) } }
#[macro_export] macro_rules! as_panic { ($($all:tt)*) => { ::std::panic!($($all)*) } }
#[macro_export] macro_rules! as_unreachable { ($($all:tt)*) => { ::std::unreachable!($($all)*) } }
";

/// The name of the crate that has `HELPER_MACROS` in this edition.
pub fn helper_crate(edition: Edition) -> String {
    format!("edition_{edition}")
}

/// The edition of the helpers for a site. No construct of ours changed between 2015 and 2018.
pub fn helper_edition(site: &Site) -> Edition {
    site.edition.max(Edition::E2018)
}

/// The edits that put a call of a helper macro in the place of each site.
pub fn reference_edits(sites: &[Site], program: &Program) -> Edits {
    let mut edits = Edits::default();
    let mut wrapped_blocks = BTreeSet::new();
    for site in sites {
        let node = program.tree.node(site.node);
        let helpers = &format!("::{}", helper_crate(helper_edition(site)));
        match site.construct {
            // Only a whole crate has a rule for the types that nothing decides.
            Construct::Divergence => {}
            // A temporary gets its meaning from the `Tail` that it is in.
            Construct::Temporary => {}
            Construct::Panic => call_panic_helper(node, program, helpers, &mut edits),
            Construct::Iteration => call_iterate_helper(node, helpers, &mut edits),
            Construct::IfLet => call_branch_helper_for_if(node, helpers, &mut edits),
            Construct::WhileLet => call_branch_helper_for_while(node, helpers, &mut edits),
            Construct::Closure if node.kind() != BLOCK_EXPR => {
                call_closure_helper(node, helpers, &mut edits);
            }
            Construct::Tail | Construct::Closure => {
                // An `async` block may be both, and is wrapped only once.
                if wrapped_blocks.insert(node.id) {
                    call_block_helper(node, helpers, &mut edits);
                }
            }
        }
    }
    edits
}

/// `panic!(…)` becomes `as_panic!(…)`, and likewise for the other macros that panic.
fn call_panic_helper(call: Node, program: &Program, helpers: &str, edits: &mut Edits) {
    // Where a `cfg` may put a macro of ours in its place, the name has to stay.
    if call.has(MACRO_ITEMS) {
        return;
    }
    let Some(path) = call.child(PATH) else { return };
    let name = program.standard_macro(call).unwrap_or_default();
    edits.replace(&path.leaves(), format!("{helpers}::as_{name}"));
}

/// `value.into_iter()` becomes `iterate!(value)`.
fn call_iterate_helper(call: Node, helpers: &str, edits: &mut Edits) {
    let receiver = first_after_attributes(call);
    let after_receiver: Vec<Node> = receiver.following().flat_map(Node::leaves).collect();
    edits.replace(&after_receiver, ")");
    edits.wrap(call.id, &format!("{helpers}::iterate!("), "");
}

/// `if test {…} else {…}` becomes `branch!{(test) {…} {…}}`.
fn call_branch_helper_for_if(node: Node, helpers: &str, edits: &mut Edits) {
    // Attributes have to stay in front of the macro call.
    let keyword = first_after_attributes(node);
    edits.respell(keyword.id, format!("{helpers}::branch!{{("));
    if let Some(test) = node.parts().next() {
        edits.wrap(test.id, "", ")");
    }
    if let Some(else_keyword) = node.child(ELSE_KW) {
        edits.respell(else_keyword.id, "");
    }
    edits.wrap(node.id, "", "}");

    // A macro call cannot follow `else`, nor end an arm without a comma.
    if node.has_parent(IF_EXPR) || node.has_parent(MATCH_ARM) {
        edits.wrap(node.id, "{", "}");
    }
}

/// `while test {…}` becomes `loop{branch!{(test) {…} break;}}`.
fn call_branch_helper_for_while(node: Node, helpers: &str, edits: &mut Edits) {
    if let Some(keyword) = node.child(WHILE_KW) {
        edits.respell(keyword.id, format!("loop{{{helpers}::branch!{{("));
    }
    if let Some(test) = node.child(LET_EXPR) {
        edits.wrap(test.id, "", ")");
    }
    edits.wrap(node.id, "", "break;}}");
}

/// `move |inputs| -> Output body` becomes `closure!((move)(inputs)(-> Output)(body))`.
fn call_closure_helper(closure: Node, helpers: &str, edits: &mut Edits) {
    let Some(inputs) = closure.child(PARAM_LIST) else { return };
    let Some(body) = closure.parts().last() else { return };
    for bar in inputs.children_of(PIPE) {
        edits.respell(bar.id, ")(");
    }
    edits.wrap(body.id, ")(", "");
    edits.wrap(closure.id, &format!("{helpers}::closure!(("), "))");
}

/// `unsafe {…}` becomes `block!{(unsafe) {…}}`. Where the grammar requires a real block, as for a
/// function's body, the call gets braces of its own.
fn call_block_helper(block: Node, helpers: &str, edits: &mut Edits) {
    let Some(statements) = block.child(STMT_LIST) else { return };
    let opening = format!("{helpers}::block!{{(");
    let needs_own_braces = (must_be_block(block) || block.has(ATTR)) && !block.has(ASYNC_KW);
    if needs_own_braces {
        edits.wrap(statements.id, &format!("{{{opening})"), "}}");
    } else {
        edits.wrap(statements.id, ")", "}");
        edits.wrap(block.id, &opening, "");
    }
}

/// Whether a block stands where a macro call cannot.
fn must_be_block(block: Node) -> bool {
    let Some(parent) = block.parent() else { return false };
    match parent.kind() {
        FN | LET_ELSE | CLOSURE_EXPR | CONST_ARG | CONST_BLOCK_PAT | LOOP_EXPR | MATCH_ARM => true,
        // A condition, which comes first, may be any expression.
        IF_EXPR | WHILE_EXPR | FOR_EXPR => {
            parent.parts().next().is_some_and(|first| first.id != block.id)
        }
        _ => false,
    }
}

fn first_after_attributes(node: Node) -> Node {
    node.children().find(|child| child.kind() != ATTR).unwrap_or(node)
}
