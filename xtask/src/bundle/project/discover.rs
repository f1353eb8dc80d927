//! Asks Cargo for the crates of one binary. Only a real build resolves its features exactly.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use cargo_metadata::{DependencyKind, Metadata, Package, Target};
use ra_ap_parser::SyntaxKind;

use super::cargo::Build;
use super::{Binary, Crate, CrateId, Project, environment};
use crate::bundle::observer::Observer;
use crate::bundle::settings::Settings;

struct Discovery<'a> {
    binary: &'a Binary<'a>,
    settings: &'a Settings,
    build: Build,
    metadata: Metadata,
    tree: String,
}

impl Project {
    pub fn discover(
        binary: &Binary,
        settings: &Settings,
        host: &str,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (build, (metadata, tree)) = rayon::join(
            || binary.run(binary.build_command("check", settings, host), host, observer),
            || (binary.metadata(), binary.tree(settings)),
        );
        let build = build?;
        let crates =
            Discovery { binary, settings, build, metadata: metadata?, tree: tree? }.walk()?;
        for name in &settings.exclude_by_name {
            let is_known = crates[1..].iter().any(|it| is_named(&it.name, &it.target_name, name));
            ensure!(is_known, "--exclude {name:?} names none of its dependencies");
        }
        Ok(Self { crates, host: host.to_owned() })
    }
}

fn library_of(package: &Package) -> Option<&Target> {
    package
        .targets
        .iter()
        .find(|it| it.is_lib() || it.is_rlib() || it.is_dylib() || it.is_proc_macro())
}

fn is_named(package: &str, target: &str, name: &str) -> bool {
    package == name || target == name.replace('-', "_")
}

impl Discovery<'_> {
    fn walk(&self) -> Result<Vec<Crate>> {
        let mut crates = vec![self.describe(self.binary.package, self.binary.target, &[])?];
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
                        ..self.describe(package, target, &crates[1..])?
                    });
                    conditions.push(BTreeSet::new());
                }
                // A crate for this machine compiles wherever its dependents do.
                let inherited =
                    crates[next].platform.clone().filter(|_| crates[index].compiled.is_none());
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
        let nodes = self.metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let nodes = nodes.filter(|node| node.id == own.id && !of.is_procedural);
        for edge in nodes.flat_map(|node| &node.deps) {
            let package = &self.metadata[&edge.pkg];
            for kind in edge.dep_kinds.iter().filter(|it| it.kind == DependencyKind::Normal) {
                let platform = kind.target.as_ref().map(ToString::to_string);
                let predicate =
                    platform.as_ref().and_then(|it| it.strip_prefix("cfg(")?.strip_suffix(')'));
                if self.features_in_tree(package).is_some() {
                    edges.push((edge.name.clone(), package, predicate.map(str::to_owned)));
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

    fn describe(&self, package: &Package, target: &Target, earlier: &[Crate]) -> Result<Crate> {
        let artifact = self.build.artifact(&package.id, target.src_path.as_std_path());
        let compiled = artifact.and_then(|it| it.filenames.first()).map(PathBuf::from);
        let script = self.build.script(&package.id);
        let features =
            artifact.map(|it| it.features.clone()).or_else(|| self.features_in_tree(package));
        let features = features.into_iter().flatten().map(|name| format!("feature={name:?}"));
        let script_cfgs =
            script.iter().flat_map(|it| &it.cfgs).map(|cfg| cfg.replacen(" = ", "=", 1));

        let mut module = target.name.replace('-', "_");
        while SyntaxKind::from_keyword(&module, ra_ap_parser::Edition::LATEST).is_some()
            || earlier.iter().any(|it| it.module == module)
        {
            module.push('_');
        }
        let is_member = self.binary.members.contains(&package.id);
        Ok(Crate {
            module,
            edition: target.edition.as_str().parse()?,
            third_party: (!is_member).then(|| package.clone()),
            is_procedural: target.is_proc_macro(),
            is_excluded: !target.is_bin()
                && self
                    .settings
                    .judge
                    .exclude
                    .iter()
                    .any(|name| is_named(&package.name, &target.name, name)),
            dependencies: BTreeMap::new(),
            cfgs: features.chain(script_cfgs).collect(),
            environment: environment::of(package, target, script, compiled.as_deref()),
            native_libraries: script
                .iter()
                .flat_map(|it| &it.linked_libs)
                .filter_map(|it| Some(it.as_str().rsplit('=').next()?.to_owned()))
                .collect(),
            platform: None,
            compiled,
            dependent: CrateId::BINARY,
            package_id: package.id.clone(),
            name: package.name.to_string(),
            version: package.version.to_string(),
            target_name: target.name.replace('-', "_"),
            root: target.src_path.clone().into(),
        })
    }
}
