//! A live round: `init`, short names, what a failure shows, and the ways to hand a bundle over.

use std::io::{Read, Write};

use serde_json::json;

use crate::child::{self, LONGEST_WAIT, Running};
use crate::scratch::{Outcome, Scratch, xtask};

const MAIN: &str = "crates/sum/src/main.rs";

fn task(title: &str, contest: u32, answer: &str) -> String {
    let url = format!("https://codeforces.com/contest/{contest}/problem/{}", &title[..1]);
    let tests =
        [json!({ "input": "1 5", "output": answer }), json!({ "input": "1 8", "output": "8" })];
    json!({ "name": title, "url": url, "tests": tests }).to_string()
}

#[test]
fn init_makes_a_workspace_and_overwrites_nothing() {
    let scratch = Scratch::empty();
    scratch.run(&["test"]).expect(2, &["xtask init"]);
    scratch.write("here/.gitignore", "mine");
    scratch.run(&["init", "here"]).expect(0, &[]);
    Outcome::of(&mut xtask(&scratch.path("here"), &["new", "sum"])).expect(0, &[]);
    scratch.run(&["init", "here"]).expect(2, &["exists already"]);
    assert!(
        scratch.read("here/.gitignore") == "mine"
            && scratch.read("here/Cargo.toml").contains("crates/*")
    );
    scratch.run(&["completions", "fish"]).expect(0, &["no-test", "watch"]).without("supervisor");
}

