//! What both the runner and the bundler need: files, text for messages, system calls, Cargo and the
//! judges' profiles.

pub mod cargo;
pub mod dep_info;
pub mod disk;
pub mod executable;
pub mod files;
pub mod judges;
pub mod line_reader;
pub mod platform;
pub mod text;
pub mod walk;
