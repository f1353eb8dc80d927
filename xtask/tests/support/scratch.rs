//! A temporary folder, its files, and commands that run there.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use super::outcome::Outcome;
use super::{archive, process};

const OPT_LEVEL_VARIABLE: &str = "CARGO_PROFILE_RELEASE_OPT_LEVEL";

/// A folder that is deleted when the test ends. Every path that a method takes is relative to it.
#[derive(Debug)]
pub struct Scratch {
    folder: TempDir,
    is_optimised: bool,
}

impl Scratch {
    /// The folder's name has a space, so that every test also checks how the tool quotes paths.
    pub fn empty() -> Self {
        let folder = tempfile::Builder::new().prefix("my contest ").tempdir().unwrap();
        Self { folder, is_optimised: false }
    }

    /// A folder with the files of an [`archive`].
    pub fn unpack(archive: &str) -> Self {
        let scratch = Self::empty();
        for file in archive::files(archive) {
            scratch.write(file.path, file.content);
        }
        scratch
    }

    /// Lets Cargo optimise release builds, as it does for users. Most tests do without, to save time.
    pub fn optimised(mut self) -> Self {
        self.is_optimised = true;
        self
    }

    pub fn root(&self) -> &str {
        self.folder.path().to_str().unwrap()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn exists(&self, relative: &str) -> bool {
        self.folder.path().join(relative).exists()
    }

    /// How many files and folders lie directly in `folder`.
    pub fn count_entries(&self, folder: &str) -> usize {
        self.path(folder).read_dir().unwrap().count()
    }

    pub fn open(&self, relative: &str) -> File {
        File::open(self.path(relative)).unwrap()
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative))
            .unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    /// Writes a file, and creates the folders above it.
    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes a file that may be executed.
    #[cfg(unix)]
    pub fn write_script(&self, relative: &str, content: &str) {
        use std::os::unix::fs::PermissionsExt;

        self.write(relative, content);
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn append(&self, relative: &str, text: &str) {
        self.write(relative, self.read(relative) + text);
    }

    /// Replaces the first `old` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, relative: &str, old: &str, new: &str) {
        let text = self.read(relative);
        assert!(text.contains(old), "{relative} has no {old:?}");
        self.write(relative, text.replacen(old, new, 1));
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove_file(&self, relative: &str) {
        fs::remove_file(self.path(relative)).unwrap();
    }

    pub fn remove_folder(&self, relative: &str) {
        fs::remove_dir_all(self.path(relative)).unwrap();
    }

    /// A value for `PATH` in which the programs of `folder` come before those of the system.
    #[cfg(unix)]
    pub fn search_path_with(&self, folder: &str) -> String {
        format!("{}:{}", self.path(folder).display(), std::env::var("PATH").unwrap())
    }

    /// The tool, for a test that sets more than its arguments.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.with_opt_level(process::xtask(self.folder.path(), arguments))
    }

    /// Runs the tool.
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Runs the tool from a subfolder.
    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Outcome {
        Outcome::of(self.command(arguments).current_dir(self.path(folder)))
    }

    /// Cargo, with the same profile as it gets under the tool.
    pub fn cargo(&self, arguments: &[&str]) -> Command {
        self.with_opt_level(process::cargo(self.folder.path(), arguments))
    }

    /// What a package prints when Cargo builds it for release. Optimising would only cost time.
    #[track_caller]
    pub fn run_with_cargo(&self, package: &str) -> String {
        let mut cargo = self.cargo(&["run", "--release", "--quiet", "--package", package]);
        cargo.env(OPT_LEVEL_VARIABLE, "0");
        Outcome::of(&mut cargo).succeeds().stdout
    }

    fn with_opt_level(&self, mut command: Command) -> Command {
        if !self.is_optimised {
            command.env(OPT_LEVEL_VARIABLE, "0");
        }
        command
    }
}
