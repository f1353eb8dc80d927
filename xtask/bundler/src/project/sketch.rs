//! A project for unit tests, which needs no Cargo.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use cargo_metadata::PackageId;
use xtask_support::judges::Edition;

use super::environment::Environment;
use super::graph::Project;
use super::krate::{Crate, CrateId, Supply};

impl Project {
    /// Writes crates, given by name, edition and text, into `folder`. The first is the binary, and
    /// each depends on all after it and has the feature `on`. A line `--- PATH` starts another
    /// file. A name that ends in `macros` makes a crate of procedural macros.
    pub fn sketch(folder: &Path, sketches: &[(&str, Edition, &str)]) -> Self {
        let mut crates = Vec::new();
        for (position, &(name, edition, text)) in sketches.iter().enumerate() {
            write_sources(&folder.join(name), text);
            let mut krate = sketch_crate(folder, name, edition);
            for (later, &(dependency, ..)) in sketches.iter().enumerate().skip(position + 1) {
                krate.dependencies.insert(dependency.to_owned(), CrateId(later));
            }
            crates.push(krate);
        }
        Self {
            crates,
            switches: vec!["ONLINE_JUDGE".to_owned()],
            host: String::new(),
            folders: BTreeSet::new(),
            root: folder.to_owned(),
        }
    }
}

fn write_sources(crate_folder: &Path, text: &str) {
    for file in format!("root.rs\n{text}").split("\n--- ") {
        let (name, content) = file.split_once('\n').unwrap();
        let path = crate_folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

fn sketch_crate(folder: &Path, name: &str, edition: Edition) -> Crate {
    Crate {
        package_id: PackageId { repr: name.to_owned() },
        name: name.to_owned(),
        version: "1.0.0".to_owned(),
        target_name: name.to_owned(),
        module: name.to_owned(),
        root: folder.join(name).join("root.rs"),
        edition,
        package: None,
        macro_libraries: if name.ends_with("macros") { Some(Vec::new()) } else { None },
        supply: Supply::Inlined,
        dependencies: BTreeMap::new(),
        features: Vec::new(),
        cfgs: BTreeSet::from(["feature=\"on\"".to_owned()]),
        environment: Environment {
            from_project: BTreeMap::from([("CARGO_PKG_NAME".to_owned(), name.to_owned())]),
            from_shell: BTreeMap::new(),
        },
        native_libraries: Vec::new(),
        platform: None,
        files: vec![folder.join(format!("lib{name}.rlib"))],
        is_example: false,
        profile: None,
        dependent: CrateId::BINARY,
    }
}
