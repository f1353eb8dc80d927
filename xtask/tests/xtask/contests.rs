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
