//! What the tool keeps under `target/`, and what it leaves alone there.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::child;
use crate::scratch::{Outcome, Scratch};

fn make_a_month_old(path: &Path) {
    for entry in path.read_dir().into_iter().flatten().flatten() {
        make_a_month_old(&entry.path());
    }
    let then = SystemTime::now() - Duration::from_secs(30 * 24 * 3600);
    File::open(path).unwrap().set_modified(then).unwrap();
}

#[cfg(unix)]
#[test]
fn replaced_programs_go_without_another_build_of_theirs() {
    let scratch = Scratch::with_problem(&[]);
    scratch.run(&["new", "gone"]).expect(0, &[]);
    scratch.case("gone/small", "1 5", "5");
    for _ in 0..3 {
        scratch.edit("crates/sum/src/main.rs", "fn main", "\nfn main");
        scratch.run(&["test"]).expect(0, &[]);
    }
    let versions = |name: &str| {
        let home = scratch.path(&format!("target/judge/{name}/{name}.release-bin"));
        home.read_dir().into_iter().flatten().flatten().filter(|it| it.path().is_dir()).count()
    };
    assert_eq!([versions("sum"), versions("gone")], [3, 1]);

    make_a_month_old(&scratch.path("target/judge"));
    scratch.run(&["archive", "gone"]).expect(0, &[]);
    scratch.run(&["new", "next"]).expect(0, &[]);
    scratch.run(&["run", "next", "fixtures/sum/small.in"]).expect(0, &[]);
    assert_eq!([versions("sum"), versions("gone")], [1, 0]);
}

#[test]
fn the_users_own_builds_survive_a_test() {
    let host = Outcome::of(child::command("rustc").args(["--print", "host-tuple"])).stdout;
    for (configuration, folder) in [
        (String::new(), "target/release".to_owned()),
        (format!("build.target = {:?}", host.trim()), format!("target/{}/release", host.trim())),
    ] {
        let scratch = Scratch::with_problem(&[]);
        scratch.write(".cargo/config.toml", configuration);
        scratch.write("crates/sum/src/bin/tool.rs", "fn main() {}");
        let mut cargo = child::command(env!("CARGO"));
        Outcome::of(cargo.current_dir(scratch.path("")).args(["build", "--release"]))
            .expect(0, &[]);
        scratch.run(&["test"]).expect(0, &["AC   sum"]);
        assert!(scratch.path(&format!("{folder}/tool{}", std::env::consts::EXE_SUFFIX)).exists());
    }
}
