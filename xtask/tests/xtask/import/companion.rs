//! Problems in the format of Competitive Companion, from a file or on a port that the tool opened.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::support::companion::import_task;
use crate::support::{Outcome, Running, Scratch, process};

/// A problem with one sample and its limits. It is one of a batch of two.
fn task(title: &str, url: &str) -> Value {
    json!({
        "name": title,
        "group": "Round 1",
        "url": url,
        "timeLimit": 1500,
        "memoryLimit": 64,
        "tests": [{ "input": "1\n5\n", "output": "5\n" }],
        "batch": { "id": "x", "size": 2 },
    })
}

/// A problem of a Codeforces contest, with two samples. The first one's right answer is 5.
fn codeforces_task(title: &str, contest: u32, first_answer: &str) -> Value {
    let letter = &title[..1];
    json!({
        "name": title,
        "url": format!("https://codeforces.com/contest/{contest}/problem/{letter}"),
        "tests": [{ "input": "1 5", "output": first_answer }, { "input": "1 8", "output": "8" }],
    })
}

/// The host and port that the listener names in its first line.
fn listener_address(tool: &Running) -> String {
    let banner = tool.first_line();
    let address = banner.split(' ').nth(2).unwrap().trim_end_matches(':');
    assert!(address.starts_with("127.0.0.1:"), "{banner}");
    address.to_owned()
}

/// Sends a POST request, and returns the connection to read the reply from.
fn post(address: &str, headers: &str, body: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(process::TIMEOUT)).unwrap();
    write!(stream, "POST / HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
    stream
}

fn status_code(mut reply: TcpStream) -> String {
    let mut start = [0; "HTTP/1.1 200".len()];
    reply.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start["HTTP/1.1 ".len()..]).into_owned()
}

#[test]
fn a_file_gives_samples_limits_and_judge_and_its_text_stays_text() {
    let scratch = Scratch::workspace();
    let url = "https://m1.codeforces.com/4/A?\"\n[lib]";
    let watermelon = task("А. Арбуз \"\"\"\n[dependencies]", url);
    import_task(&scratch, &watermelon)
        .succeeds()
        .prints("crates/a-arbuz-dependencies")
        .prints("1 sample");
    let manifest = scratch.read("crates/a-arbuz-dependencies/Cargo.toml");
    let manifest: Value = toml_edit::de::from_str(&manifest).unwrap();
    let table =
        json!({ "judge": "codeforces", "url": url, "time-limit-ms": 1500, "memory-limit-mib": 64 });
    assert_eq!(manifest["package"]["metadata"]["judge"], table);
    import_task(&scratch, &watermelon).exits_with(2).prints("already imported");

    let mut interactive = task("Guess", "https://example.invalid/1");
    interactive["interactive"] = json!(true);
    scratch.write("task.json", interactive.to_string());
    scratch.run(&["new", "guess", "--from", "task.json"]).succeeds().prints("cannot be tested yet");
    scratch.run(&["test"]).succeeds().prints("AC   a-arbuz").prints("guess is interactive");
    scratch.run(&["test", "guess"]).exits_with(2).prints("interactive");

    import_task(&scratch, &json!({ "name": "Cut off" }))
        .exits_with(2)
        .prints("task.json")
        .prints("tests");
}

#[test]
fn files_for_streams_are_imported_and_each_case_has_its_own() {
    let scratch = Scratch::workspace();
    let mut hay = task("Hay", "https://example.invalid/1");
    hay["input"] = json!({ "type": "file", "fileName": "../hay.in" });
    hay["output"] = json!({ "type": "file", "fileName": "hay.out" });
    import_task(&scratch, &hay).exits_with(2).prints("input-file").prints("../hay.in");
    scratch.edit("task.json", "../hay.in", "hay.in");
    scratch.run(&["new", "--from", "task.json"]).succeeds();

    // The solver spoils its input file, which must not reach a case that runs at the same time.
    let solver = r#"fn main() {
        let input = std::fs::read_to_string("hay.in").unwrap();
        std::fs::write("hay.in", "spoilt").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(5));
        if !input.contains("mute") { std::fs::write("hay.out", &input[2..]).unwrap() }
    }"#;
    scratch.write("crates/hay/src/main.rs", solver);
    for number in 0..20 {
        scratch.add_case(&format!("hay/{number}"), &format!("1 {number}"), &number.to_string());
    }
    scratch.run(&["test", "-j4"]).succeeds().prints("21 cases");
    scratch.run(&["bundle"]).succeeds().prints("21 cases passed");
    assert_eq!(scratch.run(&["run", "hay", "7"]).succeeds().stdout, "7");

    scratch.add_case("hay/t", "mute", "5");
    scratch
        .run(&["test", "-j1"])
        .exits_with(1)
        .prints("1 of 22")
        .prints("WA   t: it wrote no hay.out");
}

