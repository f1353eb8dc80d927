//! A problem's cases: the files under its fixtures folder, and the lines of each `generated.txt`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{JudgeTable, Keys, Problem};
use crate::{files, text, walk};

#[derive(Clone)]
pub struct Case {
    /// The path from the fixtures folder, without its extension.
    pub name: String,
    pub scope: Scope,
    pub source: Source,
    /// The problem's table under this case's own keys, if it has any.
    pub table: Option<Box<JudgeTable>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// A judge could pose it, so it binds a submission.
    Judged,
    /// Valid input that the judge would not pose.
    Beyond,
    /// Input that the solver must refuse.
    Refused,
}

#[derive(Clone)]
pub enum Source {
    Stored {
        input: PathBuf,
        answers: Vec<PathBuf>,
    },
    Generated(Recipe),
    /// Something that looks like a case, and why it cannot be run.
    Broken(String),
}

/// The arguments of a generator.
#[derive(Clone)]
pub struct Recipe {
    pub seed: u64,
    pub size: u64,
    pub shape: Option<String>,
}

impl Recipe {
    pub fn arguments(&self) -> Vec<String> {
        [self.seed.to_string(), self.size.to_string()]
            .into_iter()
            .chain(self.shape.clone())
            .collect()
    }

    fn parse(line: &str) -> Result<Option<Self>> {
        let words: Vec<&str> =
            line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        match words[..] {
            [] => Ok(None),
            [seed, size] | [seed, size, _] => {
                let shape = words.get(2).map(|&shape| shape.to_owned());
                Ok(Some(Self { seed: seed.parse()?, size: size.parse()?, shape }))
            }
            _ => bail!("that is {}", text::count(words.len(), "word")),
        }
    }
}

impl Case {
    fn new(name: String, source: Source) -> Self {
        let scope = match name.split_once('/') {
            Some(("beyond", _)) => Scope::Beyond,
            Some(("refused", _)) => Scope::Refused,
            _ => Scope::Judged,
        };
        Self { name, scope, source, table: None }
    }

    pub fn generated(recipe: Recipe) -> Self {
        Self::listed("", recipe)
    }

    fn listed(folder: &str, recipe: Recipe) -> Self {
        let name = format!("{folder}generated/{}", recipe.arguments().join("-"));
        Self::new(name, Source::Generated(recipe))
    }

    /// Any file as an input. If it is a `.in`, its answer may lie beside it.
    pub fn of_file(path: &Path) -> Self {
        let mut answers = ["out", "ans"].map(|it| path.with_extension(it)).to_vec();
        answers.retain(|it| path.extension() == Some("in".as_ref()) && it.is_file());
        let source = Source::Stored { input: path.to_owned(), answers };
        Self { name: text::short(path), scope: Scope::Judged, source, table: None }
    }
}

/// What a file among the fixtures is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Input,
    Answer,
    Table,
    Recipes,
}

impl Part {
    /// Also returns the name without its ending.
    pub fn of(name: &str) -> Option<(Self, &str)> {
        let endings = [
            (".in", Self::Input),
            (".out", Self::Answer),
            (".ans", Self::Answer),
            (".judge.toml", Self::Table),
            ("generated.txt", Self::Recipes),
        ];
        endings.into_iter().find_map(|(ending, part)| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            let is_whole = part != Self::Recipes || stem.is_empty() || stem.ends_with('/');
            (end.eq_ignore_ascii_case(ending) && is_whole).then_some((part, stem))
        })
    }
}

#[derive(Default)]
pub struct Suite {
    /// Files by name, then generated cases in their order.
    pub cases: Vec<Case>,
    /// Files that are named like a case in some other tool's way, such as `input1.txt`.
    pub lookalikes: Vec<PathBuf>,
}

impl Problem {
    pub fn suite(&self) -> Result<Suite> {
        let mut suite = Suite::in_folder(&self.fixtures, &self.table)?;
        for folder in &self.other_fixtures {
            let (other, prefix) =
                (Suite::in_folder(folder, &self.table)?, folder.file_name().unwrap_or_default());
            let rename =
                |case: Case| Case { name: format!("{}/{}", prefix.display(), case.name), ..case };
            suite.cases.extend(other.cases.into_iter().map(rename));
            suite.lookalikes.extend(other.lookalikes);
        }
        Ok(suite)
    }
}

