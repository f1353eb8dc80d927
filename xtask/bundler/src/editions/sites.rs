//! The places where code may do something else in the bundle's edition.

use std::collections::BTreeSet;

use xtask_support::judges::Edition;

use crate::expand::Program;
use crate::index::ItemId;
use crate::reach::{Graph, Live};
use crate::syntax::standard::{self, is_in};
use crate::syntax::*;

/// A construct whose meaning depends on the edition. The variants are in the order in which the
/// rewritings of one node have to nest, innermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Construct {
    /// `.into_iter()` takes an array by value since 2021, and a boxed slice since 2024.
    Iteration,
    /// The temporaries of an `if let` end before its `else` since 2024.
    IfLet,
    /// Those of a `while let` end before it breaks since 2024. Only its instructions show that.
    WhileLet,
    /// A closure captures fields and not whole variables since 2021.
    Closure,
    /// The temporaries of a block's last expression end with that expression since 2024.
    Tail,
    /// One such temporary, in code from before 2024.
    Temporary,
    /// A closure that never returns has the type `!` since 2024, and not `()`, if nothing else decides.
    Divergence,
    /// A panic is raised by other functions since 2021, and its message is read otherwise.
    Panic,
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub node: NodeId,
    pub owner: ItemId,
    pub construct: Construct,
    /// The edition that it was written in.
    pub edition: Edition,
}

impl Construct {
    /// What to call it in a message.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Iteration => "`.into_iter()` on an array or a boxed slice",
            Self::IfLet => "a temporary with a destructor in `if let`",
            Self::WhileLet => "a temporary with a destructor in `while let`",
            Self::Closure => "what this closure captures",
            Self::Tail | Self::Temporary => {
                "a temporary with a destructor in a block's last expression"
            }
            Self::Divergence => "the type that this closure returns",
            Self::Panic => "the message of this panic",
        }
    }

    /// How to write it so that it means the same in all editions.
    pub fn cure(self) -> &'static str {
        match self {
            Self::Iteration => "write `.iter()` or `IntoIterator::into_iter(…)`",
            Self::Panic => "give the message as an argument of `\"{}\"`",
            Self::Divergence => "write that type out",
            _ => "give the value a `let` of its own",
        }
    }

    pub fn bears_on_drops(self) -> bool {
        !matches!(self, Self::Iteration | Self::WhileLet | Self::Divergence | Self::Panic)
    }
}

impl Site {
    /// The node to point at in a message.
    pub fn place<'a>(&self, program: &'a Program) -> Node<'a> {
        let node = program.tree.node(self.node);
        match self.construct {
            Construct::Tail => last_expression(node).unwrap_or(node),
            _ => node,
        }
    }

    pub fn has_rewriting(&self, target: Edition) -> bool {
        match self.construct {
            Construct::Iteration | Construct::IfLet | Construct::Temporary => true,
            Construct::Closure => self.edition < target,
            Construct::Tail => self.edition > target,
            Construct::Divergence | Construct::Panic => true,
            Construct::WhileLet => false,
        }
    }
}

/// Inner sites come before those around them.
pub fn sites(graph: &Graph, live: &Live, target: Edition) -> Vec<Site> {
    let (mut sites, mut seen) = (Vec::new(), BTreeSet::new());
    let index = &graph.program.index;
    for owner in graph.items(live) {
        let start = sites.len();
        graph.program.walk_own(owner, &mut |node| {
            for (construct, token, changed_in) in constructs_at(node, graph.program) {
                // rustc turns a `while` into an `if` of the crate's edition, whoever wrote it.
                let edition = match construct {
                    Construct::WhileLet => index.project[index[owner].krate].edition,
                    _ => token.edition,
                };
                let crosses = |change| (edition < change) != (target < change);
                if !crosses(changed_in)
                    && (construct != Construct::Iteration || !crosses(Edition::E2024))
                {
                    continue;
                }
                let site = Site { node: node.id, owner, construct, edition };
                sites.push(site);
                if construct == Construct::Tail && edition < target {
                    let new = temporaries_around(node).into_iter().filter(|it| seen.insert(it.id));
                    sites.extend(new.map(|it| Site {
                        node: it.id,
                        construct: Construct::Temporary,
                        ..site
                    }));
                }
            }
        });
        sites[start..].reverse();
    }
    sites
}

