//! Turns a plain row into bits, 64 cells at a time: with AVX2 where the processor has it.

use super::{Format, Row};

/// Sets `row` from `bytes`, which cover all of its words. Any other byte is in neither set.
pub(super) fn classify(bytes: &[u8], format: Format, row: &mut Row) {
    // Without ties, a set's second symbol repeats its first.
    let forward = [format.win, format.tie.unwrap_or(format.win)];
    let backward = [format.loss, format.tie.unwrap_or(format.loss)];
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2(bytes, forward, backward, row) };
    }
    portable(bytes, forward, backward, row);
}

fn portable(bytes: &[u8], forward: [u8; 2], backward: [u8; 2], row: &mut Row) {
    let words = row.forward.iter_mut().zip(&mut row.backward);
    for ((ahead, behind), cells) in words.zip(bytes.chunks_exact(64)) {
        *ahead = positions(cells, forward);
        *behind = positions(cells, backward);
    }
}

/// A bit for each of 64 cells that is one of `symbols`.
fn positions(cells: &[u8], symbols: [u8; 2]) -> u64 {
    let mut flags = [[0; 8]; 8];
    for (flag, &cell) in flags.iter_mut().flatten().zip(cells) {
        *flag = u8::from(cell == symbols[0]) | u8::from(cell == symbols[1]);
    }
    // The product gathers the low bit of each byte in its top byte.
    let pack = |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(flags.map(pack))
}

/// # Safety
/// The processor must have AVX2.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn avx2(bytes: &[u8], forward: [u8; 2], backward: [u8; 2], row: &mut Row) {
    use std::arch::x86_64::*;

    let words = row.forward.iter_mut().zip(&mut row.backward);
    for ((ahead, behind), cells) in words.zip(bytes.chunks_exact(64)) {
        let mut found = [0; 2];
        for half in [0, 32] {
            for (word, symbols) in found.iter_mut().zip([forward, backward]) {
                // SAFETY: `cells` has 32 bytes from `half` on, and the load needs no alignment.
                let mask = unsafe {
                    let cells = _mm256_loadu_si256(cells.as_ptr().add(half).cast());
                    let first = _mm256_cmpeq_epi8(cells, _mm256_set1_epi8(symbols[0] as i8));
                    let second = _mm256_cmpeq_epi8(cells, _mm256_set1_epi8(symbols[1] as i8));
                    _mm256_movemask_epi8(_mm256_or_si256(first, second))
                };
                *word |= u64::from(mask as u32) << half;
            }
        }
        [*ahead, *behind] = found;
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
            let plain = |symbols: &[u8]| {
                let found = (0..bytes.len()).filter(|&at| symbols.contains(&bytes[at]));
                crate::words::set_of(bytes.len(), &found.collect::<Vec<_>>())
            };
            let stale = || Row { forward: vec![!0; stride], backward: vec![!0; stride] };
            let (mut detected, mut fallback) = (stale(), stale());
            classify(&bytes, Format::new(b'W', b'L').with_tie(b'D'), &mut detected);
            portable(&bytes, *b"WD", *b"LD", &mut fallback);
            for row in [detected, fallback] {
                assert_eq!((row.forward, row.backward), (plain(b"WD"), plain(b"LD")));
            }
        }
    }
}
