//! What the bundler has to know of the standard library, which it does not read.

#[rustfmt::skip]
const MACROS: &[&str] = &[
    "assert", "assert_eq", "assert_ne", "cfg", "cfg_select", "column", "compile_error", "concat",
    "dbg", "debug_assert", "debug_assert_eq", "debug_assert_ne", "env", "eprint", "eprintln",
    "file", "format", "format_args", "include", "include_bytes", "include_str",
    "is_x86_feature_detected", "line", "matches", "module_path", "option_env", "panic", "print",
    "println", "stringify", "thread_local", "todo", "try", "unimplemented", "unreachable", "vec",
    "write", "writeln",
];

#[rustfmt::skip]
const DERIVES: &[&str] = &[
    "Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd",
];

#[rustfmt::skip]
const ATTRIBUTES: &[&str] = &[
    "allow", "automatically_derived", "cfg", "cfg_attr", "cold", "collapse_debuginfo", "default",
    "deny", "deprecated", "derive", "doc", "expect", "export_name", "forbid", "global_allocator",
    "inline", "link", "link_name", "link_section", "macro_export", "macro_use", "must_use",
    "no_mangle", "non_exhaustive", "path", "repr", "target_feature", "track_caller", "unsafe",
    "used", "warn",
];

/// The names of the prelude, apart from the traits among the `DERIVES`.
#[rustfmt::skip]
const PRELUDE: &[&str] = &[
    "AsMut", "AsRef", "Box", "DoubleEndedIterator", "Drop", "Err", "ExactSizeIterator", "Extend",
    "Fn", "FnMut", "FnOnce", "From", "FromIterator", "Into", "IntoIterator", "Iterator", "None",
    "Ok", "Option", "Result", "Send", "Sized", "Some", "String", "Sync", "ToOwned", "ToString",
    "TryFrom", "TryInto", "Unpin", "Vec", "align_of", "drop", "size_of", "size_of_val",
];

#[rustfmt::skip]
const PRIMITIVES: &[&str] = &[
    "bool", "char", "f32", "f64", "i128", "i16", "i32", "i64", "i8", "isize", "str", "u128", "u16",
    "u32", "u64", "u8", "usize",
];

#[rustfmt::skip]
const STD_MODULES: &[&str] = &[
    "any", "array", "ascii", "borrow", "boxed", "cell", "char", "clone", "cmp", "collections",
    "convert", "default", "env", "error", "ffi", "fmt", "fs", "hash", "hint", "io", "iter",
    "marker", "mem", "net", "num", "ops", "option", "os", "panic", "path", "pin", "process", "ptr",
    "rc", "result", "slice", "str", "string", "sync", "thread", "time", "vec",
];

#[rustfmt::skip]
const CORE_MODULES: &[&str] = &[
    "any", "array", "ascii", "borrow", "cell", "char", "clone", "cmp", "convert", "default", "fmt",
    "hash", "hint", "iter", "marker", "mem", "num", "ops", "option", "ptr", "result", "slice",
    "str", "time",
];

/// The functions that programs often import.
#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "max", "min", "once", "repeat", "replace", "size_of", "stderr", "stdin", "stdout", "successors",
    "swap", "take", "zip",
];

#[rustfmt::skip]
const COMMON_BOUNDS: &[&str] = &[
    "AsMut", "AsRef", "Borrow", "Clone", "Copy", "Debug", "Default", "Display",
    "DoubleEndedIterator", "Eq", "ExactSizeIterator", "FusedIterator", "Hash", "IntoIterator",
    "Iterator", "Ord", "PartialEq", "PartialOrd", "Read", "Write",
];

pub fn is_crate(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc")
}

/// Whether a name in one of the library's modules is a function, and not a type or a module.
pub fn is_function(name: &str) -> bool {
    FUNCTIONS.contains(&name)
}

pub fn is_primitive(name: &str) -> bool {
    PRIMITIVES.contains(&name)
}

/// Whether the standard module `parent` is known to have a module `name`.
pub fn has_module(parent: &str, name: &str) -> bool {
    let modules: &[&str] = match parent {
        "std" => STD_MODULES,
        "core" => CORE_MODULES,
        "collections" => &[
            "binary_heap",
            "btree_map",
            "btree_set",
            "hash_map",
            "hash_set",
            "linked_list",
            "vec_deque",
        ],
        "sync" => &["atomic", "mpsc"],
        _ => &[],
    };
    modules.contains(&name)
}

pub fn is_macro(name: &str) -> bool {
    MACROS.contains(&name)
}

/// Which argument of a standard macro is its format string, counted from 0.
pub fn format_string_at(name: &str) -> Option<usize> {
    match name {
        "eprint" | "eprintln" | "format" | "format_args" | "panic" | "print" | "println"
        | "todo" | "unimplemented" | "unreachable" => Some(0),
        "assert" | "debug_assert" | "write" | "writeln" => Some(1),
        "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => Some(2),
        _ => None,
    }
}

