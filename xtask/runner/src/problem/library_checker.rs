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
    /// The content of each file that its cases are made from, by its path in `tree`.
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
    /// In seconds.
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
    /// How many cases it makes.
    number: u16,
}

impl Tests {
    /// The generator's argument for each case, and the case's name.
    pub fn cases(&self) -> impl Iterator<Item = (u16, String)> {
        let stem = Path::new(&self.name).file_stem().unwrap_or_default().display();
        (0..self.number).map(move |index| (index, format!("{stem}_{index:02}")))
    }
}

impl LibraryProblem {
    /// Reads the problem in `folder`, which has its `info.toml`.
    pub fn read(folder: &Path, workspace: &Workspace) -> Result<Self> {
        let info_path = folder.join("info.toml");
        let folder = folder.canonicalize()?;
        let info: Info = serde_path_to_error::deserialize(&read_toml(&info_path)?)
            .with_context(|| text::display_path(&info_path))?;

        let root = root_above(&folder)
            .context("the problem is not within Library Checker's tree, which has common/")?;
        let place = folder.strip_prefix(root)?.to_owned();
        let sources = read_sources(root, &place, &info.params)?;
        for Tests { name, .. } in &info.tests {
            ensure!(
                !name.contains(['/', '\\']),
                "{} names {name:?}, which is not in gen/",
                text::display_path(&info_path)
            );
        }

        let name = folder.file_name().unwrap_or_default().display().to_string();
        // The other folders in `judge` are named after packages, whose names cannot have a dot.
        let cache = workspace.store().join("library.checker").join(&name);
        let tree = cache.join(format!("{:016x}", files::digest(&sources)));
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
        let folder = self.tree.join(&self.place);
        let include_common = format!("-I{}", self.tree.join("common").display());

        let mut program =
            Foreign::new(ProgramKind::Sources(language), &folder, vec![path.to_owned()]);
        program.flags = vec!["-std=c++17".to_owned(), include_common];
        program
    }

    /// Where a file of a case is once it is made.
    pub fn case_file(&self, name: &str) -> PathBuf {
        self.tree.join("cases").join(name)
    }

    pub fn cases(&self) -> Vec<Case> {
        let mut cases = Vec::new();
        for (_, name) in self.info.tests.iter().flat_map(Tests::cases) {
            let input = self.case_file(&format!("{name}.in"));
            let answer = self.case_file(&format!("{name}.out"));
            cases.push(Case::new(name, Source::Stored { input, answers: vec![answer] }));
        }
        cases
    }
}

/// The root of Library Checker's tree, which is at most three folders above a problem's.
fn root_above(problem_folder: &Path) -> Option<&Path> {
    let mut ancestors = problem_folder.ancestors().skip(1).take(3);
    ancestors.find(|ancestor| ancestor.join("common").is_dir())
}

/// The files of the problem at `place` and those in `common/`, by their paths from `root`.
fn read_sources(
    root: &Path,
    place: &Path,
    params: &RawTable,
) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut sources = BTreeMap::new();
    sources.insert(place.join("params.h"), params_header(params)?.into_bytes());
    for folder in [place, Path::new("common")] {
        for file in walk::files(&root.join(folder))? {
            // Library Checker's own script leaves cases and executables among the sources.
            let is_case = file.name.starts_with("in/") || file.name.starts_with("out/");
            if is_case || matches!(extension(&file.path), "" | "exe" | "md" | "html") {
                continue;
            }
            // Git may have checked the file out with CRLF, but the published hashes are of LF.
            let content = files::with_lf(files::read(&file.path)?);
            sources.entry(folder.join(file.name)).or_insert(content);
        }
    }
    Ok(sources)
}

/// The text of `params.h`, from which its programs take the problem's constraints.
fn params_header(params: &RawTable) -> Result<String> {
    let mut header = String::new();
    for (key, value) in params {
        let cast = match value {
            Value::Number(number) if !number.is_f64() => "(long long)",
            Value::Number(_) | Value::String(_) => "",
            _ => bail!("params.{key} is neither a number nor text"),
        };
        header.push_str(&format!("#define {key} {cast}{value}\n"));
    }
    Ok(header)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_integer_parameter_is_cast() {
        let params = toml_edit::de::from_str("A = 5\nB = 0.5\nC = 'x'").unwrap();
        let expected = "#define A (long long)5\n#define B 0.5\n#define C \"x\"\n";
        assert_eq!(params_header(&params).unwrap(), expected);
    }
}
