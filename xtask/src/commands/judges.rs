//! `xtask judges`: lists the profiles, or shows one whole.

use anyhow::Result;
use xtask_support::judges::{self, Judge, SizeUnit};
use xtask_support::text;

/// List the judges that a bundle can be made for
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo xtask judges\n  cargo xtask judges atcoder")]
pub struct Options {
    /// Show all of this judge's profile
    name: Option<String>,
}

const UNKNOWN: &str = "unknown";

pub fn run(options: &Options) -> Result<bool> {
    match &options.name {
        Some(name) => show(&judges::named(name)?),
        None => list(judges::all()),
    }
    Ok(true)
}

fn editions(judge: &Judge) -> String {
    let editions: Vec<String> = judge.editions.iter().map(ToString::to_string).collect();
    if editions.is_empty() { UNKNOWN.to_owned() } else { editions.join(", ") }
}

fn size_limit(judge: &Judge) -> String {
    judge.size_limit.map_or(UNKNOWN.to_owned(), |bytes| bytes.to_string())
}

fn list(judges: &[Judge]) {
    outln!("{:16} {:7} {:11} {:>10}  notes", "judge", "rustc", "edition", "size limit");
    for judge in judges {
        let mut notes = judge.flags.clone().unwrap_or_default();
        notes.extend(judge.cfg_flags());
        if judge.size_unit == SizeUnit::Characters {
            notes.push("the limit counts characters".to_owned());
        }
        if !judge.crates.is_empty() {
            notes.push(format!("({})", text::count(judge.crates.len(), "crate")));
        }
        let name = &judge.name;
        let rustc = judge.release();
        let (editions, limit, notes) = (editions(judge), size_limit(judge), notes.join(" "));
        outln!("{}", format!("{name:16} {rustc:7} {editions:11} {limit:>10}  {notes}").trim_end());
    }
}

fn show(judge: &Judge) {
    let system = judge.system.map_or(UNKNOWN.to_owned(), |it| format!("{it:?}"));
    let cfgs = if judge.cfgs.is_empty() { "none".to_owned() } else { judge.cfgs.join(", ") };
    for (key, value) in [
        ("judge", judge.name.clone()),
        ("hosts", judge.hosts.join(", ")),
        ("system", system),
        ("rustc", judge.release().to_owned()),
        ("editions", editions(judge)),
        (
            "size limit",
            judge.size_limit.map_or(UNKNOWN.to_owned(), |it| format!("{it} {}", judge.size_unit)),
        ),
        ("flags", judge.optimisation().join(" ")),
        ("cfgs", cfgs),
        ("crates", judge.crates.len().to_string()),
    ] {
        outln!("{key:11} {value}");
    }
    for installed in &judge.crates {
        let features = match installed.features.join(", ") {
            list if list.is_empty() => list,
            list => format!(", with {list}"),
        };
        outln!("  {} {}{features}", installed.name, installed.version);
    }
}
