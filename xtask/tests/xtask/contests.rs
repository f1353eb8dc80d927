//! What a letter means, in a workspace that has several contests.

use serde_json::json;

use crate::scratch::{Outcome, Scratch, xtask};

fn import(scratch: &Scratch, contest: u32, title: &str) {
    let letter = title.split('.').next().unwrap();
    let task = json!({
        "name": title,
        "url": format!("https://codeforces.com/contest/{contest}/problem/{letter}"),
        "tests": [{ "input": "1 5", "output": "5" }],
    });
    scratch.write("task.json", task.to_string());
    scratch.run(&["new", "--from", "task.json"]).expect(0, &[]);
}

fn two_contests(keys: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write(
        "Cargo.toml",
        format!("[workspace]\nresolver = '2'\n\n[workspace.metadata.judge]\n{keys}\n"),
    );
    for (contest, title) in
        [(1, "B. Old"), (1, "C. Cats"), (2, "B. New"), (2, "C1. Easy"), (2, "C2. Hard")]
    {
        import(&scratch, contest, title);
    }
    scratch
}

/// A command that resolves a name, and then stops before anything is built.
fn resolve(scratch: &Scratch, folder: &str, word: &str) -> Outcome {
    Outcome::of(&mut xtask(&scratch.path(folder), &["score", word]))
}

#[track_caller]
fn assert_means(scratch: &Scratch, folder: &str, word: &str, name: &str) {
    resolve(scratch, folder, word).expect(2, &[&format!("error: {name} needs objective")]);
}

#[test]
fn a_letter_stays_within_the_current_contest() {
    let scratch = two_contests("");
    assert_means(&scratch, "", "b", "b-new");
    resolve(&scratch, "", "c").expect(2, &["the current contest, 2, has no problem", "c1-easy"]);
    assert_means(&scratch, "", "c-cats", "c-cats");
    assert_means(&scratch, "crates/c-cats/src", "b", "b-old");
    assert_means(&scratch, "fixtures/c-cats", "b", "b-old");

    scratch.run(&["use", "3"]).expect(2, &["there are 1, 2"]);
    scratch.run(&["use", "1"]).expect(0, &["b-old, c-cats"]);
    assert_means(&scratch, "crates", "c", "c-cats");

    scratch.run(&["archive", "b", "c"]).expect(0, &[]);
    resolve(&scratch, "", "b").expect(2, &["the current contest, 1, has no problem"]);
}

#[test]
fn a_contests_folder_comes_before_the_record() {
    let scratch = two_contests("folder = '{{contest}}/{{name}}'");
    assert_means(&scratch, "1", "b", "b-old");
    resolve(&scratch, "2", "c").expect(2, &["has no problem"]);
}

#[test]
fn with_no_current_contest_a_shared_letter_is_refused() {
    let scratch = two_contests("");
    scratch.run(&["new", "d"]).expect(0, &[]);
    scratch.run(&["use", "--none"]).expect(0, &[]);
    assert!(!scratch.read("Cargo.toml").contains("current-contest"));
    resolve(&scratch, "", "b").expect(2, &["ambiguous", "b-new, b-old", "xtask use"]);
    resolve(&scratch, "", "c").expect(2, &["ambiguous", "c-cats, c1-easy, c2-hard"]);
    assert_means(&scratch, "", "c1", "c1-easy");

    scratch.run(&["new", "d-more"]).expect(0, &[]);
    resolve(&scratch, "", "d").expect(2, &["ambiguous", "main.rs, d-more"]);
    assert_means(&scratch, "", "crates/d", "d");
}

#[test]
fn a_round_made_by_hand_takes_the_letters_from_every_contest() {
    let scratch = two_contests("");
    scratch.run(&["new", "e", "--stress"]).expect(0, &["created"]);
    scratch.run(&["new", "round5-b"]).expect(0, &[]);
    assert_means(&scratch, "", "b", "round5-b");
    resolve(&scratch, "", "c1").expect(2, &["no problem outside a contest", "c1-easy"]);

    scratch.run(&["use", "1"]).expect(0, &[]);
    assert_means(&scratch, "crates/e", "b", "round5-b");
}

#[test]
fn contests_with_one_title_stay_apart() {
    let scratch = two_contests("");
    for (title, url, group) in [
        ("D. Dogs", "https://qoj.ac/contest/1/problem/11", "QOJ - Practice"),
        ("E. Eels", "https://qoj.ac/contest/77/problem/21", "QOJ - Practice"),
    ] {
        let task = json!({ "name": title, "url": url, "group": group, "tests": [] });
        scratch.write("task.json", task.to_string());
        scratch.run(&["new", "--from", "task.json"]).expect(0, &[]);
    }
    resolve(&scratch, "", "d").expect(2, &["the current contest, qoj-77, has no problem"]);
    scratch.run(&["use", "1"]).expect(0, &["is 1, with b-old, c-cats"]);
    scratch.run(&["use", "77"]).expect(0, &["is qoj-77, with e-eels"]);
}

