//! Token trees laid out flat. Unlike a syntax tree, they see inside macros.

use std::collections::HashSet;
use std::ops::Range;

use proc_macro2::{Spacing, TokenStream, TokenTree};

use super::text::{SyntaxError, Text};

/// In a pattern, any identifier.
pub const ANY_NAME: &str = "<name>";

/// The keywords that may stand before an expression or a type, but never in a path.
const KEYWORDS: &str = "as break const dyn else for if impl in let match move mut ref return static unsafe use where while";

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Name,
    /// A lifetime, or a macro's `$variable`.
    Marked,
    Literal,
    /// One character, or `::`.
    Punctuation,
    Open,
    Close,
}

struct Token {
    range: Range<usize>,
    class: Class,
    /// The delimiter that opens the group around it.
    parent: Option<usize>,
    /// The last token of the tree that it starts.
    last: usize,
}

/// Any index may be asked about: one out of range is an empty token at the end.
pub struct Tokens<'a> {
    pub text: &'a Text,
    list: Vec<Token>,
    /// Doc comments, which are not among the tokens, each with the literal that it stands for.
    pub docs: Vec<(Range<usize>, String)>,
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a Text) -> Result<Self, SyntaxError> {
        // proc-macro2 keeps every text that it has read, and no span here outlives its step.
        proc_macro2::extra::invalidate_current_thread_spans();
        let stream = text
            .parse::<TokenStream>()
            .map_err(|error| text.error(error.span().byte_range().start, error))?;
        let mut tokens = Self { text, list: Vec::new(), docs: Vec::new() };
        tokens.add(stream, None);
        Ok(tokens)
    }

    fn add(&mut self, stream: TokenStream, parent: Option<usize>) {
        let mut trees = stream.into_iter().peekable();
        while let Some(tree) = trees.next() {
            let (index, mut range) = (self.list.len(), tree.span().byte_range());
            let class = match tree {
                TokenTree::Group(group) => {
                    self.list.push(Token {
                        range: range.start..range.start + 1,
                        class: Class::Open,
                        parent,
                        last: index,
                    });
                    self.add(group.stream(), Some(index));
                    self.list[index].last = self.list.len();
                    range.start = range.end - 1;
                    Class::Close
                }
                TokenTree::Punct(mark)
                    if mark.as_char() == '#' && self.text[range.start..].starts_with('/') =>
                {
                    let content = trees.find_map(|tree| match tree {
                        TokenTree::Group(group) => group.stream().into_iter().last(),
                        _ => None,
                    });
                    self.docs.extend(content.map(|literal| (range, literal.to_string())));
                    continue;
                }
                TokenTree::Punct(mark) => {
                    let joined = trees.next_if(|next| match (mark.as_char(), next) {
                        ('\'' | '$', TokenTree::Ident(_)) => true,
                        (':', TokenTree::Punct(next)) => {
                            next.as_char() == ':' && mark.spacing() == Spacing::Joint
                        }
                        _ => false,
                    });
                    range.end =
                        joined.as_ref().map_or(range.end, |next| next.span().byte_range().end);
                    if let Some(TokenTree::Ident(_)) = joined {
                        Class::Marked
                    } else {
                        Class::Punctuation
                    }
                }
                TokenTree::Ident(_) => Class::Name,
                TokenTree::Literal(_) => Class::Literal,
            };
            self.list.push(Token { range, class, parent, last: self.list.len() });
        }
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.list.len()
    }

    pub fn range(&self, index: usize) -> Range<usize> {
        self.list.get(index).map_or(self.text.len()..self.text.len(), |token| token.range.clone())
    }

    /// From the start of one token to the end of another.
    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        self.range(first).start..self.range(last).end
    }

    pub fn at(&self, index: usize) -> &'a str {
        &self.text[self.range(index)]
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    /// The token without the `r#` of a raw identifier.
    pub fn name(&self, index: usize) -> &'a str {
        self.at(index).trim_start_matches("r#")
    }

    pub fn is(&self, index: usize, class: Class) -> bool {
        self.list.get(index).is_some_and(|token| token.class == class)
    }

    /// Whether the token could be a segment of a path, or name a macro.
    pub fn is_segment(&self, index: usize) -> bool {
        self.at(index).starts_with('$')
            || (self.is(index, Class::Name)
                && KEYWORDS.split(' ').all(|word| word != self.at(index)))
    }

    pub fn matches(&self, index: usize, pattern: &[&str]) -> bool {
        pattern.iter().enumerate().all(|(offset, &wanted)| {
            let index = index.saturating_add(offset);
            if wanted == ANY_NAME { self.is(index, Class::Name) } else { self.at(index) == wanted }
        })
    }

    pub fn find<'p>(&'p self, pattern: &'p [&str]) -> impl Iterator<Item = usize> + 'p {
        self.indices().filter(|&index| self.matches(index, pattern))
    }

    /// The first token that ends after `offset`.
    pub fn index_at(&self, offset: usize) -> usize {
        self.list.partition_point(|token| token.range.end <= offset)
    }

    /// The closing delimiter of an opening one, and else the token itself.
    pub fn last_of(&self, index: usize) -> usize {
        self.list.get(index).map_or(index, |token| token.last)
    }

    /// The opening delimiters around a token, innermost first.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        let parent = |&index: &usize| self.list.get(index)?.parent;
        std::iter::successors(parent(&index), parent)
    }

    /// The first token of each comma-separated part of a group, and the token after that part.
    pub fn arguments(&self, open: usize) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut index) = (Vec::new(), open + 1, open + 1);
        while index <= self.last_of(open) {
            if self.at(index) == "," || index == self.last_of(open) {
                parts.extend((start < index).then_some(start..index));
                start = index + 1;
            }
            index = self.last_of(index) + 1;
        }
        parts
    }

    /// The name of the macro that the delimiter `open` defines.
    pub fn defined_macro(&self, open: usize) -> Option<&'a str> {
        self.matches(open.wrapping_sub(3), &["macro_rules", "!"]).then(|| self.name(open - 1))
    }

    /// The name of the macro that the delimiter `open` calls.
    pub fn called_macro(&self, open: usize) -> Option<&'a str> {
        let is_call = self.before(open) == "!"
            && self.is(open, Class::Open)
            && self.is_segment(open.wrapping_sub(2));
        is_call.then(|| self.name(open - 2))
    }

    /// Whether a token is in the rules of a macro.
    pub fn is_in_definition(&self, index: usize) -> bool {
        self.ancestors(index).any(|open| self.defined_macro(open).is_some())
    }

    /// The `extern` keywords that open a block of foreign items.
    pub fn extern_blocks(&self) -> impl Iterator<Item = usize> {
        let after_abi =
            |keyword: usize| keyword + 1 + usize::from(self.is(keyword + 1, Class::Literal));
        self.find(&["extern"]).filter(move |&keyword| self.at(after_abi(keyword)) == "{")
    }

    /// The delimiter of the outermost macro call or definition around a token.
    pub fn enclosing_macro(&self, index: usize) -> Option<usize> {
        self.ancestors(index)
            .filter(|&open| self.defined_macro(open).or(self.called_macro(open)).is_some())
            .last()
    }

    /// `names`, and every macro whose rules mention one of them, however indirectly.
    pub fn macros_that_use(&self, mut names: HashSet<&'a str>) -> HashSet<&'a str> {
        let mut others: Vec<usize> =
            self.find(&["macro_rules", "!"]).map(|index| index + 3).collect();
        loop {
            let uses =
                |&open: &usize| (open..self.last_of(open)).any(|it| names.contains(self.name(it)));
            let Some(found) = others.iter().position(uses) else { return names };
            names.insert(self.name(others.swap_remove(found) - 1));
        }
    }

    /// The `mod` keywords of the inline modules around a token, outermost first.
    pub fn modules(&self, index: usize) -> Vec<usize> {
        let keywords = self.ancestors(index).map(|open| open.wrapping_sub(2));
        let mut keywords: Vec<usize> =
            keywords.filter(|&keyword| self.at(keyword) == "mod").collect();
        keywords.reverse();
        keywords
    }

    /// The first token of the tree that ends just before `index`.
    pub fn previous_tree(&self, index: usize) -> usize {
        let last = index.wrapping_sub(1);
        match self.is(last, Class::Close) {
            true if self.is(last - 1, Class::Open) => last - 1,
            true => self.ancestors(last - 1).next().unwrap_or(last),
            false => last,
        }
    }

    /// Widens the range of an element to what should go with it: a `,` or `;` after it, and its
    /// lines and the comments right above if it has them to itself.
    pub fn with_surroundings(&self, range: Range<usize>) -> Range<usize> {
        let next = self.index_at(range.end);
        let end = if matches!(self.at(next), "," | ";") { self.range(next).end } else { range.end };
        let first = self.index_at(range.start);
        let gap_start = if first == 0 { 0 } else { self.range(first - 1).end };
        let rest_of_line = self.text[end..].split_inclusive('\n').next().unwrap_or_default();
        let mut lines = self.text[gap_start..range.start].rsplit('\n');
        let indentation = lines.next().unwrap_or_default();
        let starts_line =
            indentation.trim().is_empty() && (first == 0 || lines.clone().next().is_some());
        if !starts_line
            || !(rest_of_line.trim().is_empty() || rest_of_line.trim().starts_with("//"))
        {
            return range.start
                ..end + rest_of_line.len() - rest_of_line.trim_start_matches(' ').len();
        }
        // The last of `lines` is the end of the previous token's line, or opens the file.
        let own_lines = lines.clone().count().saturating_sub(1);
        let is_comment = |line: &&str| line.trim().starts_with("//") && !line.contains("*/");
        let comments = lines.take(if first == 0 { 0 } else { own_lines }).take_while(is_comment);
        let above: usize = comments.map(|line| line.len() + 1).sum();
        range.start - indentation.len() - above..end + rest_of_line.len()
    }
}
