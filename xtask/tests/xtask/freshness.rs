//! The program that is judged was built from the bytes that are on disk.

use std::fs;
use std::time::{Duration, SystemTime};

use crate::child::{self, Running, wait_until};
use crate::scratch::{Outcome, Scratch};

const MAIN: &str = "crates/sum/src/main.rs";

/// Each source of the solver, with its text around a digit that the solver prints.
const SOURCES: [(&str, &str); 3] = [
    (MAIN, "fn main() { print!(\"@{}{}\", kit::N, kit::TEXT) }"),
    ("kit/src/lib.rs", "pub const N: u8 = @; pub const TEXT: &str = include_str!(\"text\");"),
    ("kit/src/text", "@"),
];

fn with_library() -> Scratch {
    let scratch = Scratch::with_problem(&[]);
    scratch.library("kit", "", "");
    scratch.edit(
        "crates/sum/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nkit.path = '../../kit'",
    );
    SOURCES.iter().for_each(|(path, text)| scratch.write(path, text.replace('@', "0")));
    scratch
}

/// Puts a file in place as `mv` does with an old backup.
fn move_in_older(scratch: &Scratch, path: &str, text: &str) {
    scratch.write("backup", text);
    let backup = fs::File::options().write(true).open(scratch.path("backup")).unwrap();
    backup.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    fs::rename(scratch.path("backup"), scratch.path(path)).unwrap();
}

/// What the solver prints when bare rustc builds it from nothing.
fn from_scratch(scratch: &Scratch) -> String {
    let output = Scratch::empty();
    let rustc = |source: &str, flags: &[&str]| {
        let mut command = child::command("rustc");
        command.current_dir(output.path("")).arg("--edition=2021").arg(scratch.path(source));
        Outcome::of(command.args(flags)).expect(0, &[]);
    };
    rustc("kit/src/lib.rs", &["--crate-type=lib", "--crate-name=kit"]);
    rustc(MAIN, &["--extern=kit=libkit.rlib"]);
    Outcome::of(&mut child::command(output.path("main"))).stdout
}

#[test]
#[cfg(unix)]
fn after_any_history_the_verdict_is_that_of_a_build_from_scratch() {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

    let (scratch, mut random) = (with_library(), fastrand::Rng::with_seed(1));
    let dates =
        || SOURCES.map(|(path, _)| scratch.path(path).metadata().unwrap().modified().unwrap());
    let mut history = Vec::new();
    for _ in 0..16 {
        for _ in 0..3 {
            let (path, text) = SOURCES[random.usize(..SOURCES.len())];
            let text = text.replace('@', &random.u8(..3).to_string());
            let step = ["edit", "move", "move", "build", "interrupt"][random.usize(..5)];
            history.push(format!("{step} {path} {text}"));
            match step {
                "edit" => scratch.write(path, text),
                "move" => move_in_older(&scratch, path, &text),
                "build" => {
                    let mut cargo = child::command(env!("CARGO"));
                    cargo.current_dir(scratch.path(""));
                    Outcome::of(cargo.args(["build", "--release"])).expect(0, &[]);
                }
                _ => {
                    let mut tool = Running::start(scratch.command(&["test"]).process_group(0));
                    std::thread::sleep(Duration::from_millis(random.u64(..400)));
                    let _ = kill_process_group(Pid::from_child(&tool.child), Signal::KILL);
                    tool.status();
                }
            }
        }
        scratch.case("sum/small", "", &from_scratch(&scratch));
        let (before, outcome) = (dates(), scratch.run(&["test"]));
        assert_eq!(outcome.code, Some(0), "{}{}after {history:#?}", outcome.stdout, outcome.stderr);
        assert_eq!(dates(), before);
    }
}

#[test]
fn a_build_scripts_input_counts_as_a_source() {
    let scratch = with_library();
    let script = r#"fn main() {
        println!("cargo:rerun-if-changed=data.rs");
        println!("cargo:rustc-env=DATA={}", std::fs::read_to_string("data.rs").unwrap());
    }"#;
    scratch.write("kit/build.rs", script);
    scratch.write("kit/src/lib.rs", "pub const N: u8 = 0; pub const TEXT: &str = env!(\"DATA\");");
    scratch.write("kit/data.rs", "1");
    scratch.case("sum/small", "", "001");
    scratch.run(&["test"]).expect(0, &[]);
    move_in_older(&scratch, "kit/data.rs", "2");
    scratch.run(&["test"]).expect(1, &["found \"002\""]);
    move_in_older(&scratch, "kit/build.rs", &script.replace("DATA={}", "DATA=3{}"));
    scratch.run(&["test"]).expect(1, &["found \"0032\""]);

    // With no word on what it reads, it may read anything in its package.
    scratch.write("kit/build.rs", script.replace("cargo:rerun", "cargo:no"));
    scratch.run(&["test"]).expect(1, &["found \"002\""]);
    move_in_older(&scratch, "kit/data.rs", "1");
    scratch.run(&["test"]).expect(0, &[]);
}

#[test]
fn a_build_script_that_writes_a_source_does_not_run_for_every_test() {
    let scratch = Scratch::with_problem(&[]);
    let script = r#"fn main() {
        println!("cargo:rerun-if-changed=build.rs");
        std::fs::write("src/table.rs", "").unwrap();
        std::fs::write("../../ran", "").unwrap();
    }"#;
    scratch.write("crates/sum/build.rs", script);
    scratch.edit(MAIN, "fn main", "mod table;\nfn main");
    scratch.run(&["test"]).expect(0, &[]);
    fs::remove_file(scratch.path("ran")).unwrap();
    scratch.run(&["test"]).expect(0, &[]);
    assert!(!scratch.path("ran").exists());
}

#[test]
fn workspaces_may_share_a_target_folder() {
    let [right, wrong] = [(); 2].map(|()| Scratch::with_problem(&[]));
    wrong.edit(MAIN, "{sum}", "1{sum}");
    for (scratch, code) in [(&right, 0), (&wrong, 1), (&right, 0), (&wrong, 1)] {
        Outcome::of(scratch.command(&["test"]).env("CARGO_TARGET_DIR", right.path("shared")))
            .expect(code, &[]);
    }
}

#[test]
fn a_run_keeps_its_program_while_another_is_built() {
    let scratch = Scratch::with_problem(&[]);
    let [started, go] = ["started", "go"].map(|it| scratch.path(it));
    let wait = format!(
        "while std::fs::metadata({go:?}).is_err() {{ std::thread::sleep(std::time::Duration::from_millis(9)) }}"
    );
    scratch.edit("crates/sum/Cargo.toml", "= 2000", "= 600000");
    scratch.write(
        MAIN,
        format!("fn main() {{ std::fs::write({started:?}, []).unwrap(); {wait} print!(\"7\") }}"),
    );
    scratch.case("sum/tiny", "", "7");
    let first = Running::start(&mut scratch.command(&["test", "--jobs", "1"]));
    wait_until(|| started.exists());
    scratch.write(MAIN, "fn main() { print!(\"8\") }");
    scratch.run(&["test"]).expect(1, &["2 of 2"]);
    scratch.write("go", "");
    Outcome::from(first.output()).expect(0, &["2 cases"]);
}
