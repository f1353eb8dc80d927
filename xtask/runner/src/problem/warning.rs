//! Warnings about how a problem is set up. None of them stops it from being judged.

use std::fmt;

#[derive(Clone, Debug)]
pub enum Warning {
    /// Advice. To ignore it can cost the user time, but cannot change a verdict.
    Remark(String),
    /// Something that is not judged, though the user may believe it is. A report gives it a row,
    /// which is never AC.
    NotRun { name: String, reason: String },
    /// Something that an import has left out, and that may change a verdict or a total.
    Unsettled { topic: String, text: String },
}

impl Warning {
    pub fn is_not_run(&self) -> bool {
        matches!(self, Self::NotRun { .. })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Remark(text) => formatter.write_str(text),
            Self::NotRun { name, reason } => write!(formatter, "{name} is not run: {reason}"),
            // This text already tells the user to set a key, which ends the warning.
            Self::Unsettled { topic, text } if text.contains(&format!("; set {topic} ")) => {
                formatter.write_str(text)
            }
            Self::Unsettled { topic, text } => {
                write!(
                    formatter,
                    "{text}; when that is settled, delete unsettled.{topic} from its judge table"
                )
            }
        }
    }
}
