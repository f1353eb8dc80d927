//! What is amiss with a problem, short of an error.

use std::fmt;

#[derive(Clone, Debug)]
pub enum Warning {
    /// It can cost the user time, and nothing else.
    Remark(String),
    /// Something that the user may believe to be judged. A report gives it a row, and never AC.
    NotRun { name: String, reason: String },
    /// What an import has left out, and what may change a verdict or a total.
    Unsettled { topic: String, text: String },
}

impl Warning {
    pub fn is_not_run(&self) -> bool {
        matches!(self, Self::NotRun { .. })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Remark(text) => f.write_str(text),
            Self::NotRun { name, reason } => write!(f, "{name} is not run: {reason}"),
            // To set the key is to settle it.
            Self::Unsettled { topic, text } if text.contains(&format!("; set {topic} ")) => {
                f.write_str(text)
            }
            Self::Unsettled { topic, text } => {
                write!(
                    f,
                    "{text}; when that is settled, delete unsettled.{topic} from its judge table"
                )
            }
        }
    }
}
