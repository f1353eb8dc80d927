//! What the name of a symbol tells.

use super::code::Symbol;

/// The plain name of the functions that iterate over a slice, which do the same by different code.
pub const ITER: &str = "[]iter";

/// The identifiers in the name of a symbol.
pub fn words_in(name: &str) -> impl Iterator<Item = &str> {
    name.split(|character| !is_in_word(character))
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A symbol's name without what bundling changes in it.
pub fn plain_name(symbol: Symbol) -> String {
    let name = symbol.name();
    // In older editions, `.into_iter()` on an array or a boxed slice is its `.iter()`.
    let is_borrowed = name.starts_with("<&[") || name.starts_with("<&alloc::boxed::Box<[");
    if is_borrowed && name.ends_with("::into_iter")
        || name.starts_with("<[") && name.ends_with("]>::iter")
    {
        return ITER.to_owned();
    }
    without_modules(&name)
}

/// A name without the modules of its paths, the numbers of its closures, and the `_` of a renamed
/// method.
pub fn without_modules(name: &str) -> String {
    let mut plain = String::new();
    for (at, part) in name.split("::").enumerate() {
        if at > 0 && part.starts_with(is_in_word) {
            plain.truncate(plain.trim_end_matches(is_in_word).len());
        }
        let mut pieces = part.trim_end_matches('_').split('#');
        plain.extend(pieces.next());
        plain.extend(pieces.map(|piece| piece.trim_start_matches(char::is_numeric)));
    }
    plain
}

/// Whether all paths in a name start in the standard library, and none can lead to other code.
pub fn is_all_standard(name: &str) -> bool {
    let paths = name.split(|character| !is_in_word(character) && character != ':');
    let mut crates = paths.filter_map(|path| Some(path.split_once("::")?.0));
    crates.all(|first| matches!(first, "" | "alloc" | "core" | "std")) && !name.contains("dyn ")
}

/// Whether a function is one of those by which the editions raise a panic.
pub fn raises_panic(name: &str) -> bool {
    let starts = ["core::panicking::", "std::panic::panic_any", "std::panicking::begin_panic"];
    starts.iter().any(|start| name.starts_with(start)) || name.contains("::panic_cold_")
}

/// Whether a function puts a message together, which the editions do otherwise for a panic.
pub fn builds_message(name: &str) -> bool {
    let starts = ["<core::fmt::Arguments", "<core::fmt::rt::", "core::fmt::Arguments"];
    starts.iter().any(|start| name.starts_with(start))
}
