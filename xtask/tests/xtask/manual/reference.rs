//! Every key, command and flag must be in the reference.

use xtask_runner::problem::Layer;
use xtask_runner::workspace::Settings;

use super::read_page;
use crate::support::Scratch;

/// These flags are described once, for all commands.
const COMMON_FLAGS: [&str; 2] = ["--manifest-path", "--help"];

/// The keys that a struct is read from. Its `Debug` text is the only list of its fields.
fn keys_of(debug_text: &str) -> Vec<String> {
    let mut keys = Vec::new();
    for line in debug_text.lines() {
        if let Some((field, _)) = line.trim().split_once(':') {
            keys.push(field.replace('_', "-"));
        }
    }
    keys
}

#[test]
fn every_key_has_a_row() {
    let page = read_page("docs/reference/judge-table.md");
    let mut keys = keys_of(&format!("{:#?}", Layer::default()));
    assert!(keys.contains(&"time-limit-ms".to_owned()));
    let settings = keys_of(&format!("{:#?}", Settings::default()));
    keys.extend(settings.into_iter().filter(|key| Settings::has_key(key)));
    assert!(keys.contains(&"template".to_owned()));

    for key in keys {
        assert!(page.contains(&format!("\n| `{key}` |")), "the key {key} has no row");
    }
}

/// The entries under one heading of a help text.
fn entries<'a>(help: &'a str, heading: &str) -> impl Iterator<Item = &'a str> {
    let (_, rest) = help.split_once(heading).unwrap();
    rest.lines().skip(1).take_while(|line| !line.is_empty())
}

#[test]
fn every_command_has_a_section_with_all_its_flags() {
    let page = read_page("docs/reference/commands.md");
    let scratch = Scratch::empty();
    let overview = scratch.run(&["--help"]).succeeds().stdout;
    let mut flag_count = 0;
    for entry in entries(&overview, "Commands:") {
        let command = entry.split_whitespace().next().unwrap();
        if command == "help" {
            continue;
        }
        let heading = format!("\n## {command}\n");
        let (_, rest) = page.split_once(&heading).expect(&heading);
        let section = rest.split("\n## ").next().unwrap();

        let help = scratch.run(&[command, "--help"]).succeeds().stdout;
        for option in entries(&help, "Options:") {
            let flag = option.split_whitespace().find(|word| word.starts_with("--")).unwrap();
            let text = if COMMON_FLAGS.contains(&flag) { &page } else { section };
            let is_there =
                text.contains(&format!("`{flag}`")) || text.contains(&format!("`{flag} "));
            assert!(is_there, "the section on {command} lacks {flag}");
            flag_count += 1;
        }
    }
    assert!(flag_count > 50, "the help has changed its layout");
}
