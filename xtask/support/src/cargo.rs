//! Starts Cargo, and names packages to it.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use cargo_metadata::PackageId;

/// A command that runs Cargo with the configuration and the toolchain of the workspace at `root`.
pub fn command(root: &Path) -> Command {
    let mut command = Command::new(program());
    command.current_dir(root);
    command
}

/// The Cargo that started this tool, or else the one on the `PATH`.
pub fn program() -> OsString {
    env::var_os("CARGO").unwrap_or_else(|| "cargo".into())
}

/// The argument of `--package` that selects this package.
///
/// That is usually its id. But before 1.77, Cargo gives ids such as `a 1.0.0 (path+file:///a)`,
/// which it does not accept there. Such an id becomes `file:///a#a@1.0.0`.
pub fn package_spec(id: &PackageId) -> String {
    if let Some(old_id) = id.repr.strip_suffix(')')
        && let Some((name_and_version, url)) = old_id.split_once(" (path+")
    {
        return format!("{url}#{}", name_and_version.replace(' ', "@"));
    }
    id.repr.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec_of(id: &str) -> String {
        package_spec(&PackageId { repr: id.to_owned() })
    }

    #[test]
    fn only_the_ids_of_an_old_cargo_are_rewritten() {
        assert_eq!(spec_of("a 1.0.0 (path+file:///a)"), "file:///a#a@1.0.0");
        assert_eq!(spec_of("path+file:///a#1.0.0"), "path+file:///a#1.0.0");
    }
}
