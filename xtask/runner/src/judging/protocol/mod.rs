//! The protocols: how a checker, an interactor and a validator are called, and what their exits mean.
//!
//! Each has a file that implements `Convention`, and `convention_of` is the one place that matches on them.
//! A table names its protocol, but for `Bash`, which `Jury` takes for a checker of cargo-compete.

mod ahc;
mod bash;
mod blame;
mod common;
mod convention;
mod kattis;
mod testlib;

pub use self::ahc::INPUT;
pub use self::bash::shell_program;
use self::convention::Convention;
use crate::problem::Protocol;

pub fn convention_of(protocol: Protocol) -> &'static dyn Convention {
    match protocol {
        Protocol::Testlib => &testlib::Testlib,
        Protocol::Kattis => &kattis::Kattis,
        Protocol::Ahc => &ahc::Ahc,
        Protocol::Bash => &bash::Bash,
    }
}
