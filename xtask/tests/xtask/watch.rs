//! `--watch`, driven by saves as an editor makes them.

use std::io::{BufRead, BufReader};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::child::{Running, wait_until};
use crate::scratch::Scratch;

const MAIN: &str = "crates/sum/src/main.rs";

struct Watch {
    _tool: Running,
    lines: Receiver<String>,
}

impl Watch {
    fn start(scratch: &Scratch, arguments: &[&str]) -> Self {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), mpsc::channel());
        let mut command = scratch.command(arguments);
        command.arg("--watch").stdout(writer.try_clone().unwrap()).stderr(writer);
        let tool = Running::start(&mut command);
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { _tool: tool, lines }
    }

    /// Waits for a run that prints `phrase`, and for its end.
    #[track_caller]
    fn expect(&self, phrase: &str) {
        let mut said = String::new();
        while !said.split_once(phrase).is_some_and(|it| it.1.contains("watching for a save")) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            said += &line.unwrap_or_else(|_| panic!("no {phrase:?} in:\n{said}"));
            said.push('\n');
        }
    }

    #[track_caller]
    fn expect_silence(&self) {
        assert_eq!(self.lines.recv_timeout(Duration::from_secs(1)).ok(), None);
    }
}

fn save_by_renaming(scratch: &Scratch, path: &str, content: &str) {
    scratch.write(&format!("{path}.new"), content);
    std::fs::rename(scratch.path(&format!("{path}.new")), scratch.path(path)).unwrap();
}

#[test]
fn it_follows_every_kind_of_save_and_survives_broken_ones() {
    let (scratch, outside) = (Scratch::with_problem(&[]), Scratch::empty());
    outside.library("kit", "", "pub const N: u8 = 7;");
    let dependency = format!("[dependencies]\nkit.path = {:?}", outside.path("kit"));
    scratch.edit("crates/sum/Cargo.toml", "[dependencies]", &dependency);
    let watch = Watch::start(&scratch, &["test"]);
    watch.expect("AC   sum");

    save_by_renaming(&scratch, MAIN, "fn main() { oops }");
    watch.expect("CE   sum");
    save_by_renaming(&scratch, MAIN, "fn main() { print!(\"{}\", kit::N) }");
    watch.expect("AC   sum");
    outside.edit("kit/src/lib.rs", "7", "8");
    watch.expect("found \"8\"");
    std::fs::rename(outside.path("kit"), outside.path("away")).unwrap();
    watch.expect("error");
    std::fs::rename(outside.path("away"), outside.path("kit")).unwrap();
    watch.expect("found \"8\"");
    scratch.edit("crates/sum/Cargo.toml", "[package]", "[package");
    watch.expect("error");
    scratch.edit("crates/sum/Cargo.toml", "[package\n", "[package]\n");
    watch.expect("WA   sum");
    scratch.case("sum/deep/er/new", "", "8");
    watch.expect("1 of 2 cases");
    scratch.write("crates/sum/examples/sum-check.py", "exit(0)");
    watch.expect("AC   sum: 2 cases");

    scratch.run(&["new", "other"]).expect(0, &[]);
    scratch.case("other/1", "1 5", "5");
    watch.expect("AC   other");
    scratch.edit(MAIN, "kit::N", "kit::N + 1");
    watch.expect("AC   sum");
    scratch.write("log.txt", "");
    scratch.write("crates/sum/src/.main.rs.swp", "");
    watch.expect_silence();
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_cancels_the_run_and_a_named_problem_ignores_the_others() {
    let scratch = Scratch::with_problem(&[]);
    scratch.run(&["new", "other"]).expect(0, &[]);
    scratch.edit("crates/sum/Cargo.toml", "= 2000", "= 600000");
    let (good, sign) = (scratch.read(MAIN), scratch.path("pid"));
    scratch.write(MAIN, format!("fn main() {{ std::fs::write({sign:?}, std::process::id().to_string()).unwrap(); loop {{}} }}"));
    let watch = Watch::start(&scratch, &["test", "sum"]);
    wait_until(|| sign.metadata().is_ok_and(|it| it.len() > 0));

    let elsewhere = Scratch::unpack(&format!("--- real.rs\n{good}"));
    std::fs::remove_file(scratch.path(MAIN)).unwrap();
    std::os::unix::fs::symlink(elsewhere.path("real.rs"), scratch.path(MAIN)).unwrap();
    watch.expect("AC   sum");
    elsewhere.edit("real.rs", "{sum}", "{sum} ");
    watch.expect("AC   sum");
    let process = std::fs::read_to_string(format!("/proc/{}/stat", scratch.read("pid")));
    assert!(process.is_err() || process.is_ok_and(|it| it.contains(") Z")));
    scratch.write("crates/other/src/main.rs", "fn main() {}");
    scratch.case("other/1", "", "");
    watch.expect_silence();
}

#[test]
fn a_bundle_is_made_again_but_not_for_its_own_file() {
    let scratch = Scratch::with_problem(&[]);
    let watch = Watch::start(&scratch, &["bundle", "-o", "crates/../submit.rs"]);
    watch.expect("1 case passed");
    scratch.edit(MAIN, "A starting point", "Mine");
    watch.expect("1 case passed");
    assert!(scratch.read("submit.rs").contains("// Mine"));
    watch.expect_silence();
}

#[test]
fn it_follows_the_files_that_builds_read_wherever_they_lie() {
    let (scratch, outside) =
        (Scratch::with_problem(&[]), Scratch::unpack("--- answer.txt\n7\n--- code.hxx\n0"));
    scratch.write(
        MAIN,
        format!("fn main() {{ print!(include_str!({:?})) }}", outside.path("answer.txt")),
    );
    let watch = Watch::start(&scratch, &["test", "sum"]);
    watch.expect("AC   sum");
    outside.write("answer.txt", "8");
    watch.expect("WA   sum");
    let checker =
        format!("int main(void) {{ return\n#include {:?}\n; }}", outside.path("code.hxx"));
    scratch.write("crates/sum/examples/sum-check.c", checker);
    watch.expect("AC   sum");
    outside.write("code.hxx", "1");
    watch.expect("the checker says no");
}

#[test]
fn it_comes_back_to_a_run_that_it_has_cancelled() {
    let scratch = Scratch::with_problem(&[]);
    scratch.run(&["new", "other"]).expect(0, &[]);
    scratch.case("other/small", "1 5", "5");
    scratch.edit("crates/sum/Cargo.toml", "time-limit-ms = 2000", "time-limit-ms = 60000");
    let watch = Watch::start(&scratch, &["test"]);
    watch.expect("AC   other");

    // Only its first run waits, and that is the one to be cancelled.
    let mark = scratch.path("target/started");
    let main =
        format!("fn main() {{ if std::fs::File::create_new({mark:?}).is_ok() {{ loop {{}} }} }}");
    scratch.write(MAIN, main);
    wait_until(|| mark.exists());
    scratch.edit("crates/other/src/main.rs", "fn main", "\nfn main");
    watch.expect("WA   sum");
}
