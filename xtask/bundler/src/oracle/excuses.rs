//! What Rust leaves open, and a bundle may therefore change: the names and ids of types, and the
//! text of diagnostics. Each excuse covers one constant, and never the code around it.

use super::code::Symbol;
use super::instruction::Word;
use super::names::without_modules;
use super::rustc::{CRATE, FILE};

/// Whether two constants are the file, line and column that a panic prints.
pub fn are_locations([original, bundle]: [Symbol; 2]) -> bool {
    let file_of = |location: Symbol| match location.references()[..] {
        [file] if location.is_anonymous() => file.bytes(),
        _ => None,
    };
    let is_bundles = |file: Vec<u8>| file.strip_suffix(b"\0").unwrap_or(&file) == FILE.as_bytes();
    file_of(bundle).is_some_and(is_bundles) && file_of(original).is_some()
}

/// The lengths of two constants, if they are texts that differ and are allowed to.
pub fn excused_lengths(symbols: [Symbol; 2]) -> Option<[u64; 2]> {
    if symbols[0].text == symbols[1].text {
        return None;
    }
    let bytes = [symbols[0].bytes()?, symbols[1].bytes()?];
    let [original, bundle] = bytes.each_ref().map(|text| String::from_utf8_lossy(text));

    let are_assertions = [&original, &bundle].iter().all(|it| it.starts_with("assertion failed: "));
    // `file!` has been replaced by its value, so only `dbg!` can name the bundle's file.
    let are_from_dbg = bundle.contains(&format!("[{FILE}:")) && original.contains('[');
    let are_type_names = bundle.contains(&format!("{CRATE}::"))
        && without_modules(&original) == without_modules(&bundle);
    if are_assertions || are_from_dbg || are_type_names {
        Some(bytes.map(|text| text.len() as u64))
    } else {
        None
    }
}

/// Whether two words spell these lengths: as numbers, as the bytes of a constant, or doubled with
/// a flag, as formatting has them.
pub fn are_lengths(words: [Word; 2], lengths: [u64; 2]) -> bool {
    let [Some(original), Some(bundle)] = words.map(Word::value) else { return false };
    [original, bundle] == lengths || [original, bundle] == lengths.map(|length| 2 * length + 1)
}

/// Whether two numbers in `symbol` are the hashes in a `TypeId`. Newer compilers keep them in a
/// constant of two pointers, and older ones in the code of the functions that deal with types.
pub fn are_type_ids(symbol: Symbol, numbers: [&str; 2]) -> bool {
    let is_hash = |number: &str| number.parse::<i128>().is_ok_and(|it| it.unsigned_abs() >> 32 > 0);
    if !numbers.into_iter().all(is_hash) {
        return false;
    }
    if symbol.is_anonymous() {
        return symbol.text.contains("<{ ptr, ptr }>") && symbol.references().is_empty();
    }
    let name = symbol.name();
    let of_types = ["<core::any::TypeId>::", "<dyn core::any::Any", "<dyn core::error::Error"];
    of_types.iter().any(|start| name.starts_with(start)) || name.ends_with(">::type_id")
}
