//! Squares of 64 × 64 bits, the unit in which a bit matrix is transposed.

use crate::{vector, words};

pub(crate) type Tile = [u64; 64];

/// Mirrors the tile on its diagonal, by swapping ever smaller blocks (Hacker's Delight, 7-3).
pub(crate) fn transpose(tile: &mut Tile) {
    vector::with_avx2(
        #[inline(always)]
        || {
            swap_blocks::<32>(tile);
            swap_blocks::<16>(tile);
            swap_blocks::<8>(tile);
            swap_blocks::<4>(tile);
            swap_blocks::<2>(tile);
            swap_blocks::<1>(tile);
        },
    );
}

/// In each square of `2 * SIDE` bits a side, swaps the top right block with the bottom left one.
///
/// The side is a constant so that each round compiles to vector instructions.
#[inline(always)]
fn swap_blocks<const SIDE: usize>(tile: &mut Tile) {
    let left_blocks = u64::MAX / ((1 << SIDE) + 1);
    for rows in tile.chunks_exact_mut(2 * SIDE) {
        let (top, bottom) = rows.split_at_mut(SIDE);
        for (top, bottom) in top.iter_mut().zip(bottom) {
            let change = ((*top >> SIDE) ^ *bottom) & left_blocks;
            *top ^= change << SIDE;
            *bottom ^= change;
        }
    }
}

/// The transpose of a matrix of `height` rows, each `width` bits in whole words.
pub(crate) fn transposed(matrix: &[u64], height: usize, width: usize) -> Vec<u64> {
    let stride = words::needed(width);
    let new_stride = words::needed(height);
    let mut result = vec![0; width * new_stride];
    for band in 0..new_stride {
        for column in 0..stride {
            let mut tile = [0; 64];
            let rows = matrix[64 * band * stride..].chunks_exact(stride);
            for (word, row) in tile.iter_mut().zip(rows) {
                *word = row[column];
            }

            transpose(&mut tile);

            let new_rows = result[64 * column * new_stride..].chunks_exact_mut(new_stride);
            for (row, &word) in new_rows.zip(&tile) {
                row[band] = word;
            }
        }
    }
    result
}
