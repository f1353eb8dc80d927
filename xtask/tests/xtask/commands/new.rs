//! `xtask new NAME`: which names it takes, how it edits the manifest, and how it opens the editor.

use crate::support::{Running, SUM_MAIN, Scratch, wait_until};

#[test]
fn bad_and_taken_names_change_nothing() {
    let scratch = Scratch::with_sum_problem();
    scratch.write("fixtures/notes/keep.in", "mine");
    scratch.write(SUM_MAIN, "fn main() {} // mine");
    let manifest = scratch.read("Cargo.toml");

    let names =
        ["sum", "SUM", "notes", "../up", "two words", "9lives", "fn", "test", "nul", "", "é"];
    for name in names {
        scratch.run(&["new", name]).exits_with(2).prints(&format!("{name:?}"));
    }
    assert_eq!(scratch.count_entries("crates"), 2, "sum and .gitkeep");
    assert!(scratch.read(SUM_MAIN).ends_with("mine"));
    assert_eq!(scratch.read("Cargo.toml"), manifest);
}

#[test]
#[cfg(unix)]
fn many_at_once_lose_no_member_and_keep_the_manifests_form() {
    use std::fs::Permissions;
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::empty();
    scratch.write("Cargo.toml", "[workspace]\r\nresolver = '2'\r\nmembers = []\r\n");
    // The crates in a folder of the user's are listed one by one.
    scratch.write("crates/notes/today.txt", "");
    std::fs::set_permissions(scratch.path("Cargo.toml"), Permissions::from_mode(0o640)).unwrap();

    let names = ["a", "b", "c", "d", "e", "a"];
    let tools = names.map(|name| Running::start(&mut scratch.command(&["new", name])));
    let statuses = tools.map(|mut tool| tool.status());
    assert_eq!(statuses.iter().filter(|status| status.success()).count(), 5);

    let manifest = scratch.read("Cargo.toml");
    for name in names {
        assert_eq!(manifest.matches(&format!("crates/{name}")).count(), 1, "{manifest}");
    }
    assert_eq!(manifest.matches("\r\n").count(), 3);
    assert_eq!(manifest.lines().count(), 3);
    let permissions = scratch.path("Cargo.toml").metadata().unwrap().permissions();
    assert_eq!(permissions.mode() & 0o777, 0o640);
}

#[test]
#[cfg(unix)]
fn new_opens_the_solver_and_does_not_wait_for_the_editor() {
    let scratch = Scratch::workspace();
    scratch.append("Cargo.toml", "[workspace.metadata.judge]\nopen = ['./editor', '{{file}}']\n");
    // This editor stays open until its own file is removed with the workspace.
    let editor =
        "#!/bin/sh\necho \"$1\" >name; mv name opened\nwhile [ -e editor ]; do sleep 0.1; done\n";
    scratch.write_script("editor", editor);

    scratch.run(&["new", "sum"]).succeeds();
    wait_until(|| scratch.exists("opened"));
    assert!(scratch.read("opened").ends_with("crates/sum/src/main.rs\n"));

    scratch.edit("Cargo.toml", "{{file}}", "{{path}}");
    scratch.run(&["new", "other"]).exits_with(2).prints("{{path}}");
    assert!(!scratch.exists("crates/other"));
}
