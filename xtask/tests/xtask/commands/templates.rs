//! How `xtask new` chooses a problem's folder, template and edition, and fills the template in.

use serde_json::json;

use crate::support::companion::import_task;
use crate::support::{Outcome, Scratch};

const ATCODER_URL: &str = "https://atcoder.jp/contests/abc009/tasks/abc009_a";

/// Imports a problem with one sample. `group` is Competitive Companion's "judge - contest".
fn import(scratch: &Scratch, title: &str, group: &str, url: &str) -> Outcome {
    let tests = [json!({ "input": "1 5", "output": "5" })];
    import_task(scratch, &json!({ "name": title, "group": group, "url": url, "tests": tests }))
}

fn workspace(members: &str, judge_keys: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("Cargo.toml", format!("[workspace]\nresolver = '2'\nmembers = {members}\n"));
    scratch.append("Cargo.toml", &format!("[workspace.metadata.judge]\n{judge_keys}\n"));
    scratch
}

#[test]
fn crates_are_sorted_and_start_from_their_judges_template() {
    let keys = "folder = '{{judge}}/{{contest}}/{{name}}'\ntemplate = { default = 'plain', AtCoder = 'rich' }";
    let scratch = workspace("[]", keys);
    scratch.write("plain/src/main.rs", "fn main() { println!(\"0\") }");
    scratch.write("rich/Cargo.toml", "[package]\nname = 'rich'");
    scratch.write("rich/src/main.rs", "fn main() { println!(\"5\") }");

    import(&scratch, "A - Sum", "AtCoder - ABC 9", ATCODER_URL)
        .succeeds()
        .prints("atcoder/abc009/a-sum ");
    import(&scratch, "A - Sum", "AtCoder - ABC 9", ATCODER_URL)
        .exits_with(2)
        .prints("already imported");
    import(&scratch, "Tea", "CodeChef - ../Starters 7", "https://chef.example/TEA")
        .succeeds()
        .prints("codechef/starters-7/tea ");
    scratch.run(&["new", "mine"]).succeeds().prints("other/other/mine ");
    assert!(scratch.read("atcoder/abc009/a-sum/Cargo.toml").contains("2024"));

    scratch.run(&["use", "abc009"]).succeeds().prints("with a-sum");
    scratch.run(&["test", "a", "tea"]).exits_with(1).prints("AC   a-sum").prints("WA   tea");

    scratch.run(&["archive", "a"]).succeeds();
    scratch
        .run(&["archive", "--restore", "a-sum"])
        .succeeds()
        .prints("atcoder/abc009/a-sum")
        .does_not_print("warning");

    // The pattern `other/*/*` would take this crate's `src` for a package.
    scratch.edit("Cargo.toml", "{{contest}}/", "");
    let before = scratch.read("Cargo.toml");
    scratch.run(&["new", "flat"]).exits_with(2).prints("nothing was changed");
    assert_eq!(scratch.read("Cargo.toml"), before);
    assert!(!scratch.exists("other/flat"));
}

#[test]
fn a_folder_of_crates_may_lie_where_a_pattern_expects_a_crate() {
    let scratch = workspace("['crates/*']", "folder = 'crates/{{judge}}/{{name}}'");
    scratch.add_library("crates/kit", "", "");
    import(&scratch, "A - Sum", "", ATCODER_URL).succeeds().prints("crates/atcoder/a-sum ");
    import(&scratch, "B - Sum", "", ATCODER_URL).succeeds();
    scratch.run(&["test"]).succeeds().prints("AC   a-sum").prints("AC   b-sum");
}

#[test]
fn a_folder_that_cannot_work_is_refused() {
    let refusals = [
        ("{{judge}}", "needs {{name}}"),
        ("{{site}}/{{name}}", "{{site}} is none of"),
        ("../{{name}}", "within the workspace"),
        ("/{{name}}", "within the workspace"),
        ("fixtures/{{name}}", "not for crates"),
    ];
    for (folder, reason) in refusals {
        let scratch = workspace("[]", &format!("folder = '{folder}'"));
        scratch.run(&["new", "sum"]).exits_with(2).prints(reason);
        assert_eq!(scratch.count_entries(""), 1, "only Cargo.toml");
    }
}

#[test]
fn a_crate_has_its_judges_edition() {
    let scratch = workspace("[]", "[workspace.package]\nedition = '2021'");
    let problems = [
        ("at", ATCODER_URL, "edition = \"2024\""),
        ("cses", "https://cses.fi/problemset/task/1", "edition = \"2018\""),
        ("cf", "https://codeforces.com/contest/1/problem/A", "edition.workspace = true"),
    ];
    for (name, url, edition) in problems {
        import(&scratch, name, "", url).succeeds();
        assert!(scratch.read(&format!("crates/{name}/Cargo.toml")).contains(edition), "{name}");
    }

    // The example helpers compile in the oldest of these editions too.
    scratch.run(&["new", "cses", "--stress", "--checker"]).succeeds();
    scratch.run(&["stress", "cses", "--count", "3"]).succeeds().prints("AC");
}

/// A workspace whose template has the title in a comment, in a script and in each kind of literal.
const TITLE_EVERYWHERE: &str = r##"--- Cargo.toml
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
}"##;

#[test]
fn a_template_brings_the_library_and_a_title_stays_text() {
    let scratch = Scratch::unpack(TITLE_EVERYWHERE);
    scratch.add_library("kit", "", "pub const ONE: u8 = 1;");
    let title = "A. \"#; */ {x} \\ {{url}} $(y) \u{202E}\n[lib] compile_error!(\"\"); /*";
    let url = "https://codeforces.com/contest/1/problem/A";
    let tests = [json!({ "input": "1 5", "output": "" }), json!({ "input": "1 8", "output": "8" })];
    scratch.write("task.json", json!({ "name": title, "url": url, "tests": tests }).to_string());

    scratch.run(&["new", "p", "--from", "task.json"]).succeeds();
    assert_eq!(scratch.run(&["run", "p", "1"]).succeeds().stdout, title.repeat(2));
    assert!(!scratch.read("crates/p/notes/p.sh").contains(['$', '"', ';', '\n']));
    assert!(!scratch.read("crates/p/Cargo.toml").contains("time-limit-ms"));

    scratch.remove_file("start/src/main.rs");
    scratch.run(&["new", "q"]).exits_with(2).prints("the template start has no src/main.rs");
}
