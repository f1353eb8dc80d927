//! A problem in a local copy of Library Checker's, whose cases its own programs have to make.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use xtask_support::{files, text, walk};

use super::cases::{Case, Source};
use super::foreign::{Foreign, ProgramKind};
use super::language::{Language, extension};
use super::table::{Layer, Protocol, time_limit_ms};
use super::toml_file::read_toml;
use crate::workspace::{RawTable, Workspace};

/// The judge's limit on memory, which here holds for the stack and the output too.
const MEMORY_LIMIT_MIB: u32 = 1024;

#[derive(Debug)]
pub struct LibraryProblem {
    pub name: String,
    pub info: Info,
    /// All that its cases are made from, by the paths in `tree`.
    pub sources: BTreeMap<PathBuf, Vec<u8>>,
    /// The folder under `target/` for this version of the sources, and for the cases that they make.
    pub tree: PathBuf,
    /// The path in `tree` of the problem's own folder.
    pub place: PathBuf,
}

/// `info.toml`.
#[derive(Debug, Deserialize)]
pub struct Info {
    #[serde(default)]
    pub title: String,
    timelimit: f64,
    pub tests: Vec<Tests>,
    #[serde(default)]
    pub solutions: Vec<RawTable>,
    #[serde(default)]
    params: RawTable,
}

/// The cases of one file in `gen/`.
#[derive(Debug, Deserialize)]
pub struct Tests {
    pub name: String,
    number: u16,
}

impl Tests {
    /// The generator's argument for each case, and the case's name.
    pub fn cases(&self) -> impl Iterator<Item = (u16, String)> {
        let stem = Path::new(&self.name).file_stem().unwrap_or_default().display();
        (0..self.number).map(move |it| (it, format!("{stem}_{it:02}")))
    }
}

impl LibraryProblem {
    pub fn read(folder: &Path, workspace: &Workspace) -> Result<Self> {
        let (path, folder) = (folder.join("info.toml"), folder.canonicalize()?);
        let info: Info = serde_path_to_error::deserialize(&read_toml(&path)?)
            .with_context(|| text::short(&path))?;
        let root = folder.ancestors().skip(1).take(3).find(|it| it.join("common").is_dir());
        let root =
            root.context("the problem is not within Library Checker's tree, which has common/")?;
        let place = folder.strip_prefix(root)?.to_owned();

        let mut sources = BTreeMap::from([(place.join("params.h"), header(&info.params)?.into())]);
        for part in [&place, Path::new("common")] {
            for entry in walk::files(&root.join(part))? {
                // Its own script leaves cases and executables among the sources.
                let is_made = ["in/", "out/"].iter().any(|it| entry.name.starts_with(it))
                    || ["", "exe", "md", "html"].contains(&extension(&entry.path));
                if !is_made {
                    // Git may have checked them out with CRLF, and the hashes are of LF.
                    let content = files::with_lf(files::read(&entry.path)?);
                    sources.entry(part.join(entry.name)).or_insert(content);
                }
            }
        }
        for Tests { name, .. } in &info.tests {
            ensure!(
                !name.contains(['/', '\\']),
                "{} names {name:?}, which is not in gen/",
                text::short(&path)
            );
        }
        let name = folder.file_name().unwrap_or_default().display().to_string();
        // No package can have a dot in its name, and so none has this folder.
        let home = workspace.target().join("judge").join("library.checker").join(&name);
        let tree = home.join(format!("{:016x}", files::digest(&sources)));
        Ok(Self { name, info, sources, tree, place })
    }

    /// How Library Checker judges it.
    pub fn layer(&self) -> Result<Layer> {
        let milliseconds = (self.info.timelimit * 1000.0) as u32;
        let size_limit = NonZeroU32::new(MEMORY_LIMIT_MIB);
        Ok(Layer {
            judge: Some("library-checker".to_owned()),
            url: Some(format!("https://judge.yosupo.jp/problem/{}", self.name)),
            protocol: Some(Protocol::Testlib),
            time_limit_ms: Some(time_limit_ms(milliseconds.into())?),
            memory_limit_mib: size_limit,
            stack_limit_mib: size_limit,
            output_limit_mib: size_limit,
            ..Layer::default()
        })
    }

    /// The program at this path from the problem's folder.
    pub fn program(&self, path: &str) -> Foreign {
        let language = match Language::of(path) {
            Some(Language::Python) => Language::Python,
            _ => Language::Cpp,
        };
        let flags =
            vec!["-std=c++17".to_owned(), format!("-I{}", self.tree.join("common").display())];
        Foreign {
            flags,
            ..Foreign::new(
                ProgramKind::Sources(language),
                &self.tree.join(&self.place),
                vec![path.to_owned()],
            )
        }
    }

    /// Where a file of a case is once it is made.
    pub fn case_file(&self, name: &str) -> PathBuf {
        self.tree.join("cases").join(name)
    }

    pub fn cases(&self) -> Vec<Case> {
        let case = |(_, name)| {
            let [input, answer] = ["in", "out"].map(|it| self.case_file(&format!("{name}.{it}")));
            Case::new(name, Source::Stored { input, answers: vec![answer] })
        };
        self.info.tests.iter().flat_map(Tests::cases).map(case).collect()
    }
}

/// `params.h`, from which its programs take the problem's constraints.
fn header(params: &RawTable) -> Result<String> {
    let line = |(key, value): (&String, &Value)| match value {
        Value::Number(number) if !number.is_f64() => {
            Ok(format!("#define {key} (long long){value}\n"))
        }
        Value::Number(_) | Value::String(_) => Ok(format!("#define {key} {value}\n")),
        _ => bail!("params.{key} is neither a number nor text"),
    };
    params.iter().map(line).collect()
}
