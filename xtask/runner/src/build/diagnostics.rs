//! Picks what to show of rustc's errors and warnings.

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CompilerMessage};
use console::Style;
use xtask_support::text;

const MAX_BRIEF_WARNINGS: usize = 3;

pub fn in_full(messages: Vec<CompilerMessage>) -> Vec<String> {
    messages.into_iter().filter_map(|message| message.message.rendered).collect()
}

/// For a screen that must have room for the first failure: the errors alone, or else a line for each
/// of the first warnings. Cargo repeats the warnings of what it has not rebuilt, and those are left out.
pub fn in_brief(
    mut messages: Vec<CompilerMessage>,
    artifacts: &[Artifact],
    label: &Style,
) -> Vec<String> {
    if !messages.iter().all(is_warning) {
        messages.retain(|message| !is_warning(message));
        return in_full(messages);
    }

    messages.retain(|message| !message.message.spans.is_empty() && was_rebuilt(message, artifacts));
    let shown = messages.iter().take(MAX_BRIEF_WARNINGS);
    let mut lines: Vec<String> = shown.map(|message| one_line(&message.message, label)).collect();
    if messages.len() > MAX_BRIEF_WARNINGS {
        let hidden = messages.len() - MAX_BRIEF_WARNINGS;
        lines.push(format!("and {}", text::count(hidden, "more warning")));
    }
    lines
}

fn is_warning(message: &CompilerMessage) -> bool {
    message.message.level == DiagnosticLevel::Warning
}

/// Whether the target that `message` is about was compiled in this run.
fn was_rebuilt(message: &CompilerMessage, artifacts: &[Artifact]) -> bool {
    artifacts.iter().any(|artifact| {
        artifact.package_id == message.package_id
            && artifact.target == message.target
            && !artifact.fresh
    })
}

fn one_line(warning: &Diagnostic, label: &Style) -> String {
    let location = match warning.spans.iter().find(|span| span.is_primary) {
        Some(span) => format!("{}:{}: ", span.file_name, span.line_start),
        None => String::new(),
    };
    format!("{}: {location}{}", label.apply_to("warning"), warning.message)
}
