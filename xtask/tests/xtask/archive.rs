//! `xtask archive`, and problems that are deleted by hand.

use std::fs;

use crate::child;
use crate::scratch::{Outcome, Scratch};

fn assert_cargo_works(scratch: &Scratch) {
    let mut cargo = child::command(env!("CARGO"));
    Outcome::of(cargo.current_dir(scratch.path("")).args(["metadata", "--no-deps"])).expect(0, &[]);
}

#[test]
fn a_problem_leaves_and_returns_whole_however_it_is_listed() {
    for list in ["['crates/*']", "['crates/sum']", "['*/*']\nexclude = ['fixtures', 'target']"] {
        let scratch = Scratch::with_problem(&[]);
        fs::remove_file(scratch.path("crates/.gitkeep")).unwrap();
        scratch.write("Cargo.toml", format!("[workspace]\nresolver = '2'\nmembers = {list}\n"));
        scratch.write("crates/sum/.notes", "mine");
        scratch.run(&["archive", "sum"]).expect(0, &["moved sum to archive/sum"]);
        assert!(!scratch.path("crates/sum").exists() && !scratch.path("fixtures/sum").exists());
        assert_cargo_works(&scratch);
        scratch.run(&["archive", "--restore", "product"]).expect(2, &["which has: sum"]);
        scratch.run(&["archive", "--restore", "sum"]).expect(0, &[]);
        assert!(scratch.read("crates/sum/.notes") == "mine" && !scratch.path("archive").exists());
        scratch.run(&["test"]).expect(0, &["AC   sum: 1 case"]).without("warning");
    }
}

#[test]
fn a_namesake_is_never_overwritten() {
    let scratch = Scratch::with_problem(&[]);
    scratch.run(&["archive", "sum"]).expect(0, &[]);
    scratch.run(&["new", "sum"]).expect(0, &[]);
    scratch.run(&["archive", "--restore", "sum"]).expect(2, &["is in the way"]);
    scratch.run(&["archive", "sum"]).expect(0, &["archive/sum-2"]);
    scratch.run(&["archive", "--restore", "sum", "sum-2"]).expect(2, &["is in the way"]);
    scratch.run(&["archive", "--restore", "archive/sum/"]).expect(0, &[]);
    assert_eq!(scratch.read("fixtures/sum/small.out"), "7\n");
}

#[test]
fn either_command_finishes_a_move_that_was_cut_short() {
    let scratch = Scratch::with_problem(&[]);
    let cut_short = || {
        fs::create_dir_all(scratch.path("archive/sum/fixtures")).unwrap();
        fs::rename(scratch.path("fixtures/sum"), scratch.path("archive/sum/fixtures/sum")).unwrap();
    };
    cut_short();
    scratch.run(&["archive", "--restore", "sum"]).expect(0, &[]);
    cut_short();
    scratch.run(&["archive", "sum"]).expect(0, &["to archive/sum\n"]);
    scratch.run(&["archive", "--restore", "sum"]).expect(0, &[]);
    scratch.run(&["test"]).expect(0, &["AC   sum: 1 case"]);
}

#[test]
fn what_others_need_stays() {
    let scratch = Scratch::with_problem(&[]);
    scratch.library("crates/user", "[dependencies]\nsum.path = '../sum'", "");
    scratch.run(&["archive", "sum"]).expect(2, &["user needs"]);
    scratch.write("crates/user/src/main.rs", "fn main() {}");
    scratch.case("user/one", "", "");
    scratch.run(&["archive", "sum", "user"]).expect(0, &[]);
    scratch.run(&["archive", "--restore", "user"]).expect(2, &["nothing was changed", "sum"]);
    scratch.run(&["archive", "--restore", "user", "sum"]).expect(0, &[]);

    for name in ["round1-a", "round2-a"] {
        scratch.run(&["new", name]).expect(0, &[]);
    }
    scratch.run(&["archive", "a"]).expect(2, &["round1-a, round2-a"]);

    scratch.library("crates/round", "[package.metadata.judge]", "");
    for binary in ["x", "y"] {
        scratch.write(&format!("crates/round/src/bin/{binary}.rs"), "fn main() {}");
        scratch.case(&format!("{binary}/one"), "", "");
    }
    scratch.run(&["archive", "x"]).expect(2, &["x, y are one package"]);
    scratch.run(&["archive", "round"]).expect(0, &[]);
    assert!(scratch.path("archive/round/fixtures/y/one.in").exists());
}

#[test]
fn a_deleted_problem_breaks_no_other() {
    let scratch = Scratch::with_problem(&[]);
    let delete = |name| {
        ["crates", "fixtures"].map(|it| fs::remove_dir_all(scratch.path(it).join(name)).unwrap())
    };
    scratch.run(&["new", "old"]).expect(0, &[]);
    delete("old");
    assert_cargo_works(&scratch);

    // Earlier releases listed each problem by name.
    let by_name =
        "[workspace]\r\nresolver = '2'\r\nmembers = ['crates/old', 'crates/sum'] # mine\r\n";
    scratch.write("Cargo.toml", by_name);
    for command in [&["test"][..], &["bundle"], &["new", "next"]] {
        scratch
            .run(command)
            .expect(2, &["crates/old is among the workspace's members", "take it out"]);
        assert_eq!(scratch.read("Cargo.toml"), by_name);
    }

    // As `archive` leaves it if it is killed after its move.
    scratch.library("archive/old/crates/old", "", "");
    scratch.run(&["archive", "--restore", "old"]).expect(0, &["restored"]);
    scratch.run(&["test"]).expect(0, &["AC   sum"]);

    fs::remove_file(scratch.path("crates/sum/Cargo.toml")).unwrap();
    scratch.run(&["new", "next"]).expect(2, &["crates/sum has no Cargo.toml"]);
}
