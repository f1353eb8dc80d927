//! What the tool keeps under `target/`, and what it leaves alone there.

use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::support::{Outcome, SUM_MAIN, Scratch, process};

fn make_a_month_old(path: &Path) {
    if path.is_dir() {
        for entry in path.read_dir().unwrap() {
            make_a_month_old(&entry.unwrap().path());
        }
    }
    let a_month_ago = SystemTime::now() - Duration::from_secs(30 * 24 * 3600);
    File::open(path).unwrap().set_modified(a_month_ago).unwrap();
}

/// How many builds of a problem's solver the tool still keeps.
fn kept_builds(scratch: &Scratch, problem: &str) -> usize {
    let folder = scratch.path(&format!("target/judge/{problem}/{problem}.release-bin"));
    let Ok(entries) = folder.read_dir() else { return 0 };
    entries.flatten().filter(|entry| entry.path().is_dir()).count()
}

#[test]
#[cfg(unix)]
fn replaced_programs_go_without_another_build_of_theirs() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["new", "gone"]).succeeds();
    scratch.add_case("gone/small", "1 5", "5");
    for _ in 0..3 {
        scratch.edit(SUM_MAIN, "fn main", "\nfn main");
        scratch.run(&["test"]).succeeds();
    }
    assert_eq!(kept_builds(&scratch, "sum"), 3);
    assert_eq!(kept_builds(&scratch, "gone"), 1);

    // A month later, only a third problem is built.
    make_a_month_old(&scratch.path("target/judge"));
    scratch.run(&["archive", "gone"]).succeeds();
    scratch.run(&["new", "next"]).succeeds();
    scratch.run(&["run", "next", "fixtures/sum/small.in"]).succeeds();
    assert_eq!(kept_builds(&scratch, "sum"), 1);
    assert_eq!(kept_builds(&scratch, "gone"), 0);
}

#[test]
fn the_users_own_builds_survive_a_test() {
    let rustc = Outcome::of(process::command("rustc").args(["--print", "host-tuple"]));
    let host = rustc.stdout.trim();
    let usual = (String::new(), "target/release".to_owned());
    let with_target = (format!("build.target = {host:?}"), format!("target/{host}/release"));

    for (configuration, folder) in [usual, with_target] {
        let scratch = Scratch::with_sum_problem();
        scratch.write(".cargo/config.toml", configuration);
        scratch.write("crates/sum/src/bin/tool.rs", "fn main() {}");
        Outcome::of(&mut scratch.cargo(&["build", "--release"])).succeeds();

        scratch.run(&["test"]).succeeds().prints("AC   sum");
        assert!(scratch.exists(&format!("{folder}/tool{EXE_SUFFIX}")));
    }
}
