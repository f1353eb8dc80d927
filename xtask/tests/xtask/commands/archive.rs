//! `xtask archive`, and problems that are deleted by hand.

use std::fs;

use crate::support::{Outcome, SUM_MANIFEST, Scratch};

#[track_caller]
fn assert_cargo_works(scratch: &Scratch) {
    Outcome::of(&mut scratch.cargo(&["metadata", "--no-deps"])).succeeds();
}

#[test]
#[ignore = "slow: builds and judges many times"]
fn a_problem_leaves_and_returns_whole_however_it_is_listed() {
    for members in ["['crates/*']", "['crates/sum']", "['*/*']\nexclude = ['fixtures', 'target']"] {
        let scratch = Scratch::with_sum_problem();
        scratch.remove_file("crates/.gitkeep");
        scratch.write("Cargo.toml", format!("[workspace]\nresolver = '2'\nmembers = {members}\n"));
        scratch.write("crates/sum/.notes", "mine");

        scratch.run(&["archive", "sum"]).succeeds().prints("moved sum to archive/sum");
        assert!(!scratch.exists("crates/sum"));
        assert!(!scratch.exists("fixtures/sum"));
        assert_cargo_works(&scratch);

        scratch.run(&["archive", "--restore", "product"]).exits_with(2).prints("which has: sum");
        scratch.run(&["archive", "--restore", "sum"]).succeeds();
        assert_eq!(scratch.read("crates/sum/.notes"), "mine");
        assert!(!scratch.exists("archive"));
        scratch.run(&["test"]).succeeds().prints("AC   sum: 1 case").does_not_print("warning");
    }
}

#[test]
fn a_namesake_is_never_overwritten() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["archive", "sum"]).succeeds();
    scratch.run(&["new", "sum"]).succeeds();
    scratch.run(&["archive", "--restore", "sum"]).exits_with(2).prints("is in the way");

    scratch.run(&["archive", "sum"]).succeeds().prints("archive/sum-2");
    scratch.run(&["archive", "--restore", "sum", "sum-2"]).exits_with(2).prints("is in the way");
    scratch.run(&["archive", "--restore", "archive/sum/"]).succeeds();
    assert_eq!(scratch.read("fixtures/sum/small.out"), "7\n");
}

#[test]
fn either_command_finishes_a_move_that_was_cut_short() {
    let scratch = Scratch::with_sum_problem();
    let move_only_the_fixtures = || {
        fs::create_dir_all(scratch.path("archive/sum/fixtures")).unwrap();
        scratch.rename("fixtures/sum", "archive/sum/fixtures/sum");
    };

    move_only_the_fixtures();
    scratch.run(&["archive", "--restore", "sum"]).succeeds();

    move_only_the_fixtures();
    scratch.run(&["archive", "sum"]).succeeds().prints("to archive/sum\n");
    scratch.run(&["archive", "--restore", "sum"]).succeeds();
    scratch.run(&["test"]).succeeds().prints("AC   sum: 1 case");
}

#[test]
fn what_others_need_stays() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_library("crates/user", "[dependencies]\nsum.path = '../sum'", "");
    scratch.run(&["archive", "sum"]).exits_with(2).prints("user needs");

    // Once `user` is a problem too, the two can leave and return together.
    scratch.write("crates/user/src/main.rs", "fn main() {}");
    scratch.add_case("user/one", "", "");
    scratch.run(&["archive", "sum", "user"]).succeeds();
    scratch
        .run(&["archive", "--restore", "user"])
        .exits_with(2)
        .prints("nothing was changed")
        .prints("sum");
    scratch.run(&["archive", "--restore", "user", "sum"]).succeeds();
}

#[test]
fn an_ambiguous_letter_archives_nothing() {
    let scratch = Scratch::workspace();
    for name in ["round1-a", "round2-a"] {
        scratch.run(&["new", name]).succeeds();
    }
    scratch
        .run(&["archive", "a"])
        .exits_with(2)
        .prints("round1-a, round2-a")
        .does_not_print("xtask use");
    assert!(!scratch.exists("archive"));
}

#[test]
fn the_problems_of_one_package_leave_together() {
    let scratch = Scratch::with_sum_problem();
    scratch.add_library("crates/round", "[package.metadata.judge]", "");
    for binary in ["x", "y"] {
        scratch.write(&format!("crates/round/src/bin/{binary}.rs"), "fn main() {}");
        scratch.add_case(&format!("{binary}/one"), "", "");
    }

    scratch.run(&["archive", "x"]).exits_with(2).prints("x, y are one package");
    scratch.run(&["archive", "round"]).succeeds();
    assert!(scratch.exists("archive/round/fixtures/y/one.in"));
}

#[test]
fn a_deleted_problem_breaks_no_other() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["new", "old"]).succeeds();
    scratch.remove_folder("crates/old");
    scratch.remove_folder("fixtures/old");
    assert_cargo_works(&scratch);

    // Earlier releases listed each problem by name.
    let by_name =
        "[workspace]\r\nresolver = '2'\r\nmembers = ['crates/old', 'crates/sum'] # mine\r\n";
    scratch.write("Cargo.toml", by_name);
    for command in [&["test"][..], &["bundle"], &["new", "next"]] {
        scratch
            .run(command)
            .exits_with(2)
            .prints("crates/old is among the workspace's members")
            .prints("take it out");
        assert_eq!(scratch.read("Cargo.toml"), by_name);
    }

    // `archive` leaves the workspace like this if it is killed after its move.
    scratch.add_library("archive/old/crates/old", "", "");
    scratch.run(&["archive", "--restore", "old"]).succeeds().prints("restored");
    scratch.run(&["test"]).succeeds().prints("AC   sum");

    scratch.remove_file(SUM_MANIFEST);
    scratch.run(&["new", "next"]).exits_with(2).prints("crates/sum has no Cargo.toml");
}
