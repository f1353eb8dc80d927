//! Tables of results: `--explain`, `--time-limit`, and the largest league.

use crate::run::food_chain;

/// The table in which each team wins at home against those that it `beats`, and else draws.
fn league(n: usize, beats: impl Fn(usize, usize) -> bool) -> String {
    let mut table = n.to_string();
    for host in 0..n {
        table.push('\n');
        for guest in 0..n {
            if host == guest {
                table.push('-');
            } else if beats(host, guest) {
                table.push('W');
            } else {
                table.push('D');
            }
        }
    }
    table
}

#[test]
fn explain_names_the_game_behind_each_link() {
    let at_home = food_chain(&["--explain"], "2 -W W-");
    at_home.assert_answer("1 2\n");
    assert!(at_home.stderr.ends_with("team 2 beat team 1 at home (row 2, column 1 is W)\n"));

    let away = food_chain(&["--explain"], "2 -L L-");
    assert!(away.stderr.starts_with("team 1 beat team 2 away (row 2, column 1 is L)\n"));
}

#[test]
fn explain_gives_the_reason_for_no_chain() {
    // The Petersen graph has the pairs out of five, and joins those that are disjoint.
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
            league(30, |a, b| a == 0 || b == 0 || a % 2 == b % 2),
            "without team 1, the others fall into 2 groups",
        ),
        (league(10, |a, b| pairs[a] & pairs[b] == 0), "exhaustive search"),
    ] {
        let output = food_chain(&["--explain"], table);
        output.assert_answer("No Solution\n");
        output.assert_stderr_has(reason);
    }
}

#[test]
fn only_a_league_past_twenty_teams_can_time_out() {
    let output = food_chain(&["--time-limit", "0"], league(21, |_, _| true));
    assert_eq!(output.code, Some(3));
    assert_eq!(output.stdout, "");
    output.assert_stderr_has("gave up");

    assert_eq!(food_chain(&["--time-limit=0"], league(20, |_, _| true)).code, Some(0));
}

#[test]
fn a_time_limit_must_be_seconds() {
    for arguments in [&["--time-limit"][..], &["--time-limit", "-1"], &["--time-limit=NaN"]] {
        food_chain(arguments, "1 -").assert_refused("expected seconds");
    }
}

#[test]
fn a_thousand_teams_get_their_one_chain() {
    let table = league(1000, |a, b| b == (a + 999) % 1000 || (a < b && b < 500));
    let others: Vec<String> = (2..=1000).rev().map(|team| team.to_string()).collect();
    food_chain(&["--time-limit", "inf"], table).assert_answer(&format!("1 {}\n", others.join(" ")));
}
