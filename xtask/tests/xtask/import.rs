//! `xtask new`: by name, from a file, and from a client on a port that the tool opened.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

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
    assert_eq!(scratch.path("crates").read_dir().unwrap().count(), 1);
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
    let mut tool = scratch
        .command(&["new", "--listen", "0"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut banner = String::new();
    BufReader::new(tool.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
    let address = banner.split(' ').nth(2).unwrap().trim_end_matches(':');
    assert!(address.starts_with("127.0.0.1:"), "{banner}");

    let _idle = TcpStream::connect(address).unwrap();
    let post = |origin: &str, length: Option<usize>, body: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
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
    Outcome::from(tool.wait_with_output().unwrap()).expect(0, &["web page"]);
    scratch.run(&["test", "--bundled"]).expect(0, &["AC   shi-wu-lian:", "AC   shi-wu-lian-2:"]);
}
