//! A project for unit tests, which needs no Cargo.

use std::fs;
use std::path::Path;

use cargo_metadata::PackageId;
use xtask_support::judges::Edition;

use super::{Crate, CrateId, Environment, Project, Supply};

impl Project {
    /// Writes crates, given by name, edition and text, into `folder`. The first is the binary, and
    /// each depends on all after it and has the feature `on`. A line `--- PATH` starts another file.
    /// A name that ends in `macros` makes a crate of procedural macros.
    pub fn sketch(folder: &Path, crates: &[(&str, Edition, &str)]) -> Self {
        let describe = |(at, &(name, edition, text)): (usize, &(&str, Edition, &str))| {
            for file in format!("root.rs\n{text}").split("\n--- ") {
                let (path, content) = file.split_once('\n').unwrap();
                let path = folder.join(name).join(path);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, content).unwrap();
            }
            let later = (at + 1..crates.len()).map(|it| (crates[it].0.to_owned(), CrateId(it)));
            Crate {
                package_id: PackageId { repr: name.to_owned() },
                name: name.to_owned(),
                version: "1.0.0".to_owned(),
                target_name: name.to_owned(),
                module: name.to_owned(),
                root: folder.join(name).join("root.rs"),
                edition,
                package: None,
                macro_libraries: name.ends_with("macros").then(Default::default),
                supply: Supply::Inlined,
                features: Vec::new(),
                dependencies: later.collect(),
                cfgs: ["feature=\"on\"".to_owned()].into(),
                environment: Environment {
                    from_project: [("CARGO_PKG_NAME".to_owned(), name.to_owned())].into(),
                    from_shell: Default::default(),
                },
                native_libraries: Vec::new(),
                platform: None,
                files: vec![folder.join(format!("lib{name}.rlib"))],
                is_example: false,
                profile: None,
                dependent: CrateId::BINARY,
            }
        };
        Self {
            crates: crates.iter().enumerate().map(describe).collect(),
            switches: vec!["ONLINE_JUDGE".to_owned()],

            host: String::new(),
            folders: Default::default(),
            root: folder.to_owned(),
        }
    }
}
