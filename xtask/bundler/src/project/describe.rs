//! Puts a `Project` together from what Cargo has built and printed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use cargo_metadata::{BuildScript, DependencyKind, Metadata, NodeDep, Package, Target};

use super::artifacts::{Build, library_files};
use super::cargo::Cargo;
use super::config::CargoConfig;
use super::environment::Environment;
use super::graph::Project;
use super::krate::{Crate, CrateId, Supply};
use super::platform::predicate_of;
use super::tree::DependencyTree;

/// The `cfg` that many judges set. It is left to the judge even where no profile names it.
const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

pub struct Describer<'a> {
    pub cargo: &'a Cargo<'a>,
    pub config: &'a CargoConfig,
    pub build: &'a Build,
    pub metadata: &'a Metadata,
    pub tree: &'a DependencyTree,
}

/// A crate's dependency on the library of a package.
#[derive(Debug)]
struct Edge<'a> {
    /// What the crate's code calls the library.
    name: String,
    package: &'a Package,
    /// The `cfg` predicate of the targets that have the dependency, unless all do.
    platform: Option<String>,
}

/// The targets that need a crate, as far as the edges to it have been seen.
#[derive(Debug, Default)]
struct Platforms {
    is_needed_everywhere: bool,
    predicates: BTreeSet<String>,
}

impl Platforms {
    fn add(&mut self, predicate: Option<String>) {
        if let Some(predicate) = predicate {
            self.predicates.insert(predicate);
        } else {
            self.is_needed_everywhere = true;
        }
    }

    /// One predicate for all of them, unless every target needs the crate.
    fn predicate(&self) -> Option<String> {
        if self.is_needed_everywhere {
            return None;
        }
        let predicates: Vec<&str> = self.predicates.iter().map(String::as_str).collect();
        Some(format!("any({})", predicates.join(", ")))
    }
}

impl<'a> Describer<'a> {
    pub fn project(&self, host: &str) -> Result<Project> {
        let settings = self.cargo.settings;
        let crates = self.all_crates()?;
        for name in &settings.exclude_by_flag {
            let mut dependencies = crates.iter().skip(1);
            let is_known =
                dependencies.any(|krate| is_named(&krate.name, &krate.target_name, name));
            ensure!(
                is_known,
                "--exclude {name:?} names none of its dependencies; `cargo tree` lists them"
            );
        }

        let mut switches = settings.cfgs().to_vec();
        if !switches.iter().any(|switch| switch == ONLINE_JUDGE) {
            switches.push(ONLINE_JUDGE.to_owned());
        }

        let mut project = Project {
            crates,
            switches,
            host: host.to_owned(),
            folders: self.build.folders(),
            root: self.cargo.binary.workspace_root.to_owned(),
        };
        if let Some(judge) = &settings.judge {
            project.leave_to(judge);
        }
        project.name_modules();
        Ok(project)
    }

    /// The binary and all the libraries below it, in the order of a breadth-first search.
    fn all_crates(&self) -> Result<Vec<Crate>> {
        let binary = self.cargo.binary;
        let mut crates = vec![self.describe_crate(binary.package, binary.target)?];
        let mut libraries = BTreeMap::new();
        let mut platforms_of: BTreeMap<usize, Platforms> = BTreeMap::new();

        let mut current = 0;
        while current < crates.len() {
            for edge in self.edges_from(CrateId(current), &crates[current]) {
                let Some(target) = library_of(edge.package) else { continue };
                let dependency = *libraries.entry(&edge.package.id).or_insert(crates.len());
                if dependency == crates.len() {
                    let mut library = self.describe_crate(edge.package, target)?;
                    library.dependent = CrateId(current);
                    crates.push(library);
                }

                // A crate that is built for this machine compiles wherever its dependents do. Any
                // other needs its dependent's condition.
                let mut platform = edge.platform;
                if platform.is_none() && !crates[dependency].is_built() {
                    platform = crates[current].platform.clone();
                }
                let platforms = platforms_of.entry(dependency).or_default();
                platforms.add(platform);
                crates[dependency].platform = platforms.predicate();

                crates[current].dependencies.insert(edge.name, CrateId(dependency));
            }
            current += 1;
        }
        Ok(crates)
    }

    fn edges_from(&self, id: CrateId, krate: &Crate) -> Vec<Edge<'a>> {
        let own_package = &self.metadata[&krate.package_id];
        let mut edges = Vec::new();
        if id == CrateId::BINARY
            && let Some(library) = library_of(own_package)
        {
            edges.push(Edge { name: library.name.clone(), package: own_package, platform: None });
        }
        // The dependencies of procedural macros run in the compiler, and are no part of the
        // program.
        if krate.is_procedural() {
            return edges;
        }

