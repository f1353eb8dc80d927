//! The variables that a crate's `env!` sees under Cargo, and the files that rustc read for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::{BuildScript, Package, Target};
use xtask_support::{cargo, dep_info};

use super::CargoConfig;

/// The variables that Cargo sets and that we learn only from a build.
const FROM_BUILD: [&str; 7] = [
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
    /// `compiled` is what Cargo has made of the crate.
    pub fn of(
        package: &Package,
        target: &Target,
        script: Option<&BuildScript>,
        config: &CargoConfig,
        compiled: Option<&PathBuf>,
    ) -> Self {
        let mut from_project = config.variables();
        from_project.extend(set_by_cargo(package, target, script));

        let mut from_shell = BTreeMap::new();
        let record = compiled.and_then(|file| dep_info::beside(file)).unwrap_or_default();
        for (name, value) in dep_info::variables(&record) {
            if FROM_BUILD.contains(&name.as_str()) || name == "CARGO" {
                from_project.insert(name, value);
            } else if from_project.get(&name) != Some(&value) {
                from_shell.insert(name, value);
            }
        }
        Self { from_project, from_shell }
    }
}

fn set_by_cargo(
    package: &Package,
    target: &Target,
    script: Option<&BuildScript>,
) -> BTreeMap<String, String> {
    let (version, text) =
        (&package.version, |value: &Option<String>| value.clone().unwrap_or_default());
    let from_manifest = [
        ("PKG_NAME", package.name.to_string()),
        ("PKG_VERSION", version.to_string()),
        ("PKG_VERSION_MAJOR", version.major.to_string()),
        ("PKG_VERSION_MINOR", version.minor.to_string()),
        ("PKG_VERSION_PATCH", version.patch.to_string()),
        ("PKG_VERSION_PRE", version.pre.to_string()),
        ("PKG_AUTHORS", package.authors.join(":")),
        ("PKG_DESCRIPTION", text(&package.description)),
        ("PKG_HOMEPAGE", text(&package.homepage)),
        ("PKG_REPOSITORY", text(&package.repository)),
        ("PKG_LICENSE", text(&package.license)),
        ("CRATE_NAME", target.name.replace('-', "_")),
        (
            "MANIFEST_DIR",
            package.manifest_path.parent().map(ToString::to_string).unwrap_or_default(),
        ),
    ];
    let mut variables =
        BTreeMap::from(from_manifest.map(|(name, value)| (format!("CARGO_{name}"), value)));
    // Some procedural macros run Cargo to find their caller's manifest.
    variables.insert("CARGO".to_owned(), cargo::program().display().to_string());
    if let Some(script) = script {
        variables.insert("OUT_DIR".to_owned(), script.out_dir.to_string());
        variables.extend(script.env.iter().cloned());
    }
    variables
}

/// The files that rustc read to compile a library. Relative paths start at the workspace's root.
pub fn files_read(compiled: &Path) -> Option<Vec<PathBuf>> {
    Some(dep_info::files(&dep_info::beside(compiled)?).into_iter().collect())
}
