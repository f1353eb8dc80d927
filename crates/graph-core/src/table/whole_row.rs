//! Turns a row of bare cells into bits, 64 cells at a time: with AVX2 where the processor has it.

use super::format::Format;
use super::parsed::Row;
use super::source::Source;
use crate::words;

/// Takes row `index` if it is nothing but `len` upper-case cells up to a line end.
///
/// Returns whether it did. If not, `source` has not moved, and `row` holds nothing of use.
pub(super) fn read(
    source: &mut Source,
    format: Format,
    len: usize,
    index: usize,
    row: &mut Row,
) -> bool {
    let Some(cells) = source.line_of(len) else { return false };
    let mut is_bare = format.is_diagonal(char::from(cells[index]));
    let mut classify_from = |word: usize, cells: &[u8]| {
        is_bare &= classify(cells, format, &mut row.forward[word..], &mut row.backward[word..]);
    };

    // The block with the diagonal and the last block are copied, and padded with losses, so that
    // `classify` sees nothing but whole blocks of symbols.
    let diagonal = index / 64;
    let last = (len - 1) / 64;
    let padded_copy = |word: usize| {
        let own = &cells[64 * word..len.min(64 * word + 64)];
        let mut block = [format.loss; 64];
        block[..own.len()].copy_from_slice(own);
        if word == diagonal {
            block[index % 64] = format.loss;
        }
        block
    };
    classify_from(0, &cells[..64 * diagonal]);
    classify_from(diagonal, &padded_copy(diagonal));
    if diagonal < last {
        classify_from(diagonal + 1, &cells[64 * (diagonal + 1)..64 * last]);
        classify_from(last, &padded_copy(last));
    }

    // Take out the losses that stood in for the diagonal and for the cells past the row's end.
    words::remove(&mut row.backward, index);
    row.backward[last] &= u64::MAX >> (len.wrapping_neg() % 64);
    if is_bare {
        source.skip(len);
    }
    is_bare
}

/// Says whether each byte is a symbol, and if so sets a word of both sets from each 64 of them.
fn classify(bytes: &[u8], format: Format, forward: &mut [u64], backward: &mut [u64]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if crate::vector::has_avx2() {
        let classify = if format.tie.is_some() { avx2::<true> } else { avx2::<false> };
        // SAFETY: the processor has AVX2.
        return unsafe { classify(bytes, format, forward, backward) };
    }
    portable(bytes, format, forward, backward)
}

fn portable(bytes: &[u8], format: Format, forward: &mut [u64], backward: &mut [u64]) -> bool {
    let mut known = u64::MAX;
    let words = forward.iter_mut().zip(backward);
    for ((forward, backward), cells) in words.zip(bytes.chunks_exact(64)) {
        let ties = format.tie.map_or(0, |tie| positions(cells, tie));
        *forward = ties | positions(cells, format.win);
        *backward = ties | positions(cells, format.loss);
        known &= *forward | *backward;
    }
    known == u64::MAX
}

/// A bit for each of 64 cells that is `symbol`.
fn positions(cells: &[u8], symbol: u8) -> u64 {
    let flags: [u8; 64] = std::array::from_fn(|index| u8::from(cells[index] == symbol));
    let mut word = 0;
    for eight_flags in flags.chunks_exact(8).rev() {
        let bytes = u64::from_le_bytes(std::array::from_fn(|index| eight_flags[index]));
        // The product gathers the low bit of each byte in its top byte.
        word = (word << 8) | (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56);
    }
    word
}

/// As `portable`, 32 cells to an instruction.
///
/// # Safety
/// The processor must have AVX2.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn avx2<const HAS_TIES: bool>(
    bytes: &[u8],
    format: Format,
    forward: &mut [u64],
    backward: &mut [u64],
) -> bool {
    use std::arch::x86_64::*;

    // SAFETY: the caller vouches for AVX2. Each load is of a chunk of 32 bytes, and needs no
    // alignment. A prefetch may name any address.
    unsafe {
        let win = _mm256_set1_epi8(format.win as i8);
        let loss = _mm256_set1_epi8(format.loss as i8);
        let tie = _mm256_set1_epi8(format.tie.unwrap_or(0) as i8);
        let mut known = _mm256_set1_epi8(-1);
        let words = forward.iter_mut().zip(backward);
        for ((forward, backward), cells) in words.zip(bytes.chunks_exact(64)) {
            // A mapped file is not in the cache, and the processor does not look past a page by itself.
            _mm_prefetch(cells.as_ptr().wrapping_add(4096).cast(), _MM_HINT_T0);
            let mut wins = 0;
            let mut losses = 0;
            for half in [0, 32] {
                let cells = _mm256_loadu_si256(cells[half..half + 32].as_ptr().cast());
                let is_win = _mm256_cmpeq_epi8(cells, win);
                let is_loss = _mm256_cmpeq_epi8(cells, loss);
                let mut is_known = _mm256_or_si256(is_win, is_loss);
                wins |= u64::from(_mm256_movemask_epi8(is_win) as u32) << half;
                if HAS_TIES {
                    is_known = _mm256_or_si256(is_known, _mm256_cmpeq_epi8(cells, tie));
                    losses |= u64::from(_mm256_movemask_epi8(is_loss) as u32) << half;
                }
                known = _mm256_and_si256(known, is_known);
            }
            *forward = if HAS_TIES { !losses } else { wins };
            *backward = !wins;
        }
        _mm256_movemask_epi8(known) == -1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_and_portable_paths_agree_with_a_plain_loop() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..4000 {
            let mut format = Format::new(b'W', b'L');
            let mut symbols = b"WL".to_vec();
            if !random.bool() {
                format = format.with_tie(b'D');
                symbols.push(b'D');
            }

            let stride = random.usize(1..5);
            let mut bytes: Vec<u8> =
                (0..64 * stride).map(|_| symbols[random.usize(..symbols.len())]).collect();
            if round % 2 == 0 {
                bytes[random.usize(..64 * stride)] = random.u8(..);
            }
            let is_valid = bytes.iter().all(|byte| symbols.contains(byte));

            for classify in [classify, portable] {
                let mut forward = vec![u64::MAX; stride];
                let mut backward = vec![u64::MAX; stride];
                assert_eq!(classify(&bytes, format, &mut forward, &mut backward), is_valid);
                if is_valid {
                    assert_eq!(forward, cells_other_than(b'L', &bytes));
                    assert_eq!(backward, cells_other_than(b'W', &bytes));
                }
            }
        }
    }

    fn cells_other_than(symbol: u8, bytes: &[u8]) -> Vec<u64> {
        let indices: Vec<usize> =
            (0..bytes.len()).filter(|&index| bytes[index] != symbol).collect();
        words::set_of(bytes.len(), &indices)
    }
}
