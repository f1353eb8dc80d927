//! Asks Cargo for the crates of one binary. Only a real build resolves its features exactly.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{Artifact, DependencyKind, Metadata, MetadataCommand, Package, Target};

use super::{Crate, CrateId, Crates, environment};
use crate::bundle::rustc::Libraries;
use crate::bundle::settings::Settings;
use crate::cargo::Build;
use crate::workspace::{Problem, Workspace};

struct Discovery<'a> {
    workspace: &'a Workspace,
    settings: &'a Settings,
    host: &'a str,
    build: Build,
    metadata: Metadata,
    /// `cargo tree` for all targets: the one source on crates that this machine does not build.
    tree: String,
}

impl Crates {
    pub fn discover(
        workspace: &Workspace,
        problem: &Problem,
        settings: &Settings,
        host: &str,
    ) -> Result<Self> {
        let build = Build::run(&mut build_command(workspace, "check", problem, settings, host))?;
        ensure!(build.succeeded, "it does not compile");
        let (metadata, tree) =
            rayon::join(|| full_metadata(workspace), || tree(workspace, problem, settings));
        let (metadata, tree) = (metadata?, tree?);

        let crates =
            Discovery { workspace, settings, host, build, metadata, tree }.walk(problem)?;
        for name in &settings.exclude_by_name {
            let is_known =
                crates.list[1..].iter().any(|it| is_named(&it.package, &it.target, name));
            ensure!(is_known, "--exclude {name:?} names none of its dependencies");
        }
        Ok(crates)
    }
}

/// With all features, so that every dependency that the build can have used has its edge.
fn full_metadata(workspace: &Workspace) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    Ok(command.current_dir(workspace.root()).other_options(["--all-features".to_owned()]).exec()?)
}

fn tree(workspace: &Workspace, problem: &Problem, settings: &Settings) -> Result<String> {
    let mut command = workspace.cargo();
    command.args([
        "tree",
        "--target=all",
        "--edges=normal",
        "--prefix=none",
        "--format={p}|{f}|",
        "--color=never",
    ]);
    let output = command
        .args(["--package", &problem.package.id.repr])
        .args(&settings.feature_flags)
        .output()?;
    ensure!(
        output.status.success(),
        "cargo tree failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The compiled libraries of the `wanted` crates, to link a bundle that leaves them out.
pub fn libraries_for(
    workspace: &Workspace,
    problem: &Problem,
    settings: &Settings,
    host: &str,
    wanted: &[&Crate],
) -> Result<Libraries> {
    if wanted.is_empty() {
        return Ok(Default::default());
    }
    let mut command = build_command(workspace, "build", problem, settings, host);
    if let Some(rustc) = &settings.rustc {
        command.env("RUSTC", rustc).arg("--target-dir").arg(workspace.target().join("judge"));
    }
    let build = Build::run(&mut command)?;
    let library = |it: &&Crate| {
        let artifact = artifact_of(&build, &it.package, &it.target, host);
        let file = artifact
            .and_then(|it| it.filenames.iter().find(|file| file.extension() != Some("rmeta")));
        Ok((
            it.module.clone(),
            file.with_context(|| format!("cannot build {}", it.package.name))?.into(),
        ))
    };
    let files = build.artifacts.iter().flat_map(|artifact| &artifact.filenames);
    let folders = files.filter_map(|file| Some(file.parent()?.into())).collect();
    Ok(Libraries { named: wanted.iter().map(library).collect::<Result<_>>()?, folders })
}

fn build_command(
    workspace: &Workspace,
    verb: &str,
    problem: &Problem,
    settings: &Settings,
    host: &str,
) -> Command {
    let mut command = workspace.cargo();
    // Naming the target keeps the program's crates apart from those of build scripts.
    command.args([verb, "--release", "--target", host, "--package", &problem.package.id.repr]);
    command.args(["--bin", &problem.binary.name]).args(&settings.feature_flags);
    command
}

fn is_for_target(path: &Utf8Path, host: &str) -> bool {
    path.components().any(|part| part.as_str() == host)
}

fn artifact_of<'a>(
    build: &'a Build,
    package: &Package,
    target: &Target,
    host: &str,
) -> Option<&'a Artifact> {
    build.artifacts.iter().find(|it| {
        let is_same = it.package_id == package.id
            && it.target.kind == target.kind
            && it.target.name == target.name;
        is_same
            && (target.is_proc_macro() || it.filenames.iter().any(|file| is_for_target(file, host)))
    })
}

