//! A problem from elsewhere, as a draft of the files that `new` is to write. A package's code is run
//! only to generate its cases, and only if the user allows that.

mod archive;
pub mod companion;
mod contest_tools;
mod domjudge;
mod draft;
mod formats;
mod generation;
mod helper_files;
mod kattis;
mod library_checker;
mod marks;
mod polygon;
mod samples;
mod solutions;

pub use self::archive::Archive;
pub use self::draft::{Content, Draft, MAX_MESSAGE_LENGTH, Place};
pub use self::formats::read_draft;
pub use self::generation::Generation;
