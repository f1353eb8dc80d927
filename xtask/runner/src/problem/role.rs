//! The jobs that a problem's helpers do.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Generate,
    Reference,
    Check,
    Interact,
    Validate,
}

impl Role {
    pub const ALL: [Self; 5] =
        [Self::Generate, Self::Reference, Self::Check, Self::Interact, Self::Validate];

    /// The end of the helper's name.
    pub fn suffix(self) -> &'static str {
        ["generate", "reference", "check", "interact", "validate"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["generator", "reference", "checker", "interactor", "validator"][self as usize]
    }
}