/// Each construct that a node is, with the token whose edition counts and the edition in which it
/// changed.
fn constructs_at<'a>(
    node: Node<'a>,
    program: &Program,
) -> impl Iterator<Item = (Construct, &'a Token, Edition)> {
    let has_message = || {
        let at = program.standard_macro(node).and_then(standard::panic_message_at);
        at.zip(node.child(TOKEN_TREE))
            .is_some_and(|(at, list)| at == 0 || list.parts().count() > at)
    };
    let iterates = || {
        node.name() == Some("into_iter")
            && node.child(ARG_LIST).is_some_and(|it| it.parts().count() == 0)
    };
    let (construct, part, changed_in) = match node.kind() {
        METHOD_CALL_EXPR if iterates() => (Construct::Iteration, node.name_leaf(), Edition::E2021),
        MACRO_CALL if has_message() => (Construct::Panic, Some(node), Edition::E2021),
        IF_EXPR if node.has(LET_EXPR) => (Construct::IfLet, node.child(IF_KW), Edition::E2024),
        WHILE_EXPR if node.has(LET_EXPR) => {
            (Construct::WhileLet, node.child(WHILE_KW), Edition::E2024)
        }
        CLOSURE_EXPR => (Construct::Closure, node.child(PARAM_LIST), Edition::E2021),
        BLOCK_EXPR => (Construct::Closure, node.child(ASYNC_KW), Edition::E2021),
        _ => (Construct::Closure, None, Edition::E2021),
    };
    let has_tail =
        node.kind() == BLOCK_EXPR && last_expression(node).is_some_and(may_have_temporaries);
    let tail = (Construct::Tail, node.child(STMT_LIST).filter(|_| has_tail), Edition::E2024);
    let diverges = node.kind() == CLOSURE_EXPR
        && !node.has(RET_TYPE)
        && node.parts().last().is_some_and(may_diverge);
    let divergence =
        (Construct::Divergence, node.child(PARAM_LIST).filter(|_| diverges), Edition::E2024);
    [divergence, tail, (construct, part, changed_in)]
        .into_iter()
        .filter_map(|(it, part, edition)| Some((it, part?.first(), edition)))
}

/// Whether an expression ends in one of the usual ways of never returning.
fn may_diverge(expression: Node) -> bool {
    match expression.kind() {
        LOOP_EXPR => true,
        BLOCK_EXPR | STMT_LIST | EXPR_STMT | MACRO_EXPR | MACRO_ITEMS => {
            expression.parts().last().is_some_and(may_diverge)
        }
        MACRO_CALL if expression.has(MACRO_ITEMS) => {
            expression.children_of(MACRO_ITEMS).any(may_diverge)
        }
        MACRO_CALL | CALL_EXPR => {
            let name = expression.parts().next().and_then(|callee| callee.leaves().pop());
            let name = name.map_or("", |leaf| leaf.first().text);
            matches!(
                name,
                "abort"
                    | "exit"
                    | "panic"
                    | "panic_any"
                    | "resume_unwind"
                    | "todo"
                    | "unimplemented"
                    | "unreachable"
            )
        }
        _ => false,
    }
}

/// The expression that gives a block its value, which a macro call may have written.
pub fn last_expression(block: Node) -> Option<Node> {
    let mut last = block.child(STMT_LIST)?.tail()?;
    while let Some(expansion) = last.child(MACRO_CALL).and_then(|call| call.child(MACRO_ITEMS)) {
        last = expansion.tail()?;
    }
    Some(last)
}

/// Whether an expression may make a value with a destructor, as all may that are no places, no
/// references and no literals.
fn makes_value(node: Node) -> bool {
    match node.kind() {
        PATH_EXPR => {
            let is_constant = |it| Path::of(it).last_name().starts_with(char::is_uppercase);
            !node.is_in(CALL_EXPR) && node.child(PATH).is_some_and(is_constant)
        }
        PREFIX_EXPR => !node.has(STAR),
        FIELD_EXPR | INDEX_EXPR | LET_EXPR | LITERAL | PAREN_EXPR | REF_EXPR => false,
        _ => node.is_expression(),
    }
}

