//! Where a table comes from.

use std::fmt;
use std::io::Read;

/// The bytes of a table. Any [`Read`] converts into this.
pub struct Input<'a>(pub(super) Bytes<'a>);

pub(super) enum Bytes<'a> {
    Stream(Box<dyn Read + 'a>),
    InMemory(&'a [u8]),
}

impl<'a> Input<'a> {
    /// A table that is read where it lies. As a [`Read`], a slice would be copied block by block.
    ///
    /// ```
    /// use graph_core::{Format, Input, Tournament};
    /// let tournament = Tournament::read(Input::in_memory(b"2 -L W-"), Format::new(b'W', b'L'))?;
    /// assert_eq!(tournament.value.scores(), [0, 1]);
    /// # Ok::<(), graph_core::ReadError>(())
    /// ```
    pub fn in_memory(bytes: &'a [u8]) -> Self {
        match bytes {
            // UTF-16 has to be decoded on the way.
            [0xFE | 0xFF, ..] => bytes.into(),
            _ => Self(Bytes::InMemory(bytes)),
        }
    }
}

impl<'a, R: Read + 'a> From<R> for Input<'a> {
    fn from(stream: R) -> Self {
        Self(Bytes::Stream(Box::new(stream)))
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Input").finish_non_exhaustive()
    }
}
