//! `--games` on lists in the forms that leagues, clubs and statistics sites export.

use crate::run::{Output, food_chain};

/// In every list Ash beat Cedar, Cedar beat Birch and Birch beat Ash.
const CHAIN: &str = "Ash\nCedar\nBirch\n";

/// Runs `--games` on a list whose lines are parted by `|`.
fn run(flags: &[&str], list: &str) -> Output {
    let mut arguments = vec!["--games"];
    arguments.extend(flags);
    food_chain(&arguments, list.replace('|', "\n"))
}

/// Asserts that the list gives `CHAIN`, and returns the warnings.
#[track_caller]
fn read(flags: &[&str], list: &str) -> String {
    let output = run(flags, list);
    output.assert_answer(CHAIN);
    assert!(output.stderr.starts_with("columns: "), "{output:?}");
    output.stderr.lines().filter(|line| !line.starts_with("columns: ")).collect()
}

#[track_caller]
fn assert_refused(flags: &[&str], list: &str, message: &str) {
    run(flags, list).assert_refused(message);
}

/// Birch needs a win over Ash in line 4, and a win for Ash there leaves no chain.
fn ending_in(score: &str) -> String {
    format!("Home;Away;Result|Ash;Cedar;2-0|Birch;Cedar;0-1|Ash;Birch;{score}")
}

#[test]
fn usual_headings_need_no_flag() {
    for list in [
        "Time,HomeTeam,AwayTeam,HTHG,HTAG,FTHG,FTAG,FTR|20:45,Ash,Cedar,0,1,2,1,H|15:00,Birch,Cedar,1,0,1,2,A|15:00,Birch,Ash,0,0,1,0,H",
        "Visitor/Neutral,PTS,Home/Neutral,PTS,,Notes|Ash,99,Cedar,98,OT,|Birch,80,Cedar,101,,|Birch,90,Ash,9,,",
        ",Visitor,G,Home,G.1|0,Ash,2.0,Cedar,1.0|1,Birch,0.0,Cedar,1.0|2,Birch,3.0,Ash,2.0",
        "Winner,Pts,,Loser,Pts|(3) Ash,9,@,Cedar,0|(12) Cedar,7,,Birch,3|Birch,6,,(1) Ash,3",
        "winner_id,winner_name,loser_name,score|1,Ash,Cedar,4-6 6-2 7-6(3)|3,Cedar,Birch,W/O|2,Birch,Ash,2-5 RET",
        "White,White Pts,Result,Black Pts,Black|Ash,0,1-0,2,Cedar|Birch,3,0-1,2,Cedar|Birch,3,1-0,1,Ash",
        "Uhrzeit;Heim;Gast;Ergebnis|20:45;Ash;Cedar;2:1|18:30;Birch;Cedar;0:1|15:30;Birch;Ash;10:0",
        "Team 1,FT,∑FT,Team 2|Ash,1-0,1-2,Cedar|Birch,0-1,3-1,Cedar|Birch,1-0,1-1,Ash",
    ] {
        assert_eq!(read(&[], list), "", "{list}");
    }
}

#[test]
fn a_winner_may_be_given_in_words() {
    for list in [
        "team1,team2,toss_winner,result,winner|Ash,Cedar,Cedar,runs,ASH|Birch,Cedar,Birch,tie,Cedar|Ash,Birch,Ash,wickets,Birch",
        "Team 1,Team 2,Result|Ash,Cedar,Ash won by 5 runs|Birch,Cedar,Cedar won|Ash,Birch,Birch won|Ash,Birch,Match tied",
        "Visitor,Home,Winner|Ash,Cedar,away|Birch,Cedar,HOME_TEAM|Ash,Birch,H|Ash,Birch,Draw",
        "White,Black,Winner|Ash,Cedar,white|Birch,Cedar,black|Ash,Birch,Black wins",
        "Team1,Team2,Score,Winner|Ash,Cedar,3-1,Ash|Birch,Cedar,3-0,Cedar|Ash,Birch,3-2,Birch",
        "Home,Away,HG,AG,Winner|Ash,Cedar,1,0,Ash|Birch,Cedar,0,2,|Ash,Birch,1,1,Birch",
    ] {
        assert_eq!(read(&[], list), "", "{list}");
    }
    for columns in ["One,Other", "1,2", "One,Other,Winner"] {
        read(
            &["--columns", columns],
            "One,Other,Winner|Ash,Cedar,Ash|Birch,Cedar,Cedar|Ash,Birch,Birch",
        );
    }
    read(&["--columns", "Home,Away"], &ending_in("0-1"));
}

