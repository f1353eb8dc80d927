//! `xtask judges`: lists the judges' profiles, or shows all of one.

use anyhow::Result;
use xtask_support::judges::{self, Judge, SizeUnit};
use xtask_support::text;

const UNKNOWN: &str = "unknown";

/// List the judges that a bundle can be made for
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  cargo xtask judges\n  cargo xtask judges atcoder")]
pub struct Options {
    /// A judge whose profile to show in full [default: list all judges]
    name: Option<String>,
}

pub fn run(options: &Options) -> Result<bool> {
    match &options.name {
        Some(name) => print_profile(&judges::named(name)?),
        None => print_list(judges::all()),
    }
    Ok(true)
}

fn print_list(judges: &[Judge]) {
    print_list_row(["judge", "rustc", "edition", "size limit", "notes"]);
    for judge in judges {
        let size_limit = match judge.size_limit {
            Some(limit) => limit.to_string(),
            None => UNKNOWN.to_owned(),
        };
        print_list_row([
            &judge.name,
            judge.release(),
            &editions(judge),
            &size_limit,
            &notes(judge),
        ]);
    }
}

fn print_list_row([name, rustc, editions, size_limit, notes]: [&str; 5]) {
    let line = format!("{name:16} {rustc:7} {editions:11} {size_limit:>10}  {notes}");
    outln!("{}", line.trim_end());
}

fn notes(judge: &Judge) -> String {
    let mut notes = judge.flags.clone().unwrap_or_default();
    notes.extend(judge.cfg_flags());
    if judge.size_unit == SizeUnit::Characters {
        notes.push("the limit counts characters".to_owned());
    }
    if !judge.crates.is_empty() {
        notes.push(format!("({})", text::count(judge.crates.len(), "crate")));
    }
    notes.join(" ")
}

fn print_profile(judge: &Judge) {
    let system = match judge.system {
        Some(system) => format!("{system:?}"),
        None => UNKNOWN.to_owned(),
    };
    let size_limit = match judge.size_limit {
        Some(limit) => format!("{limit} {}", judge.size_unit),
        None => UNKNOWN.to_owned(),
    };
    let cfgs = if judge.cfgs.is_empty() { "none".to_owned() } else { judge.cfgs.join(", ") };

    print_field("judge", &judge.name);
    print_field("hosts", &judge.hosts.join(", "));
    print_field("system", &system);
    print_field("rustc", judge.release());
    print_field("editions", &editions(judge));
    print_field("size limit", &size_limit);
    print_field("flags", &judge.optimisation().join(" "));
    print_field("cfgs", &cfgs);
    print_field("crates", &judge.crates.len().to_string());

    for installed in &judge.crates {
        let mut line = format!("  {} {}", installed.name, installed.version);
        if !installed.features.is_empty() {
            line += &format!(", with {}", installed.features.join(", "));
        }
        outln!("{line}");
    }
}

fn print_field(key: &str, value: &str) {
    outln!("{key:11} {value}");
}

fn editions(judge: &Judge) -> String {
    let editions: Vec<String> = judge.editions.iter().map(ToString::to_string).collect();
    if editions.is_empty() { UNKNOWN.to_owned() } else { editions.join(", ") }
}
