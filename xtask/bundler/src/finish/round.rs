//! The rounds in which a draft is made: what each does, and why it is needed.

use std::fmt;

/// What a round does with the file once it has printed it.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    /// Checks only its types. The first warnings nearly always change the file, and a check is much
    /// quicker than a build.
    Check,
    /// Builds it, and compares it with the original.
    Build,
}

/// Why there is another round.
#[derive(Clone, Copy, Debug)]
pub enum RoundReason {
    NewDraft,
    PassedCheck,
    SilencedLints,
    RepairedErrors,
    RewroteSites,
    RestoredImpls,
    KeptPolyfills,
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Check => "checking the file",
            Self::Build => "building the file",
        })
    }
}

impl fmt::Display for RoundReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NewDraft => "this is a new draft",
            Self::PassedCheck => "the check found no errors",
            Self::SilencedLints => "unused imports were dropped or lints were allowed",
            Self::RepairedErrors => "errors led to restored impls or rewritten constructs",
            Self::RewroteSites => "it differed from the original, and constructs were rewritten",
            Self::RestoredImpls => "it differed from the original, and impls were put back",
            Self::KeptPolyfills => "traits were kept for methods that an older rustc lacks",
        })
    }
}
