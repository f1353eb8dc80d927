//! What one run of Cargo has made.
//!
//! A package can be built twice: for the program, and for build scripts and procedural macros.
//! Cargo's messages do not say which build is which, so this file works that out.

use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{Artifact, BuildScript, PackageId, Target};

#[derive(Debug)]
pub struct Build {
    /// The machine that was named to Cargo as the target, if any was.
    target_triple: Option<String>,
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
}

/// Orders the builds of a crate so that the program's is the greatest.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_for_target: bool,
    /// Unless Cargo is told otherwise, it optimises only the program's build.
    is_optimised: bool,
}

impl Build {
    pub fn new(target_triple: Option<&str>) -> Self {
        Self {
            target_triple: target_triple.map(str::to_owned),
            artifacts: Vec::new(),
            scripts: Vec::new(),
        }
    }

    pub fn has_procedural_macros(&self) -> bool {
        self.artifacts.iter().any(|artifact| artifact.target.is_proc_macro())
    }

    /// Whether only naming the target to Cargo can tell the two builds of some package apart.
    pub fn is_ambiguous(&self) -> bool {
        self.has_builds_of_equal_rank() || self.has_scripts_that_disagree()
    }

    fn has_builds_of_equal_rank(&self) -> bool {
        let mut seen = BTreeSet::new();
        for artifact in self.crate_artifacts() {
            let key = (&artifact.package_id, &artifact.target.src_path, self.rank(artifact));
            if !seen.insert(key) {
                return true;
            }
        }
        false
    }

    /// Whether some package's build script has run twice, with different results.
    fn has_scripts_that_disagree(&self) -> bool {
        for one in &self.scripts {
            for other in &self.scripts {
                if one.package_id == other.package_id
                    && (one.cfgs != other.cfgs || one.env != other.env)
                {
                    return true;
                }
            }
        }
        false
    }

    /// The crate with the top source file `root`, as it was built for the program.
    pub fn program_artifact(&self, package: &PackageId, root: &Path) -> Option<&Artifact> {
        self.builds_of(package, root).into_iter().max_by_key(|artifact| self.rank(artifact))
    }

    /// The crate with the top source file `root`, as it was built for procedural macros to use.
    pub fn macro_artifact(&self, package: &PackageId, root: &Path) -> Option<&Artifact> {
        self.builds_of(package, root).into_iter().min_by_key(|artifact| self.rank(artifact))
    }

    /// The run of a package's build script that applies to one of its crates.
    pub fn script(&self, package: &PackageId, krate: &Target) -> Option<&BuildScript> {
        // Procedural macros run in the compiler, so they are never built for the target.
        let is_built_for_target = !krate.is_proc_macro();
        let runs = self.scripts.iter().filter(|script| script.package_id == *package);
        runs.max_by_key(|script| self.is_for_target(&script.out_dir) == is_built_for_target)
    }

    /// The folders in which rustc finds the crates that other crates depend on.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let files = self.crate_artifacts().flat_map(|artifact| &artifact.filenames);
        files.filter_map(|file| file.parent()).map(PathBuf::from).collect()
    }

    /// The artifacts other than build scripts.
    fn crate_artifacts(&self) -> impl Iterator<Item = &Artifact> {
        self.artifacts.iter().filter(|artifact| !artifact.target.is_custom_build())
    }

    fn builds_of(&self, package: &PackageId, root: &Path) -> Vec<&Artifact> {
        self.artifacts
            .iter()
            .filter(|artifact| artifact.package_id == *package && artifact.target.src_path == root)
            .collect()
    }

    fn rank(&self, artifact: &Artifact) -> Rank {
        Rank {
            is_for_target: artifact.filenames.iter().any(|file| self.is_for_target(file)),
            is_optimised: artifact.profile.opt_level != "0",
        }
    }

    /// Cargo puts what it builds for a named target in a folder of that name.
    fn is_for_target(&self, path: &Utf8Path) -> bool {
        let Some(triple) = &self.target_triple else { return false };
        path.components().any(|component| component.as_str() == triple)
    }
}

/// The files to name to rustc for a library. Its metadata may be in a file of its own.
pub fn library_files(artifact: &Artifact) -> Vec<PathBuf> {
    let has_rlib = artifact.filenames.iter().any(|file| file.extension() == Some("rlib"));
    let mut files = Vec::new();
    for file in &artifact.filenames {
        let Some(extension) = file.extension() else { continue };
        let is_library = matches!(extension, "dll" | "dylib" | "rlib" | "rmeta" | "so");
        // Beside an `rlib`, a dynamic library is for programs in other languages.
        let is_for_other_languages = has_rlib && extension == DLL_EXTENSION;
        if is_library && !is_for_other_languages {
            files.push(file.into());
        }
    }
    files
}
