//! The code that the program's own crates emit, which a bundle has to match.
//!
//! rustc compiles each crate from its own files, with the features, `cfg`s and variables that Cargo
//! gave it. Cargo's own libraries will not do: they are optimised, and keep no LLVM IR.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rayon::prelude::*;
use xtask_support::files::stamp;

use super::context::Context;
use crate::oracle::{Cache, Configuration, Drops, LLVM_IR_FLAGS, Libraries, Rustc, digest};
use crate::project::{Crate, CrateId, Project};

/// The file in a compiled crate's folder that has its LLVM IR.
const IR_FILE: &str = "code.ll";

/// The LLVM IR of each crate, with the binary first.
pub type Units = Arc<[String]>;

/// The folder of each library that has been compiled.
type Folders = BTreeMap<CrateId, PathBuf>;

/// It is shared with the thread that runs `prepare`.
#[derive(Debug)]
pub struct Original<'a> {
    project: &'a Project,
    rustc: &'a Rustc,
    cache: &'a Cache,
    /// A digest of the text of each library that has been read.
    source_digests: BTreeMap<CrateId, String>,
    /// The `cfg`s that are on, for each way of setting the judge's switches.
    switch_settings: Vec<Vec<String>>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// The libraries to compile. Any other is left as Cargo built it.
    libraries: Vec<CrateId>,
    /// The code under each configuration that has been tried, or else rustc's error.
    compiled: BTreeMap<Configuration, Result<Units, String>>,
}

impl<'a> Original<'a> {
    pub fn new(context: &Context<'a>, rustc: &'a Rustc, cache: &'a Cache) -> Self {
        let Context { project, index, program, .. } = *context;
        let mut source_digests = BTreeMap::new();
        for id in project.ids().filter(|&id| id != CrateId::BINARY) {
            let has_been_read = index.root(id).is_some();
            if has_been_read && project[id].can_be_inlined() && project[id].is_built() {
                let files: Vec<&str> = program.sources.contents(id).collect();
                source_digests.insert(id, digest(&files));
            }
        }

        // A text that names all switches gets the settings of all that any crate asks about.
        let switch_settings = program.settings_for(&project.switches.concat());
        Self { project, rustc, cache, source_digests, switch_settings, state: Mutex::default() }
    }

    fn lock_state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the code cover the crates that are `reached`, and those that depend on them and so share
    /// their types.
    pub fn cover(&self, reached: &[CrateId]) {
        let mut state = self.lock_state();
        for &id in self.source_digests.keys() {
            if state.libraries.contains(&id) {
                continue;
            }
            let with_dependencies = self.project.transitive_dependencies(id, Crate::can_be_inlined);
            if with_dependencies.iter().any(|krate| reached.contains(krate)) {
                state.libraries.push(id);
                state.compiled.clear();
            }
        }
    }

    /// A configuration for each way of setting the judge's switches.
    pub fn usual_configurations(&self) -> Vec<Configuration> {
        self.switch_settings.iter().map(|cfgs| Configuration::with_cfgs(cfgs)).collect()
    }

    /// The code under one configuration, or else rustc's error. It is compiled on first use.
    pub fn units(&self, configuration: &Configuration) -> Result<Units, String> {
        // The lock is held while rustc runs, so a second thread waits for the result.
        let mut state = self.lock_state();
        if let Some(known) = state.compiled.get(configuration) {
            return known.clone();
        }
        let result = self.compile(&state.libraries, configuration);
        let result = result.map_err(|error| format!("{error:#}"));
        state.compiled.insert(configuration.clone(), result.clone());
        result
    }

    /// Compiles what a comparison will need. An error shows when the comparison asks for the code.
    pub fn prepare(&self) {
        for configuration in self.usual_configurations() {
            _ = self.units(&configuration);
        }
        _ = self.drops();
    }

    /// Whether the program fails to compile under some of the judge's switches, which Cargo never
    /// sets.
    pub fn fails_under_switches(&self) -> bool {
        self.usual_configurations()
            .iter()
            .filter(|configuration| !configuration.cfgs.is_empty())
            .any(|configuration| self.units(configuration).is_err())
    }

    pub fn drops(&self) -> Result<Drops> {
        self.cache.get_or(&(self.rustc, "drops"), || Drops::learn(self.rustc))
    }

