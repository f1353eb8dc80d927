//! `xtask new`: by name, from a file, and from a client on a port that the tool opened.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::child::{LONGEST_WAIT, Running};
use crate::scratch::{Outcome, Scratch};

fn task(title: &str, url: &str) -> Value {
    json!({
        "name": title, "group": "Round 1", "url": url, "timeLimit": 1500, "memoryLimit": 64,
        "tests": [{ "input": "1\n5\n", "output": "5\n" }], "batch": { "id": "x", "size": 2 },
    })
}

#[test]
fn bad_and_taken_names_change_nothing() {
    let scratch = Scratch::with_problem(&[]);
    scratch.write("fixtures/notes/keep.in", "mine");
    scratch.write("crates/sum/src/main.rs", "fn main() {} // mine");
    let manifest = scratch.read("Cargo.toml");
    for name in
        ["sum", "SUM", "notes", "../up", "two words", "9lives", "fn", "test", "nul", "", "é"]
    {
        scratch.run(&["new", name]).expect(2, &[&format!("{name:?}")]);
    }
    assert_eq!(scratch.path("crates").read_dir().unwrap().count(), 2, "sum and .gitkeep");
    assert!(
        scratch.read("crates/sum/src/main.rs").ends_with("mine")
            && scratch.read("Cargo.toml") == manifest
    );
}

#[test]
fn a_file_gives_samples_limits_and_judge_and_its_text_stays_text() {
    let scratch = Scratch::workspace();
    let url = "https://m1.codeforces.com/4/A?\"\n[lib]";
    scratch.write("task.json", task("А. Арбуз \"\"\"\n[dependencies]", url).to_string());
    scratch
        .run(&["new", "--from", "task.json"])
        .expect(0, &["crates/a-arbuz-dependencies", "1 sample"]);
    let manifest: Value =
        toml_edit::de::from_str(&scratch.read("crates/a-arbuz-dependencies/Cargo.toml")).unwrap();
    let table =
        json!({ "judge": "codeforces", "url": url, "time-limit-ms": 1500, "memory-limit-mib": 64 });
    assert_eq!(manifest["package"]["metadata"]["judge"], table);
    scratch.run(&["new", "--from", "task.json"]).expect(2, &["already imported"]);

    let mut interactive = task("Guess", "https://example.invalid/1");
    interactive["interactive"] = true.into();
    scratch.write("task.json", interactive.to_string());
    scratch.run(&["new", "guess", "--from", "task.json"]).expect(0, &["cannot be tested yet"]);
    scratch.run(&["test"]).expect(0, &["AC   a-arbuz", "guess is interactive"]);
    scratch.run(&["test", "guess"]).expect(2, &["interactive"]);

    scratch.write("task.json", "{ \"name\": \"Cut off\" }");
    scratch.run(&["new", "--from", "task.json"]).expect(2, &["task.json", "tests"]);
}

#[test]
fn the_listener_takes_one_batch_and_only_from_an_extension() {
    let scratch = Scratch::workspace();
    let tool = Running::start(&mut scratch.command(&["new", "--listen", "0"]));
    let banner = tool.first_line();
    let address = banner.split(' ').nth(2).unwrap().trim_end_matches(':');
    assert!(address.starts_with("127.0.0.1:"), "{banner}");

    let _idle = TcpStream::connect(address).unwrap();
    let post = |origin: &str, length: Option<usize>, body: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(LONGEST_WAIT)).unwrap();
        let length = length.unwrap_or(body.len());
        write!(
            stream,
            "POST / HTTP/1.1\r\nOrigin: {origin}\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        let mut reply = [0; 12];
        stream.read_exact(&mut reply).unwrap();
        String::from_utf8_lossy(&reply[9..]).into_owned()
    };
    let [first, second] =
        ["1", "2"].map(|page| task("食物链", &format!("https://pintia.cn/{page}")).to_string());
    assert_eq!(post("https://example.invalid", None, &first), "403");
    assert_eq!(post("null", None, &first), "403");
    assert_eq!(post("moz-extension://id", Some(1 << 30), ""), "413");
    assert_eq!(post("moz-extension://id", None, "{"), "400");
    assert!(!scratch.path("crates").exists());
    assert_eq!(post("moz-extension://id", None, &first), "200");
    assert_eq!(post("chrome-extension://id", None, &second), "200");
    Outcome::from(tool.output()).expect(0, &["web page"]);
    scratch.run(&["test", "--bundled"]).expect(0, &["AC   shi-wu-lian:", "AC   shi-wu-lian-2:"]);
}

