//! The user's workspace: what `cargo metadata` says of it, its settings, and its list of members.

mod members;
mod opened;
mod packages;
mod settings;
mod toml_layout;

pub use self::members::Members;
pub use self::opened::{ARCHIVE, Workspace};
pub use self::packages::{folder_of, main_binary, manifest_around};
pub use self::settings::{RawTable, Setting, Settings, Template, judge_table};
