//! A text in which each construct has the meaning of the edition that it was written in.
//!
//! rustc goes by the edition of a construct's own tokens, and a macro's tokens have that of its
//! crate. So a tiny crate of the right edition writes the braces, the `if` or the `|`, and the
//! rest of the text stays as it is.

use std::collections::BTreeSet;

use xtask_support::judges::Edition;

use super::{Construct, Site};
use crate::expand::Program;
use crate::syntax::*;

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

pub fn reference_edits(sites: &[Site], program: &Program) -> Edits {
    let mut edits = Edits::default();
    let mut blocks = BTreeSet::new();
    for site in sites {
        let node = program.tree.node(site.node);
        let call = |name: &str, opening: &str| {
            format!("::{}::{name}!{opening}", helper_crate(helper_edition(site)))
        };
        // Attributes have to stay in front of the macro call.
        let first = node.children().find(|it| it.kind() != ATTR).unwrap_or(node);
        match site.construct {
            // Only a whole crate has a rule for the types that nothing decides.
            Construct::Temporary | Construct::Divergence => {}
            // Where a `cfg` may put a macro of ours in its place, the name has to stay.
            Construct::Panic if node.has(MACRO_ITEMS) => {}
            Construct::Panic => {
                let name = program.standard_macro(node).unwrap_or_default();
                let helper = call(&format!("as_{name}"), "");
                let path = node.child(PATH).map(Node::leaves).unwrap_or_default();
                edits.replace(&path, helper.trim_end_matches('!'));
            }
            Construct::Iteration => {
                edits.replace(&Vec::from_iter(first.following().flat_map(Node::leaves)), ")");
                edits.wrap(node.id, &call("iterate", "("), "");
            }
            Construct::Tail | Construct::Closure if node.kind() == BLOCK_EXPR => {
                // An `async` block may be both.
                if blocks.insert(node.id) {
                    block(node, &call("block", "{("), &mut edits);
                }
            }
            Construct::IfLet => {
                edits.respell(first.id, call("branch", "{("));
                node.parts().take(1).for_each(|test| edits.wrap(test.id, "", ")"));
                node.children_of(ELSE_KW).for_each(|keyword| edits.respell(keyword.id, ""));
                edits.wrap(node.id, "", "}");
                // A macro call cannot follow `else`, nor end an arm without a comma.
                if node.is_in(IF_EXPR) || node.is_in(MATCH_ARM) {
                    edits.wrap(node.id, "{", "}");
                }
            }
            Construct::WhileLet => {
                let opening = format!("loop{{{}", call("branch", "{("));
                node.children_of(WHILE_KW).for_each(|keyword| edits.respell(keyword.id, &opening));
                node.children_of(LET_EXPR).for_each(|test| edits.wrap(test.id, "", ")"));
                edits.wrap(node.id, "", "break;}}");
            }
            Construct::Tail | Construct::Closure => {
                let (Some(inputs), Some(body)) = (node.child(PARAM_LIST), node.parts().last())
                else {
                    continue;
                };
                let bars = inputs.children_of(PIPE).collect::<Vec<_>>();
                bars.into_iter().for_each(|bar| edits.respell(bar.id, ")("));
                edits.wrap(body.id, ")(", "");
                edits.wrap(node.id, &call("closure", "(("), "))");
            }
        }
    }
    edits
}

/// Wraps a block in a call of the `block!` helper. Where the grammar requires a real block, as for
/// a function's body, the call gets braces of its own.
fn block(block: Node, opening: &str, edits: &mut Edits) {
    let Some(list) = block.child(STMT_LIST) else { return };
    let is_demanded = block.parent().is_some_and(|it| {
        matches!(
            it.kind(),
            FN | LET_ELSE | CLOSURE_EXPR | CONST_ARG | CONST_BLOCK_PAT | LOOP_EXPR | MATCH_ARM
        ) || (matches!(it.kind(), IF_EXPR | WHILE_EXPR | FOR_EXPR)
            && it.parts().next().is_some_and(|first| first.id != block.id))
    });
    if (is_demanded || block.has(ATTR)) && !block.has(ASYNC_KW) {
        edits.wrap(list.id, &format!("{{{opening})"), "}}");
    } else {
        edits.wrap(list.id, ")", "}");
        edits.wrap(block.id, opening, "");
    }
}
