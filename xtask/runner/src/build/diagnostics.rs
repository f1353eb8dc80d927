//! Picks what to show of rustc's errors and warnings.

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CompilerMessage};
use console::Style;
use xtask_support::text;

const MOST_BRIEF_WARNINGS: usize = 3;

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
    let is_warning = |message: &CompilerMessage| message.message.level == DiagnosticLevel::Warning;
    if !messages.iter().all(is_warning) {
        messages.retain(|message| !is_warning(message));
        return in_full(messages);
    }
    messages.retain(|message| {
        let is_its = |artifact: &&Artifact| {
            artifact.package_id == message.package_id && artifact.target == message.target
        };
        !message.message.spans.is_empty()
            && artifacts.iter().filter(is_its).any(|artifact| !artifact.fresh)
    });
    let shown = messages.iter().take(MOST_BRIEF_WARNINGS);
    let mut lines: Vec<String> = shown.map(|message| one_line(&message.message, label)).collect();
    if messages.len() > MOST_BRIEF_WARNINGS {
        lines.push(format!(
            "and {}",
            text::count(messages.len() - MOST_BRIEF_WARNINGS, "more warning")
        ));
    }
    lines
}

fn one_line(warning: &Diagnostic, label: &Style) -> String {
    let span = warning.spans.iter().find(|span| span.is_primary);
    let place = span.map(|span| format!("{}:{}: ", span.file_name, span.line_start));
    format!("{}: {}{}", label.apply_to("warning"), place.unwrap_or_default(), warning.message)
}
