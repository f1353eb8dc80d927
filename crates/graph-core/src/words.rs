//! Vertex sets as bare `u64` words, for the loops where bitvec is too slow or too large to submit.

use crate::vector;

/// How many words hold `len` bits.
pub(crate) fn needed(len: usize) -> usize {
    len.div_ceil(64)
}

/// The set of all of `0..len`.
pub(crate) fn full(len: usize) -> Vec<u64> {
    let mut set = vec![u64::MAX; needed(len)];
    let spare_bits = 64 * set.len() - len;
    if let Some(last) = set.last_mut() {
        *last >>= spare_bits;
    }
    set
}

/// The set of `members`, all of them below `len`.
pub(crate) fn set_of(len: usize, members: &[usize]) -> Vec<u64> {
    let mut set = vec![0; needed(len)];
    for &member in members {
        insert(&mut set, member);
    }
    set
}

pub(crate) fn contains(set: &[u64], member: usize) -> bool {
    (set[member / 64] >> (member % 64)) & 1 == 1
}

pub(crate) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

pub(crate) fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

pub(crate) fn count(set: &[u64]) -> usize {
    vector::with_popcnt(|| set.iter().map(|word| word.count_ones() as usize).sum())
}

pub(crate) fn unite(set: &mut [u64], other: &[u64]) {
    for (word, other_word) in set.iter_mut().zip(other) {
        *word |= other_word;
    }
}

pub(crate) fn intersect(set: &mut [u64], other: &[u64]) {
    for (word, other_word) in set.iter_mut().zip(other) {
        *word &= other_word;
    }
}

/// The least member of both sets.
pub(crate) fn first_common(a: &[u64], b: &[u64]) -> Option<usize> {
    let index = a.iter().zip(b).position(|(a, b)| a & b != 0)?;
    Some(64 * index + (a[index] & b[index]).trailing_zeros() as usize)
}

/// The members in ascending order.
pub(crate) fn members(set: &[u64]) -> impl Iterator<Item = usize> + '_ {
    set.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit))
}

/// The set bits of one word in ascending order.
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let bit = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(bit)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_set_has_no_bit_past_its_length() {
        assert!(full(0).is_empty());
        assert_eq!(full(3), [0b111]);
        assert_eq!(full(64), [u64::MAX]);
        assert_eq!(full(65), [u64::MAX, 1]);
    }

    #[test]
    fn members_are_found_across_words() {
        let set = set_of(130, &[129, 0, 64]);
        assert_eq!(members(&set).collect::<Vec<_>>(), [0, 64, 129]);
        assert_eq!(first_common(&set, &set_of(130, &[1, 129])), Some(129));
        assert_eq!(first_common(&set, &set_of(130, &[1])), None);
    }
}
