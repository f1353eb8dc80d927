//! What a problem's table may contain.

use crate::row_count::MAX_ROWS;

/// The symbols of a table, and the most rows that it may have (50,000 unless lowered).
///
/// Letters match in either case, and the diagonal is `X`, or else `-` or
/// [a symbol of your choice](Self::with_diagonal).
///
/// ```
/// use graph_core::Format;
/// const LEAGUE: Format = Format::new(b'W', b'L').with_tie(b'D').with_row_limit(1000);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub(super) win: u8,
    pub(super) loss: u8,
    pub(super) tie: Option<u8>,
    /// The symbol that `with_diagonal` has chosen.
    diagonal: Option<u8>,
    pub(super) row_limit: usize,
}

impl Format {
    /// A table of wins and losses.
    ///
    /// # Panics
    /// Unless the symbols differ and are visible ASCII other than `-`, `X`, `,` and `;`. In a
    /// `const`, that is a compile error.
    pub const fn new(win: u8, loss: u8) -> Self {
        Self {
            win: symbol(win, 0, 0),
            loss: symbol(loss, win, 0),
            tie: None,
            diagonal: None,
            row_limit: MAX_ROWS,
        }
    }

    /// The same table with a symbol for a tie or a draw.
    ///
    /// # Panics
    /// As [`new`](Self::new).
    pub const fn with_tie(self, tie: u8) -> Self {
        Self { tie: Some(symbol(tie, self.win, self.loss)), ..self }
    }

    /// The same table with a symbol of its own on the diagonal, in place of `-`. It
    /// may be a cell's symbol too, as in a matrix of zeros and ones, and costs no time.
    ///
    /// # Panics
    /// Unless the symbol is visible ASCII other than `,` and `;`.
    ///
    /// ```
    /// use graph_core::{Format, Tournament};
    /// let format = Format::new(b'1', b'0').with_diagonal(b'0');
    /// assert_eq!(Tournament::read("2\n0 0\n1 0\n".as_bytes(), format)?.value.scores(), [0, 1]);
    /// # Ok::<(), graph_core::ReadError>(())
    /// ```
    pub const fn with_diagonal(self, diagonal: u8) -> Self {
        assert!(diagonal.is_ascii_graphic() && !matches!(diagonal, b',' | b';'), "unusable symbol");
        let diagonal = match diagonal.to_ascii_uppercase() {
            b'X' => b'-',
            own => own,
        };
        Self { diagonal: Some(diagonal), ..self }
    }

    /// The same table with at most `limit` rows. A limit above 50,000 counts as 50,000.
    pub const fn with_row_limit(self, limit: usize) -> Self {
        Self { row_limit: if limit < MAX_ROWS { limit } else { MAX_ROWS }, ..self }
    }

    fn diagonal(self) -> char {
        char::from(self.diagonal.unwrap_or(b'-'))
    }

    pub(super) fn is_diagonal(self, found: char) -> bool {
        [self.diagonal(), 'X'].contains(&found.to_ascii_uppercase())
    }

    /// What belongs on the diagonal, for the message about a wrong symbol `found` there.
    pub(super) fn describe_diagonal(self, found: char) -> String {
        let is_win = found.to_ascii_uppercase() == char::from(self.win);
        let hint =
            if self.diagonal.is_none() && !is_win { " (see Format::with_diagonal)" } else { "" };
        format!("{:?} or 'X' on the diagonal{hint}", self.diagonal())
    }

    pub(crate) fn without_tie(self) -> Self {
        Self { tie: None, ..self }
    }

    /// The symbol of a cell, given which of a `Row`'s sets hold it.
    pub(super) fn symbol_for(self, forward: bool, backward: bool) -> char {
        char::from(match self.tie {
            Some(tie) if forward && backward => tie,
            _ if forward => self.win,
            _ => self.loss,
        })
    }

    /// Whether a cell off the diagonal is in a `Row`'s `forward` set and in its `backward` set.
    /// Returns `None` if `found` is no symbol.
    pub(super) fn meaning(self, found: char) -> Option<(bool, bool)> {
        let is = |symbol: u8| char::from(symbol) == found.to_ascii_uppercase();
        let is_tie = self.tie.is_some_and(is);
        let forward = is_tie || is(self.win);
        let backward = is_tie || is(self.loss);
        if forward || backward { Some((forward, backward)) } else { None }
    }

    /// The symbols as a message lists them.
    pub(super) fn describe(self) -> String {
        let win = char::from(self.win);
        let loss = char::from(self.loss);
        match self.tie {
            Some(tie) => format!("{win:?}, {loss:?} or {:?}", char::from(tie)),
            None => format!("{win:?} or {loss:?}"),
        }
    }
}

/// `byte` in upper case. Panics unless it is usable beside the symbols `a` and `b`, for which 0
/// stands for none.
const fn symbol(byte: u8, a: u8, b: u8) -> u8 {
    let byte = byte.to_ascii_uppercase();
    let is_taken =
        matches!(byte, b'-' | b'X' | b',' | b';') || byte == a.to_ascii_uppercase() || byte == b;
    assert!(byte.is_ascii_graphic() && !is_taken, "unusable symbol");
    byte
}