fn library_of(package: &Package) -> Option<&Target> {
    package
        .targets
        .iter()
        .find(|it| it.is_lib() || it.is_rlib() || it.is_dylib() || it.is_proc_macro())
}

fn is_named(package: &Package, target: &Target, name: &str) -> bool {
    package.name == name || target.name == name.replace('-', "_")
}

impl Discovery<'_> {
    fn walk(&self, problem: &Problem) -> Result<Crates> {
        let binary = self.describe(problem.package, problem.binary, &[])?;
        let mut crates = Crates { list: vec![binary], dependents: vec![CrateId::BINARY] };
        // For each crate, the predicates on the edges to it, or `None` for an edge without one.
        let mut conditions = vec![BTreeSet::from([None])];
        let mut next = 0;
        while next < crates.list.len() {
            for (name, package, platform) in self.edges(&crates.list[next]) {
                let Some(target) = library_of(package) else { continue };
                let known = crates.list.iter().skip(1).position(|it| it.package.id == package.id);
                let index = known.map_or(crates.list.len(), |index| index + 1);
                if known.is_none() {
                    crates.list.push(self.describe(package, target, &crates.list[1..])?);
                    crates.dependents.push(CrateId(next));
                    conditions.push(BTreeSet::new());
                }
                // A crate for this machine compiles wherever its dependents do.
                let inherited = crates.list[next]
                    .platform
                    .clone()
                    .filter(|_| crates.list[index].compiled.is_none());
                conditions[index].insert(platform.or(inherited));
                let all: Option<Vec<String>> = conditions[index].iter().cloned().collect();
                crates.list[index].platform = all.map(|all| format!("any({})", all.join(", ")));
                crates.list[next].dependencies.insert(name, CrateId(index));
            }
            next += 1;
        }
        Ok(crates)
    }

    /// Each dependency's name in the code, its package, and the `cfg` that it is under.
    fn edges(&self, of: &Crate) -> Vec<(String, &Package, Option<String>)> {
        let own = &self.metadata[&of.package.id];
        let library = library_of(own).filter(|_| of.target.is_bin());
        let mut edges: Vec<_> =
            library.map(|it| (it.name.clone(), own, None)).into_iter().collect();
        let nodes = self.metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let nodes = nodes.filter(|node| node.id == own.id && !of.target.is_proc_macro());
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
        let artifact = artifact_of(&self.build, package, target, self.host);
        let compiled = artifact.and_then(|it| it.filenames.first()).map(PathBuf::from);
        let mut scripts = self.build.scripts.iter();
        let script =
            scripts.find(|it| it.package_id == package.id && is_for_target(&it.out_dir, self.host));
        let features =
            artifact.map(|it| it.features.clone()).or_else(|| self.features_in_tree(package));
        let features = features.into_iter().flatten().map(|name| format!("feature={name:?}"));
        let script_cfgs =
            script.iter().flat_map(|it| &it.cfgs).map(|cfg| cfg.replacen(" = ", "=", 1));

        let mut module = target.name.replace('-', "_");
        while module == "gen"
            || syn::parse_str::<syn::Ident>(&module).is_err()
            || earlier.iter().any(|it| it.module == module)
        {
            module.push('_');
        }
        let is_member = self.workspace.metadata.workspace_members.contains(&package.id);
        Ok(Crate {
            module,
            edition: target.edition.as_str().parse()?,
            is_third_party: !is_member,
            is_excluded: !target.is_bin()
                && self.settings.judge.exclude.iter().any(|name| is_named(package, target, name)),
            dependencies: BTreeMap::new(),
            cfgs: features.chain(script_cfgs).collect(),
            environment: environment::of(
                package,
                target,
                script,
                compiled.as_deref().map(Path::new),
            ),
            native_libraries: script
                .iter()
                .flat_map(|it| &it.linked_libs)
                .map(ToString::to_string)
                .collect(),
            platform: None,
            compiled,
            package: package.clone(),
            target: target.clone(),
        })
    }
}
