//! `xtask list`: the workspace's problems, by contest.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use console::{Alignment, measure_text_width, pad_str, style};
use xtask_runner::problem::contest::Current;
use xtask_runner::problem::{Catalog, Listing};
use xtask_runner::workspace::Workspace;
use xtask_support::text;

/// A title is cut so that its row fits this many columns.
const COLUMNS: usize = 80;
const NARROWEST_TITLE: usize = 12;

/// Show the problems by contest, with their letters, titles and numbers of cases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask list 2102")]
pub struct Options {
    /// A contest's id or folder [default: all]
    contest: Option<String>,
}

struct Row {
    letter: String,
    name: String,
    cases: String,
    title: String,
}

impl Row {
    fn of(listing: &Listing) -> Self {
        let suite = listing.load().and_then(|problem| problem.suite());
        let title = listing.package.description.as_deref().filter(|_| listing.is_main());
        Self {
            letter: listing.letter().unwrap_or_default(),
            name: listing.name().to_owned(),
            cases: suite
                .map_or("faulty".to_owned(), |suite| text::count(suite.cases.len(), "case")),
            title: text::printable(title.unwrap_or_default().as_bytes()),
        }
    }
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let catalog = Catalog::of(workspace);
    let problems = match &options.contest {
        None => catalog.problems(),
        Some(word) => catalog.problems_of_contest(word).with_context(|| {
            format!("no contest is named {word:?}; `xtask list` shows those that there are")
        })?,
    };
    ensure!(!problems.is_empty() || options.contest.is_none(), "that contest has no problem");
    if problems.is_empty() {
        outln!("the workspace has no problem; see `xtask new`");
    }
    let mut contests: BTreeMap<Option<String>, Vec<Row>> = BTreeMap::new();
    for listing in problems {
        contests.entry(listing.contest()).or_default().push(Row::of(listing));
    }
    let current = match catalog.current_contest() {
        Current::Contest(id) => Some(id),
        _ => None,
    };
    // The current contest comes last, where it stays in view. Numbers go by their size.
    let mut contests = Vec::from_iter(contests);
    contests.sort_by_key(|(id, _)| {
        (id.is_some() && *id == current, id.as_ref().map(|id| id.parse::<u64>().ok()))
    });
    for (id, rows) in contests {
        let heading = match &id {
            None => "no contest".to_owned(),
            Some(id) if Some(id) == current.as_ref() => format!("contest {id} (current)"),
            Some(id) => format!("contest {id}"),
        };
        outln!("{}", style(text::printable(heading.as_bytes())).bold());
        print_rows(rows);
    }
    Ok(true)
}

fn print_rows(mut rows: Vec<Row>) {
    rows.sort_by(|one, other| one.letter.cmp(&other.letter));
    let width = |cell: fn(&Row) -> &String| {
        rows.iter().map(|row| measure_text_width(cell(row))).max().unwrap_or(0)
    };
    let letter_width = width(|row| &row.letter);
    let name_width = width(|row| &row.name);
    let cases_width = width(|row| &row.cases);
    for Row { letter, name, cases, title } in &rows {
        let start = format!("  {letter:letter_width$}  {name:name_width$}  {cases:cases_width$}  ");
        let room = COLUMNS.saturating_sub(start.len()).max(NARROWEST_TITLE);
        outln!(
            "{}",
            format!("{start}{}", pad_str(title, room, Alignment::Left, Some("…"))).trim_end()
        );
    }
}
