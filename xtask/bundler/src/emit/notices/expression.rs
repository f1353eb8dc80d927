//! Reads the `license` of a manifest, such as `MIT OR Apache-2.0`.
//!
//! The spdx crate is not used for this. Cargo does not check the field, so a crate from a path or
//! from git may have any text there, such as `Apache License, Version 2.0`. A parser rejects that,
//! and the crate would lose its notice. Looking for the two names works on any text.

/// Whether the MIT licence alone is enough to use the package under.
pub fn allows_mit_alone(licence: &str) -> bool {
    licence.contains("MIT") && !licence.contains(" AND ")
}

/// Whether the Apache licence applies, with no MIT offered in its place.
pub fn requires_apache(licence: &str) -> bool {
    licence.split(" AND ").any(|part| part.contains("Apache") && !part.contains("MIT"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mit_is_enough_if_it_is_an_alternative() {
        assert!(allows_mit_alone("MIT OR Apache-2.0"));
        assert!(allows_mit_alone("MIT/Apache-2.0"));
        assert!(!allows_mit_alone("(MIT OR Apache-2.0) AND Unicode-3.0"));
        assert!(!allows_mit_alone("BSD-3-Clause"));
    }

    #[test]
    fn apache_binds_unless_mit_can_replace_it() {
        assert!(requires_apache("Apache-2.0"));
        assert!(requires_apache("Apache License, Version 2.0"));
        assert!(requires_apache("MIT AND Apache-2.0"));
        assert!(!requires_apache("(MIT OR Apache-2.0) AND Unicode-3.0"));
    }
}
