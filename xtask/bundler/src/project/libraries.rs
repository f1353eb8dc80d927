//! The compiled crates that a bundle is linked to, under the names that it knows them by.

use anyhow::Result;

use super::artifacts::library_files;
use super::cargo::Cargo;
use super::config::CargoConfig;
use super::graph::Project;
use super::krate::Crate;
use crate::oracle::{Libraries, Rustc};
use crate::request::Request;

impl Project {
    /// The wanted crates, as Cargo has built them.
    pub fn libraries(&self, is_wanted: impl Fn(&Crate) -> bool) -> Libraries {
        let mut named = Vec::new();
        for krate in self.crates.iter().filter(|krate| is_wanted(krate)) {
            for file in &krate.files {
                named.push((krate.module.clone(), file.clone()));
            }
        }
        Libraries { named, folders: self.folders.clone() }
    }

    /// Builds the judge's crates with another compiler, in a target folder of their own.
    pub fn build_judge_libraries(
        &self,
        rustc: &Rustc,
        request: &Request,
        config: &CargoConfig,
    ) -> Result<Libraries> {
        let Request { binary, settings, observer, .. } = request;
        observer.step("building the judge's crates");

        let scratch = tempfile::tempdir()?;
        let dep_info = &scratch.path().join("binary.d");
        let cargo = Cargo { binary, settings, observer: *observer, dep_info };
        let mut command = cargo.check_command(config)?;
        command.env("RUSTC", rustc.program());
        command.arg("--target-dir").arg(binary.target_folder.join("judge"));
        let build = cargo.run_check(command, Some(&self.host), &|_| Ok(()))?;

        let mut named = Vec::new();
        for krate in self.crates.iter().filter(|krate| krate.is_on_judge()) {
            let Some(artifact) = build.program_artifact(&krate.package_id, &krate.root) else {
                continue;
            };
            for file in library_files(artifact) {
                named.push((krate.module.clone(), file));
            }
        }
        Ok(Libraries { named, folders: build.folders() })
    }
}
