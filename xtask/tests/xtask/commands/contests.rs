//! Which problem a letter, a path or a contest's name means, and `xtask use` and `xtask list`.

use serde_json::json;

use crate::support::companion::import_task;
use crate::support::{Outcome, Scratch};

fn import_from_codeforces(scratch: &Scratch, contest: u32, title: &str) {
    let letter = title.split('.').next().unwrap();
    let task = json!({
        "name": title,
        "url": format!("https://codeforces.com/contest/{contest}/problem/{letter}"),
        "tests": [{ "input": "1 5", "output": "5" }],
    });
    import_task(scratch, &task).succeeds();
}

/// Contest 1 has `b-old` and `c-cats`. Contest 2, the current one, has `b-new`, `c1-easy` and
/// `c2-hard`.
fn two_contests(judge_keys: &str) -> Scratch {
    let scratch = Scratch::empty();
    let manifest =
        format!("[workspace]\nresolver = '2'\n\n[workspace.metadata.judge]\n{judge_keys}\n");
    scratch.write("Cargo.toml", manifest);
    for title in ["B. Old", "C. Cats"] {
        import_from_codeforces(&scratch, 1, title);
    }
    for title in ["B. New", "C1. Easy", "C2. Hard"] {
        import_from_codeforces(&scratch, 2, title);
    }
    scratch
}

/// Has the tool look up `word` from `folder`. None of these problems has an objective, so `score`
/// stops before it builds anything.
fn resolve(scratch: &Scratch, folder: &str, word: &str) -> Outcome {
    scratch.run_in(folder, &["score", word])
}

#[track_caller]
fn assert_means(scratch: &Scratch, folder: &str, word: &str, name: &str) {
    resolve(scratch, folder, word).exits_with(2).prints(&format!("error: {name} needs objective"));
}

#[test]
fn a_letter_stays_within_the_current_contest() {
    let scratch = two_contests("");
    assert_means(&scratch, "", "b", "b-new");
    resolve(&scratch, "", "c")
        .exits_with(2)
        .prints("the current contest, 2, has no problem")
        .prints("c1-easy");
    assert_means(&scratch, "", "c-cats", "c-cats");
    assert_means(&scratch, "crates/c-cats/src", "b", "b-old");
    assert_means(&scratch, "fixtures/c-cats", "b", "b-old");

    scratch.run(&["use", "3"]).exits_with(2).prints("there are 1, 2");
    scratch.run(&["use", "1"]).succeeds().prints("b-old, c-cats");
    assert_means(&scratch, "crates", "c", "c-cats");

    scratch.run(&["archive", "b", "c"]).succeeds();
    resolve(&scratch, "", "b").exits_with(2).prints("current contest, but 1 is archived");
}

#[test]
fn a_contest_and_a_letter_name_a_problem_of_any_contest() {
    let scratch = two_contests("");
    for word in ["1B", "1/b", "1_b", "1-B"] {
        assert_means(&scratch, "", word, "b-old");
    }
    assert_means(&scratch, "crates/b-old", "2C2", "c2-hard");
    resolve(&scratch, "", "2c").exits_with(2).prints("2 has no problem \"c\"; it has b-new");
    resolve(&scratch, "", "1/d").exits_with(2).prints("1 has no problem \"d\"");

    // In a problem's folder, such a word is not the name of a new case.
    for word in ["1b", "1/b"] {
        scratch.run_in("crates/b-new", &["case", word, "--input", "Cargo.toml"]).succeeds();
    }
    assert!(scratch.exists("fixtures/b-old/case-2.in"));

    // A problem's folder is no contest, and a case of one's own comes first.
    resolve(&scratch, "crates", "b-old-c").exits_with(2).prints("no problem is named");
    scratch.add_case("b-new/1b", "1 7", "7");
    assert_eq!(scratch.run_in("crates/b-new", &["run", "1b"]).succeeds().stdout, "7\n");

    scratch.run(&["new", "1_c", "--checker"]).succeeds();
    assert!(scratch.exists("crates/c-cats/examples/c-cats-check.rs"));
}

