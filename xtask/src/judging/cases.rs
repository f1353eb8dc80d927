//! A problem's cases: the files under its fixtures folder, and the lines of `generated.txt`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::compare;
use crate::{output, text};

pub struct Case {
    /// The path from the fixtures folder, without its extension.
    pub name: String,
    pub source: Source,
}

pub enum Source {
    /// The `.in` file, which may be the one that an answer lacks.
    File(PathBuf),
    Generated(Recipe),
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
}

impl Case {
    pub fn generated(recipe: Recipe) -> Self {
        Self {
            name: format!("generated/{}", recipe.arguments().join("-")),
            source: Source::Generated(recipe),
        }
    }

    pub fn must_be_refused(&self) -> bool {
        self.name.starts_with("refused/")
    }

    /// Whether a judge could pose it.
    pub fn binds_submission(&self) -> bool {
        !self.must_be_refused() && !self.name.starts_with("beyond/")
    }
}

/// Files by name, then generated cases in their order. A missing folder has none.
pub fn find(fixtures: &Path) -> Result<Vec<Case>> {
    let stored = files_named(fixtures, &["in", "out", "ans"])?;
    let case = |(name, path): (String, PathBuf)| Case {
        name,
        source: Source::File(path.with_extension("in")),
    };
    let mut cases: Vec<Case> = stored.into_iter().map(case).collect();
    cases.dedup_by(|a, b| a.name == b.name);

    let list = fixtures.join("generated.txt");
    if list.exists() {
        let text = compare::decode(output::read_file(&list)?);
        for (index, line) in String::from_utf8_lossy(&text).lines().enumerate() {
            let recipe = parse_recipe(line).with_context(|| {
                format!(
                    "{}:{}: expected SEED SIZE [SHAPE], found {line:?}",
                    text::short(&list),
                    index + 1
                )
            })?;
            cases.extend(recipe.map(Case::generated));
        }
    }
    Ok(cases)
}

fn parse_recipe(line: &str) -> Result<Option<Recipe>> {
    let words: Vec<&str> =
        line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
    match words[..] {
        [] => Ok(None),
        [seed, size] | [seed, size, _] => {
            let shape = words.get(2).map(|&shape| shape.to_owned());
            Ok(Some(Recipe { seed: seed.parse()?, size: size.parse()?, shape }))
        }
        _ => bail!("that is {}", text::count(words.len(), "word")),
    }
}

/// The visible files below `folder` that have one of `extensions`, sorted, each with its name.
pub fn files_named(folder: &Path, extensions: &[&str]) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    if !folder.exists() {
        return Ok(files);
    }
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", text::short(folder)))?
    {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.starts_with('.') {
            continue;
        } else if path.is_dir() {
            let below = files_named(&path, extensions)?.into_iter();
            files.extend(below.map(|(inner, path)| (format!("{name}/{inner}"), path)));
        } else if let Some((stem, extension)) = name.rsplit_once('.')
            && extensions.contains(&extension.to_lowercase().as_str())
        {
            files.push((stem.to_owned(), path));
        }
    }
    files.sort();
    Ok(files)
}