    fn compile(&self, libraries: &[CrateId], configuration: &Configuration) -> Result<Units> {
        let rustc = self.rustc_with_line_numbers().configured(configuration);
        let folders = self.compile_libraries(libraries, &rustc)?;
        let scratch = tempfile::tempdir()?;
        self.run_rustc(CrateId::BINARY, &rustc, &folders, scratch.path())?;

        let mut units = vec![fs::read_to_string(scratch.path().join(IR_FILE))?];
        for folder in folders.values() {
            units.push(fs::read_to_string(folder.join(IR_FILE))?);
        }
        Ok(units.into())
    }

    /// A rustc whose LLVM IR has the place of each instruction, with files named as `file!` does.
    fn rustc_with_line_numbers(&self) -> Rustc {
        let mut remaps = Vec::new();
        for (folder, name) in self.project.source_folders() {
            remaps.push(format!("--remap-path-prefix={}={}", folder.display(), name.display()));
        }
        self.rustc
            .with_args(LLVM_IR_FLAGS)
            .with_args(["-Cdebuginfo=line-tables-only"])
            .with_args(remaps)
    }

    /// Each round compiles, in parallel, the libraries whose dependencies are done.
    fn compile_libraries(&self, libraries: &[CrateId], rustc: &Rustc) -> Result<Folders> {
        let mut folders = Folders::new();
        while folders.len() < libraries.len() {
            let is_waiting = |id: &CrateId| libraries.contains(id) && !folders.contains_key(id);
            let mut ready: Vec<CrateId> = self.project.ids().filter(is_waiting).collect();
            ready.retain(|&id| !self.project[id].dependencies.values().any(is_waiting));

            let compiled: Result<Vec<PathBuf>> =
                ready.par_iter().map(|&id| self.compile_library(id, rustc, &folders)).collect();
            folders.extend(ready.into_iter().zip(compiled?));
        }
        Ok(folders)
    }

    /// Returns the folder of the compiled library, which may come from the cache.
    fn compile_library(&self, id: CrateId, rustc: &Rustc, folders: &Folders) -> Result<PathBuf> {
        let library = &self.project[id];

        // A dependency is either Cargo's file, or one that has been compiled into `folders`.
        let mut dependency_versions = Vec::new();
        let mut are_recompiled = Vec::new();
        for dependency in self.project.transitive_dependencies(id, |_| true) {
            let cargos_stamp = self.project[dependency].files.first().map(|file| stamp(file));
            dependency_versions.push((cargos_stamp, folders.get(&dependency)));
            are_recompiled.push(folders.contains_key(&dependency));
        }

        // The name of Cargo's file tells the crate from its other versions and sets of features.
        let slot = (rustc, &library.files, are_recompiled);
        let key = (&self.source_digests[&id], library.fingerprint(), dependency_versions);
        self.cache.folder(&slot, &key, |folder| {
            let metadata = format!("-Cmetadata={}", digest(&library.files));
            let emit = format!("--emit=link={}", self.rlib_in(folder, id).display());
            let rustc = rustc.with_args(["--crate-type=rlib", &metadata, &emit]);
            self.run_rustc(id, &rustc, folders, folder)
        })
    }

    fn rlib_in(&self, folder: &Path, id: CrateId) -> PathBuf {
        folder.join(format!("lib{}.rlib", self.project[id].target_name))
    }

    /// Compiles one crate, and has its LLVM IR written into the folder `output`.
    fn run_rustc(
        &self,
        id: CrateId,
        rustc: &Rustc,
        folders: &Folders,
        output: &Path,
    ) -> Result<()> {
        let krate = &self.project[id];
        let libraries = self.dependencies_of(krate, folders);
        let mut command = krate.compiler(rustc).libraries(&libraries).command();
        command.arg(format!("--emit=llvm-ir={}", output.join(IR_FILE).display()));
        command.arg("--out-dir").arg(output);
        command.arg(&krate.root);
        Rustc::run(&mut command)
    }

    /// What a crate is linked to: our copy of each dependency that has one, and else Cargo's.
    fn dependencies_of(&self, krate: &Crate, folders: &Folders) -> Libraries {
        let mut named = Vec::new();
        for (name, &dependency) in &krate.dependencies {
            let files = match folders.get(&dependency) {
                Some(folder) => vec![self.rlib_in(folder, dependency)],
                None => self.project[dependency].files.clone(),
            };
            named.extend(files.into_iter().map(|file| (name.clone(), file)));
        }
        let folders = folders.values().chain(&self.project.folders).cloned().collect();
        Libraries { named, folders }
    }
}