#[test]
fn a_score_may_have_notes_halves_or_a_shoot_out() {
    let away_wins = [
        "0-1 (1-0)",
        "2:3 n.V.",
        "3-4 2OT",
        "3-4 (SO)",
        "1-2 (a.e.t.)",
        "(3) 1–1 (4)",
        "1 (3)-1 (4)",
        "1-1 (3-4 pens)",
        "1-1 (1-0) 3-4 pen.",
        "1-1 (1-2 aet)",
        "3½-4½",
        "3,5 : 4,5",
        "-/+",
        "- - +",
        "0-1 FF",
        "0F-1F",
    ];
    for score in away_wins {
        assert_eq!(read(&[], &ending_in(score)), "", "{score}");
    }
    read(
        &[],
        "Home,Away,FT,ET,P|Ash,Cedar,1-1 (*),2-1,|Birch,Cedar,0-1,,5-4|Ash,Birch,0-0,0-0,3-4",
    );
}

#[test]
fn a_draw_or_a_game_to_come_is_no_win() {
    for result in
        ["½-½", "1/2-1/2", "0.5-0.5", "=", "1-1 (1-0)", "*", "v", "P-P", "Match postponed"]
    {
        assert_last_row_is_no_win(&format!("Home,Away,Result|a,b,1-0|b,a,0-1|#,{result}"));
    }
    for list in [
        "Home,Away,Score,Status|a,b,1-0,Finished|#,1-0,annulled",
        "Home,Away,Score,Status|a,b,1-0,STATUS_FINAL|#,1-0,IN_PLAY",
        "Home,Away,Score,Status|a,b,1-0,FT|#,1-0,Abandoned",
        "Winner/tie,Loser/tie,PtsW,PtsL|a,b,7,0|#,3,3",
        "Winner/tie,Loser/tie,Pts,Pts|a,b,7,0|#,,",
        "Winner,Pts,Loser,Pts|a,7,b,0|b,,a,",
        "Winner,Loser,Result|a,b,|#,draw",
        "home_team,away_team,winner,tie|a,b,a,NA|#,b,a",
        "team1,team2,result,winner|a,b,runs,a|#,no result,",
    ] {
        assert_last_row_is_no_win(list);
    }
}

/// In `list`, a win for team b in the last row would complete a chain. The `#` there stands for the
/// two teams, which are tried in both orders.
#[track_caller]
fn assert_last_row_is_no_win(list: &str) {
    for teams in ["a,b", "b,a"] {
        run(&[], &list.replace('#', teams)).assert_answer("No Solution\n");
    }
}

#[test]
fn a_score_that_may_be_a_time_is_refused() {
    for [a, b, c] in [["28:24", "19:22", "21:23"], ["02:01", "00:02", "03:04"]] {
        read(&[], &format!("Heim;Gast;Ergebnis|Ash;Cedar;{a}|Birch;Cedar;{b}|Ash;Birch;{c}"));
    }
    for (other, times) in [
        ("2-1", &["20:45", "9:00", "7:30p", "19:07", "20:45 Uhr", "23:21"][..]),
        ("2:1", &["20:45", "19:07", "18:32"]),
        ("28:24", &["20:15", "19:07"]),
    ] {
        for time in times {
            let list = format!("Home;Away;Result|a;b;{other}|b;a;{time}");
            assert_refused(
                &[],
                &list,
                &format!("line 3: {time:?} may be a score or a kick-off time"),
            );
        }
    }
}

#[test]
fn joined_exports_may_differ_in_their_headings() {
    read(&[], "Winner,Loser|Ash,Cedar|WINNER,loser|Cedar,Birch|Loser,Winner|Ash,Birch");
    read(
        &[],
        "Home,Away,FT|Ash,Cedar,1-0|Time,AwayTeam,HomeTeam,FTHG,FTAG|15:00,Cedar,Birch,0,1|15:00,Ash,Birch,1,0",
    );
    read(&["--columns", "1,2"], "Won,Lost|Ash,Cedar|WON,LOST|Cedar,Birch|Birch,Ash");
}

