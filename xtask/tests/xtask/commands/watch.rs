//! `--watch`, driven by saves as an editor makes them.

use std::io::{self, BufRead, BufReader};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use crate::support::{Running, SUM_MAIN, SUM_MANIFEST, Scratch, wait_until};

const LINE_TIMEOUT: Duration = Duration::from_secs(120);

/// The tool under `--watch`. It is killed when this is dropped.
#[derive(Debug)]
struct Watch {
    _tool: Running,
    /// The lines of stdout and stderr, in the order in which they were written.
    lines: Receiver<String>,
}

impl Watch {
    fn start(scratch: &Scratch, arguments: &[&str]) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = scratch.command(arguments);
        command.arg("--watch").stdout(writer.try_clone().unwrap()).stderr(writer);
        let tool = Running::start(&mut command);

        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            for line in BufReader::new(reader).lines().map_while(Result::ok) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Self { _tool: tool, lines }
    }

    /// Waits for a run that prints `phrase`, and for the end of that run.
    #[track_caller]
    fn wait_for(&self, phrase: &str) {
        let mut output = String::new();
        while let Ok(line) = self.lines.recv_timeout(LINE_TIMEOUT) {
            output += &line;
            output.push('\n');
            if let Some((_, after_phrase)) = output.split_once(phrase)
                && after_phrase.contains("watching for a save")
            {
                return;
            }
        }
        panic!("no {phrase:?} in:\n{output}");
    }

    #[track_caller]
    fn assert_silent(&self) {
        assert_eq!(self.lines.recv_timeout(Duration::from_secs(1)).ok(), None);
    }
}

fn save_by_renaming(scratch: &Scratch, path: &str, content: &str) {
    let temporary = format!("{path}.new");
    scratch.write(&temporary, content);
    scratch.rename(&temporary, path);
}

#[test]
fn it_follows_every_kind_of_save_and_survives_broken_ones() {
    let scratch = Scratch::with_sum_problem();
    let outside = Scratch::empty();
    outside.add_library("kit", "", "pub const N: u8 = 7;");
    scratch.add_dependency("sum", &format!("kit.path = {:?}", outside.path("kit")));
    let watch = Watch::start(&scratch, &["test"]);
    watch.wait_for("AC   sum");

    // The solver changes.
    save_by_renaming(&scratch, SUM_MAIN, "fn main() { oops }");
    watch.wait_for("CE   sum");
    save_by_renaming(&scratch, SUM_MAIN, "fn main() { print!(\"{}\", kit::N) }");
    watch.wait_for("AC   sum");

    // The library changes, disappears and comes back.
    outside.edit("kit/src/lib.rs", "7", "8");
    watch.wait_for("found \"8\"");
    outside.rename("kit", "away");
    watch.wait_for("error");
    outside.rename("away", "kit");
    watch.wait_for("found \"8\"");

    // The manifest is broken and mended.
    scratch.edit(SUM_MANIFEST, "[package]", "[package");
    watch.wait_for("error");
    scratch.edit(SUM_MANIFEST, "[package\n", "[package]\n");
    watch.wait_for("WA   sum");

    // A case, a checker and another problem appear.
    scratch.add_case("sum/deep/er/new", "", "8");
    watch.wait_for("1 of 2 cases");
    scratch.write("crates/sum/examples/sum-check.py", "exit(0)");
    watch.wait_for("AC   sum: 2 cases");
    scratch.run(&["new", "other"]).succeeds();
    scratch.add_case("other/1", "1 5", "5");
    watch.wait_for("AC   other");
    scratch.edit(SUM_MAIN, "kit::N", "kit::N + 1");
    watch.wait_for("AC   sum");

    // No build reads these.
    scratch.write("log.txt", "");
    scratch.write("crates/sum/src/.main.rs.swp", "");
    watch.assert_silent();
}

/// Whether a process is gone, or is a zombie that only waits for its parent.
#[cfg(target_os = "linux")]
fn has_ended(pid: &str) -> bool {
    match fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(status) => status.contains(") Z"),
        Err(_) => true,
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_cancels_the_run_and_a_named_problem_ignores_the_others() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["new", "other"]).succeeds();
    scratch.set_time_limit_ms("sum", 600_000);
    let right_solver = scratch.read(SUM_MAIN);
    let pid_file = scratch.path("pid");
    let endless_solver = format!(
        "fn main() {{ std::fs::write({pid_file:?}, std::process::id().to_string()).unwrap(); loop {{}} }}"
    );
    scratch.write(SUM_MAIN, endless_solver);
    let watch = Watch::start(&scratch, &["test", "sum"]);
    wait_until(|| pid_file.metadata().is_ok_and(|metadata| metadata.len() > 0));

    // The solver becomes a link, and the file behind that is watched from then on.
    let outside = Scratch::empty();
    outside.write("real.rs", right_solver);
    scratch.remove_file(SUM_MAIN);
    std::os::unix::fs::symlink(outside.path("real.rs"), scratch.path(SUM_MAIN)).unwrap();
    watch.wait_for("AC   sum");
    outside.edit("real.rs", "{sum}", "{sum} ");
    watch.wait_for("AC   sum");
    assert!(has_ended(&scratch.read("pid")));

    scratch.write("crates/other/src/main.rs", "fn main() {}");
    scratch.add_case("other/1", "", "");
    watch.assert_silent();
}

#[test]
#[ignore = "slow: makes many bundles"]
fn a_bundle_is_made_again_but_not_for_its_own_file() {
    let scratch = Scratch::with_sum_problem();
    let watch = Watch::start(&scratch, &["bundle", "-o", "crates/../submit.rs"]);
    watch.wait_for("1 case passed");

    scratch.edit(SUM_MAIN, "A starting point", "Mine");
    watch.wait_for("1 case passed");
    assert!(scratch.read("submit.rs").contains("// Mine"));
    watch.assert_silent();
}

#[test]
fn it_follows_the_files_that_builds_read_wherever_they_lie() {
    let scratch = Scratch::with_sum_problem();
    let outside = Scratch::unpack("--- answer.txt\n7\n--- code.hxx\n0");
    let answer = outside.path("answer.txt");
    scratch.write(SUM_MAIN, format!("fn main() {{ print!(include_str!({answer:?})) }}"));
    let watch = Watch::start(&scratch, &["test", "sum"]);
    watch.wait_for("AC   sum");
    outside.write("answer.txt", "8");
    watch.wait_for("WA   sum");

    // The checker's exit code comes from a header.
    let header = outside.path("code.hxx");
    let checker = format!("int main(void) {{ return\n#include {header:?}\n; }}");
    scratch.write("crates/sum/examples/sum-check.c", checker);
    watch.wait_for("AC   sum");
    outside.write("code.hxx", "1");
    watch.wait_for("the checker says no");
}

#[test]
fn it_comes_back_to_a_run_that_it_has_cancelled() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["new", "other"]).succeeds();
    scratch.add_case("other/small", "1 5", "5");
    scratch.set_time_limit_ms("sum", 60_000);
    let watch = Watch::start(&scratch, &["test"]);
    watch.wait_for("AC   other");

    // This solver loops only the first time, and that run is the one to be cancelled.
    let mark = scratch.path("target/started");
    let main =
        format!("fn main() {{ if std::fs::File::create_new({mark:?}).is_ok() {{ loop {{}} }} }}");
    scratch.write(SUM_MAIN, main);
    wait_until(|| mark.exists());

    scratch.edit("crates/other/src/main.rs", "fn main", "\nfn main");
    watch.wait_for("WA   sum");
}
