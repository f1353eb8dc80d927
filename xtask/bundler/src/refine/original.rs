//! The code that the program's own crates emit, which a bundle has to match.
//!
//! rustc compiles each crate from its own files, with the features, `cfg`s and variables that Cargo
//! gave it. Cargo's own libraries will not do: they are optimised, and keep no LLVM IR.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use rayon::prelude::*;
use xtask_support::files::stamp;

use crate::expand::Program;
use crate::oracle::{Cache, Configuration, Drops, FOR_CODE, Libraries, Rustc, digest};
use crate::project::{CrateId, Project};

const CODE: &str = "code.ll";

/// The LLVM IR of each crate, or else the reason why there is none.
type Units = Result<Arc<[String]>, String>;

/// The folder of each library that has been compiled.
type Folders = BTreeMap<CrateId, PathBuf>;

pub struct Original<'a> {
    project: &'a Project,
    rustc: &'a Rustc,
    cache: &'a Cache,
    /// A digest of the text of each library that has been read.
    texts: BTreeMap<CrateId, String>,
    /// The `cfg`s that are on, for each way of setting the judge's switches.
    settings: Vec<Vec<String>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The libraries to compile. Any other is left as Cargo built it.
    libraries: Vec<CrateId>,
    compiled: BTreeMap<Configuration, Units>,
}

impl<'a> Original<'a> {
    pub fn new(program: &Program<'a>, rustc: &'a Rustc, cache: &'a Cache) -> Self {
        let project = program.index.project;
        let is_read = |&id: &CrateId| {
            program.index.root(id).is_some()
                && project[id].can_be_inlined()
                && project[id].is_built()
        };
        let text = |id| (id, digest(&Vec::from_iter(program.sources.contents(id))));
        let texts = project.ids().skip(1).filter(is_read).map(text).collect();
        // A text that names all switches gets the settings of all that any crate asks about.
        let settings = program.settings_for(&project.switches.concat());
        Self { project, rustc, cache, texts, settings, state: Mutex::default() }
    }

    /// Has the code cover the crates that are `reached`, and so those that share their types.
    pub fn cover(&self, reached: &[CrateId]) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        for &id in self.texts.keys() {
            let is_reached = || {
                self.project
                    .below(id, |it| it.can_be_inlined())
                    .iter()
                    .any(|it| reached.contains(it))
            };
            if !state.libraries.contains(&id) && is_reached() {
                state.libraries.push(id);
                state.compiled.clear();
            }
        }
    }

    /// One for each way of setting the judge's switches.
    pub fn usual_configurations(&self) -> Vec<Configuration> {
        let with_cfgs =
            |cfgs: &Vec<String>| Configuration { cfgs: cfgs.clone(), variables: Vec::new() };
        self.settings.iter().map(with_cfgs).collect()
    }

    /// The code under one configuration, which is compiled on first use.
    pub fn units(&self, configuration: &Configuration) -> Units {
        let State { libraries, compiled } =
            &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let compile =
            || self.compile(libraries, configuration).map_err(|error| format!("{error:#}"));
        compiled.entry(configuration.clone()).or_insert_with(compile).clone()
    }

    /// Compiles what a comparison will need. An error shows when that asks for it.
    pub fn prepare(&self) {
        for configuration in self.usual_configurations() {
            _ = self.units(&configuration);
        }
        _ = self.drops();
    }

    /// Whether the program fails under some of the judge's switches, which Cargo never sets.
    pub fn fails(&self) -> bool {
        self.usual_configurations().iter().any(|it| !it.cfgs.is_empty() && self.units(it).is_err())
    }

    pub fn drops(&self) -> Result<Drops> {
        self.cache.get_or(&(self.rustc, "drops"), || Drops::learn(self.rustc))
    }

    fn compile(
        &self,
        libraries: &[CrateId],
        configuration: &Configuration,
    ) -> Result<Arc<[String]>> {
        let rustc = self.rustc.with(FOR_CODE).with(["-Cdebuginfo=line-tables-only"]);
        let names = self.project.source_folders().into_iter();
        let remaps = names.map(|(folder, name)| {
            format!("--remap-path-prefix={}={}", folder.display(), name.display())
        });
        let rustc = rustc.with(remaps).configured(configuration);
        let mut folders = Folders::new();
        while folders.len() < libraries.len() {
            let is_waiting = |id: &CrateId| libraries.contains(id) && !folders.contains_key(id);
            let is_ready = |id: &CrateId| {
                is_waiting(id) && !self.project[*id].dependencies.values().any(is_waiting)
            };
            let ready: Vec<CrateId> = self.project.ids().filter(is_ready).collect();
            let built =
                ready.into_par_iter().map(|id| Ok((id, self.library(id, &rustc, &folders)?)));
            folders.extend(built.collect::<Result<Vec<_>>>()?);
        }
        let scratch = tempfile::tempdir()?;
        self.run(CrateId::BINARY, &rustc, &folders, scratch.path())?;
        let all = [scratch.path()].into_iter().chain(folders.values().map(PathBuf::as_path));
        all.map(|it| Ok(fs::read_to_string(it.join(CODE))?)).collect()
    }

    /// The folder of a compiled library.
    fn library(&self, id: CrateId, rustc: &Rustc, folders: &Folders) -> Result<PathBuf> {
        let (of, below) = (&self.project[id], self.project.below(id, |_| true));
        let version = |id| (self.project[id].files.first().map(|it| stamp(it)), folders.get(&id));
        let key = (
            &self.texts[&id],
            of.fingerprint(),
            Vec::from_iter(below.iter().copied().map(version)),
        );
        let covered = Vec::from_iter(below.iter().map(|it| folders.contains_key(it)));
        // The name of Cargo's file tells the crate from its other versions and sets of features.
        self.cache.folder(&(rustc, &of.files, covered), &key, |folder| {
            let (name, file) =
                (format!("-Cmetadata={}", digest(&of.files)), self.file_of(id, folder));
            let rustc = rustc.with([
                "--crate-type=rlib",
                &name,
                &format!("--emit=link={}", file.display()),
            ]);
            self.run(id, &rustc, folders, folder)
        })
    }

    fn file_of(&self, id: CrateId, folder: &Path) -> PathBuf {
        folder.join(format!("lib{}.rlib", self.project[id].target_name))
    }

    fn run(&self, id: CrateId, rustc: &Rustc, folders: &Folders, output: &Path) -> Result<()> {
        let of = &self.project[id];
        let files = |id: &CrateId| {
            folders
                .get(id)
                .map_or(self.project[*id].files.clone(), |it| vec![self.file_of(*id, it)])
        };
        let named = of
            .dependencies
            .iter()
            .flat_map(|(name, id)| files(id).into_iter().map(|it| (name.clone(), it)));
        let folders = folders.values().chain(&self.project.folders).cloned().collect();
        let mut command =
            of.compiler(rustc).libraries(&Libraries { named: named.collect(), folders }).command();
        command.arg(format!("--emit=llvm-ir={}", output.join(CODE).display()));
        Rustc::run(command.arg("--out-dir").arg(output).arg(&of.root))
    }
}
