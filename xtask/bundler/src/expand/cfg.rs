//! Conditional compilation: what the bundler settles, and what the judge's machine decides.

use std::collections::BTreeMap;
use std::fmt;

use cargo_metadata::cargo_platform::CfgExpr;

use crate::project::{CrateId, Project};
use crate::syntax::*;

/// Whether the machine or the flags of a build decide the option.
fn is_for_judge(name: &str) -> bool {
    name.starts_with("target_") || ["debug_assertions", "unix", "windows", "panic"].contains(&name)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    Known(bool),
    /// As rustc prints it, such as `target_os="linux"`.
    Option(String),
    /// The targets for which Cargo builds a dependency, and whether this machine is one.
    Platform(Box<Self>, bool),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// Reads the predicates of one crate.
pub struct Settler<'a> {
    pub project: &'a Project,
    pub krate: CrateId,
    pub edits: &'a mut Edits,
    pub asked: &'a mut BTreeMap<String, Origin>,
}

impl Settler<'_> {
    /// Reads a predicate. Each option that does not depend on the judge, such as a feature, is also
    /// replaced in the text by its value, and what is around it is simplified.
    pub fn settle(&mut self, leaves: &[Node]) -> Predicate {
        let Some(first) = leaves.first().map(|leaf| leaf.first()) else {
            return Predicate::Known(false);
        };
        let name = first.name();
        if let [_, open, inside @ .., _] = leaves
            && open.kind() == L_PAREN
        {
            let parts = split_at_commas(inside, |leaf| *leaf.first());
            let parts = parts.into_iter().map(|part| self.settle(part));
            let whole = match name {
                "any" => Predicate::any(parts),
                "not" => !Predicate::all(parts),
                _ => Predicate::all(parts),
            };
            // A macro might match the simpler form by another rule, so what it is given stays as it is.
            if !open.is_expanded() && leaves.iter().any(|it| self.edits.changes(it.id)) {
                self.edits.replace(leaves, whole.to_string());
            }
            return whole;
        }
        let value = leaves.get(2).and_then(|leaf| string_value(leaf.first().text));
        let option = value.map_or(name.to_owned(), |value| format!("{name}={value:?}"));
        self.asked.entry(option.clone()).or_insert(first.origin);
        if is_for_judge(name) || self.project.switches.contains(&option) {
            return Predicate::Option(option);
        }
        let settled =
            Predicate::Known(name == "true" || self.project[self.krate].cfgs.contains(&option));
        self.edits.replace(leaves, settled.to_string());
        settled
    }
}

impl Predicate {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::combine(parts, true, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::combine(parts, false, Self::Any)
    }

    fn combine(
        parts: impl IntoIterator<Item = Self>,
        neutral: bool,
        join: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut parts: Vec<Self> =
            parts.into_iter().filter(|it| *it != Self::Known(neutral)).collect();
        parts.dedup();
        match parts.len() {
            0 => Self::Known(neutral),
            _ if parts.contains(&Self::Known(!neutral)) => Self::Known(!neutral),
            1 => parts.remove(0),
            _ => join(parts),
        }
    }

    /// Whether it is true on a machine that has exactly the options for which `is_set` is.
    pub fn holds(&self, is_set: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Known(value) | Self::Platform(_, value) => *value,
            Self::Option(option) => is_set(option),
            Self::Not(inner) => !inner.holds(is_set),
            Self::All(parts) => parts.iter().all(|part| part.holds(is_set)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(is_set)),
        }
    }

    /// Whether it has any option that `is_meant`.
    pub fn asks_about(&self, is_meant: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Known(_) => false,
            Self::Option(option) => is_meant(option),
            Self::Platform(inner, _) | Self::Not(inner) => inner.asks_about(is_meant),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().any(|part| part.asks_about(is_meant))
            }
        }
    }

    /// Makes the conditions mutually exclusive, as in a chain of `else if`: each result holds if
    /// its own condition does and no earlier one does.
    pub fn first_of(choices: Vec<Self>) -> Vec<Self> {
        let first =
            |at: usize| Self::all([!Self::any(choices[..at].to_vec()), choices[at].clone()]);
        (0..choices.len()).map(first).collect()
    }
}

impl From<&CfgExpr> for Predicate {
    fn from(expression: &CfgExpr) -> Self {
        match expression {
            CfgExpr::Not(inner) => !Self::from(&**inner),
            CfgExpr::All(parts) => Self::all(parts.iter().map(Self::from)),
            CfgExpr::Any(parts) => Self::any(parts.iter().map(Self::from)),
            CfgExpr::Value(option) => Self::Option(option.to_string().replacen(" = ", "=", 1)),
            CfgExpr::True => Self::Known(true),
            CfgExpr::False => Self::Known(false),
        }
    }
}

impl std::ops::Not for Predicate {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list =
            |parts: &[Self]| parts.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        match self {
            // Old compilers reject `cfg(true)` and `cfg(false)`, but take these equivalents.
            Self::Known(true) => f.write_str("all()"),
            Self::Known(false) => f.write_str("any()"),
            Self::Option(text) => f.write_str(text),
            Self::Platform(targets, _) => targets.fmt(f),
            Self::Not(inner) => write!(f, "not({inner})"),
            Self::All(parts) => write!(f, "all({})", list(parts)),
            Self::Any(parts) => write!(f, "any({})", list(parts)),
        }
    }
}