#[test]
fn a_name_in_the_archive_leads_to_restore() {
    let scratch = two_contests("");
    scratch.run(&["archive", "1"]).succeeds();
    for command in ["test", "use", "list"] {
        scratch.run(&[command, "1"]).exits_with(2).prints("`xtask archive --restore 1`");
    }
    for word in ["1c", "1/c"] {
        resolve(&scratch, "", word).exits_with(2).prints("`xtask archive --restore 1`");
    }
    let archived_crate = "archive/1/c-cats/crates/c-cats";
    scratch.run_in(archived_crate, &["test"]).exits_with(2).prints("this problem is archived");
    for word in ["c-cats", "c-c"] {
        resolve(&scratch, "", word).exits_with(2).prints("`xtask archive --restore 1/c-cats`");
    }
    scratch.run(&["use", "c-c"]).exits_with(2).prints("no contest is named");
    scratch.run(&["archive", "--restore", "1/c-cats"]).succeeds();
    assert_means(&scratch, "", "c-c", "c-cats");
    resolve(&scratch, "", "1b").exits_with(2).prints("others are archived");
}

#[test]
fn what_is_archived_does_not_lend_its_name_to_another() {
    let scratch = two_contests("");
    let url = "https://qoj.ac/contest/1/problem/11";
    import_task(&scratch, &json!({ "name": "B. Old Again", "url": url, "tests": [] })).succeeds();
    scratch.run(&["archive", "1"]).succeeds();

    for word in ["b-old", "B-Old"] {
        resolve(&scratch, "", word).exits_with(2).prints("1/b-old is archived");
    }
    resolve(&scratch, "", "1b").exits_with(2).prints("1 is archived");
    scratch.run(&["test", "1"]).exits_with(2).prints("1 is archived");
    assert_means(&scratch, "", "qoj-1b", "b-old-again");
}

#[test]
fn a_contests_folder_comes_before_the_record() {
    let scratch = two_contests("folder = '{{contest}}/{{name}}'");
    assert_means(&scratch, "1", "b", "b-old");
    resolve(&scratch, "2", "c").exits_with(2).prints("has no problem");
}

#[test]
fn with_no_current_contest_a_shared_letter_is_refused() {
    let scratch = two_contests("");
    scratch.run(&["new", "d"]).succeeds();
    scratch.run(&["use", "--none"]).succeeds();
    assert!(!scratch.read("Cargo.toml").contains("current-contest"));
    resolve(&scratch, "", "b").exits_with(2).prints_all(&[
        "ambiguous",
        "b-new, b-old",
        "xtask use",
    ]);
    resolve(&scratch, "", "c").exits_with(2).prints("ambiguous").prints("c-cats, c1-easy, c2-hard");
    assert_means(&scratch, "", "c1", "c1-easy");

    scratch.run(&["new", "d-more"]).succeeds();
    resolve(&scratch, "", "d").exits_with(2).prints("ambiguous").prints("main.rs, d-more");
    assert_means(&scratch, "", "crates/d", "d");
}

#[test]
fn a_round_made_by_hand_takes_the_letters_from_every_contest() {
    let scratch = two_contests("");
    scratch.run(&["new", "e", "--stress"]).succeeds().prints("created");
    scratch.run(&["new", "round5-b"]).succeeds();
    assert_means(&scratch, "", "b", "round5-b");
    resolve(&scratch, "", "c1")
        .exits_with(2)
        .prints("no problem outside a contest")
        .prints("c1-easy");

    scratch.run(&["use", "1"]).succeeds();
    assert_means(&scratch, "crates/e", "b", "round5-b");
}

#[test]
fn contests_with_one_title_stay_apart() {
    let scratch = two_contests("");
    let problems = [
        ("D. Dogs", "https://qoj.ac/contest/1/problem/11"),
        ("E. Eels", "https://qoj.ac/contest/77/problem/21"),
    ];
    for (title, url) in problems {
        let task = json!({ "name": title, "url": url, "group": "QOJ - Practice", "tests": [] });
        import_task(&scratch, &task).succeeds();
    }

    resolve(&scratch, "", "d").exits_with(2).prints("the current contest, qoj-77, has no problem");
    scratch.run(&["use", "1"]).succeeds().prints("is 1, with b-old, c-cats");
    assert_means(&scratch, "", "77e", "e-eels");
    scratch.run(&["use", "77"]).succeeds().prints("is qoj-77, with e-eels");
}

