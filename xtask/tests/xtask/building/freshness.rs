//! The program that is judged was built from the bytes that are on disk.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::{Outcome, Running, SUM_MAIN, Scratch, process, wait_until};

/// Each source of the solver, with its text. `@` stands for a digit that the solver prints.
const SOURCES: [(&str, &str); 3] = [
    (SUM_MAIN, "fn main() { print!(\"@{}{}\", kit::N, kit::TEXT) }"),
    ("kit/src/lib.rs", "pub const N: u8 = @; pub const TEXT: &str = include_str!(\"text\");"),
    ("kit/src/text", "@"),
];

/// The problem `sum`, made of [`SOURCES`]. It prints `000`.
fn with_library() -> Scratch {
    let scratch = Scratch::with_sum_problem();
    scratch.add_library("kit", "", "");
    scratch.add_dependency("sum", "kit.path = '../../kit'");
    for (path, text) in SOURCES {
        scratch.write(path, text.replace('@', "0"));
    }
    scratch
}

/// Replaces a file with one of an older date, as `mv` does with a backup.
fn restore_backup(scratch: &Scratch, path: &str, text: &str) {
    scratch.write("backup", text);
    let backup = File::options().write(true).open(scratch.path("backup")).unwrap();
    backup.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    scratch.rename("backup", path);
}

/// What the solver prints when rustc alone builds it in an empty folder.
fn output_of_clean_build(scratch: &Scratch) -> String {
    let build = Scratch::empty();
    let compile = |source: &str, flags: &[&str]| {
        let mut rustc = process::command("rustc");
        rustc.current_dir(build.root()).arg("--edition=2021").arg(scratch.path(source));
        Outcome::of(rustc.args(flags)).succeeds();
    };
    compile("kit/src/lib.rs", &["--crate-type=lib", "--crate-name=kit"]);
    compile(SUM_MAIN, &["--extern=kit=libkit.rlib"]);
    Outcome::of(&mut process::command(build.path("main"))).stdout
}

fn source_dates(scratch: &Scratch) -> [SystemTime; 3] {
    SOURCES.map(|(path, _)| scratch.path(path).metadata().unwrap().modified().unwrap())
}

/// Something that a user may do between two runs of the tool.
#[derive(Clone, Copy, Debug)]
enum Step {
    Edit,
    RestoreBackup,
    BuildWithCargo,
    KillTheTool,
}

/// The steps to choose from. A backup is what misleads Cargo, so it is twice as likely.
const STEPS: [Step; 5] =
    [Step::Edit, Step::RestoreBackup, Step::RestoreBackup, Step::BuildWithCargo, Step::KillTheTool];

#[cfg(unix)]
fn kill_the_tool_after(scratch: &Scratch, delay: Duration) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};

    let mut tool = Running::start(scratch.command(&["test"]).process_group(0));
    std::thread::sleep(delay);
    // The tool may have ended already.
    let _ = kill_process_group(Pid::from_child(&tool.child), Signal::KILL);
    tool.status();
}

#[test]
#[cfg(unix)]
#[ignore = "slow: builds and judges many times"]
fn after_any_history_the_verdict_is_that_of_a_build_from_scratch() {
    let scratch = with_library();
    let mut random = fastrand::Rng::with_seed(1);
    let mut history = Vec::new();
    for _ in 0..16 {
        for _ in 0..3 {
            let (path, text) = SOURCES[random.usize(..SOURCES.len())];
            let text = text.replace('@', &random.u8(..3).to_string());
            let step = STEPS[random.usize(..STEPS.len())];
            history.push(format!("{step:?} {path} {text}"));
            match step {
                Step::Edit => scratch.write(path, text),
                Step::RestoreBackup => restore_backup(&scratch, path, &text),
                Step::BuildWithCargo => {
                    Outcome::of(&mut scratch.cargo(&["build", "--release"])).succeeds();
                }
                Step::KillTheTool => {
                    kill_the_tool_after(&scratch, Duration::from_millis(random.u64(..400)));
                }
            }
        }

        scratch.add_case("sum/small", "", &output_of_clean_build(&scratch));
        let dates_before = source_dates(&scratch);
        let outcome = scratch.run(&["test"]);
        assert_eq!(outcome.code, Some(0), "{}{}after {history:#?}", outcome.stdout, outcome.stderr);
        assert_eq!(source_dates(&scratch), dates_before);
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
    scratch.add_case("sum/small", "", "001");
    scratch.run(&["test"]).succeeds();

    restore_backup(&scratch, "kit/data.rs", "2");
    scratch.run(&["test"]).exits_with(1).prints("found \"002\"");

    restore_backup(&scratch, "kit/build.rs", &script.replace("DATA={}", "DATA=3{}"));
    scratch.run(&["test"]).exits_with(1).prints("found \"0032\"");

    // A script that does not say what it reads may read anything in its package.
    scratch.write("kit/build.rs", script.replace("cargo:rerun", "cargo:no"));
    scratch.run(&["test"]).exits_with(1).prints("found \"002\"");
    restore_backup(&scratch, "kit/data.rs", "1");
    scratch.run(&["test"]).succeeds();
}

#[test]
fn a_build_script_that_writes_a_source_does_not_run_for_every_test() {
    let scratch = Scratch::with_sum_problem();
    let script = r#"fn main() {
        println!("cargo:rerun-if-changed=build.rs");
        std::fs::write("src/table.rs", "").unwrap();
        std::fs::write("../../ran", "").unwrap();
    }"#;
    scratch.write("crates/sum/build.rs", script);
    scratch.edit(SUM_MAIN, "fn main", "mod table;\nfn main");
    scratch.run(&["test"]).succeeds();

    scratch.remove_file("ran");
    scratch.run(&["test"]).succeeds();
    assert!(!scratch.exists("ran"));
}

#[test]
fn workspaces_may_share_a_target_folder() {
    let right = Scratch::with_sum_problem();
    let wrong = Scratch::with_sum_problem();
    wrong.edit(SUM_MAIN, "{sum}", "1{sum}");

    let target = right.path("shared");
    for _ in 0..2 {
        Outcome::of(right.command(&["test"]).env("CARGO_TARGET_DIR", &target)).succeeds();
        Outcome::of(wrong.command(&["test"]).env("CARGO_TARGET_DIR", &target)).exits_with(1);
    }
}

#[test]
fn a_run_keeps_its_program_while_another_is_built() {
    let scratch = Scratch::with_sum_problem();
    scratch.set_time_limit_ms("sum", 600_000);
    scratch.add_case("sum/tiny", "", "7");

    // The solver creates `started`, and then waits for `go`.
    let started = scratch.path("started");
    let go = scratch.path("go");
    let wait = format!(
        "while std::fs::metadata({go:?}).is_err() {{ std::thread::sleep(std::time::Duration::from_millis(9)) }}"
    );
    let main =
        format!("fn main() {{ std::fs::write({started:?}, []).unwrap(); {wait} print!(\"7\") }}");
    scratch.write(SUM_MAIN, main);
    let first_run = Running::start(&mut scratch.command(&["test", "--jobs", "1"]));
    wait_until(|| started.exists());

    scratch.write(SUM_MAIN, "fn main() { print!(\"8\") }");
    scratch.run(&["test"]).exits_with(1).prints("2 of 2");

    // The first run starts its second case only now.
    scratch.write("go", "");
    Outcome::from(first_run.output()).succeeds().prints("2 cases");
}
