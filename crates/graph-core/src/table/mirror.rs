//! Checks mirrored cells against each other while the rows stream past, 64 rows at a time.
//!
//! A tile above the diagonal is transposed and kept only until the rows below reach its mirror
//! image, so no more than a quarter of the table is held at once.

use super::{Format, ReadError, Row};
use crate::tile::{self, Tile};
use crate::words;

pub(super) struct Mirror {
    format: Format,
    len: usize,
    rows_seen: usize,
    /// The forward and the backward sets of the current band of 64 rows.
    band: [Vec<u64>; 2],
    /// For each band, from left to right, what its tiles of those sets must be. Boxes, so that
    /// a checked tile's memory serves the next one.
    expected: Vec<Vec<[Option<Box<Tile>>; 2]>>,
}

impl Mirror {
    pub(super) fn new(len: usize, format: Format) -> Self {
        let expected = vec![Vec::new(); words::needed(len)];
        Self { format, len, rows_seen: 0, band: Default::default(), expected }
    }

    pub(super) fn check(&mut self, row: &Row) -> Result<(), ReadError> {
        self.band[0].extend_from_slice(&row.forward);
        self.band[1].extend_from_slice(&row.backward);
        let (band, ends_band) = (self.rows_seen / 64, self.rows_seen % 64 == 63);
        self.rows_seen += 1;
        if ends_band || self.rows_seen == self.len {
            self.predict(band);
            self.compare(band)?;
            self.band.iter_mut().for_each(Vec::clear);
        }
        Ok(())
    }

    fn tile(&self, set: usize, column: usize) -> Tile {
        tile::gather(&self.band[set], self.expected.len(), column)
    }

    fn predict(&mut self, band: usize) {
        for column in band..self.expected.len() {
            let mirrored = |set| {
                let mut tile = Box::new(self.tile(set, column));
                tile::transpose(&mut tile);
                tile
            };
            // Without ties, the forward set decides the backward one.
            let tiles = [Some(mirrored(1)), self.format.tie.map(|_| mirrored(0))];
            self.expected[column].push(tiles);
        }
    }

    fn compare(&mut self, band: usize) -> Result<(), ReadError> {
        for (column, tiles) in std::mem::take(&mut self.expected[band]).iter().enumerate() {
            let differs = |set: usize| {
                tiles[set].as_ref().is_some_and(|tile| **tile != self.tile(set, column))
            };
            if differs(0) || differs(1) {
                self.find_contradiction(band, column, tiles)?;
            }
        }
        Ok(())
    }

    fn find_contradiction(
        &self,
        band: usize,
        column: usize,
        expected: &[Option<Box<Tile>>; 2],
    ) -> Result<(), ReadError> {
        let found = [self.tile(0, column), self.tile(1, column)];
        for (y, x) in (0..64).flat_map(|y| (0..64).map(move |x| (y, x))) {
            let bit = |tile: &Tile| (tile[y] >> x) & 1 == 1;
            let [forward, backward] = [0, 1].map(|set| expected[set].as_deref().is_some_and(bit));
            let expected = self.format.symbol_for(forward, backward);
            let found = self.format.symbol_for(bit(&found[0]), bit(&found[1]));
            let (later, earlier) = (64 * band + y, 64 * column + x);
            if earlier < later && expected != found {
                let cell = self.format.symbol_for(backward || !forward, forward);
                let (row, column) = (earlier + 1, later + 1);
                return Err(ReadError::Contradiction { row, column, cell, expected, found });
            }
        }
        Ok(())
    }
}