#[test]
#[cfg(unix)]
fn many_at_once_lose_no_member_and_keep_the_manifests_form() {
    use std::fs::Permissions;
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::empty();
    scratch.write("Cargo.toml", "[workspace]\r\nresolver = '2'\r\nmembers = []\r\n");
    // The crates in a folder of the user's are listed one by one.
    scratch.write("crates/notes/today.txt", "");
    std::fs::set_permissions(scratch.path("Cargo.toml"), Permissions::from_mode(0o640)).unwrap();
    let names = ["a", "b", "c", "d", "e", "a"];
    let tools = names.map(|name| Running::start(&mut scratch.command(&["new", name])));
    let statuses = tools.map(|mut tool| tool.status());
    assert_eq!(statuses.iter().filter(|status| status.success()).count(), 5);

    let manifest = scratch.read("Cargo.toml");
    assert!(
        names.iter().all(|name| manifest.matches(&format!("crates/{name}")).count() == 1),
        "{manifest}"
    );
    assert_eq!((manifest.matches("\r\n").count(), manifest.lines().count()), (3, 3));
    assert_eq!(scratch.path("Cargo.toml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn files_for_streams_are_imported_and_each_case_has_its_own() {
    let scratch = Scratch::workspace();
    let mut hay = task("Hay", "https://example.invalid/1");
    hay["input"] = json!({ "type": "file", "fileName": "../hay.in" });
    hay["output"] = json!({ "type": "file", "fileName": "hay.out" });
    scratch.write("task.json", hay.to_string());
    scratch.run(&["new", "--from", "task.json"]).expect(2, &["input-file", "../hay.in"]);
    scratch.edit("task.json", "../hay.in", "hay.in");
    scratch.run(&["new", "--from", "task.json"]).expect(0, &[]);

    let solver = r#"fn main() {
        let input = std::fs::read_to_string("hay.in").unwrap();
        std::fs::write("hay.in", "spoilt").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(5));
        if !input.contains("mute") { std::fs::write("hay.out", &input[2..]).unwrap() }
    }"#;
    scratch.write("crates/hay/src/main.rs", solver);
    (0..20).for_each(|it| scratch.case(&format!("hay/{it}"), &format!("1 {it}"), &it.to_string()));
    scratch.run(&["test", "-j4"]).expect(0, &["21 cases"]);
    scratch.run(&["bundle"]).expect(0, &["21 cases passed"]);
    assert_eq!(scratch.run(&["run", "hay", "7"]).expect(0, &[]).stdout, "7");
    scratch.case("hay/t", "mute", "5");
    scratch.run(&["test", "-j1"]).expect(1, &["1 of 22", "WA   t: it wrote no hay.out"]);
}

#[test]
fn the_listener_needs_its_port_on_both_loopback_addresses() {
    let Ok(held) = std::net::TcpListener::bind("[::1]:0") else { return };
    let port = held.local_addr().unwrap().port().to_string();
    let scratch = Scratch::workspace();
    let mut tool = Running::start(&mut scratch.command(&["new", "--listen", &port]));
    if !tool.first_line().is_empty() {
        tool.child.kill().unwrap();
    }
    Outcome::from(tool.output()).expect(2, &["cannot listen on port", &port]);
}