#[test]
fn a_row_that_cannot_be_a_game_is_dropped() {
    for row in [
        "Total;;3",
        "Source: the club; 2031",
        "Play-offs;Play-offs;Play-offs",
        "August;;",
        "Ash;BYE;1-0",
    ] {
        assert_eq!(read(&[], &format!("{}|{row}", ending_in("0-1"))), "", "{row}");
    }
    assert_eq!(
        read(&[], &format!("{}|Ash;;", ending_in("0-1"))),
        "warning: skipped 1 unplayed game"
    );
    read(&[], &format!("Cup;England|{}", ending_in("0-1")));
}

#[test]
fn a_row_at_the_top_that_may_be_a_game_is_refused() {
    let games = "Ash,Cedar|Cedar,Birch|Birch,Ash";
    assert_refused(
        &["--columns", "1,2"],
        &format!("Oak,Yew|{games}"),
        "line 1: \"Oak, Yew\" may be",
    );
    assert_refused(&[], &format!("Oak,Yew|Winner,Loser|{games}"), "line 1: \"Oak, Yew\" may be");
    assert_refused(&[], &format!("Oak;Yew;1-0|{}", ending_in("0-1")), "line 1: ");
}

#[test]
fn each_refusal_has_advice_that_works() {
    let away_first = "Away,Home,Score|Ash,Cedar,1-0|Cedar,Birch,1-0|Birch,Ash,1-0";
    assert_refused(&[], away_first, "--columns \"Away,Home,Score\" or \"Home,Away,Score\"");
    read(&["--columns", "Away,Home,Score"], away_first);

    let shoot_out =
        "Away,Home,Score,HomePens,AwayPens|Ash,Cedar,1-1,3,4|Cedar,Birch,1-0|Birch,Ash,1-0";
    read(&["--columns", "Away,Home,Score"], shoot_out);

    let letters = "One,Other,Result|Ash,Cedar,W|Birch,Cedar,L|Birch,Ash,w|Ash,Birch,D";
    assert_refused(&["--columns", "One,Other"], letters, "add that column to --columns");
    read(&["--columns", "One,Other,Result"], letters);

    let noted = "Home,Away,Score,Notes|Ash,Cedar,1-0,Sold out|Birch,Cedar,0-1,at Leeds|Birch,Ash,1-0,Under appeal";
    assert_refused(&[], noted, "line 4: the note \"Under appeal\"");
    read(&["--columns", "Home,Away"], noted);
    for note in ["", "Completed", "2nd leg", "Rose Bowl (Pasadena CA)", "Play-off"] {
        read(&[], &noted.replace("Under appeal", note));
    }
}

#[test]
fn words_that_may_change_a_result_are_refused() {
    for (heading, result, message) in [
        ("Status", "1-0,HT", "the status \"HT\" is not known"),
        ("Status", "1-0,67'", "is not known"),
        ("Status", "1-0,not completed", "is not known"),
        ("Status", "1-0,Postponed and played later", "is not known"),
        ("Status", "1-1,PEN", "names no winner"),
        ("Info", "1-0,Result annulled", "stands beside a result"),
        ("Note", "1-1,Decided on penalties", "names no winner"),
        ("Status", "2-1,awarded 0-3", "is not known"),
        ("Notes", "1-1,2-1 after extra time", "may change the result"),
        ("Notes", "2-1,at 60 min stopped", "may change the result"),
        ("Notes", "2-1,match is off", "may change the result"),
        ("State", "2-1,live", "stands beside a result"),
        ("Cancelled", "2-1,TRUE", "stands beside a result"),
        ("Winner", "1-1 (4-3 pens),Cedar", "contradicts"),
        ("Winner", "1-0,CED", "or a draw for the winner"),
        ("Penalty Shootout", "1-1,TRUE", "expected a score"),
    ] {
        assert_refused(&[], &format!("Home,Away,Score,{heading}|Ash,Cedar,{result}"), message);
    }
}

#[test]
fn the_columns_that_were_used_are_told() {
    let list = "Date,Home,HG,AG,Away,FTR,Status\n1 May,a,1,0,b,H,FT";
    let expected = "columns: teams \"Home\" and \"Away\", score \"HG\" and \"AG\", result \"FTR\", status \"Status\"\n";
    assert_eq!(food_chain(&["--games"], list).stderr, expected);
}