#[test]
fn a_template_does_not_pass_on_which_problem_it_was() {
    let scratch = two_contests("");
    scratch.write("start/Cargo.toml", scratch.read("crates/b-old/Cargo.toml"));
    scratch.write("start/src/main.rs", "fn main() {}");
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + "template = 'start'\n");
    scratch.run(&["new", "mine"]).expect(0, &[]);
    let manifest = scratch.read("crates/mine/Cargo.toml");
    assert!(["url", "contest", "Old"].iter().all(|word| !manifest.contains(word)), "{manifest}");
}

#[test]
fn in_a_problems_folder_a_lone_word_names_the_case() {
    let scratch = two_contests("");
    scratch.write("input.txt", "1 5");
    let input = scratch.path("input.txt");
    let add = |word| {
        let arguments = ["case", word, "--input", input.to_str().unwrap()];
        Outcome::of(&mut xtask(&scratch.path("crates/b-new"), &arguments))
    };
    add("c-").expect(0, &[]);
    assert!(scratch.path("fixtures/b-new/c-.in").exists());
    add("c1").expect(0, &[]);
    assert!(scratch.path("fixtures/c1-easy/case-1.in").exists());
    add("c").expect(2, &["has no problem"]);
}

#[test]
fn a_contest_is_tested_listed_and_archived_as_one() {
    let scratch = two_contests("folder = '{{judge}}/{{contest}}/{{name}}'");
    scratch.run(&["test", "1"]).expect(0, &["AC   b-old", "AC   c-cats"]).without("b-new");
    let inside = Outcome::of(&mut xtask(&scratch.path("codeforces/1/c-cats"), &["test"]));
    inside.expect(0, &["AC   c-cats"]).without("b-old");
    scratch.run(&["run", "1"]).expect(2, &["that is a contest, with b-old, c-cats"]);
    scratch.run(&["test", "quux"]).expect(2, &["xtask list"]).without("nearest");
    let listed = scratch.run(&["list", "codeforces/2"]).expect(0, &["contest 2 (current)"]);
    listed.expect(0, &["c1  c1-easy  1 case  C1. Easy"]).without("b-old");

    scratch.run(&["archive", "1"]).expect(0, &["archive/1/b-old", "archive/1/c-cats"]);
    assert!(!scratch.path("codeforces/1").exists());
    scratch.run(&["archive", "2"]).expect(0, &[]);
    assert!(!scratch.path("codeforces").exists() && !scratch.path("fixtures").exists());

    // Earlier releases put each shelf directly in the archive.
    std::fs::rename(scratch.path("archive/1/b-old"), scratch.path("archive/b-old")).unwrap();
    scratch.run(&["archive", "--restore", "1", "c2-hard"]).expect(0, &[]);
    scratch.run(&["list"]).expect(0, &["b-old", "c-cats", "c2-hard"]).without("c1-easy");
}

#[test]
fn any_file_of_a_problem_names_it() {
    let scratch = two_contests("");
    scratch.run(&["new", "b-old", "--stress"]).expect(0, &[]);
    for path in [
        "crates/b-old/Cargo.toml",
        "crates/b-old/examples/b-old-generate.rs",
        "fixtures/b-old/sample-1.out",
    ] {
        assert_means(&scratch, "", path, "b-old");
    }
    assert_means(&scratch, "fixtures/b-old", "sample-1.in", "b-old");
    assert_eq!(scratch.run(&["run", "fixtures/b-old/sample-1.in"]).stdout, "5\n");
}

#[cfg(unix)]
#[test]
fn new_opens_the_solver_and_does_not_wait_for_the_editor() {
    let scratch = Scratch::workspace();
    let table = "[workspace.metadata.judge]\nopen = ['./editor', '{{file}}']\n";
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + table);
    // It stays open until its own file is removed with the workspace.
    scratch.script(
        "editor",
        "#!/bin/sh\necho \"$1\" >name; mv name opened\nwhile [ -e editor ]; do sleep 0.1; done\n",
    );
    scratch.run(&["new", "sum"]).expect(0, &[]);
    crate::child::wait_until(|| scratch.path("opened").exists());
    assert!(scratch.read("opened").ends_with("crates/sum/src/main.rs\n"));

    scratch.edit("Cargo.toml", "{{file}}", "{{path}}");
    scratch.run(&["new", "other"]).expect(2, &["{{path}}"]);
    assert!(!scratch.path("crates/other").exists());
}
