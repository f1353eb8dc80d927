//! Turns a plain row into bits, 64 cells at a time: with AVX2 where the processor has it.

use super::characters::is_diagonal;
use super::source::Source;
use super::{Format, Row};
use crate::words;

/// Takes row `index` if it is nothing but `len` upper-case cells up to a line end.
pub(super) fn read(
    source: &mut Source,
    format: Format,
    len: usize,
    index: usize,
    row: &mut Row,
) -> bool {
    let Some(bytes) = source.line_of(len) else { return false };
    classify(bytes, format, row);
    let Row { forward, backward } = row;
    let (last, past_end) = (forward.len() - 1, !(u64::MAX >> (len.wrapping_neg() % 64)));
    // For the moment, the diagonal and the bits past the end pass for cells.
    forward[last] |= past_end;
    words::insert(forward, index);
    let known = forward.iter().zip(&*backward).fold(u64::MAX, |known, (a, b)| known & (a | b));
    words::remove(forward, index);
    forward[last] &= !past_end;
    backward[last] &= !past_end;

    let is_plain = known == u64::MAX && is_diagonal(char::from(bytes[index]));
    if is_plain {
        source.skip(len);
    }
    is_plain
}

/// Sets `row` from `bytes`, which cover all of its words. Any other byte is in neither set.
fn classify(bytes: &[u8], format: Format, row: &mut Row) {
    #[cfg(target_arch = "x86_64")]
    if crate::vector::has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2(bytes, format, row) };
    }
    portable(bytes, format, row);
}

fn portable(bytes: &[u8], format: Format, row: &mut Row) {
    let words = row.forward.iter_mut().zip(&mut row.backward);
    for ((forward, backward), cells) in words.zip(bytes.chunks_exact(64)) {
        let ties = format.tie.map_or(0, |tie| positions(cells, tie));
        *forward = ties | positions(cells, format.win);
        *backward = ties | positions(cells, format.loss);
    }
}

/// A bit for each of 64 cells that is `symbol`.
fn positions(cells: &[u8], symbol: u8) -> u64 {
    let flags: [u8; 64] = std::array::from_fn(|at| u8::from(cells[at] == symbol));
    flags.chunks_exact(8).rev().fold(0, |word, eight| {
        let eight = u64::from_le_bytes(std::array::from_fn(|at| eight[at]));
        // The product gathers the low bit of each byte in its top byte.
        (word << 8) | (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56)
    })
}

/// # Safety
/// The processor must have AVX2.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn avx2(bytes: &[u8], format: Format, row: &mut Row) {
    use std::arch::x86_64::*;

    let words = row.forward.iter_mut().zip(&mut row.backward);
    for ((forward, backward), cells) in words.zip(bytes.chunks_exact(64)) {
        let mut sets = [0; 2];
        for half in [0, 32] {
            for (set, symbol) in sets.iter_mut().zip([format.win, format.loss]) {
                // SAFETY: `cells` has 32 bytes from `half` on, and the load needs no alignment.
                let bits = unsafe {
                    let cells = _mm256_loadu_si256(cells.as_ptr().add(half).cast());
                    let mut found = _mm256_cmpeq_epi8(cells, _mm256_set1_epi8(symbol as i8));
                    if let Some(tie) = format.tie {
                        let ties = _mm256_cmpeq_epi8(cells, _mm256_set1_epi8(tie as i8));
                        found = _mm256_or_si256(found, ties);
                    }
                    _mm256_movemask_epi8(found)
                };
                *set |= u64::from(bits as u32) << half;
            }
        }
        [*forward, *backward] = sets;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_and_portable_paths_agree_with_a_plain_loop() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let stride = random.usize(1..5);
            let byte = |_| if random.bool() { b"WLD"[random.usize(..3)] } else { random.u8(..) };
            let bytes: Vec<u8> = (0..64 * stride).map(byte).collect();
            let plain = |symbols: &str| {
                let found = (0..bytes.len()).filter(|&at| symbols.contains(char::from(bytes[at])));
                crate::words::set_of(bytes.len(), &found.collect::<Vec<_>>())
            };
            let format = Format::new(b'W', b'L');
            for (format, [wins, losses]) in
                [(format, ["W", "L"]), (format.with_tie(b'D'), ["WD", "LD"])]
            {
                for path in [classify, portable] {
                    let mut row = Row { forward: vec![!0; stride], backward: vec![!0; stride] };
                    path(&bytes, format, &mut row);
                    assert_eq!((row.forward, row.backward), (plain(wins), plain(losses)));
                }
            }
        }
    }
}
