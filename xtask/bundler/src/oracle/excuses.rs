//! What Rust leaves open, and a bundle may therefore change: the names and ids of types, and the
//! text of diagnostics. Each excuse covers one constant, and never the code around it.

use super::code::Symbol;
use super::instruction::Word;
use super::names::{starts_with_any, without_modules};
use super::sides::Sides;
use super::source_file::{CRATE_NAME, FILE_NAME};

/// How the names start of the functions into which older compilers write the ids of types.
const TYPE_ID_USERS: &[&str] =
    &["<core::any::TypeId>::", "<dyn core::any::Any", "<dyn core::error::Error"];

/// Whether two constants are the file, line and column that a panic prints.
pub fn are_locations(constants: Sides<Symbol>) -> bool {
    let Some(file) = file_of_location(constants.bundle) else { return false };
    // Newer compilers end the file's name with a zero.
    let file = file.strip_suffix(b"\0").unwrap_or(&file);
    file == FILE_NAME.as_bytes() && file_of_location(constants.original).is_some()
}

/// The text that a constant points to, if it has the shape of a `Location`.
fn file_of_location(location: Symbol) -> Option<Vec<u8>> {
    match location.references()[..] {
        [file] if location.is_anonymous() => file.bytes(),
        _ => None,
    }
}

/// The lengths of two constants, if they are texts that differ and are allowed to.
pub fn excused_lengths(constants: Sides<Symbol>) -> Option<Sides<u64>> {
    if constants.original.text == constants.bundle.text {
        return None;
    }
    let original = constants.original.bytes()?;
    let bundle = constants.bundle.bytes()?;
    if !may_differ(&String::from_utf8_lossy(&original), &String::from_utf8_lossy(&bundle)) {
        return None;
    }
    Some(Sides::new(original.len() as u64, bundle.len() as u64))
}

fn may_differ(original: &str, bundle: &str) -> bool {
    let are_assertions =
        Sides { original, bundle }.both(|text| text.starts_with("assertion failed: "));
    // `file!` has been replaced by its value, so only `dbg!` can name the bundle's file.
    let are_from_dbg = bundle.contains(&format!("[{FILE_NAME}:")) && original.contains('[');
    let are_type_names = bundle.contains(&format!("{CRATE_NAME}::"))
        && without_modules(original) == without_modules(bundle);
    are_assertions || are_from_dbg || are_type_names
}

/// Whether two words spell these lengths: as numbers, as the bytes of a constant, or doubled with
/// a flag in the lowest bit, as formatting has them.
pub fn are_lengths(words: Sides<Word>, lengths: Sides<u64>) -> bool {
    let Some(original) = words.original.value() else { return false };
    let Some(bundle) = words.bundle.value() else { return false };
    let values = Sides { original, bundle };
    values == lengths || values == lengths.map(|length| 2 * length + 1)
}

/// Whether two numbers in `symbol` are the hashes in a `TypeId`. Newer compilers keep them in a
/// constant of two pointers, and older ones in the code of the functions that deal with types.
pub fn are_type_ids(symbol: Symbol, numbers: Sides<&str>) -> bool {
    if !numbers.both(looks_like_hash) {
        return false;
    }
    if symbol.is_anonymous() {
        return symbol.text.contains("<{ ptr, ptr }>") && symbol.references().is_empty();
    }
    let name = symbol.name();
    starts_with_any(&name, TYPE_ID_USERS) || name.ends_with(">::type_id")
}

/// Whether a number needs more than 32 bits.
fn looks_like_hash(digits: &str) -> bool {
    digits.parse::<i128>().is_ok_and(|number| number.unsigned_abs() > u128::from(u32::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_diagnostics_and_the_modules_of_types_may_differ() {
        assert!(may_differ("assertion failed: lib::f()", "assertion failed: crate::lib::f()"));
        assert!(may_differ("[src/main.rs:3:5] a = ", "[bundle.rs:9:5] a = "));
        assert!(may_differ("lib::Pair", "bundle::lib::Pair"));

        assert!(!may_differ("lib::Pair", "bundle::lib::Guard"));
        assert!(!may_differ("yes", "no"));
    }
}
