//! The values that keys of the judge table can have.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// How an output is compared with the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    #[default]
    Tokens,
    Lines,
    Exact,
    /// Like `Tokens`, but a vertical tab separates tokens too.
    Kattis,
    /// Every byte of spacing counts, even the last line end.
    Bytes,
    /// Like `Exact`, but any blank lines may follow the last line.
    Fcmp,
    None,
}

/// How `check`, `interact` and `validate` are called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    /// The `vis` and `tester` of AtCoder's heuristic contests.
    Ahc,
    /// The `Checker` of a test suite of cargo-compete. No judge table can ask for it.
    #[serde(skip_deserializing)]
    Bash,
}

/// Which way an open-ended score is better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Max,
    Min,
}

/// The year of the C++ standard that helpers and solutions are built as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a year such as 17, or a table of years")]
pub enum CppStandard {
    ForAll(u8),
    /// By a helper's role or a solution's path, such as `check` or `ac/main.cpp`.
    ByProgram(BTreeMap<String, u8>),
}

/// A group as the judge table has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: String,
    /// Globs over the names of cases.
    pub cases: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    #[serde(default, skip_serializing_if = "Scoring::is_all")]
    pub scoring: Scoring,
    /// The groups that must get full marks for this one to earn anything.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
}

/// How the results of a group's cases become the group's score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// All of the points if every case gets full marks, and else none.
    #[default]
    All,
    Sum,
    Min,
}

impl Scoring {
    fn is_all(&self) -> bool {
        *self == Self::All
    }
}

impl Protocol {
    /// Whether its helpers give every case a score that has no upper bound.
    pub(super) fn is_open_ended(self) -> bool {
        self == Self::Ahc
    }

    /// Whether its interactor can sit out the later passes.
    pub(super) fn allows_interactive_passes(self) -> bool {
        self == Self::Testlib
    }
}

/// Its name in a judge table.
impl fmt::Display for Protocol {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl Group {
    /// Whether it can earn anything.
    pub(super) fn is_scored(&self) -> bool {
        self.scoring != Scoring::All || self.points.is_some()
    }
}
