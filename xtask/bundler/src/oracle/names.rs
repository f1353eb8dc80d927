//! What the name of a symbol tells about it.

use super::code::Symbol;

/// The plain name of the functions that iterate over a slice, which do the same by different code.
pub const SLICE_ITER: &str = "[]iter";

/// The identifiers in the name of a symbol.
pub fn words_in(name: &str) -> impl Iterator<Item = &str> {
    name.split(|character| !is_in_word(character))
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn starts_with_any(name: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// A symbol's name without what bundling changes in it.
pub fn plain_name(symbol: Symbol) -> String {
    let name = symbol.name();
    if iterates_over_slice(&name) { SLICE_ITER.to_owned() } else { without_modules(&name) }
}

/// Whether a function is a slice's `iter`, or what older editions call for `.into_iter()` on an
/// array or a boxed slice. They borrow the value, and so do the same.
fn iterates_over_slice(name: &str) -> bool {
    let is_borrowed = name.starts_with("<&[") || is_of_borrowed_boxed_slice(name);
    let is_borrowing_into_iter = is_borrowed && name.ends_with("::into_iter");
    let is_iter = name.starts_with("<[") && name.ends_with("]>::iter");
    is_borrowing_into_iter || is_iter
}

/// Whether a function is a method of `&Box<[T]>`.
pub fn is_of_borrowed_boxed_slice(name: &str) -> bool {
    name.starts_with("<&alloc::boxed::Box<[")
}

/// A name without the modules of its paths, the numbers of its closures, and the `_` of a renamed
/// method.
///
/// `lib::graph::walk::{closure#1}` gives `walk{closure}`.
pub fn without_modules(name: &str) -> String {
    let mut plain = String::new();
    for (position, segment) in name.split("::").enumerate() {
        // If a word follows the `::`, the word before it is taken for a module.
        if position > 0 && segment.starts_with(is_in_word) {
            let length = plain.trim_end_matches(is_in_word).len();
            plain.truncate(length);
        }

        let mut pieces = segment.trim_end_matches('_').split('#');
        plain.push_str(pieces.next().unwrap_or_default());
        for after_hash in pieces {
            plain.push_str(after_hash.trim_start_matches(char::is_numeric));
        }
    }
    plain
}

/// Whether all paths in a name start in the standard library, and none can lead to other code.
pub fn is_all_standard(name: &str) -> bool {
    for path in name.split(|character| !is_in_word(character) && character != ':') {
        if let Some((first_segment, _)) = path.split_once("::")
            && !matches!(first_segment, "" | "alloc" | "core" | "std")
        {
            return false;
        }
    }
    !name.contains("dyn ")
}

/// Whether a function is one of those by which the editions raise a panic.
pub fn raises_panic(name: &str) -> bool {
    let prefixes = ["core::panicking::", "std::panic::panic_any", "std::panicking::begin_panic"];
    starts_with_any(name, &prefixes) || name.contains("::panic_cold_")
}

/// Whether a function puts a message together. The editions do that differently for a panic.
pub fn builds_message(name: &str) -> bool {
    starts_with_any(name, &["<core::fmt::Arguments", "<core::fmt::rt::", "core::fmt::Arguments"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_loses_its_modules_and_the_numbers_of_its_closures() {
        assert_eq!(without_modules("lib::graph::walk::{closure#1}"), "walk{closure}");
        assert_eq!(without_modules("<lib::Set<u8> as core::ops::Add>::add"), "<Set<u8> as Add>add");
        assert_eq!(without_modules("lib::gen_"), "gen");
    }

    #[test]
    fn a_users_type_or_a_trait_object_is_not_standard() {
        assert!(is_all_standard("<alloc::rc::Rc<u8> as core::ops::Drop>::drop"));
        assert!(!is_all_standard("<alloc::rc::Rc<lib::Guard> as core::ops::Drop>::drop"));
        assert!(!is_all_standard("<alloc::rc::Rc<dyn core::any::Any> as core::ops::Drop>::drop"));
    }
}
