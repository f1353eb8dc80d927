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
        match self {
            Self::Generate => "generate",
            Self::Reference => "reference",
            Self::Check => "check",
            Self::Interact => "interact",
            Self::Validate => "validate",
        }
    }

    /// What a message calls the helper.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Generate => "generator",
            Self::Reference => "reference",
            Self::Check => "checker",
            Self::Interact => "interactor",
            Self::Validate => "validator",
        }
    }
}
