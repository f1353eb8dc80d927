//! What a new problem's judge and contest decide: its folder, its template and its edition.

use serde_json::json;

use crate::scratch::{Outcome, Scratch};

const ATCODER: &str = "https://atcoder.jp/contests/abc009/tasks/abc009_a";

fn import(scratch: &Scratch, title: &str, group: &str, url: &str) -> Outcome {
    let tests = [json!({ "input": "1 5", "output": "5" })];
    scratch.write(
        "task.json",
        json!({ "name": title, "group": group, "url": url, "tests": tests }).to_string(),
    );
    scratch.run(&["new", "--from", "task.json"])
}

fn workspace(members: &str, keys: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write(
        "Cargo.toml",
        format!(
            "[workspace]\nresolver = '2'\nmembers = {members}\n[workspace.metadata.judge]\n{keys}\n"
        ),
    );
    scratch
}

#[test]
fn crates_are_sorted_and_start_from_their_judges_template() {
    let keys = "folder = '{{judge}}/{{contest}}/{{name}}'\ntemplate = { default = 'plain', AtCoder = 'rich' }";
    let scratch = workspace("[]", keys);
    scratch.write("plain/src/main.rs", "fn main() { println!(\"0\") }");
    scratch.write("rich/Cargo.toml", "[package]\nname = 'rich'");
    scratch.write("rich/src/main.rs", "fn main() { println!(\"5\") }");
    import(&scratch, "A - Sum", "AtCoder - ABC 9", ATCODER).expect(0, &["atcoder/abc009/a-sum "]);
    import(&scratch, "A - Sum", "AtCoder - ABC 9", ATCODER).expect(2, &["already imported"]);
    import(&scratch, "Tea", "CodeChef - ../Starters 7", "https://chef.example/TEA")
        .expect(0, &["codechef/starters-7/tea "]);
    scratch.run(&["new", "mine"]).expect(0, &["other/other/mine "]);
    assert!(scratch.read("atcoder/abc009/a-sum/Cargo.toml").contains("2024"));
    scratch.run(&["use", "abc009"]).expect(0, &["with a-sum"]);
    scratch.run(&["test", "a", "tea"]).expect(1, &["AC   a-sum", "WA   tea"]);
    scratch.run(&["archive", "a"]).expect(0, &[]);
    scratch
        .run(&["archive", "--restore", "a-sum"])
        .expect(0, &["atcoder/abc009/a-sum"])
        .without("warning");

    // The pattern `other/*/*` would take this crate's `src` for a package.
    scratch.edit("Cargo.toml", "{{contest}}/", "");
    let before = scratch.read("Cargo.toml");
    scratch.run(&["new", "flat"]).expect(2, &["nothing was changed"]);
    assert!(scratch.read("Cargo.toml") == before && !scratch.path("other/flat").exists());
}

#[test]
fn a_folder_of_crates_may_lie_where_a_pattern_expects_a_crate() {
    let scratch = workspace("['crates/*']", "folder = 'crates/{{judge}}/{{name}}'");
    scratch.library("crates/kit", "", "");
    import(&scratch, "A - Sum", "", ATCODER).expect(0, &["crates/atcoder/a-sum "]);
    import(&scratch, "B - Sum", "", ATCODER).expect(0, &[]);
    scratch.run(&["test"]).expect(0, &["AC   a-sum", "AC   b-sum"]);
}

#[test]
fn a_folder_that_cannot_work_is_refused() {
    for (folder, reason) in [
        ("{{judge}}", "needs {{name}}"),
        ("{{site}}/{{name}}", "{{site}} is none of"),
        ("../{{name}}", "within the workspace"),
        ("/{{name}}", "within the workspace"),
        ("fixtures/{{name}}", "not for crates"),
    ] {
        let scratch = workspace("[]", &format!("folder = '{folder}'"));
        scratch.run(&["new", "sum"]).expect(2, &[reason]);
        assert_eq!(scratch.path("").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_crate_has_its_judges_edition() {
    let scratch = workspace("[]", "[workspace.package]\nedition = '2021'");
    for (name, url, edition) in [
        ("at", ATCODER, "edition = \"2024\""),
        ("cses", "https://cses.fi/problemset/task/1", "edition = \"2018\""),
        ("cf", "https://codeforces.com/contest/1/problem/A", "edition.workspace = true"),
    ] {
        import(&scratch, name, "", url).expect(0, &[]);
        assert!(scratch.read(&format!("crates/{name}/Cargo.toml")).contains(edition), "{name}");
    }
    scratch.run(&["new", "cses", "--stress", "--checker"]).expect(0, &[]);
    scratch.run(&["stress", "cses", "--count", "3"]).expect(0, &["AC"]);
}