        for dependency in self.dependencies_of(own_package) {
            // The metadata is for all features, so it has packages that this binary does not use.
            let package = &self.metadata[&dependency.pkg];
            if self.features_in_tree(package).is_none() {
                continue;
            }
            for usage in dependency.dep_kinds.iter().filter(|usage| krate.can_use(usage.kind)) {
                let platform = usage.target.as_ref().map(|key| predicate_of(&key.to_string()));
                edges.push(Edge { name: dependency.name.clone(), package, platform });
            }
        }
        edges
    }

    fn dependencies_of(&self, package: &Package) -> &'a [NodeDep] {
        let Some(graph) = &self.metadata.resolve else { return &[] };
        let node = graph.nodes.iter().find(|node| node.id == package.id);
        node.map_or(&[], |node| &node.deps)
    }

    fn features_in_tree(&self, package: &Package) -> Option<Vec<String>> {
        self.tree.features_of(&package.name, &package.version)
    }

    /// Describes one crate, apart from its place in the graph.
    fn describe_crate(&self, package: &Package, target: &Target) -> Result<Crate> {
        let edition = target.edition.as_str().parse()?;
        let artifact = self.build.program_artifact(&package.id, target.src_path.as_std_path());
        let script = self.build.script(&package.id, target);

        let is_binary = target == self.cargo.binary.target;
        let files = if is_binary {
            // The binary is only checked, so this is the one file that we have of it.
            vec![self.cargo.dep_info.to_owned()]
        } else {
            artifact.map(library_files).unwrap_or_default()
        };
        let compiled = files.first().map(PathBuf::as_path);
        let environment = Environment::of(package, target, script, self.config, compiled);

        let features = match artifact {
            Some(artifact) => artifact.features.clone(),
            None => self.features_in_tree(package).unwrap_or_default(),
        };
        let macro_libraries =
            if target.is_proc_macro() { Some(self.macro_libraries(package)) } else { None };
        let mut excluded_names = self.cargo.settings.exclude.iter();
        let is_excluded =
            !is_binary && excluded_names.any(|name| is_named(&package.name, &target.name, name));
        let target_name = target.name.replace('-', "_");

        Ok(Crate {
            package_id: package.id.clone(),
            name: package.name.to_string(),
            version: package.version.to_string(),
            module: target_name.clone(),
            target_name,
            root: target.src_path.clone().into(),
            edition,
            package: Some(package.clone()),
            macro_libraries,
            supply: if is_excluded { Supply::Excluded } else { Supply::Inlined },
            dependencies: BTreeMap::new(),
            cfgs: cfgs_of(&features, script),
            features,
            environment,
            native_libraries: script.map(native_libraries).unwrap_or_default(),
            platform: None,
            files,
            is_example: target.is_example(),
            profile: artifact.map(|artifact| artifact.profile.clone()),
            dependent: CrateId::BINARY,
        })
    }

    /// The name and the file of each library that a crate of procedural macros was linked to.
    fn macro_libraries(&self, package: &Package) -> Vec<(String, PathBuf)> {
        let mut libraries = Vec::new();
        for dependency in self.dependencies_of(package) {
            if !dependency.dep_kinds.iter().any(|usage| usage.kind == DependencyKind::Normal) {
                continue;
            }
            let Some(target) = library_of(&self.metadata[&dependency.pkg]) else { continue };
            let root = target.src_path.as_std_path();
            let Some(artifact) = self.build.macro_artifact(&dependency.pkg, root) else { continue };
            for file in library_files(artifact) {
                libraries.push((dependency.name.clone(), file));
            }
        }
        libraries
    }
}

/// The target of a package that other Rust crates can depend on.
fn library_of(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| {
        target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_proc_macro()
    })
}

/// Whether the user's `name` means this crate. It may be the name of the package or of its library.
fn is_named(package_name: &str, target_name: &str, name: &str) -> bool {
    package_name == name || target_name == name.replace('-', "_")
}

/// A crate's features and its build script's `cfg`s, spelled as `rustc --print cfg` spells them.
fn cfgs_of(features: &[String], script: Option<&BuildScript>) -> BTreeSet<String> {
    let mut cfgs: BTreeSet<String> =
        features.iter().map(|name| format!("feature={name:?}")).collect();
    if let Some(script) = script {
        cfgs.extend(script.cfgs.iter().map(|cfg| cfg.replacen(" = ", "=", 1)));
    }
    cfgs
}

/// The names of the libraries that a build script links, without a kind such as `static=`.
fn native_libraries(script: &BuildScript) -> Vec<String> {
    let names = script.linked_libs.iter().filter_map(|library| library.as_str().rsplit('=').next());
    names.map(str::to_owned).collect()
}
