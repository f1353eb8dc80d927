//! The variables that a crate's `env!` sees under Cargo, and the files that rustc read for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::{BuildScript, Package, Target};
use xtask_support::{cargo, dep_info};

use super::config::CargoConfig;

/// The variables that Cargo sets and whose exact values we learn only from a build.
const LEARNT_FROM_BUILD: [&str; 8] = [
    "CARGO",
    "CARGO_BIN_NAME",
    "CARGO_MANIFEST_PATH",
    "CARGO_PKG_LICENSE_FILE",
    "CARGO_PKG_README",
    "CARGO_PKG_RUST_VERSION",
    "CARGO_PRIMARY_PACKAGE",
    "CARGO_TARGET_TMPDIR",
];

#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// What Cargo, its configuration and the crate's build script set.
    pub from_project: BTreeMap<String, String>,
    /// What the crate has read from the user's shell. None of it may go into a bundle.
    pub from_shell: BTreeMap<String, String>,
}

impl Environment {
    /// `compiled` is the file that Cargo has compiled the crate to, if it has. rustc's dep-info
    /// file beside it lists the variables that the crate has read.
    pub fn of(
        package: &Package,
        target: &Target,
        script: Option<&BuildScript>,
        config: &CargoConfig,
        compiled: Option<&Path>,
    ) -> Self {
        let mut from_project = config.variables();
        from_project.extend(set_by_cargo(package, target));
        if let Some(script) = script {
            from_project.insert("OUT_DIR".to_owned(), script.out_dir.to_string());
            from_project.extend(script.env.iter().cloned());
        }

        let mut from_shell = BTreeMap::new();
        let dep_info = compiled.and_then(dep_info::beside).unwrap_or_default();
        for (name, value) in dep_info::variables(&dep_info) {
            if LEARNT_FROM_BUILD.contains(&name.as_str()) {
                from_project.insert(name, value);
            } else if from_project.get(&name) != Some(&value) {
                from_shell.insert(name, value);
            }
        }
        Self { from_project, from_shell }
    }
}

/// The variables that Cargo sets for every crate and that follow from its manifest.
fn set_by_cargo(package: &Package, target: &Target) -> impl Iterator<Item = (String, String)> {
    let version = &package.version;
    let manifest_folder = package.manifest_path.parent().map(ToString::to_string);
    let variables = [
        ("CARGO_PKG_NAME", package.name.to_string()),
        ("CARGO_PKG_VERSION", version.to_string()),
        ("CARGO_PKG_VERSION_MAJOR", version.major.to_string()),
        ("CARGO_PKG_VERSION_MINOR", version.minor.to_string()),
        ("CARGO_PKG_VERSION_PATCH", version.patch.to_string()),
        ("CARGO_PKG_VERSION_PRE", version.pre.to_string()),
        ("CARGO_PKG_AUTHORS", package.authors.join(":")),
        ("CARGO_PKG_DESCRIPTION", package.description.clone().unwrap_or_default()),
        ("CARGO_PKG_HOMEPAGE", package.homepage.clone().unwrap_or_default()),
        ("CARGO_PKG_REPOSITORY", package.repository.clone().unwrap_or_default()),
        ("CARGO_PKG_LICENSE", package.license.clone().unwrap_or_default()),
        ("CARGO_CRATE_NAME", target.name.replace('-', "_")),
        ("CARGO_MANIFEST_DIR", manifest_folder.unwrap_or_default()),
        // Some procedural macros run Cargo to find their caller's manifest.
        ("CARGO", cargo::program().display().to_string()),
    ];
    variables.into_iter().map(|(name, value)| (name.to_owned(), value))
}

/// The files that rustc read to compile a library. Relative paths start at the workspace's root.
pub fn files_read(compiled: &Path) -> Option<Vec<PathBuf>> {
    let dep_info = dep_info::beside(compiled)?;
    Some(dep_info::files(&dep_info).into_iter().collect())
}
