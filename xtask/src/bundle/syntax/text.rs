//! Source text that remembers, through any edits, where each byte came from.

use std::fmt;
use std::ops::{Deref, Range};

/// A byte of one of the `Sources`.
pub type Origin = std::num::NonZeroU32;

#[derive(Clone, Default)]
pub struct Text {
    string: String,
    pub(super) origins: Vec<Option<Origin>>,
}

/// Changes to a `Text`, placed by its offsets before any of them.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, Text)>);

#[derive(Debug)]
pub struct SyntaxError {
    pub origin: Option<Origin>,
    message: String,
}

impl Text {
    pub fn origin(&self, offset: usize) -> Option<Origin> {
        *self.origins.get(offset).or(self.origins.last())?
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        Self {
            string: self.string[range.clone()].to_owned(),
            origins: self.origins[range].to_vec(),
        }
    }

    pub fn then(mut self, more: impl Into<Self>) -> Self {
        let more = more.into();
        self.string += &more.string;
        self.origins.extend(more.origins);
        self
    }

    /// Of two edits that overlap, only the one that starts first is made. New text counts as
    /// coming from where it is put.
    pub fn edited(&self, Edits(mut edits): Edits) -> Self {
        edits.sort_by_key(|(range, _)| {
            (range.start, !range.is_empty(), std::cmp::Reverse(range.end))
        });
        let (mut result, mut done) = (Self::default(), 0);
        for (range, mut new) in edits {
            if range.start >= done {
                let here = self.origin(range.start);
                new.origins.iter_mut().for_each(|origin| *origin = origin.or(here));
                result.string += &self.string[done..range.start];
                result.origins.extend_from_slice(&self.origins[done..range.start]);
                result = result.then(new);
                done = range.end;
            }
        }
        result.then(self.slice(done..self.len()))
    }

    pub fn tree(&self) -> Result<syn::File, SyntaxError> {
        syn::parse_str(self).map_err(|error| self.error(error.span().byte_range().start, error))
    }

    pub fn error(&self, offset: usize, message: impl fmt::Display) -> SyntaxError {
        SyntaxError { origin: self.origin(offset), message: message.to_string() }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self { origins: vec![None; string.len()], string }
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.to_owned().into()
    }
}

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, new: impl Into<Text>) {
        self.0.push((range, new.into()));
    }

    pub fn insert(&mut self, offset: usize, new: impl Into<Text>) {
        self.replace(offset..offset, new);
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for SyntaxError {}
