//! `--explain`, `--time-limit`, and the largest league.

mod exports;
mod games;

use std::io::Write;
use std::process::{Command, Stdio};

/// The exit code, stdout and stderr.
fn food_chain(arguments: &[&str], input: impl AsRef<[u8]>) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_food-chain"));
    let piped = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = piped.stderr(Stdio::piped()).spawn().unwrap();
    let input = input.as_ref().to_vec();
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let _ = child.stdin.take().unwrap().write_all(&input);
        sender.send(child.wait_with_output().unwrap())
    });
    let output = receiver.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code(), stdout, stderr)
}

fn league(n: usize, beats: impl Fn(usize, usize) -> bool) -> String {
    let cell = |a, b| {
        if a == b {
            '-'
        } else if beats(a, b) {
            'W'
        } else {
            'D'
        }
    };
    let rows = (0..n).map(|a| (0..n).map(|b| cell(a, b)).collect::<String>());
    format!("{n}\n{}", rows.collect::<Vec<_>>().join("\n"))
}

#[test]
fn explain_names_the_game_behind_each_link() {
    let (_, chain, games) = food_chain(&["--explain"], "2 -W W-");
    assert_eq!(chain, "1 2\n");
    assert!(games.ends_with("team 2 beat team 1 at home (row 2, column 1 is W)\n"));
    let games = food_chain(&["--explain"], "2 -L L-").2;
    assert!(games.starts_with("team 1 beat team 2 away (row 2, column 1 is L)\n"));
}

#[test]
fn explain_gives_the_reason_for_no_chain() {
    // The Petersen graph: pairs out of five, joined when they are disjoint.
    let pairs: Vec<u32> = (0..32u32).filter(|set| set.count_ones() == 2).collect();
    for (table, reason) in [
        (league(30, |_, b| b != 4), "team 5 is unbeaten"),
        (league(30, |a, _| a != 4), "team 5 beat nobody"),
        (league(30, |a, b| a > 1 || b < 2), "teams 1, 2 beat nobody outside their group"),
        (
            league(30, |a, b| a > 1 || b == 7),
            "teams 1, 2 need 2 different opponents, but between them beat only team 8",
        ),
        (
            league(30, |a, b| a * b == 0 || a % 2 == b % 2),
            "without team 1, the others fall into 2 groups",
        ),
        (league(10, |a, b| pairs[a] & pairs[b] == 0), "exhaustive search"),
    ] {
        let (code, stdout, stderr) = food_chain(&["--explain"], &table);
        assert!(
            code == Some(0) && stdout == "No Solution\n" && stderr.contains(reason),
            "{stderr}"
        );
    }
}

#[test]
fn only_a_league_past_twenty_teams_can_time_out() {
    let (code, stdout, stderr) = food_chain(&["--time-limit", "0"], league(21, |_, _| true));
    assert!(code == Some(3) && stdout.is_empty() && stderr.contains("gave up"), "{stderr}");
    assert_eq!(food_chain(&["--time-limit=0"], league(20, |_, _| true)).0, Some(0));
    for arguments in [&["--time-limit"][..], &["--time-limit", "-1"], &["--time-limit=NaN"]] {
        assert_eq!(food_chain(arguments, "1 -").0, Some(2));
    }
}

#[test]
fn a_thousand_teams_get_their_one_chain() {
    let table = league(1000, |a, b| b == (a + 999) % 1000 || (a < b && b < 500));
    let chain: Vec<String> =
        [1].into_iter().chain((2..=1000).rev()).map(|it| it.to_string()).collect();
    assert_eq!(food_chain(&["--time-limit", "inf"], &table).1, chain.join(" ") + "\n");
}
