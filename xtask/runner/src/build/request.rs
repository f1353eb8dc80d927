//! What Cargo is asked to build, and in which profile.

use cargo_metadata::{Package, Target};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    Release,
    /// Release with overflow checks, debug assertions and line numbers. Time limits still mean something.
    Checked,
}

impl Profile {
    pub fn checked_if(debug: bool) -> Self {
        if debug { Self::Checked } else { Self::Release }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Release => "release",
            Self::Checked => "checked",
        }
    }
}

/// One binary or example to build.
#[derive(Debug)]
pub struct BuildRequest<'a> {
    pub package: &'a Package,
    pub target: &'a Target,
    /// The size in bytes of its main thread's stack.
    pub stack: u64,
}