impl Suite {
    fn in_folder(folder: &Path, table: &JudgeTable) -> Result<Self> {
        let broken = |name: &str, path: &Path, fault: &str| {
            Case::new(name.to_owned(), Source::Broken(format!("{} {fault}", text::short(path))))
        };
        let (mut suite, mut generated) = (Self::default(), Vec::new());
        if folder.is_symlink() && !folder.exists() {
            suite.cases.push(broken(".", folder, "is a link that leads nowhere"));
        }
        let mut stored: BTreeMap<String, Vec<(Part, walk::Entry)>> = BTreeMap::new();
        for entry in walk::files(folder)? {
            match (Part::of(&entry.name), entry.fault) {
                (Some((Part::Recipes, _)) | None, Some(fault)) => {
                    suite.cases.push(broken(&entry.name, &entry.path, fault));
                }
                (Some((Part::Recipes, prefix)), None) => {
                    let recipes = read_recipes(&entry.path)?.into_iter();
                    generated.extend(recipes.map(|recipe| Case::listed(prefix, recipe)));
                }
                (Some((part, stem)), _) => {
                    stored.entry(stem.into()).or_default().push((part, entry))
                }
                (None, None) if is_lookalike(&entry.name) => suite.lookalikes.push(entry.path),
                (None, None) => {}
            }
        }
        for (name, parts) in stored {
            let paths = |wanted: Part| -> Vec<PathBuf> {
                parts.iter().filter(|it| it.0 == wanted).map(|it| it.1.path.clone()).collect()
            };
            let fault = parts.iter().find_map(|(_, entry)| Some((entry, entry.fault?)));
            let mut case = match (fault, &paths(Part::Input)[..]) {
                (Some((entry, fault)), _) => broken(&name, &entry.path, fault),
                (None, [input]) => Case::new(
                    name,
                    Source::Stored { input: input.clone(), answers: paths(Part::Answer) },
                ),
                (None, [_, twin, ..]) => broken(&name, twin, "has a twin in other letter case"),
                (None, []) => {
                    let missing = text::short(&folder.join(format!("{name}.in")));
                    Case::new(name, Source::Broken(format!("there is no {missing}")))
                }
            };
            if let (None, Some(path)) = (fault, paths(Part::Table).first()) {
                let table = read_keys(path).and_then(|keys| table.under(&keys));
                case.table = Some(table.with_context(|| text::short(path))?.into());
            }
            suite.cases.push(case);
        }
        suite.cases.extend(generated);
        Ok(suite)
    }
}

fn read_keys(path: &Path) -> Result<Keys> {
    Ok(toml_edit::de::from_slice(&files::read_text(path)?)?)
}

fn read_recipes(path: &Path) -> Result<Vec<Recipe>> {
    let text = String::from_utf8_lossy(&files::read_text(path)?).replace("\r\n", "\n");
    let mut recipes = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let expected = || {
            format!("{}:{number}: expected SEED SIZE [SHAPE], found {line:?}", text::short(path))
        };
        recipes.extend(Recipe::parse(line).with_context(expected)?);
    }
    Ok(recipes)
}

fn is_lookalike(name: &str) -> bool {
    const WORDS: [&str; 10] = [
        "in",
        "inp",
        "input",
        "out",
        "output",
        "ans",
        "answer",
        "expected",
        "generated",
        "generate",
    ];
    let name = name.to_lowercase();
    let is_aside = ["~", ".bak", ".orig", ".md", ".desc", ".rs", ".py", ".cpp", ".sh"]
        .iter()
        .any(|it| name.ends_with(it));
    let mut words = name.split(|it: char| !it.is_ascii_alphabetic());
    !is_aside && (name.ends_with(".a") || words.any(|word| WORDS.contains(&word)))
}
