//! Checks mirrored cells against each other while the rows stream past, a band of 64 at a time.
//!
//! A tile above the diagonal is kept, transposed, only until the rows below have passed its mirror
//! image, so no more than a quarter of the table is held at once.

use super::error::ReadError;
use super::format::Format;
use super::input::Input;
use super::parsed::{Parsed, Row};
use super::rows::Rows;
use crate::tile::{self, Tile};
use crate::{Digraph, vector, words};

/// Reads a table whose mirrored cells must agree, and returns its number of rows.
///
/// `take_row` gets each vertex's arcs in turn, before they have been checked against later rows.
pub(crate) fn read_mirrored(
    input: Input,
    format: Format,
    take_row: &mut dyn FnMut(&[u64]),
) -> Result<Parsed<usize>, ReadError> {
    let mut rows = Rows::open(input, format)?;
    let len = rows.len;
    let mut mirror = Mirror::new(len, format);
    for _ in 0..len {
        let row = match rows.read() {
            Ok(row) => row,
            Err(error) => {
                // A contradiction in an earlier row comes before this error.
                mirror.check()?;
                return Err(error);
            }
        };
        take_row(&row.forward);
        mirror.add(row)?;
    }
    mirror.check()?;
    rows.finish(len)
}

/// As `read_mirrored`, keeping the rows.
pub(crate) fn read_matrix(input: Input, format: Format) -> Result<Parsed<Digraph>, ReadError> {
    let mut bits = Vec::new();
    let parsed = read_mirrored(input, format, &mut |row| bits.extend_from_slice(row))?;
    Ok(parsed.map(|len| Digraph::from_rows(len, bits)))
}

/// A cell of the band that disagrees with its mirror image. Faults sort in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fault {
    /// The row within the band.
    y: usize,
    column: usize,
}

struct Mirror {
    format: Format,
    /// The number of the band that is being filled.
    band: usize,
    /// How many rows that band has so far.
    height: usize,
    forward: Plane,
    /// `None` for a format without ties, where each backward set is just the complement of its
    /// forward set.
    backward: Option<Plane>,
}

impl Mirror {
    fn new(len: usize, format: Format) -> Self {
        let width = words::needed(len);
        let forward = Plane::new(width);
        let backward = if format.tie.is_some() { Some(Plane::new(width)) } else { None };
        Self { format, band: 0, height: 0, forward, backward }
    }

    /// Adds the next row, and checks the band if that completes it.
    fn add(&mut self, row: &Row) -> Result<(), ReadError> {
        self.forward.set_row(self.height, &row.forward);
        if let Some(backward) = &mut self.backward {
            backward.set_row(self.height, &row.backward);
        }
        self.height += 1;
        if self.height == 64 {
            self.check()?;
            self.forward.finish_band(self.band);
            if let Some(backward) = &mut self.backward {
                backward.finish_band(self.band);
            }
            self.band += 1;
            self.height = 0;
        }
        Ok(())
    }

    /// Fails on the first contradiction among the rows of the band so far.
    fn check(&self) -> Result<(), ReadError> {
        let Self { format, band, height, .. } = *self;
        if height == 0 {
            return Ok(());
        }

        // Each forward bit must equal the backward bit of the mirrored cell, and the other way round.
        let forward = &self.forward;
        let forward_fault;
        let backward_fault;
        if let Some(backward) = &self.backward {
            forward_fault = forward.first_fault(backward, 0, band, height);
            backward_fault = backward.first_fault(forward, 0, band, height);
        } else {
            forward_fault = forward.first_fault(forward, u64::MAX, band, height);
            backward_fault = None;
        }
        let Some(&fault) = [forward_fault, backward_fault].iter().flatten().min() else {
            return Ok(());
        };

        let found_forward = forward.bit_at(fault);
        let found_backward = self.backward.as_ref().is_some_and(|plane| plane.bit_at(fault));
        // The earlier cell is no longer stored as it was read. Recover what it requires here by
        // flipping each bit of the found cell that is at fault.
        let expected_forward = found_forward != (forward_fault == Some(fault));
        // A cell that is not forward must be backward, even where no plane stores that.
        let expected_backward =
            !expected_forward || found_backward != (backward_fault == Some(fault));
        Err(ReadError::Contradiction {
            row: fault.column + 1,
            column: 64 * band + fault.y + 1,
            cell: format.symbol_for(expected_backward, expected_forward),
            expected: format.symbol_for(expected_forward, expected_backward),
            found: format.symbol_for(found_forward, found_backward),
        })
    }
}

/// One bit of each cell. The tiles are boxed so that they move between the lists without a copy.
#[allow(clippy::vec_box)]
struct Plane {
    /// The band that is being filled, from left to right.
    band: Vec<Box<Tile>>,
    /// For each band, the transposed tiles that earlier bands have left for it.
    waiting: Vec<Vec<Box<Tile>>>,
    /// Checked tiles, whose memory serves again: fresh pages cost more than the check.
    spare: Vec<Box<Tile>>,
}

impl Plane {
    fn new(width: usize) -> Self {
        Self {
            band: vec![Box::new([0; 64]); width],
            waiting: vec![Vec::new(); width],
            spare: Vec::new(),
        }
    }

    fn set_row(&mut self, y: usize, row: &[u64]) {
        for (tile, &word) in self.band.iter_mut().zip(row) {
            // `y` is below 64 already. The remainder only saves a bounds check.
            tile[y % 64] = word;
        }
    }

    fn bit_at(&self, Fault { y, column }: Fault) -> bool {
        (self.band[column / 64][y] >> (column % 64)) & 1 == 1
    }

    /// The first cell left of the diagonal that differs from its mirror image in `other ^ flip`.
    fn first_fault(&self, other: &Self, flip: u64, band: usize, height: usize) -> Option<Fault> {
        let mut diagonal = *other.band[band];
        tile::transpose(&mut diagonal);
        for (y, word) in diagonal.iter_mut().enumerate() {
            // Only cells left of the diagonal are checked, so make the rest of the row agree.
            *word ^= (*word ^ flip ^ self.band[band][y]) & (u64::MAX << y);
        }

        let images = other.waiting[band].iter().map(Box::as_ref).chain([&diagonal]);
        let mut faults = Vec::new();
        for (x, (tile, image)) in self.band.iter().zip(images).enumerate() {
            if let Some(Fault { y, column }) = first_difference(&tile[..height], image, flip) {
                faults.push(Fault { y, column: 64 * x + column });
            }
        }
        faults.into_iter().min()
    }

    /// Leaves the tiles right of the diagonal for the bands that mirror them.
    fn finish_band(&mut self, band: usize) {
        self.spare.append(&mut self.waiting[band]);
        for (tile, waiting) in self.band.iter_mut().zip(&mut self.waiting).skip(band + 1) {
            let next = self.spare.pop().unwrap_or_else(|| Box::new([0; 64]));
            let mut image = std::mem::replace(tile, next);
            tile::transpose(&mut image);
            waiting.push(image);
        }
    }
}

/// The first bit in which the `rows` of a tile differ from `image ^ flip`.
fn first_difference(rows: &[u64], image: &Tile, flip: u64) -> Option<Fault> {
    let differences = || rows.iter().zip(image).map(|(row, mirrored)| row ^ mirrored ^ flip);

    // A fold vectorises and a search does not, so search only once the fold has found a fault.
    let union = vector::with_avx2(|| differences().fold(0, |union, word| union | word));
    if union == 0 {
        return None;
    }
    let (y, word) = differences().enumerate().find(|&(_, word)| word != 0)?;
    Some(Fault { y, column: word.trailing_zeros() as usize })
}
