//! The constructs whose meaning depends on the edition, and the places where they occur.

use xtask_support::judges::Edition;

use super::temporaries::last_expression;
use crate::expand::Program;
use crate::index::ItemId;
use crate::syntax::{Node, NodeId};

/// A construct whose meaning depends on the edition. The variants are in the order in which the
/// rewritings of one node have to nest, innermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Construct {
    /// `.into_iter()` takes an array by value since 2021, and a boxed slice since 2024.
    Iteration,
    /// The temporaries of an `if let` end before its `else` since 2024.
    IfLet,
    /// The temporaries of a `while let` end before it breaks since 2024. That changes the compiled
    /// code, but not what the program does.
    WhileLet,
    /// A closure captures fields and not whole variables since 2021.
    Closure,
    /// The temporaries of a block's last expression end with that expression since 2024.
    Tail,
    /// One temporary of a `Tail`, in code from before 2024.
    Temporary,
    /// A closure that never returns has the type `!` since 2024, and not `()`, if nothing else
    /// decides its type.
    Divergence,
    /// A panic is raised by other functions since 2021, and its message is always a format string.
    Panic,
}

impl Construct {
    /// Whether the construct may mean one thing in one of these editions and another in the other.
    pub(super) fn differs_between(self, one: Edition, other: Edition) -> bool {
        let crosses = |change: Edition| (one < change) != (other < change);
        match self {
            Self::Iteration => crosses(Edition::E2021) || crosses(Edition::E2024),
            Self::Closure | Self::Panic => crosses(Edition::E2021),
            Self::IfLet | Self::WhileLet | Self::Tail | Self::Temporary | Self::Divergence => {
                crosses(Edition::E2024)
            }
        }
    }

    /// What to call the construct in a message.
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

    /// How the user can write the construct so that it means the same in all editions.
    fn advice(self) -> &'static str {
        match self {
            Self::Iteration => "write `.iter()` or `IntoIterator::into_iter(…)`",
            Self::Panic => "give the message as an argument of `\"{}\"`",
            Self::Divergence => "write that type out",
            Self::IfLet | Self::WhileLet | Self::Closure | Self::Tail | Self::Temporary => {
                "give the value a `let` of its own"
            }
        }
    }

    /// Whether the edition may change the order in which values are dropped.
    pub fn affects_drop_order(self) -> bool {
        matches!(self, Self::IfLet | Self::Closure | Self::Tail | Self::Temporary)
    }
}

/// A place where code may do something else in the bundle's edition.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub node: NodeId,
    /// The innermost item around the node.
    pub owner: ItemId,
    pub construct: Construct,
    /// The edition that the construct was written in.
    pub edition: Edition,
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

    /// What the user can do if the site may mean something else in the bundle's edition.
    pub fn advice(&self) -> String {
        format!(
            "{}, or, if the judge has edition {}, choose it with `--edition` or the key `edition`",
            self.construct.advice(),
            self.edition
        )
    }

    /// Whether `rewrite` knows how to keep the site's meaning in the edition `target`.
    pub fn has_rewriting(&self, target: Edition) -> bool {
        match self.construct {
            Construct::Iteration
            | Construct::IfLet
            | Construct::Temporary
            | Construct::Divergence
            | Construct::Panic => true,
            Construct::Closure => self.edition < target,
            Construct::Tail => self.edition > target,
            Construct::WhileLet => false,
        }
    }
}