#[test]
fn an_ambiguous_row_is_refused_by_its_line() {
    for score in ["6-4 3-6 2-6", "1-1 (4-3)", "1-1 pens", "2-1 abandoned", "02-Jan", "A"] {
        assert_refused(&[], &ending_in(score), "line 4: expected a score");
    }
    for (list, message) in [
        ("Home,Away,HG,AG,Winner|a,b,2,1,b", "line 2: the score 2-1 contradicts \"b\""),
        ("Home,Away,Score,Winner|a,b,0-1,b|a,b,2-1,b", "line 3: the score 2-1 contradicts"),
        ("Home,Away,FTHG,FTAG,FTR|a,b,2,1,D", "line 2: the score 2-1 contradicts \"D\""),
        ("Team1,Team2,Score,Winner|a,b,2-1,b|a,b,2-1,", "line 3: expected \"a\", \"b\" or a draw"),
        ("Team1,Team2,Winner|a,b,1", "line 2: expected \"a\", \"b\" or a draw"),
        ("Home,Away,Score|a,b,28:24|b,a,20:30|a,b,18:00", "line 3: \"20:30\" may be a score or"),
        ("Home,Away,Score|Ash,Oak,1-0|Oak v Ash 2-1", "line 3: this may be a caption, or a game"),
        ("Winner,Loser|a,b|b,", "line 3: expected two teams"),
    ] {
        assert_refused(&[], list, message);
    }
}

#[test]
fn columns_that_only_look_like_the_result_or_the_teams_do_not_decide() {
    for list in [
        "Home,Away,Result,Home Points,Away Points|Ash,Cedar,3-2,101,108|Birch,Cedar,2-3,99,98|Birch,Ash,3-2,90,95",
        "Home,Away,Home Sets,Away Sets,Home Points,Away Points|Ash,Cedar,3,2,101,108|Birch,Cedar,0,3,1,75|Birch,Ash,3,2,90,95",
        "Name;Pts.;Erg.;Pts.;Name|Ash;0;1-0;2;Cedar|Birch;3;0-1;2;Cedar|Birch;0;1-0;1;Ash",
        "White,Black,Result,WhiteTeam,BlackTeam|Ash,Cedar,1-0,X,Y|Birch,Cedar,0-1,,|Birch,Ash,1-0,Y,X",
        "Visitor,Home,Score 1,Score 2|Ash,Cedar,2,1|Birch,Cedar,0,1|Birch,Ash,5,1",
        "Home,Score,Away|Ash nl,2–0,ch Cedar|Birch eng,0–1,ch Cedar|Birch eng,1–0,nl Ash",
        "Home,Away,Score,Penalty Shootout|Ash,Cedar,2-0,0|Birch,Cedar,0-1,0|Birch,Ash,1-0,0|Ash,Birch,1-1,0",
        "Home,Away,Score,Winner|Ash,Cedar,2-0,|Cedar,Birch,1-0,|Birch,Ash,1-0,",
        "Heim;Gast;Ergebnis|Ash;Cedar;2:1|Birch;Cedar;1:17|Birch;Ash;3:1",
    ] {
        assert_eq!(read(&[], list), "", "{list}");
    }
}

#[test]
fn a_game_that_nobody_won_closes_no_chain() {
    for list in [
        "Winner,Loser,Score,Notes|Ash,Cedar,2-0,|Cedar,Birch,1-0,|Birch,Ash,1-1,Tie",
        "Winner,Loser,Draw|Ash,Cedar,FALSE|Cedar,Birch,FALSE|Birch,Ash,TRUE",
        "Home,Away,Score,Winner,Loser|Ash,Cedar,2-0,Ash,Cedar|Cedar,Birch,1-0,Cedar,Birch|Birch,Ash,1-1,Draw,Draw",
    ] {
        run(&[], list).assert_answer("No Solution\n");
    }

    let abandoned =
        "Home,Away,Score,Status|Ash,Cedar,2-0,FT|Cedar,Birch,1-0,FT|Birch,Ash,1-0,Abandoned (65')";
    let output = run(&[], abandoned);
    output.assert_answer("No Solution\n");
    output.assert_stderr_has("skipped 1 unplayed game");
}

#[test]
fn a_second_score_that_may_not_be_the_result_is_refused() {
    let penalties = "Home,Away,Score,Home Pens,Away Pens|Ash,Cedar,9-3,3,1|Cedar,Birch,6-0,2,0|Birch,Ash,20-20,5,2";
    assert_refused(&[], penalties, "line 4: \"Home Pens\" may be a shoot-out");

    let points = "Home,Away,Home Goals,Home Points,Away Goals,Away Points|Ash,Cedar,10,75,11,68";
    assert_refused(&[], points, "line 2");
}
