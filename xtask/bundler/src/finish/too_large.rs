//! Words the refusal of a file that is over the size limit, and says what takes its bytes.

use std::collections::BTreeMap;

use crate::emit::Printed;
use crate::index::{ItemId, ItemKind};
use crate::project::CrateId;
use crate::refine::Context;
use crate::request::Settings;

/// The most rows in a table of sizes.
const MAX_ROWS: usize = 10;

pub fn message(context: &Context, file: &Printed, settings: &Settings) -> String {
    let size = settings.size_of(&file.text);
    let limit = settings.size_limit.unwrap_or(usize::MAX);
    let unit = settings.size_unit();

    let sizes = Sizes::of(context, file);
    let crates = table(sizes.rows_of_crates(context, file));
    let items = table(sizes.rows_of_items(context));
    let advice = advice(context, &sizes, size.saturating_sub(limit)).join("\n");
    format!(
        "{size} {unit} is over the limit of {limit}\n{crates}The largest items:\n{items}{advice}"
    )
}

/// How many bytes of a file each crate and each item takes.
#[derive(Debug, Default)]
struct Sizes {
    by_crate: BTreeMap<CrateId, usize>,
    by_item: BTreeMap<ItemId, usize>,
}

/// Rows are ordered by their bytes first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    bytes: usize,
    name: String,
}

impl Sizes {
    fn of(context: &Context, file: &Printed) -> Self {
        let mut sizes = Self::default();
        for (node, bytes) in file.sizes() {
            let Some(owner) = context.program.owner(context.node(node)) else { continue };
            let item = &context.index[owner];
            *sizes.by_crate.entry(item.krate).or_default() += bytes;
            if !matches!(item.kind, ItemKind::Module | ItemKind::Import) {
                *sizes.by_item.entry(owner).or_default() += bytes;
            }
        }
        sizes
    }

    fn rows_of_crates(&self, context: &Context, file: &Printed) -> Vec<Row> {
        let mut rows = Vec::new();
        for (&id, &bytes) in &self.by_crate {
            rows.push(Row { bytes, name: context.project[id].name.clone() });
        }
        let in_crates: usize = self.by_crate.values().sum();
        rows.push(Row {
            bytes: file.text.len() - in_crates,
            name: "(notices and glue)".to_owned(),
        });
        rows
    }

    fn rows_of_items(&self, context: &Context) -> Vec<Row> {
        self.by_item
            .iter()
            .map(|(&id, &bytes)| Row { bytes, name: context.graph.title(id) })
            .collect()
    }
}

/// The largest rows, from the largest down.
fn table(mut rows: Vec<Row>) -> String {
    rows.sort();
    let largest = rows.iter().rev().take(MAX_ROWS);
    largest.map(|Row { bytes, name }| format!("{bytes:>10}  {name}\n")).collect()
}

/// What the user can do about a file that is over the limit by `excess`.
fn advice(context: &Context, sizes: &Sizes, excess: usize) -> Vec<String> {
    let project = context.project;
    let mut advice = Vec::new();
    for (&id, &bytes) in &sizes.by_crate {
        if project[id].is_fetched() && bytes >= excess {
            let name = &project[id].name;
            advice.push(format!("If the judge has {name}, `bundle --exclude {name}` is enough."));
        }
    }
    for &id in sizes.by_crate.keys() {
        if let Some(reason) = project[id].why_inlined() {
            advice.push(format!("{reason}."));
        }
    }
    advice.push("`bundle --why NAME` shows what keeps an item.".to_owned());
    advice
}
