//! The place in a source file that a token came from.

/// A byte in one of the `Sources`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The index of the file in `Sources`.
    pub(super) file: u32,
    pub offset: u32,
    /// Tells apart the tokens that a doc comment stands for, or that a procedural macro has made.
    pub(super) part: u32,
}

impl Origin {
    /// The first `part` for tokens that procedural macros make. Lower values number the tokens of
    /// the `#[doc = "…"]` that a doc comment stands for.
    const FIRST_GENERATED_PART: u32 = 8;

    /// A unique origin at this place, for a token that a procedural macro has made. `number` counts
    /// the tokens that all such macros have made.
    pub fn generated(self, number: u32) -> Self {
        Self { part: Self::FIRST_GENERATED_PART + number, ..self }
    }

    /// Whether a procedural macro made the token, so that it is not in the file's text.
    pub fn is_generated(self) -> bool {
        self.part >= Self::FIRST_GENERATED_PART
    }
}