#[test]
fn the_sample_of_an_interactive_problem_is_kept_but_not_run() {
    let scratch = Scratch::workspace();
    let tests = [json!({ "input": "9\nno\n", "output": "? 5\n! 1\n" })];
    // Some sites' parsers do not say that a problem is interactive.
    scratch.write("task.json", json!({ "name": "Guess", "tests": tests }).to_string());
    scratch.run(&["new", "--from", "task.json", "--interactive"]).succeeds().prints("dialogues");
    assert!(scratch.read("fixtures/guess/sample-1.dialogue").contains("? 5\n! 1\n"));

    scratch.write("fixtures/guess/own.in", "100 42\n");
    scratch.run(&["test"]).succeeds().prints("1 case,").does_not_print("warning");
}

#[test]
fn the_listener_takes_one_batch_and_only_from_an_extension() {
    let scratch = Scratch::workspace();
    let tool = Running::start(&mut scratch.command(&["new", "--listen", "0"]));
    let address = listener_address(&tool);
    // A client that sends nothing must not hold up the others.
    let _idle = TcpStream::connect(&address).unwrap();

    let post_from = |origin: &str, body: &str| {
        let headers = format!("Origin: {origin}\r\nContent-Length: {}", body.len());
        status_code(post(&address, &headers, body))
    };
    let first = task("食物链", "https://pintia.cn/1").to_string();
    let second = task("食物链", "https://pintia.cn/2").to_string();
    let too_long = format!("Origin: moz-extension://id\r\nContent-Length: {}", 1 << 30);
    assert_eq!(post_from("https://example.invalid", &first), "403");
    assert_eq!(post_from("null", &first), "403");
    assert_eq!(status_code(post(&address, &too_long, "")), "413");
    assert_eq!(post_from("moz-extension://id", "{"), "400");
    assert!(!scratch.exists("crates"));

    assert_eq!(post_from("moz-extension://id", &first), "200");
    assert_eq!(post_from("chrome-extension://id", &second), "200");
    Outcome::from(tool.output()).succeeds().prints("web page");
    scratch
        .run(&["test", "--bundled"])
        .succeeds()
        .prints("AC   shi-wu-lian:")
        .prints("AC   shi-wu-lian-2:");
}

#[test]
fn the_listener_needs_its_port_on_both_loopback_addresses() {
    // There is nothing to check on a machine without IPv6.
    let Ok(occupant) = TcpListener::bind("[::1]:0") else { return };
    let port = occupant.local_addr().unwrap().port().to_string();

    let scratch = Scratch::workspace();
    let mut tool = Running::start(&mut scratch.command(&["new", "--listen", &port]));
    let is_listening = !tool.first_line().is_empty();
    if is_listening {
        // The test has failed, and the tool would wait for a problem forever.
        tool.child.kill().unwrap();
    }
    Outcome::from(tool.output()).exits_with(2).prints("cannot listen on port").prints(&port);
}

#[test]
#[ignore = "slow: builds and judges many times"]
fn a_kept_listener_takes_contests_whose_problems_answer_to_short_names() {
    let scratch = Scratch::workspace();
    let mut tool = Running::start(&mut scratch.command(&["new", "--listen", "0", "--keep"]));
    let address = listener_address(&tool);
    let tasks = [
        codeforces_task("A. Old", 1, "5"),
        codeforces_task("B. Zebra", 1, "5"),
        codeforces_task("B. Bee", 2, "6"),
        codeforces_task("C1. Easy", 2, "5"),
        codeforces_task("C2. Hard", 2, "5"),
    ];
    for task in tasks {
        let body = task.to_string();
        let mut reply = post(&address, &format!("Content-Length: {}", body.len()), &body);
        reply.read_to_end(&mut Vec::new()).unwrap();
    }
    assert!(tool.child.try_wait().unwrap().is_none(), "the listener has stopped");
    drop(tool);

    scratch.run(&["test", "B"]).exits_with(1).prints("B is b-bee").prints("WA   b-bee");
    scratch.run(&["test", "b-z", "a-"]).succeeds().prints("b-z is b-zebra").prints("AC   a-old");
    scratch.run(&["test", "c"]).exits_with(2).prints_all(&["has no problem", "c1-easy", "c2-hard"]);
    scratch.run(&["test", "b-zebar"]).exits_with(2).prints("the nearest is b-zebra");
    assert_eq!(scratch.run(&["run", "c2", "2"]).stdout, "8\n");
    scratch.run(&["bundle", "crates/a-old/src/main.rs"]).succeeds().prints("a-old.rs");

    // `new` adds only the missing helpers to a problem that exists.
    let manifest = scratch.read("crates/a-old/Cargo.toml");
    let reference = "print(sum(map(int, open(0).read().split()[1:])))";
    scratch.add_helper("a-old", "a-old-reference.py", reference);
    scratch
        .run(&["new", "a-old", "--stress"])
        .succeeds()
        .prints("a-old-generate.rs")
        .prints("has its reference already");
    assert_eq!(scratch.read("crates/a-old/Cargo.toml"), manifest);

    // In a problem's folder, its name may be left out.
    assert_eq!(scratch.run_in("crates/a-old/src", &["run", "1"]).stdout, "5\n");
    scratch.run_in("crates/a-old/src", &["stress", "--count", "2"]).succeeds().prints("AC   a-old");
    scratch.run(&["stress"]).exits_with(2).prints("name a problem").prints("a-old");
}