#[test]
fn a_template_does_not_pass_on_which_problem_it_was() {
    let scratch = two_contests("");
    scratch.write("start/Cargo.toml", scratch.read("crates/b-old/Cargo.toml"));
    scratch.write("start/src/main.rs", "fn main() {}");
    scratch.append("Cargo.toml", "template = 'start'\n");

    scratch.run(&["new", "mine"]).succeeds();
    let manifest = scratch.read("crates/mine/Cargo.toml");
    for word in ["url", "contest", "Old"] {
        assert!(!manifest.contains(word), "{manifest}");
    }
}

#[test]
fn in_a_problems_folder_a_lone_word_names_the_case() {
    let scratch = two_contests("");
    scratch.write("input.txt", "1 5");
    let input = scratch.path("input.txt");
    let add = |word| {
        let arguments = ["case", word, "--input", input.to_str().unwrap()];
        scratch.run_in("crates/b-new", &arguments)
    };

    add("c-").succeeds();
    assert!(scratch.exists("fixtures/b-new/c-.in"));
    add("c1").succeeds();
    assert!(scratch.exists("fixtures/c1-easy/case-1.in"));
    add("c").exits_with(2).prints("has no problem");
}

#[test]
fn a_contest_is_tested_listed_and_archived_as_one() {
    let scratch = two_contests("folder = '{{judge}}/{{contest}}/{{name}}'");
    scratch
        .run(&["test", "1"])
        .succeeds()
        .prints("AC   b-old")
        .prints("AC   c-cats")
        .does_not_print("b-new");
    scratch
        .run_in("codeforces/1/c-cats", &["test"])
        .succeeds()
        .prints("AC   c-cats")
        .does_not_print("b-old");
    scratch.run(&["run", "1"]).exits_with(2).prints("that is a contest, with b-old, c-cats");
    scratch.run(&["test", "quux"]).exits_with(2).prints("xtask list").does_not_print("nearest");
    scratch
        .run(&["list", "codeforces/2"])
        .succeeds()
        .prints("contest 2 (current)")
        .prints("c1  c1-easy  1 case  C1. Easy")
        .does_not_print("b-old");

    scratch.run(&["archive", "1"]).succeeds().prints("archive/1/b-old").prints("archive/1/c-cats");
    assert!(!scratch.exists("codeforces/1"));
    scratch.run(&["archive", "2"]).succeeds();
    assert!(!scratch.exists("codeforces"));
    assert!(!scratch.exists("fixtures"));

    // Earlier releases put each problem directly in the archive.
    scratch.rename("archive/1/b-old", "archive/b-old");
    scratch.run(&["archive", "--restore", "1", "c2-hard"]).succeeds();
    scratch
        .run(&["list"])
        .succeeds()
        .prints_all(&["b-old", "c-cats", "c2-hard"])
        .does_not_print("c1-easy");
}

#[test]
fn any_file_of_a_problem_names_it() {
    let scratch = two_contests("");
    scratch.run(&["new", "b-old", "--stress"]).succeeds();

    let paths = [
        "crates/b-old/Cargo.toml",
        "crates/b-old/examples/b-old-generate.rs",
        "fixtures/b-old/sample-1.out",
    ];
    for path in paths {
        assert_means(&scratch, "", path, "b-old");
    }
    assert_means(&scratch, "fixtures/b-old", "sample-1.in", "b-old");
    assert_eq!(scratch.run(&["run", "fixtures/b-old/sample-1.in"]).stdout, "5\n");
}

#[test]
fn a_dot_is_the_problem_of_this_folder() {
    let scratch = Scratch::with_sum_problem();
    scratch.run(&["new", "other"]).succeeds();
    for folder in ["crates/sum/src", "fixtures/sum"] {
        scratch
            .run_in(folder, &["test", "."])
            .succeeds()
            .prints("AC   sum")
            .does_not_print("other");
    }
    scratch.run(&["test", "."]).exits_with(2).prints("names no problem");
}
