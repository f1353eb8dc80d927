//! Carries edits back from expansions to the tokens that they were expanded from.
//!
//! Every edit is made to expanded code. A call can stay only if each token that it was expanded
//! from, in the macro's rules or in its own arguments, is edited alike wherever it ends up. So each
//! copy of a token votes on what the token becomes.

use rustc_hash::FxHashMap;

use super::calls::is_dead_item;
use crate::expand::Program;
use crate::reach::Live;
use crate::syntax::*;

#[derive(Clone, Debug, PartialEq)]
enum Vote {
    Unchanged,
    Replace(String),
    /// No one edit of the source would give each copy the text that it needs.
    Split,
}

/// For each token in the source, the edit that its copies in the expansions need.
#[derive(Clone, Debug, Default)]
pub struct Votes(FxHashMap<Origin, Vote>);

impl Votes {
    /// `calls` are the outermost live calls.
    pub fn count(calls: &[Node], program: &Program, live: &Live, edits: &Edits) -> Self {
        let mut counter = Counter { program, live, edits, votes: Self::default() };
        for call in calls {
            for expansion in call.children_of(MACRO_ITEMS) {
                counter.visit(expansion, Code::Compiled);
            }
        }
        counter.votes
    }

    fn add(&mut self, token: &Token, vote: Vote) {
        let earlier = self.0.entry(token.origin).or_insert_with(|| vote.clone());
        if *earlier != vote {
            *earlier = Vote::Split;
        }
    }

    /// The new text that all copies of a token agree on.
    pub fn replacement(&self, token: &Token) -> Option<&str> {
        match self.0.get(&token.origin)? {
            Vote::Replace(text) => Some(text),
            Vote::Unchanged | Vote::Split => None,
        }
    }

    /// Whether any copy of a token has voted.
    pub fn contains(&self, token: &Token) -> bool {
        self.0.contains_key(&token.origin)
    }

    pub fn is_split(&self, token: &Token) -> bool {
        self.0.get(&token.origin) == Some(&Vote::Split)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Code {
    Compiled,
    /// A `cfg` has removed the code, so its tokens vote only if they have an edit.
    Removed,
}

#[derive(Debug)]
struct Counter<'a> {
    program: &'a Program<'a>,
    live: &'a Live,
    edits: &'a Edits,
    votes: Votes,
}

impl Counter<'_> {
    fn visit(&mut self, node: Node, around: Code) {
        let code = if node.is_removed() { Code::Removed } else { around };
        if let Some(token) = node.token() {
            if let Some(vote) = self.vote_of(node.id, token, code) {
                self.votes.add(token, vote);
            }
            return;
        }
        if is_dead_item(node, self.program, self.live) {
            return;
        }

        // The arguments of a macro of ours are no code. Only their copies in its expansion are.
        let skips_arguments = node.kind() == MACRO_CALL
            && self.program.calls.get(&node.id).is_some_and(|call| !call.may_be_external);
        for child in node.children_with_removed() {
            if !(skips_arguments && child.kind() == TOKEN_TREE) {
                self.visit(child, code);
            }
        }
    }

    fn vote_of(&self, leaf: NodeId, token: &Token, code: Code) -> Option<Vote> {
        if token.is_added {
            return None;
        }
        match self.edits.replacement(leaf) {
            Some(new) if new.is_portable => Some(Vote::Replace(new.text.clone())),
            Some(_) => Some(Vote::Split),
            None if code == Code::Removed => None,
            None => Some(Vote::Unchanged),
        }
    }
}
