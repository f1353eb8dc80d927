//! Checks mirrored cells against each other while the rows stream past.
//!
//! A tile above the diagonal is kept, transposed, only until the rows below have passed its mirror
//! image, so no more than a quarter of the table is held at once.

use super::{Format, ReadError, Row};
use crate::tile::{self, Tile};
use crate::words;

pub(super) struct Mirror {
    format: Format,
    /// The row to be checked next.
    index: usize,
    /// The columns of the backward sets, which the forward sets have to match.
    forward: Columns,
    /// The reverse. Without ties, the forward sets decide it.
    backward: Option<Columns>,
}

impl Mirror {
    pub(super) fn new(len: usize, format: Format) -> Self {
        let backward = format.tie.map(|_| Columns::new(len));
        Self { format, index: 0, forward: Columns::new(len), backward }
    }

    pub(super) fn check(&mut self, row: &Row) -> Result<(), ReadError> {
        let index = self.index;
        self.index += 1;
        let forward = self.forward.advance(index, &row.backward, &row.forward);
        let columns = self.backward.as_mut();
        let backward =
            columns.and_then(|columns| columns.advance(index, &row.forward, &row.backward));
        let Some(earlier) = forward.into_iter().chain(backward).min() else { return Ok(()) };

        let found =
            (words::contains(&row.forward, earlier), words::contains(&row.backward, earlier));
        let wins = found.0 != (forward == Some(earlier));
        let loses = !wins || (self.format.tie.is_some() && found.1 != (backward == Some(earlier)));
        Err(ReadError::Contradiction {
            row: earlier + 1,
            column: index + 1,
            cell: self.format.symbol_for(loses, wins),
            expected: self.format.symbol_for(wins, loses),
            found: self.format.symbol_for(found.0, found.1),
        })
    }
}

/// The columns of a bit matrix, above the diagonal and from the current band of 64 rows on.
#[allow(clippy::vec_box)]
struct Columns {
    /// The band's own tiles from the diagonal on, still being filled.
    band: Vec<Box<Tile>>,
    /// For each 64 columns, the transposed tiles of the earlier bands.
    earlier: Vec<Vec<Box<Tile>>>,
    /// Checked tiles, whose memory serves again: fresh pages cost more than the check.
    spare: Vec<Box<Tile>>,
}

impl Columns {
    fn new(len: usize) -> Self {
        Self { band: Vec::new(), earlier: vec![Vec::new(); words::needed(len)], spare: Vec::new() }
    }

    /// Adds row `index`. Returns the first place before it where column `index` is not `image`.
    fn advance(&mut self, index: usize, row: &[u64], image: &[u64]) -> Option<usize> {
        let (band, y) = (index / 64, index % 64);
        if y == 0 {
            self.start_band(band);
        }
        for (tile, &word) in self.band.iter_mut().zip(&row[band..]) {
            tile[y] = word;
        }

        let tiles = &self.earlier[band];
        if let Some(at) = tiles.iter().zip(image).position(|(tile, &word)| tile[y] != word) {
            return Some(64 * at + (tiles[at][y] ^ image[at]).trailing_zeros() as usize);
        }
        let changes = (tile::column(&self.band[0], y) ^ image[band]) & ((1 << y) - 1);
        (changes != 0).then(|| 64 * band + changes.trailing_zeros() as usize)
    }

    fn start_band(&mut self, band: usize) {
        if band > 0 {
            self.spare.append(&mut self.earlier[band - 1]);
            self.spare.push(self.band.remove(0));
        }
        for (mut tile, tiles) in self.band.drain(..).zip(&mut self.earlier[band..]) {
            tile::transpose(&mut tile);
            tiles.push(tile);
        }
        let spare = &mut self.spare;
        let tile = || spare.pop().unwrap_or_else(|| Box::new([0; 64]));
        self.band.resize_with(self.earlier.len() - band, tile);
    }
}
