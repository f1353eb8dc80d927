//! What is known of each online judge: its profile in `judges.toml`, and the form of its URLs.

mod edition;
mod profile;
mod urls;

pub use self::edition::Edition;
pub use self::profile::{InstalledCrate, Judge, SizeUnit, System, all, minor_version, named};
pub use self::urls::{at_url, contest_at, contest_id};
