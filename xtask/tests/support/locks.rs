//! Pins the registry crates of scratch workspaces, so that a new release cannot fail a test.
//!
//! The variable `CRATE_VERSIONS` chooses other versions: see [`Versions`].

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::outcome::Outcome;
use super::process::repository;
use super::scratch::Scratch;

#[derive(Debug, PartialEq)]
enum Versions {
    /// The variable is unset: use the versions in `tests/locks`.
    Locked,
    /// `newest`: let Cargo resolve the newest versions.
    Newest,
    /// `update`: resolve the newest versions that this rustc supports, and save them as the lock.
    Update,
}

impl Versions {
    fn from_environment() -> Self {
        match env::var("CRATE_VERSIONS").ok().as_deref() {
            None => Self::Locked,
            Some("newest") => Self::Newest,
            Some("update") => Self::Update,
            Some(other) => panic!("CRATE_VERSIONS is `newest` or `update`, and not {other:?}"),
        }
    }
}

fn lock_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/locks/{name}.lock"))
}

impl Scratch {
    /// Gives the workspace the lock file `tests/locks/<name>.lock`. Write every manifest first.
    #[track_caller]
    pub fn use_lock(&self, name: &str) {
        let versions = Versions::from_environment();
        let stored = lock_path(name);
        if versions == Versions::Update {
            let mut cargo = self.cargo(&["generate-lockfile"]);
            cargo.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
            Outcome::of(&mut cargo).succeeds();
            fs::copy(self.path("Cargo.lock"), stored).unwrap();
            return;
        }

        // Cargo would silently add the newest version of any crate that the lock lacks.
        let advice = format!("run this test with CRATE_VERSIONS=update to write {name}.lock");
        fs::copy(stored, self.path("Cargo.lock")).expect(&advice);
        let check = Outcome::of(&mut self.cargo(&["update", "--workspace", "--locked"]));
        assert_eq!(check.code, Some(0), "{advice}\n{}", check.stderr);

        if versions == Versions::Newest {
            self.remove_file("Cargo.lock");
        }
    }

    /// Gives the workspace this repository's lock file, for a test that depends on our own crates.
    pub fn use_repository_lock(&self) {
        if Versions::from_environment() != Versions::Newest {
            fs::copy(repository().join("Cargo.lock"), self.path("Cargo.lock")).unwrap();
        }
    }
}
