//! Rust source as tokens and trees, in which every token knows the file and place it came from.
//!
//! Files and macro expansions are parsed once, into one `Tree`. Later steps never change a token:
//! they record `Edits`, which the printer applies.

mod ast;
mod edits;
mod intern;
mod lex;
mod literal;
mod origin;
mod parse;
mod path;
mod sources;
pub mod standard;
mod token;
mod tree;
mod unnamed_parameters;

pub use edits::Edits;
pub use intern::intern;
pub use lex::{lex, synthetic_tokens};
pub use literal::{format_names, string_value};
pub use origin::Origin;
pub use parse::{Parsed, Position, parser_input};
pub use path::{Leaf, Path, Start};
pub use ra_ap_parser::SyntaxKind::{self, *};
pub use sources::Sources;
pub use token::{Fragment, Mark, Token, contents_of, split_at_commas, tree_len};
pub use tree::{Node, NodeId, Tree};
