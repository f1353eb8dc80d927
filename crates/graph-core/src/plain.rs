//! A short reader for submissions, whose input is known to be valid.
//!
//! A table is a count, in digits or as an English word, and that many rows, with ASCII white space
//! between them and none inside a row. **No cell is checked,** so a wrong symbol gives a wrong
//! answer. For a file that a person made, use [`Tournament::read`](crate::Tournament::read) and the
//! like, which feed the same algorithms.
//!
//! Each function fails with [`ErrorKind::InvalidData`] on a count out of range, or a table that is
//! cut off. Text after the table is ignored.
//!
//! ```no_run
//! use graph_core::plain;
//!
//! fn main() -> std::process::ExitCode {
//!     let king = plain::read_king(std::io::stdin(), b'W');
//!     plain::finish(king.map(|king| format!("{}", king.vertex + 1)))
//! }
//! ```

use std::io::{self, ErrorKind, Read, Write};
use std::process::ExitCode;

use crate::redei::Path;
use crate::row_count::{MAX_ROWS, parse_count};
use crate::{Digraph, King, Tournament, held_karp, words};

/// The tournament in which `win` marks a win of the row over the column. The diagonal may hold
/// anything. It is not checked that each game has one winner.
///
/// ```
/// let tournament = graph_core::plain::read_tournament("3 010 001 100".as_bytes(), b'1')?;
/// assert_eq!(tournament.three_cycle(), Some([0, 1, 2]));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read_tournament(input: impl Read, win: u8) -> io::Result<Tournament> {
    Ok(Tournament { graph: read_digraph(input, win)? })
}

/// The digraph in which `arc` marks an arc from the row to the column. The diagonal may hold
/// anything.
///
/// ```
/// let graph = graph_core::plain::read_digraph("2 YY NY".as_bytes(), b'Y')?;
/// assert_eq!(graph.arcs().collect::<Vec<_>>(), [(0, 1)]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read_digraph(input: impl Read, arc: u8) -> io::Result<Digraph> {
    let mut bits = Vec::new();
    let mut vertex_count = 0;
    read_rows(input, MAX_ROWS, |row| {
        let start = bits.len();
        bits.extend(row.chunks(64).map(|cells| word_of(cells, arc)));
        words::remove(&mut bits[start..], vertex_count);
        vertex_count += 1;
    })?;
    Ok(Digraph::from_rows(vertex_count, bits))
}

/// A bit for each of up to 64 cells, which is set if the cell is `symbol`.
fn word_of(cells: &[u8], symbol: u8) -> u64 {
    let mut word = 0;
    for (index, &cell) in cells.iter().enumerate() {
        word |= u64::from(cell == symbol) << index;
    }
    word
}

/// As [`Tournament::king`](crate::Tournament::king), for a table in which `win` marks a win.
///
/// ```
/// let king = graph_core::plain::read_king("2\n-L\nW-\n".as_bytes(), b'W')?;
/// assert_eq!((king.vertex, king.eccentricity), (1, 1));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read_king(input: impl Read, win: u8) -> io::Result<King> {
    // The wins among 128 cells fit in a byte, and such sums compile to vector instructions.
    let wins = |cells: &[u8]| cells.iter().map(|&cell| u8::from(cell == win)).sum::<u8>();
    let mut scores = Vec::new();
    read_rows(input, MAX_ROWS, |row| {
        let chunks = row.chunks_exact(128);
        let rest = usize::from(wins(chunks.remainder()));
        scores.push(chunks.fold(rest, |sum, chunk| sum + usize::from(wins(chunk))));
    })?;
    Ok(King::from_scores(&scores))
}

/// As [`Semicomplete::hamiltonian_path`](crate::Semicomplete::hamiltonian_path), for a table in
/// which every cell but `loss` is an arc.
///
/// ```
/// assert_eq!(graph_core::plain::read_hamiltonian_path("2 X. *X".as_bytes(), b'.')?, [1, 0]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read_hamiltonian_path(input: impl Read, loss: u8) -> io::Result<Vec<usize>> {
    let mut path = Path::default();
    read_rows(input, MAX_ROWS, |row| path.insert(row.len(), |to| row[to] != loss))?;
    Ok(path.into_vertices())
}