/// Which argument of a standard macro is a message that editions before 2021 read otherwise.
pub fn panic_message_at(name: &str) -> Option<usize> {
    match name {
        "panic" | "unreachable" => Some(0),
        "assert" | "debug_assert" => Some(1),
        _ => None,
    }
}

/// Whether code can use the name without importing it.
pub fn is_builtin(name: &str) -> bool {
    [MACROS, DERIVES, ATTRIBUTES, PRELUDE, PRIMITIVES].iter().any(|names| names.contains(&name))
}

/// Whether an attribute is for the compiler, a tool or the test harness, and so is not a macro.
pub fn is_known_attribute(name: &str) -> bool {
    is_builtin(name)
        || matches!(name, "clippy" | "diagnostic" | "ignore" | "rustfmt" | "should_panic" | "test")
}

/// Whether an impl of the standard trait is known to compile without this method.
pub fn is_provided(trait_name: &str, method: &str) -> bool {
    let required_methods: &[&str] = match trait_name {
        "BufRead" => &["consume", "fill_buf"],
        "Clone" => &["clone"],
        "DoubleEndedIterator" => &["next_back"],
        "Error" => &[],
        "ExactSizeIterator" => &[],
        "Extend" => &["extend"],
        "Hash" => &["hash"],
        "Hasher" => &["finish", "write"],
        "Iterator" => &["next"],
        "Ord" => &["cmp"],
        "PartialEq" => &["eq"],
        "PartialOrd" => &["partial_cmp"],
        "Read" => &["read"],
        "Write" => &["flush", "write", "write_str"],
        _ => return false,
    };
    !required_methods.contains(&method)
}

/// Whether the trait is a bound of so many standard functions that code may use it without ever
/// naming it or its methods.
pub fn is_common_bound(trait_name: &str) -> bool {
    COMMON_BOUNDS.contains(&trait_name)
}

/// The direct supertraits of a standard trait.
pub fn supertraits(trait_name: &str) -> &'static [&'static str] {
    match trait_name {
        "Copy" => &["Clone"],
        "DerefMut" => &["Deref"],
        "DoubleEndedIterator" | "ExactSizeIterator" | "FusedIterator" => &["Iterator"],
        "Eq" => &["PartialEq"],
        "Error" => &["Debug", "Display"],
        "Ord" => &["Eq", "PartialOrd"],
        "PartialOrd" => &["PartialEq"],
        _ => &[],
    }
}

/// The traits that an operator may call.
pub fn operator_traits(operator: &str) -> &'static [&'static str] {
    match operator {
        "+" => &["Add"],
        "-" => &["Sub", "Neg"],
        "*" => &["Mul", "Deref", "DerefMut"],
        "/" => &["Div"],
        "%" => &["Rem"],
        "&" => &["BitAnd"],
        "|" => &["BitOr"],
        "^" => &["BitXor"],
        "<<" => &["Shl"],
        ">>" => &["Shr"],
        "+=" => &["AddAssign"],
        "-=" => &["SubAssign"],
        "*=" => &["MulAssign"],
        "/=" => &["DivAssign"],
        "%=" => &["RemAssign"],
        "&=" => &["BitAndAssign"],
        "|=" => &["BitOrAssign"],
        "^=" => &["BitXorAssign"],
        "<<=" => &["ShlAssign"],
        ">>=" => &["ShrAssign"],
        "!" => &["Not"],
        "==" | "!=" => &["PartialEq"],
        "<" | ">" | "<=" | ">=" => &["PartialOrd"],
        "[" => &["Index", "IndexMut"],
        "?" => &["From"],
        "for" => &["IntoIterator", "Iterator"],
        _ => &[],
    }
}

/// The traits that a standard method or macro may use without the caller naming them, as `into`
/// uses `From`.
pub fn method_traits(method: &str) -> &'static [&'static str] {
    match method {
        "into" => &["From"],
        "try_into" => &["TryFrom"],
        "to_string" => &["Display"],
        "to_owned" | "to_vec" | "cloned" => &["Clone"],
        "collect" => &["FromIterator"],
        "parse" => &["FromStr"],
        "sum" => &["Sum"],
        "product" => &["Product"],
        "clone" => &["Clone"],
        "default" => &["Default"],
        "eq" | "ne" => &["PartialEq"],
        "cmp" | "min" | "max" | "clamp" => &["Ord"],
        "partial_cmp" | "lt" | "le" | "gt" | "ge" => &["PartialOrd"],
        "hash" => &["Hash"],
        "fmt" | "unwrap" | "expect" => &["Debug"],
        "eprint" | "eprintln" | "format" | "panic" | "print" | "println" | "write" | "writeln" => {
            &["Binary", "LowerExp", "LowerHex", "Octal", "UpperExp", "UpperHex"]
        }
        _ => &[],
    }
}
