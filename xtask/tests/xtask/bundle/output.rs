//! Where a bundle goes, and what is left there when bundling fails.

use super::workspaces::{HELPER, SUM_BUNDLE, sum_with_helper};
use crate::support::{Outcome, SUM_MAIN, Scratch, process};

#[test]
#[ignore = "slow: makes many bundles"]
fn a_failure_leaves_the_last_good_file() {
    let scratch = sum_with_helper(HELPER);
    scratch.run(&["bundle"]).succeeds().prints("1 case passed");
    let good = scratch.read(SUM_BUNDLE);
    assert!(good.contains("// A starting point"));
    assert!(good.find("fn main") < good.find("fn total"));

    // The flags are at fault.
    scratch.run(&["bundle", "--size-limit", "200"]).exits_with(1).prints_all(&[
        "over the limit of 200",
        " sum\n",
        " helper\n",
    ]);
    scratch.run(&["bundle", "-o", SUM_MAIN]).exits_with(1).prints("not a bundle");
    scratch.run(&["bundle", "--rustc", "./missing"]).exits_with(1).prints("cannot run");
    scratch.run(&["bundle", "--judge", "nowhere"]).exits_with(2).prints("codeforces");
    scratch.run(&["bundle", "sun"]).exits_with(2).prints("the nearest is sum");

    // The answer is wrong.
    scratch.edit("helper/src/lib.rs", "numbers.sum()", "numbers.product()");
    scratch.run(&["bundle"]).exits_with(1).prints("WA on small");

    // The program writes to stderr.
    scratch.edit("helper/src/lib.rs", "numbers.product()", "eprintln!(\"hi\");\nnumbers.sum()");
    scratch.bundle(&[]).prints("warning: the bundle writes to stderr").prints("hi");
    scratch.add_judge_keys("sum", "allow-stderr = false");
    scratch.run(&["bundle"]).exits_with(1).prints("must leave stderr empty");

    // The program does not compile.
    scratch.edit("helper/src/lib.rs", "numbers.sum()", "numbers.some()");
    scratch.run(&["bundle"]).exits_with(1).prints("helper/src/lib.rs:3");

    assert_eq!(scratch.read(SUM_BUNDLE), good);
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_failed_bundle_says_whose_fault_it_is_and_names_the_way_out() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["bundle"]).succeeds();

    // The solver is now wrong only on the judge.
    scratch.edit(SUM_MAIN, "{sum}\"", "{}\", sum + cfg!(ONLINE_JUDGE) as i64");
    let phrases = ["unbundled solver passes", "sum.rs on disk is an older bundle", "--no-test"];
    scratch.run(&["bundle", "--judge", "codeforces"]).exits_with(1).prints_all(&phrases);

    scratch.add_case("sum/small", "1 5", "9");
    scratch.run(&["bundle"]).exits_with(1).prints("unbundled solver fails it too");
    scratch.run(&["bundle", "--no-test"]).succeeds().prints("no case was run");
    assert!(scratch.read(SUM_BUNDLE).contains("ONLINE_JUDGE"));

    // Without the cast, the solver does not compile.
    scratch.edit(SUM_MAIN, "as i64", "");
    scratch.run(&["bundle", "--no-test"]).exits_with(1).prints("older bundle");
}

#[test]
#[cfg(unix)]
#[ignore = "slow: makes many bundles"]
fn the_output_replaces_no_source_and_may_be_a_pipe() {
    let main = "#[path = \"../../shared.rs\"] mod shared;\nfn main() { print!(\"{}{}\", shared::F, include_str!(\"../../note.txt\")) }";
    let scratch = Scratch::with_sum_problem();
    scratch.add_case("sum/small", "", "1");
    scratch.write(SUM_MAIN, main);
    scratch.write("crates/shared.rs", "pub const F: u8 = 1;");
    scratch.write("crates/note.txt", " ");
    scratch.write("crates/sum/old.rs", "fn main() {}");
    scratch.add_dependency("sum", "far.path = '../../far'");
    scratch.edit("Cargo.toml", "members", "exclude = ['far']\nmembers");
    scratch.add_library("far", "", "#[cfg(test)] #[path = \"../checks.rs\"] mod checks;");
    scratch.write("far/checks.rs", "\n");

    let sources = [
        "crates/shared.rs",
        "crates/note.txt",
        "far/checks.rs",
        "far/src/lib.rs",
        "crates/sum/old.rs",
    ];
    for path in sources {
        let before = scratch.read(path);
        scratch.run(&["bundle", "-o", path]).exits_with(1).prints("is a source file");
        assert_eq!(scratch.read(path), before);
    }

    scratch.write("mine.rs", "scrap");
    scratch.run(&["bundle", "-o", "mine.rs"]).succeeds();
    scratch.run(&["bundle", "-o", "/dev/zero"]).succeeds();

    Outcome::of(process::command("mkfifo").arg(scratch.path("pipe"))).succeeds();
    let piped = std::thread::scope(|scope| {
        let reader = scope.spawn(|| scratch.read("pipe"));
        scratch.run(&["bundle", "-o", "pipe"]).succeeds();
        reader.join().unwrap()
    });
    assert!(piped.contains("fn main"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow: makes many bundles"]
fn only_a_good_bundle_is_copied() {
    let scratch = Scratch::with_sum_problem();
    let search_path = scratch.search_path_with("bin");
    for name in ["wl-copy", "xclip", "xsel", "pbcopy", "clip", "clip.exe"] {
        scratch.write_script(&format!("bin/{name}"), "#!/bin/sh\nexit 1");
    }

    // With every clipboard program failing, the tool asks its terminal. `script` gives it one.
    let command_line = format!("'{}' bundle --copy", env!("CARGO_BIN_EXE_xtask"));
    let mut terminal = process::command("script");
    terminal.args(["-qec", &command_line, "/dev/null"]);
    terminal.current_dir(scratch.root()).env("PATH", &search_path);
    // This is the escape sequence OSC 52, followed by "// rustc " in Base64.
    Outcome::of(&mut terminal).succeeds().prints("\x1b]52;c;Ly8gcnVzdGMg");

    let copy = || Outcome::of(scratch.command(&["bundle", "--copy"]).env("PATH", &search_path));
    scratch.write_script("bin/xsel", "#!/bin/sh\ncat > clipboard");
    copy().succeeds().prints("by xsel");
    let good = scratch.read(SUM_BUNDLE);

    scratch.edit(SUM_MAIN, "{sum}", "1{sum}");
    copy().exits_with(1).prints("nothing was copied");
    assert_eq!(scratch.read("clipboard"), good);
}