#[test]
fn a_kept_listener_takes_contests_whose_problems_answer_to_short_names() {
    let scratch = Scratch::workspace();
    let mut tool = Running::start(&mut scratch.command(&["new", "--listen", "0", "--keep"]));
    let banner = tool.first_line();
    for body in [
        task("A. Old", 1, "5"),
        task("B. Zebra", 1, "5"),
        task("B. Bee", 2, "6"),
        task("C1. Easy", 2, "5"),
        task("C2. Hard", 2, "5"),
    ] {
        let mut stream =
            std::net::TcpStream::connect(banner.split(' ').nth(2).unwrap().trim_end_matches(':'))
                .unwrap();
        stream.set_read_timeout(Some(LONGEST_WAIT)).unwrap();
        write!(stream, "POST / HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    assert!(tool.child.try_wait().unwrap().is_none());
    drop(tool);

    scratch.run(&["test", "B"]).expect(1, &["B is b-bee", "WA   b-bee"]);
    scratch.run(&["test", "b-z", "a-"]).expect(0, &["b-z is b-zebra", "AC   a-old"]);
    scratch.run(&["test", "c"]).expect(2, &["has no problem", "c1-easy", "c2-hard"]);
    scratch.run(&["test", "b-zebar"]).expect(2, &["the nearest is b-zebra"]);
    assert_eq!(scratch.run(&["run", "c2", "2"]).stdout, "8\n");
    scratch.run(&["bundle", "crates/a-old/src/main.rs"]).expect(0, &["a-old.rs"]);

    let manifest = scratch.read("crates/a-old/Cargo.toml");
    scratch.write(
        "crates/a-old/examples/a-old-reference.py",
        "print(sum(map(int, open(0).read().split()[1:])))",
    );
    scratch
        .run(&["new", "a-old", "--stress"])
        .expect(0, &["a-old-generate.rs", "has its reference already"]);
    assert_eq!(scratch.read("crates/a-old/Cargo.toml"), manifest);
    let inside =
        |arguments: &[&str]| Outcome::of(&mut xtask(&scratch.path("crates/a-old/src"), arguments));
    assert_eq!(inside(&["run", "1"]).stdout, "5\n");
    inside(&["stress", "--count", "2"]).expect(0, &["AC   a-old"]);
    scratch.run(&["stress"]).expect(2, &["name a problem", "a-old"]);
}

#[test]
fn a_template_brings_the_library_and_a_title_stays_text() {
    let scratch = Scratch::unpack(
        r##"--- Cargo.toml
[workspace]
resolver = "2"
metadata.judge = { template = "start", time-limit-ms = 700 }
--- start/Cargo.toml
# {{title}}
[dependencies]
kit = { path = "../kit" }
--- start/notes/{{name}}.sh
echo {{title}}
--- start/src/main.rs
//! {{title}} {{url}}
/* {{title}} */
fn main() {
    let _ = (r#"{{title}}"#, {{title}}, kit::ONE);
    print!("{{title}}");
    print!("{}", "{{title}}");
    assert_ne!("a", "b", "{{title}}");
}"##,
    );
    scratch.library("kit", "", "pub const ONE: u8 = 1;");
    let title = "A. \"#; */ {x} \\ {{url}} $(y) \u{202E}\n[lib] compile_error!(\"\"); /*";
    scratch.write("task.json", task(title, 1, ""));
    scratch.run(&["new", "p", "--from", "task.json"]).expect(0, &[]);
    assert_eq!(scratch.run(&["run", "p", "1"]).expect(0, &[]).stdout, title.repeat(2));
    assert!(!scratch.read("crates/p/notes/p.sh").contains(['$', '"', ';', '\n']));
    assert!(!scratch.read("crates/p/Cargo.toml").contains("time-limit-ms"));

    std::fs::remove_file(scratch.path("start/src/main.rs")).unwrap();
    scratch.run(&["new", "q"]).expect(2, &["the template start has no src/main.rs"]);
}

#[test]
fn a_failure_shows_its_texts_cut_to_a_screen() {
    let scratch = Scratch::with_problem(&[]);
    let solver = "fn fail() { panic!() }\nfn main() {\n if std::io::read_to_string(std::io::stdin()).unwrap() == \"crash\" { fail() }\n dbg!(41 + 1);\n (0..500).for_each(|it| println!(\"{}{it}\", \"pad \".repeat(60)));\n}";
    scratch.write(MAIN, solver);
    let answer: String = (0..500).map(|it| format!("{}{it}\n", "pad ".repeat(60))).collect();
    scratch.case("sum/small", "the input", &answer.replace(" 300", " 3333"));
    let phrases = ["the input", "pad 3333\n", "pad 300\n", " ^^^^\n", "41 + 1 = 42"];
    let brief = scratch.run(&["test"]).expect(1, &phrases).stdout;
    assert!(
        brief.lines().count() < 40 && brief.lines().all(|it| it.chars().count() < 120),
        "{brief}"
    );
    scratch.run(&["test", "--verbose"]).expect(1, &["pad 0\n", "pad 499\n"]);

    scratch.case("sum/small", "crash", "");
    scratch.run(&["test", "--debug"]).expect(1, &["main.rs:1:13", "main.rs:3:"]).without("/rustc/");
}

#[test]
fn a_failed_bundle_says_whose_fault_it_is_and_names_the_way_out() {
    let scratch = Scratch::with_problem(&[]);
    scratch.run(&["bundle"]).expect(0, &[]);
    scratch.edit(MAIN, "{sum}\"", "{}\", sum + cfg!(ONLINE_JUDGE) as i64");
    let phrases = ["unbundled solver passes", "sum.rs on disk is an older bundle", "--no-test"];
    scratch.run(&["bundle", "--judge", "codeforces"]).expect(1, &phrases);
    scratch.case("sum/small", "1 5", "9");
    scratch.run(&["bundle"]).expect(1, &["unbundled solver fails it too"]);
    scratch.run(&["bundle", "--no-test"]).expect(0, &["no case was run"]);
    assert!(scratch.read("target/bundle/sum.rs").contains("ONLINE_JUDGE"));
    scratch.edit(MAIN, "as i64", "");
    scratch.run(&["bundle", "--no-test"]).expect(1, &["older bundle"]);
}

#[test]
fn an_example_is_bundled_with_its_dev_dependencies() {
    let scratch = Scratch::app("[dev-dependencies]\nkit.path = 'kit'", "fn main() {}");
    scratch.library("kit", "", "pub const ONE: u8 = 1;");
    scratch.write("examples/demo.rs", "fn main() { print!(\"{}\", kit::ONE) }");
    scratch.case("demo/1", "", "1");
    for flags in [&["--example", "demo"][..], &["examples/demo.rs"]] {
        assert_eq!(
            crate::scratch::run_bundle(&scratch.bundle(flags, &["1 case passed"]).stdout),
            "1"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_good_bundle_is_copied() {
    let scratch = Scratch::with_problem(&[]);
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let copy = || Outcome::of(scratch.command(&["bundle", "--copy"]).env("PATH", &path));
    for name in ["wl-copy", "xclip", "xsel", "pbcopy", "clip", "clip.exe"] {
        scratch.script(&format!("bin/{name}"), "#!/bin/sh\nexit 1");
    }
    // `script` gives the tool a terminal of its own.
    let line = format!("'{}' bundle --copy", env!("CARGO_BIN_EXE_xtask"));
    let mut terminal = child::command("script");
    terminal.args(["-qec", &line, "/dev/null"]).current_dir(scratch.path("")).env("PATH", &path);
    Outcome::of(&mut terminal).expect(0, &["\x1b]52;c;Ly8gcnVzdGMg"]);

    scratch.script("bin/xsel", "#!/bin/sh\ncat > clipboard");
    copy().expect(0, &["by xsel"]);
    let good = scratch.read("target/bundle/sum.rs");
    scratch.edit(MAIN, "{sum}", "1{sum}");
    copy().expect(1, &["nothing was copied"]);
    assert_eq!(scratch.read("clipboard"), good);
}

#[test]
fn a_dot_is_the_problem_of_this_folder() {
    let scratch = Scratch::with_problem(&[]);
    scratch.run(&["new", "other"]).expect(0, &[]);
    for folder in ["crates/sum/src", "fixtures/sum"] {
        Outcome::of(&mut xtask(&scratch.path(folder), &["test", "."]))
            .expect(0, &["AC   sum"])
            .without("other");
    }
    scratch.run(&["test", "."]).expect(2, &["names no problem"]);
}

#[test]
fn the_last_line_names_the_failures_and_verbose_lists_each_case() {
    let scratch = Scratch::with_problem(&[]);
    scratch.run(&["test"]).expect(0, &[]).without("failed").without("small");
    scratch.case("sum/wrong", "1 5", "6");
    scratch.write("fixtures/sum/mine.in", "2 40000 2001");
    scratch.write("fixtures/sum/cut.in", "2 1");
    let report = scratch.run(&["test", "--verbose"]).expect(1, &["42001", "mine.out"]).stdout;
    assert_eq!(report.lines().last(), Some("failed: sum on cut (RE), mine (FAIL), wrong (WA)"));
    assert!(
        report.lines().any(|it| it.starts_with("  AC   small ")
            && it.contains(" ms ")
            && it.ends_with(" MiB")),
        "{report}"
    );

    (0..20).for_each(|number| scratch.case(&format!("sum/x{number}"), "1 5", "6"));
    scratch.run(&["new", "empty"]).expect(0, &[]);
    let report = scratch.run(&["test"]).expect(1, &[]).stdout;
    let last =
        "failed: empty (FAIL); sum on cut (RE), mine (FAIL), wrong (WA), x0 (WA) and 19 more";
    assert_eq!(report.lines().last(), Some(last));
}

#[test]
fn an_output_to_upload_is_written_only_after_a_good_run() {
    let scratch = Scratch::with_problem(&[]);
    scratch.write("full.txt", "2 20 22");
    let run = |output| scratch.run(&["run", "sum", "full.txt", "-o", output]);
    assert_eq!(run("upload.txt").expect(0, &["wrote 3 bytes"]).stdout, "");
    for taken in ["full.txt", MAIN, "fixtures/sum/small.out", "Cargo.toml"] {
        let before = scratch.read(taken);
        run(taken).expect(2, &[]);
        assert_eq!(scratch.read(taken), before);
    }
    let typed = std::fs::File::open(scratch.path("full.txt")).unwrap();
    Outcome::of(scratch.command(&["run", "sum", "-o", "full.txt"]).stdin(typed))
        .expect(2, &["is the input"]);
    scratch.write(MAIN, "fn main() { println!(\"4\"); panic!() }");
    run("upload.txt").expect(101, &["nothing was written"]);
    scratch.set("sum", "output-file = 'upload.txt'");
    scratch.write(MAIN, "fn main() {}");
    run("upload.txt").expect(1, &["wrote no upload.txt"]);
    assert_eq!(scratch.read("upload.txt"), "42\n");
    scratch.write(MAIN, "fn main() { std::fs::write(\"upload.txt\", \"43\").unwrap() }");
    run("upload.txt").expect(0, &[]);
    assert_eq!(scratch.read("upload.txt"), "43");
}

#[test]
fn the_sample_of_an_interactive_problem_is_kept_but_not_run() {
    let scratch = Scratch::workspace();
    let tests = [json!({ "input": "9\nno\n", "output": "? 5\n! 1\n" })];
    // Some sites' parsers do not say that a problem is interactive.
    scratch.write("task.json", json!({ "name": "Guess", "tests": tests }).to_string());
    scratch.run(&["new", "--from", "task.json", "--interactive"]).expect(0, &["dialogues"]);
    assert!(scratch.read("fixtures/guess/sample-1.dialogue").contains("? 5\n! 1\n"));
    scratch.write("fixtures/guess/own.in", "100 42\n");
    scratch.run(&["test"]).expect(0, &["1 case,"]).without("warning");
}
