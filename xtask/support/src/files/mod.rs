//! Reads, writes and names files, and notices when they change.

mod changes;
mod names;
mod reading;
mod writing;

pub use self::changes::{Stamp, digest, has_changed_since, sha256, stamp};
pub use self::names::{normalize, suits_windows, usable_name};
pub use self::reading::{
    decode, has_byte_order_mark, read, read_text, read_text_up_to, read_up_to, with_lf,
};
pub use self::writing::{write, write_new};
