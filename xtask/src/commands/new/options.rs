//! The flags of `xtask new`.

use std::path::PathBuf;

use xtask_runner::problem::Role;

/// Start a problem: empty, from Competitive Companion, or from a setter's package
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask new two-sum --stress\n  cargo xtask new --listen\n  cargo xtask new --from hello.zip"
)]
pub struct Options {
    /// The crate's name, or a problem to add helpers to [default: from what is imported]
    #[arg(required_unless_present_any = ["from", "listen"])]
    pub(super) name: Option<String>,
    /// Add a generator and a reference (a brute force) for you to edit
    #[arg(long)]
    pub(super) stress: bool,
    /// Add a checker for you to edit
    #[arg(long)]
    pub(super) checker: bool,
    /// Add an interactor for you to edit
    #[arg(long)]
    pub(super) interactive: bool,
    /// Import Competitive Companion's JSON, or a folder or a zip: samples, a Kattis or Polygon package, a Library
    /// Checker problem, or a heuristic contest's tools
    #[arg(long, value_name = "PATH", conflicts_with = "listen")]
    pub(super) from: Option<PathBuf>,
    /// Let the package's own code run, to make the test cases that it does not store
    #[arg(long, requires = "from")]
    pub(super) generate: bool,
    /// Import one problem or one contest from the browser extension Competitive Companion, then stop
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "10045")]
    pub(super) listen: Option<u16>,
    /// Keep listening until you press Ctrl-C
    #[arg(long, requires = "listen")]
    pub(super) keep: bool,
}

impl Options {
    /// Whether the flags ask for helpers, and for nothing to be imported.
    pub(super) fn wants_only_helpers(&self) -> bool {
        let imports = self.from.is_some() || self.listen.is_some();
        let wants_helpers = self.stress || self.checker || self.interactive;
        wants_helpers && !imports
    }

    /// The helpers that the flags ask for. An interactor takes the place of a reference.
    pub(super) fn roles(&self, is_interactive: bool) -> Vec<Role> {
        let mut roles = Vec::new();
        if self.stress {
            roles.push(Role::Generate);
            if !is_interactive {
                roles.push(Role::Reference);
            }
        }
        if self.checker {
            roles.push(Role::Check);
        }
        if self.interactive {
            roles.push(Role::Interact);
        }
        roles
    }
}
