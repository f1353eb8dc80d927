//! The error for a bundle that does not compile, and whether the bundler is to blame for it.

use std::fmt;

use xtask_support::judges::Edition;

use super::decisions::Decisions;
use super::prober::Prober;
use crate::editions;
use crate::emit::Printed;
use crate::oracle::Diagnostic;
use crate::syntax::NodeId;

/// The last line of a refusal that the comparison has caused.
pub const NO_COMPARE_HINT: &str =
    "If you must have a file now, `--no-compare` writes it without the comparison.";

/// The most places that a refusal lists.
pub const MAX_LISTED_PLACES: usize = 4;

/// The errors of a bundle that nothing has mended.
#[derive(Debug)]
pub struct Fault {
    pub heading: String,
    messages: Vec<String>,
    /// The nodes with the errors, if the bundler is to blame. It is not if the program's own crates
    /// would have the errors too, in the bundle's edition.
    pub suspects: Option<Vec<NodeId>>,
}

impl Fault {
    /// `errors` are those of the text `printed`.
    pub fn new<'d>(
        prober: &Prober,
        decisions: &Decisions,
        errors: impl Iterator<Item = &'d Diagnostic>,
        printed: &Printed,
    ) -> Self {
        let program = prober.context.program;
        let mut is_bundlers_fault = !prober.original.fails_under_switches();
        let mut messages = Vec::new();
        let mut nodes = Vec::new();

        for error in errors {
            let mut message = match &error.detail {
                Some(detail) => format!("{}: {detail}", error.message),
                None => error.message.clone(),
            };

            if let Some(node) = printed.node_of(error, program) {
                message = program.point_at(node, &message);
                let written_in = node.first_token().edition;
                if let Some(cause) = editions::explain(&error.code, written_in, decisions.edition) {
                    message += &format!("\n{cause}");
                    is_bundlers_fault = false;
                }
                if asks_for_newer_edition(error, written_in, decisions.edition) {
                    is_bundlers_fault = false;
                }
                nodes.push(node.id);
                nodes.extend(printed.nodes_in(error.places[0].clone()));
            }

            if messages.len() < MAX_LISTED_PLACES && !messages.contains(&message) {
                messages.push(message);
            }
        }

        Self {
            heading: format!("the bundle does not compile as edition {}", decisions.edition),
            messages,
            suspects: if is_bundlers_fault { Some(nodes) } else { None },
        }
    }
}

/// rustc gives no code to most errors about syntax that the edition lacks, but it names the year.
fn asks_for_newer_edition(error: &Diagnostic, written_in: Edition, bundle: Edition) -> bool {
    written_in > bundle && error.message.contains(&written_in.to_string())
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:\n{}", self.heading, self.messages.join("\n"))?;
        if self.suspects.is_some() {
            write!(formatter, "\nThis is a fault of the bundler, and not of your code.")?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}
