//! Whether a macro call can be printed as a call and still give the expansion that we edited.
//!
//! Every edit is made to expanded code. A call can stay only if each token that it was expanded
//! from, in the macro's rules or in its own arguments, is edited alike wherever it ends up.

use rustc_hash::FxHashMap;
use xtask_support::judges::Edition;

use crate::expand::Program;
use crate::index::ItemKind;
use crate::reach::Live;
use crate::syntax::*;

#[derive(Clone, PartialEq)]
enum Vote {
    Unchanged,
    Replace(String),
    Split,
}

/// For each token in the source, the edit that its copies in the expansions need, or `Split` if no
/// one edit to the source would do.
#[derive(Clone, Default)]
pub struct Votes(FxHashMap<Origin, Vote>);

impl Votes {
    /// `calls` are the outermost live calls.
    pub fn count(calls: &[Node], program: &Program, live: &Live, edits: &Edits) -> Self {
        let mut votes = Self::default();
        for root in calls.iter().flat_map(|call| call.children_of(MACRO_ITEMS)) {
            for_each_in_code(root, program, live, false, &mut |node, is_removed| {
                let Some(token) = node.token().filter(|token| !token.is_added) else {
                    return;
                };
                let vote = match edits.replacement(node.id) {
                    Some(new) if new.is_portable => Vote::Replace(new.text.clone()),
                    Some(_) => Vote::Split,
                    None if is_removed => return,
                    None => Vote::Unchanged,
                };
                let earlier = votes.0.entry(token.origin).or_insert_with(|| vote.clone());
                if *earlier != vote {
                    *earlier = Vote::Split;
                }
            });
        }
        votes
    }

    pub fn replacement(&self, token: &Token) -> Option<&str> {
        match self.0.get(&token.origin)? {
            Vote::Replace(text) => Some(text),
            _ => None,
        }
    }

    pub fn has(&self, token: &Token) -> bool {
        self.0.contains_key(&token.origin)
    }

    pub fn is_split(&self, token: &Token) -> bool {
        self.0.get(&token.origin) == Some(&Vote::Split)
    }
}

/// Visits what a live expansion compiles to, and what `cfg` removed from it.
fn for_each_in_code<'a>(
    node: Node<'a>,
    program: &Program,
    live: &Live,
    is_removed: bool,
    visit: &mut impl FnMut(Node<'a>, bool),
) {
    let is_removed = is_removed || node.is_removed();
    if node.token().is_none() && program.index.at(node.id).is_some_and(|it| !live.contains(it)) {
        return;
    }
    visit(node, is_removed);
    let has_raw_arguments = node.kind() == MACRO_CALL
        && program.calls.get(&node.id).is_some_and(|it| !it.may_be_external);
    for child in
        node.children_with_removed().filter(|it| !has_raw_arguments || it.kind() != TOKEN_TREE)
    {
        for_each_in_code(child, program, live, is_removed, visit);
    }
}

/// What a call's expansions contain, nested calls included, that bears on keeping the call.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    /// Printing the call would not reproduce the edited expansion: it would lose an edit, change
    /// the meaning or bring back a dead item.
    pub is_altered: bool,
    /// There is a `stringify!` of several tokens. Its string depends on their spacing, which only
    /// keeping the call preserves.
    pub is_spelled: bool,
}

pub struct Inspector<'a> {
    pub program: &'a Program<'a>,
    pub live: &'a Live,
    pub edits: &'a Edits,
    pub votes: &'a Votes,
    pub edition: Edition,
    pub known: FxHashMap<NodeId, Contents>,
}

impl Inspector<'_> {
    pub fn contents(&mut self, call: Node) -> Contents {
        if let Some(&known) = self.known.get(&call.id) {
            return known;
        }
        let program = self.program;
        let mut contents =
            Contents { is_altered: self.edits.needs_expansion(call.id), is_spelled: false };
        for expansion in &program.calls[&call.id].expansions {
            contents.is_altered |= expansion.rule.is_none_or(|(definition, _)| {
                let (node, index) = (program.node(definition), &program.index);
                let rules = node.child(TOKEN_TREE).map(Node::tokens).unwrap_or_default();
                let written_in = rules.first().map_or(self.edition, |it| it.edition);
                let is_out_of_reach = index
                    .ancestors(definition)
                    .skip(1)
                    .any(|it| index[it].kind != ItemKind::Module && !self.live.contains(it));
                // If another macro assembled these rules, printing them would lose the hygiene of
                // their names and the grouping of their fragments.
                let is_composed = node.is_expanded()
                    && rules.iter().any(|it| it.fragment.is_some() || it.mark != rules[0].mark);
                // Rules from edition 2015 cannot be kept: until they are expanded, one cannot tell
                // which `dyn` is a keyword or which path is absolute.
                is_composed
                    || is_out_of_reach
                    || written_in == Edition::E2015
                    || (expansion.depends_on_edition && written_in != self.edition)
            });
            self.inspect(program.tree.node(expansion.root), &mut contents);
        }
        self.known.insert(call.id, contents);
        contents
    }

    fn inspect(&mut self, node: Node, contents: &mut Contents) {
        let program = self.program;
        contents.is_altered |= self.edits.needs_expansion(node.id);
        if let Some(token) = node.token() {
            contents.is_altered |= self.votes.is_split(token) && !token.is_added;
            contents.is_spelled |= program.spelled.contains(&token.origin);
            return;
        }
        contents.is_altered |= program.index.at(node.id).is_some_and(|it| !self.live.contains(it));
        let call = program.calls.get(&node.id).filter(|it| !it.expansions.is_empty());
        if call.is_some() {
            let inner = self.contents(node);
            contents.is_altered |= inner.is_altered;
            contents.is_spelled |= inner.is_spelled;
        }
        for child in node.children_with_removed() {
            if call.is_none_or(|call| {
                child.kind() != MACRO_ITEMS && (call.may_be_external || child.kind() != TOKEN_TREE)
            }) {
                self.inspect(child, contents);
            }
        }
    }
}
