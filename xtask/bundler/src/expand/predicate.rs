//! The conditions of `cfg`, which are simplified as they are built.

use std::{fmt, ops};

use cargo_metadata::cargo_platform::CfgExpr;

#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    /// It has this value on every machine.
    Known(bool),
    /// An option as rustc prints it, such as `target_os="linux"`.
    Option(String),
    /// The targets for which Cargo builds a dependency, and whether this machine is one.
    Platform(Box<Self>, bool),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Predicate {
    pub const TRUE: Self = Self::Known(true);
    pub const FALSE: Self = Self::Known(false);

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::combine(parts, Self::TRUE, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::combine(parts, Self::FALSE, Self::Any)
    }

    /// A part that is `neutral` changes nothing, and one that is its opposite decides the whole.
    fn combine(
        parts: impl IntoIterator<Item = Self>,
        neutral: Self,
        join: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().filter(|part| *part != neutral).collect();
        parts.dedup();

        let decisive = !neutral.clone();
        if parts.contains(&decisive) {
            return decisive;
        }
        match parts.len() {
            0 => neutral,
            1 => parts.remove(0),
            _ => join(parts),
        }
    }

    /// Whether it has the same value on every machine.
    pub fn is_known(&self) -> bool {
        matches!(self, Self::Known(_))
    }

    /// Whether it is true if `is_set` says which options are set. A `Platform` ignores `is_set`, and keeps
    /// the value that it has on this machine.
    pub fn holds(&self, is_set: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Known(value) | Self::Platform(_, value) => *value,
            Self::Option(option) => is_set(option),
            Self::Not(inner) => !inner.holds(is_set),
            Self::All(parts) => parts.iter().all(|part| part.holds(is_set)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(is_set)),
        }
    }

    /// Whether it has any option for which `is_wanted` is true.
    pub fn asks_about(&self, is_wanted: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Known(_) => false,
            Self::Option(option) => is_wanted(option),
            Self::Platform(inner, _) | Self::Not(inner) => inner.asks_about(is_wanted),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().any(|part| part.asks_about(is_wanted))
            }
        }
    }

    /// Makes the conditions mutually exclusive, as in a chain of `else if`: each result holds if
    /// its own condition does and no earlier one does.
    pub fn first_of(conditions: Vec<Self>) -> Vec<Self> {
        let mut exclusive = Vec::new();
        for (index, condition) in conditions.iter().enumerate() {
            let earlier = Self::any(conditions[..index].to_vec());
            exclusive.push(Self::all([!earlier, condition.clone()]));
        }
        exclusive
    }
}

impl From<&CfgExpr> for Predicate {
    fn from(expression: &CfgExpr) -> Self {
        match expression {
            CfgExpr::Not(inner) => !Self::from(inner.as_ref()),
            CfgExpr::All(parts) => Self::all(parts.iter().map(Self::from)),
            CfgExpr::Any(parts) => Self::any(parts.iter().map(Self::from)),
            CfgExpr::Value(option) => Self::Option(option.to_string().replacen(" = ", "=", 1)),
            CfgExpr::True => Self::TRUE,
            CfgExpr::False => Self::FALSE,
        }
    }
}

impl ops::Not for Predicate {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

/// Prints what goes between the parentheses of `cfg(…)`.
impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // Old compilers reject `cfg(true)` and `cfg(false)`, but take these equivalents.
            Self::Known(true) => f.write_str("all()"),
            Self::Known(false) => f.write_str("any()"),
            Self::Option(text) => f.write_str(text),
            Self::Platform(targets, _) => targets.fmt(f),
            Self::Not(inner) => write!(f, "not({inner})"),
            Self::All(parts) => write!(f, "all({})", comma_separated(parts)),
            Self::Any(parts) => write!(f, "any({})", comma_separated(parts)),
        }
    }
}

fn comma_separated(parts: &[Predicate]) -> String {
    let texts: Vec<String> = parts.iter().map(Predicate::to_string).collect();
    texts.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn option(name: &str) -> Predicate {
        Predicate::Option(name.to_owned())
    }

    #[test]
    fn known_parts_are_simplified_away() {
        assert_eq!(Predicate::all([Predicate::TRUE, option("unix")]), option("unix"));
        assert_eq!(Predicate::all([Predicate::FALSE, option("unix")]), Predicate::FALSE);
        assert_eq!(Predicate::any([Predicate::TRUE, option("unix")]), Predicate::TRUE);
        assert_eq!(Predicate::any([]), Predicate::FALSE);
    }

    #[test]
    fn a_later_condition_excludes_the_earlier_ones() {
        let conditions = Predicate::first_of(vec![option("a"), option("b"), Predicate::TRUE]);
        let texts: Vec<String> = conditions.iter().map(Predicate::to_string).collect();
        assert_eq!(texts, ["a", "all(not(a), b)", "not(any(a, b))"]);
    }
}
