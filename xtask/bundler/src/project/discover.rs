//! Asks Cargo for the crates of one binary. Only a real build resolves its features exactly.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cargo_metadata::{DependencyKind, Metadata, NodeDep, Package, Target};

use super::cargo::{Build, files_of};
use super::{CargoConfig, Crate, CrateId, Environment, Project, Supply};
use crate::oracle::Rustc;
use crate::request::{Binary, Observer, Settings};

/// The `cfg` that many judges set. It is left to the judge even where no profile names it.
const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

struct Discovery<'a> {
    binary: &'a Binary<'a>,
    settings: &'a Settings,
    config: &'a CargoConfig,
    build: &'a Build,
    metadata: &'a Metadata,
    tree: &'a str,
    /// rustc's list of what it read for the binary.
    record: &'a Path,
}

impl Project {
    /// While Cargo seems stuck, `find_hang` gets the project as far as it has been built.
    pub fn discover(
        binary: &Binary,
        settings: &Settings,
        (config, host): (&CargoConfig, &str),
        observer: &dyn Observer,
        find_hang: &dyn Fn(&Self) -> Result<()>,
    ) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let record = &scratch.path().join("binary.d");
        let describe = |build: &Build, metadata: Result<Metadata>, tree: Result<String>| {
            let (metadata, tree) = (&metadata?, &tree?);
            Discovery { binary, settings, config, build, metadata, tree, record }.project(host)
        };
        let is_stuck =
            |build: &Build| match build.artifacts.iter().any(|it| it.target.is_proc_macro()) {
                true => describe(build, binary.metadata(), binary.tree(settings))
                    .map_or(Ok(()), |it| find_hang(&it)),
                false => Ok(()),
            };
        let check = |target| {
            binary.run(binary.check_command(settings, config, record)?, target, observer, &is_stuck)
        };
        let (build, (metadata, tree)) = std::thread::scope(|scope| {
            let graph = scope.spawn(|| rayon::join(|| binary.metadata(), || binary.tree(settings)));
            let build = match check(config.has_target().then_some(host)) {
                Ok(build) if build.is_ambiguous() => check(Some(host)),
                build => build,
            };
            (build, graph.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        describe(&build?, metadata, tree)
    }
}

fn library_of(package: &Package) -> Option<&Target> {
    package
        .targets
        .iter()
        .find(|it| it.is_lib() || it.is_rlib() || it.is_dylib() || it.is_proc_macro())
}

/// The `cfg` predicate for the key of a `[target]` table, which is one already or a target's name.
fn predicate_of(key: &str) -> String {
    if let Some(predicate) = key.strip_prefix("cfg(").and_then(|it| it.strip_suffix(')')) {
        return predicate.to_owned();
    }
    let options = Rustc::new("rustc".into(), Path::new("."))
        .and_then(|it| it.with([format!("--target={key}")]).ask("--print=cfg"));
    let is_of_name = |it: &&str| {
        ["target_arch=", "target_env=", "target_os="].iter().any(|key| it.starts_with(key))
    };
    options.map_or("any()".to_owned(), |it| {
        format!("all({})", Vec::from_iter(it.lines().filter(is_of_name)).join(", "))
    })
}

fn is_named(package: &str, target: &str, name: &str) -> bool {
    package == name || target == name.replace('-', "_")
}

impl Discovery<'_> {
    fn project(&self, host: &str) -> Result<Project> {
        let (settings, crates) = (self.settings, self.walk()?);
        for name in &settings.exclude_by_flag {
            let is_known = crates[1..].iter().any(|it| is_named(&it.name, &it.target_name, name));
            ensure!(is_known, "--exclude {name:?} names none of its dependencies");
        }
        let mut switches = settings.cfgs().to_vec();
        switches.extend(Some(ONLINE_JUDGE.to_owned()).filter(|it| !switches.contains(it)));
        let mut project = Project {
            crates,
            switches,
            host: host.to_owned(),
            folders: self.build.folders(),
            root: self.binary.workspace_root.to_owned(),
        };
        settings.judge.iter().for_each(|judge| project.leave_to(judge));
        project.name_modules();
        Ok(project)
    }

    fn edges_of(&self, package: &Package) -> impl Iterator<Item = &NodeDep> {
        let mut nodes = self.metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        nodes.find(|node| node.id == package.id).into_iter().flat_map(|node| &node.deps)
    }

    /// What a crate of procedural macros was linked to.
    fn macro_libraries(&self, package: &Package) -> Vec<(String, PathBuf)> {
        let edges = self
            .edges_of(package)
            .filter(|it| it.dep_kinds.iter().any(|it| it.kind == DependencyKind::Normal));
        let library = |edge: &NodeDep| {
            let root = library_of(&self.metadata[&edge.pkg])?.src_path.as_std_path();
            let files = files_of(self.build.for_macros(&edge.pkg, root)?);
            Some(Vec::from_iter(files.into_iter().map(|file| (edge.name.clone(), file))))
        };
        edges.filter_map(library).flatten().collect()
    }

    fn walk(&self) -> Result<Vec<Crate>> {
        let mut crates = vec![self.describe(self.binary.package, self.binary.target)?];
        // For each crate, the predicates on the edges to it, or `None` for an edge without one.
        let mut conditions = vec![BTreeSet::from([None])];
        let mut next = 0;
        while next < crates.len() {
            for (name, package, platform) in self.edges(&crates[next], next == 0) {
                let Some(target) = library_of(package) else { continue };
                let known = crates.iter().skip(1).position(|it| it.package_id == package.id);
                let index = known.map_or(crates.len(), |index| index + 1);
                if known.is_none() {
                    crates.push(Crate {
                        dependent: CrateId(next),
                        ..self.describe(package, target)?
                    });
                    conditions.push(BTreeSet::new());
                }
                // A crate for this machine compiles wherever its dependents do.
                let inherited = crates[next].platform.clone().filter(|_| !crates[index].is_built());
                conditions[index].insert(platform.or(inherited));
                let all: Option<Vec<String>> = conditions[index].iter().cloned().collect();
                crates[index].platform = all.map(|all| format!("any({})", all.join(", ")));
                crates[next].dependencies.insert(name, CrateId(index));
            }
            next += 1;
        }
        Ok(crates)
    }

    /// Each dependency's name in the code, its package, and the `cfg` that it is under.
    fn edges(&self, of: &Crate, is_binary: bool) -> Vec<(String, &Package, Option<String>)> {
        let own = &self.metadata[&of.package_id];
        let library = library_of(own).filter(|_| is_binary);
        let mut edges: Vec<_> =
            library.map(|it| (it.name.clone(), own, None)).into_iter().collect();
        for edge in self.edges_of(own).filter(|_| !of.is_procedural()) {
            let package = &self.metadata[&edge.pkg];
            for kind in edge.dep_kinds.iter().filter(|it| of.links(it.kind)) {
                let predicate = kind.target.as_ref().map(|it| predicate_of(&it.to_string()));
                if self.features_in_tree(package).is_some() {
                    edges.push((edge.name.clone(), package, predicate));
                }
            }
        }
        edges
    }

    fn features_in_tree(&self, package: &Package) -> Option<Vec<String>> {
        let is_it = |line: &&str| {
            line.split([' ', '|']).take(2).eq([&**package.name, &format!("v{}", package.version)])
        };
        let features = self.tree.lines().find(is_it)?.rsplit('|').nth(1)?;
        Some(features.split(',').filter(|it| !it.is_empty()).map(str::to_owned).collect())
    }

    fn describe(&self, package: &Package, target: &Target) -> Result<Crate> {
        let artifact = self.build.artifact(&package.id, target.src_path.as_std_path());
        let is_binary = target == self.binary.target;
        let files = if is_binary {
            vec![self.record.into()]
        } else {
            artifact.map(files_of).unwrap_or_default()
        };
        let script = self.build.script(&package.id, target.is_proc_macro());
        let features =
            artifact.map(|it| it.features.clone()).or_else(|| self.features_in_tree(package));
        let features = features.unwrap_or_default();
        let feature_cfgs = features.iter().map(|name| format!("feature={name:?}"));
        let script_cfgs =
            script.iter().flat_map(|it| &it.cfgs).map(|cfg| cfg.replacen(" = ", "=", 1));

        let is_excluded = |name: &String| !is_binary && is_named(&package.name, &target.name, name);
        Ok(Crate {
            module: target.name.replace('-', "_"),
            edition: target.edition.as_str().parse()?,
            package: Some(package.clone()),
            macro_libraries: target.is_proc_macro().then(|| self.macro_libraries(package)),
            supply: if self.settings.exclude.iter().any(is_excluded) {
                Supply::Excluded
            } else {
                Supply::Inlined
            },
            dependencies: BTreeMap::new(),
            cfgs: feature_cfgs.chain(script_cfgs).collect(),
            features,
            environment: Environment::of(package, target, script, self.config, files.first()),
            native_libraries: script
                .iter()
                .flat_map(|it| &it.linked_libs)
                .filter_map(|it| Some(it.as_str().rsplit('=').next()?.to_owned()))
                .collect(),
            platform: None,
            files,
            is_example: target.is_example(),
            profile: artifact.map(|it| it.profile.clone()),
            dependent: CrateId::BINARY,
            package_id: package.id.clone(),
            name: package.name.to_string(),
            version: package.version.to_string(),
            target_name: target.name.replace('-', "_"),
            root: target.src_path.clone().into(),
        })
    }
}
