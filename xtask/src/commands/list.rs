//! `xtask list`: the workspace's problems, by contest.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use console::{Alignment, measure_text_width, pad_str, style};
use xtask_runner::problem::contest::Current;
use xtask_runner::problem::{Catalog, Listing};
use xtask_runner::workspace::Workspace;
use xtask_support::text;

/// A title is cut so that its row fits this many columns.
const MAX_ROW_COLUMNS: usize = 80;
/// A title gets this many columns even if its row becomes too wide.
const MIN_TITLE_COLUMNS: usize = 12;

/// Show the problems by contest, with their letters, titles and numbers of test cases
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask list 2102")]
pub struct Options {
    /// A contest's id or folder [default: all]
    contest: Option<String>,
}

#[derive(Debug)]
struct Row {
    letter: String,
    name: String,
    cases: String,
    title: String,
}

impl Row {
    fn of(listing: &Listing) -> Self {
        let cases = match listing.load().and_then(|problem| problem.suite()) {
            Ok(suite) => text::count(suite.cases.len(), "case"),
            Err(_) => "faulty".to_owned(),
        };
        // A package's description is the title of its main problem only.
        let title = match &listing.package.description {
            Some(description) if listing.is_main() => text::printable(description.as_bytes()),
            _ => String::new(),
        };
        Self {
            letter: listing.letter().unwrap_or_default(),
            name: listing.name().to_owned(),
            cases,
            title,
        }
    }
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let catalog = Catalog::of(workspace);
    let problems = match &options.contest {
        None => catalog.problems(),
        Some(word) => catalog.problems_of_contest(word).with_context(|| {
            catalog.advice_on_archived_contest(word).unwrap_or_else(|| {
                format!("no contest is named {word:?}; `xtask list` shows those that there are")
            })
        })?,
    };
    if problems.is_empty() {
        ensure!(options.contest.is_none(), "that contest has no problem");
        outln!("the workspace has no problem; see `xtask new`");
    }

    let mut rows_by_contest: BTreeMap<Option<String>, Vec<Row>> = BTreeMap::new();
    for listing in problems {
        rows_by_contest.entry(listing.contest()).or_default().push(Row::of(listing));
    }
    let current = match catalog.current_contest() {
        Current::Contest(id) => Some(id),
        _ => None,
    };

    // The current contest comes last, where it stays in view. Numeric ids are sorted as numbers.
    let mut contests: Vec<_> = rows_by_contest.into_iter().collect();
    contests.sort_by_key(|(id, _)| {
        let is_current = id.is_some() && *id == current;
        let number = id.as_ref().and_then(|id| id.parse::<u64>().ok());
        (is_current, number)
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
    rows.sort_by(|left, right| left.letter.cmp(&right.letter));
    let letter_width = column_width(&rows, |row| &row.letter);
    let name_width = column_width(&rows, |row| &row.name);
    let cases_width = column_width(&rows, |row| &row.cases);

    for Row { letter, name, cases, title } in &rows {
        let start = format!("  {letter:letter_width$}  {name:name_width$}  {cases:cases_width$}  ");
        let title_width = MAX_ROW_COLUMNS.saturating_sub(start.len()).max(MIN_TITLE_COLUMNS);
        let title = pad_str(title, title_width, Alignment::Left, Some("…"));
        let line = format!("{start}{title}");
        outln!("{}", line.trim_end());
    }
}

fn column_width(rows: &[Row], cell: fn(&Row) -> &str) -> usize {
    rows.iter().map(|row| measure_text_width(cell(row))).max().unwrap_or(0)
}