/// As [`Digraph::smallest_hamiltonian_cycle`](crate::Digraph::smallest_hamiltonian_cycle), for the
/// wins of a [`League`](crate::League) of up to 20 teams.
///
/// ```
/// let table = "3 -LW D-L DD-".as_bytes();
/// let cycle = graph_core::plain::read_smallest_hamiltonian_cycle(table, b'W', b'L')?;
/// assert_eq!(cycle, Some(vec![0, 2, 1]));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read_smallest_hamiltonian_cycle(
    input: impl Read,
    win: u8,
    loss: u8,
) -> io::Result<Option<Vec<usize>>> {
    let mut rows = Vec::new();
    read_rows(input, held_karp::MAX_VERTICES, |row| rows.push(row.to_vec()))?;
    Ok(held_karp::smallest_cycle(rows.len(), |a, b| rows[a][b] == win || rows[b][a] == loss))
}

/// Prints the answer, or the error on one line. The exit code is 2 for a refused table, and 1 for
/// any other error.
pub fn finish(answer: io::Result<String>) -> ExitCode {
    let written = answer.and_then(|answer| writeln!(io::stdout(), "{answer}"));
    let Err(error) = written else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::from(if error.kind() == ErrorKind::InvalidData { 2 } else { 1 })
}

/// Reads a count from 1 to `limit`, and passes each row in turn to `take_row`.
fn read_rows(input: impl Read, limit: usize, mut take_row: impl FnMut(&[u8])) -> io::Result<()> {
    let refuse = |message: String| Err(io::Error::new(ErrorKind::InvalidData, message));
    let mut reader = Reader { input, buffer: vec![0; 2 * BLOCK + 64], start: 0, end: 0 };
    let count = String::from_utf8_lossy(reader.word(1, 20)?);
    let Some(n) = parse_count(&count).filter(|n| (1..=limit).contains(n)) else {
        return refuse(format!("expected a number of rows from 1 to {limit}, found {count:?}"));
    };
    for number in 1..=n {
        // The first row is searched whole, so that a table with gaps between its cells is refused.
        match reader.word(if number == 1 { 1 } else { n }, n + 1)? {
            row if row.len() == n => take_row(row),
            _ => return refuse(format!("expected {n} cells in row {number}")),
        }
    }
    Ok(())
}

/// The most bytes that one read takes. It is more than a row.
const BLOCK: usize = 1 << 16;

/// Splits its input into words without copying them. `start..end` of the buffer is unread.
struct Reader<R> {
    input: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
}

impl<R: Read> Reader<R> {
    /// The next word, cut at `longest` bytes. For speed, its end is not looked for before the byte
    /// that would make it `shortest` bytes long.
    fn word(&mut self, shortest: usize, longest: usize) -> io::Result<&[u8]> {
        while self.fill(longest)? > 0 && self.buffer[self.start].is_ascii_whitespace() {
            self.start += 1;
        }
        let text = &self.buffer[self.start..self.end.min(self.start + longest)];
        let gap = (shortest - 1..text.len()).find(|&index| text[index].is_ascii_whitespace());
        let word = &text[..gap.unwrap_or(text.len())];
        self.start += word.len();
        Ok(word)
    }

    /// Reads until `wanted` bytes are unread or the input ends, and returns how many there are.
    fn fill(&mut self, wanted: usize) -> io::Result<usize> {
        while self.end - self.start < wanted {
            // Some processors copy from the kernel far slower unless it is to a cache line's start,
            // so a block always goes there, and the unread bytes move in front of it.
            let aligned = BLOCK + 64 - self.buffer.as_ptr() as usize % 64;
            let start = aligned - (self.end - self.start);
            self.buffer.copy_within(self.start..self.end, start);
            self.start = start;
            self.end = aligned;
            match self.input.read(&mut self.buffer[aligned..][..BLOCK])? {
                0 => break,
                count => self.end += count,
            }
        }
        Ok(self.end - self.start)
    }
}
