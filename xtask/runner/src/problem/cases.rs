//! A case: where its input and its answer come from, and what is expected of a solver on it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use xtask_support::text;

use super::max_score::MaxScore;
use super::table::JudgeTable;

/// How the names of the cases that `stress` saves begin.
pub const STRESS_PREFIX: &str = "stress-";

#[derive(Clone, Debug)]
pub struct Case {
    /// The path from the fixtures folder, without its extension.
    pub name: String,
    pub scope: Scope,
    pub source: Source,
    /// The problem's table, overridden by this case's own keys, if it has any.
    pub table: Option<Box<JudgeTable>>,
    /// Whether `stress` has saved it, with the answer of the reference as that was then.
    pub is_from_stress: bool,
    /// The highest maximum score that any of its groups gives it.
    pub(super) max_score_in_groups: MaxScore,
}

/// What is expected of a solver on a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// A judge could pose it, so a submission has to pass it.
    Judged,
    /// Valid input that the judge would not pose.
    Beyond,
    /// Input that the solver must refuse.
    Refused,
    /// The program tests itself, and passes by exiting with 0.
    SelfTest,
}

/// Where the input and the answer of a case come from.
#[derive(Clone, Debug)]
pub enum Source {
    Stored {
        input: PathBuf,
        answers: Vec<PathBuf>,
    },
    Inline {
        input: String,
        answer: Option<String>,
    },
    Generated(Recipe),
    /// Something that looks like a case, and why it cannot be run.
    Broken(String),
}

/// The arguments of a generator.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub seed: u64,
    pub size: u64,
    pub shape: Option<String>,
}

impl Recipe {
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = vec![self.seed.to_string(), self.size.to_string()];
        if let Some(shape) = &self.shape {
            arguments.push(shape.clone());
        }
        arguments
    }

    /// Reads `SEED SIZE [SHAPE]`. Returns `None` for a line that is blank or only a comment.
    pub(super) fn parse(line: &str) -> Result<Option<Self>> {
        let words: Vec<&str> =
            line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        let (seed, size, shape) = match words[..] {
            [] => return Ok(None),
            [seed, size] => (seed, size, None),
            [seed, size, shape] => (seed, size, Some(shape.to_owned())),
            _ => bail!("that is {}", text::count(words.len(), "word")),
        };
        Ok(Some(Self { seed: seed.parse()?, size: size.parse()?, shape }))
    }
}

impl Case {
    /// The first folder in its name gives the case its scope.
    pub fn new(name: String, source: Source) -> Self {
        let scope = match name.split_once('/') {
            Some(("beyond", _)) => Scope::Beyond,
            Some(("refused", _)) => Scope::Refused,
            _ => Scope::Judged,
        };
        Self {
            name,
            scope,
            source,
            table: None,
            is_from_stress: false,
            max_score_in_groups: MaxScore::Nothing,
        }
    }

    /// The most that it can score. Its own `points` override the share that a group gives it.
    /// `table` is that of its problem.
    pub fn max_score(&self, table: &JudgeTable) -> MaxScore {
        match MaxScore::alone(self.table.as_deref().unwrap_or(table)) {
            MaxScore::Nothing => self.max_score_in_groups,
            own => own,
        }
    }

    pub fn generated(recipe: Recipe) -> Self {
        Self::listed("", recipe)
    }

    /// A case from the `generated.txt` in `folder`, which is empty or ends with `/`.
    pub(super) fn listed(folder: &str, recipe: Recipe) -> Self {
        let name = format!("{folder}generated/{}", recipe.arguments().join("-"));
        Self::new(name, Source::Generated(recipe))
    }

    /// Whether it is written down, but without its answer.
    pub fn lacks_answer(&self) -> bool {
        match &self.source {
            Source::Stored { answers, .. } => answers.is_empty() && self.scope != Scope::Refused,
            Source::Inline { answer, .. } => answer.is_none(),
            Source::Generated(_) | Source::Broken(_) => false,
        }
    }

    /// Any file as an input. If it is a `.in`, its answer may lie beside it.
    pub fn of_file(path: &Path) -> Self {
        let mut answers = Vec::new();
        if path.extension() == Some("in".as_ref()) {
            answers = vec![path.with_extension("out"), path.with_extension("ans")];
            answers.retain(|answer| answer.is_file());
        }
        let source = Source::Stored { input: path.to_owned(), answers };
        let name = text::display_path(path);
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_from_stress = file_name.starts_with(STRESS_PREFIX);
        Self { scope: Scope::Judged, is_from_stress, ..Self::new(name, source) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recipe_gives_its_case_a_name_and_a_scope() {
        let recipe = Recipe::parse(" 7 100 path # the worst case").unwrap().unwrap();
        let case = Case::listed("beyond/", recipe);
        assert_eq!(case.name, "beyond/generated/7-100-path");
        assert_eq!(case.scope, Scope::Beyond);
    }

    #[test]
    fn a_recipe_has_two_numbers_and_at_most_one_shape() {
        assert!(Recipe::parse("# 1 2").unwrap().is_none());
        for line in ["1", "1 x", "-1 2", "1 2 path star"] {
            assert!(Recipe::parse(line).is_err(), "{line}");
        }
    }
}