/// Whether the code around an expression is known to take its value, which leaves no temporary.
fn is_moved(node: Node) -> bool {
    let Some(user) = node.parent() else { return true };
    match user.kind() {
        PAREN_EXPR => is_moved(user),
        INDEX_EXPR => node.next().is_some_and(|it| it.kind() == R_BRACK),
        PREFIX_EXPR => !user.has(STAR),
        // Comparisons borrow their operands.
        BIN_EXPR => {
            let operator: String =
                user.children().filter_map(Node::token).map(|it| it.text).collect();
            !is_in("< <= == != >= >", &operator)
        }
        IF_EXPR => node.kind() != LET_EXPR,
        kind => matches!(
            kind,
            ARG_LIST
                | ARRAY_EXPR
                | BREAK_EXPR
                | CAST_EXPR
                | MACRO_ITEMS
                | MATCH_ARM
                | RANGE_EXPR
                | RECORD_EXPR_FIELD
                | RETURN_EXPR
                | STMT_LIST
                | TRY_EXPR
                | TUPLE_EXPR
        ),
    }
}

pub(super) fn may_have_temporaries(expression: Node) -> bool {
    let mut has_any = false;
    expression.walk(&mut |node| {
        has_any |= makes_value(node) && (!is_moved(node) || node.kind() == MACRO_EXPR);
        !has_any && !matches!(node.kind(), CLOSURE_EXPR | LET_STMT | EXPR_STMT)
    });
    has_any
}

/// Those among `sites` that are the temporaries of the block `tail`.
pub fn temporaries_of(tail: &Site, sites: &[Site], program: &Program) -> Vec<Site> {
    let nodes = temporaries_around(program.tree.node(tail.node));
    let is_one = |site: &Site| {
        site.construct == Construct::Temporary && nodes.iter().any(|node| node.id == site.node)
    };
    sites.iter().copied().filter(is_one).collect()
}

/// The temporaries of a block's last expression, and the others that were dropped together with them.
fn temporaries_around(block: Node) -> Vec<Node> {
    let scope =
        block.ancestors().find(|&it| ends_temporaries(it)).filter(|it| it.kind() != BLOCK_EXPR);
    last_expression(block).into_iter().chain(scope).flat_map(temporaries).collect()
}

/// The values in an expression that may be borrowed, and so be dropped as temporaries.
fn temporaries(expression: Node) -> Vec<Node> {
    let mut found = Vec::new();
    expression.walk(&mut |node| {
        found.extend(
            (node.id != expression.id && makes_value(node) && !is_moved(node)).then_some(node),
        );
        // The test of an `if` ends its own temporaries, as that of an `if let` does since 2024.
        let keyword = node.parent().and_then(|it| it.child(IF_KW)).filter(|_| node.is_in(IF_EXPR));
        let is_test = keyword
            .is_some_and(|it| node.kind() != LET_EXPR || it.first().edition >= Edition::E2024);
        !is_test
            && !matches!(
                node.kind(),
                CLOSURE_EXPR | BLOCK_EXPR | MATCH_ARM_LIST | WHILE_EXPR | FOR_EXPR
            )
    });
    found
}

/// Whether the temporaries in an expression are dropped at its end, in every edition.
pub fn ends_temporaries(node: Node) -> bool {
    node.parent().filter(|_| node.is_expression()).is_some_and(|user| match user.kind() {
        FN | CLOSURE_EXPR | EXPR_STMT | LET_STMT | LET_ELSE | MATCH_ARM | MATCH_GUARD => true,
        IF_EXPR | WHILE_EXPR | LOOP_EXPR => node.kind() != LET_EXPR,
        FOR_EXPR => node.next().is_none(),
        BIN_EXPR => user.children_of(AMP).count() == 2 || user.children_of(PIPE).count() == 2,
        _ => false,
    })
}
