//! `--games`, on one made-up season in many forms.

use crate::run::{Output, food_chain};

/// The date, the home team, the away team, and the goals of each.
type Game = [&'static str; 5];

/// Its one chain is Ajax, Zürich, bern.
const SEASON: [Game; 6] = [
    ["1 May", "bern", "Ajax", "2", "1"],
    ["2 May", "Zürich", "AJAX ", "0", "10"],
    ["3 May", "Ajax", "Bern", "1", "1"],
    ["4 May", " ZÜRICH", "Bern", "3", "0"],
    ["5 May", "Zürich", "Ajax", "1", "0"],
    ["6 May", "Bern", "Zürich", "", ""],
];
const CHAIN: &str = "Ajax\nZürich\nbern\n";

fn run(list: impl AsRef<[u8]>) -> Output {
    food_chain(&["--games"], list)
}

/// The season under these headings, with each game written by `row`.
fn list(headings: &str, row: impl Fn(Game) -> String) -> String {
    format!("{headings}\n{}\n", SEASON.map(row).join("\n"))
}

fn plain() -> String {
    list("Date,HomeTeam,AwayTeam,FTHG,FTAG", |game| game.join(","))
}

fn windows_1252(text: &str) -> Vec<u8> {
    let byte_of = |letter: char| match letter {
        '–' => 0x96,
        _ => u8::try_from(letter).expect("a letter of Latin-1"),
    };
    text.chars().map(byte_of).collect()
}

fn utf16(text: &str, unit_to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit_to_bytes).collect()
}

/// A row under `Note,Loser,Winner`. A draw leaves an empty line.
fn loser_and_winner([_, home, away, home_goals, away_goals]: Game) -> String {
    if home_goals.is_empty() {
        "later,,".to_owned()
    } else if home_goals == away_goals {
        String::new()
    } else if home_goals > away_goals {
        format!("x,{away},{home}")
    } else {
        format!("x,{home},{away}")
    }
}

/// A row under `Winner,Loser,Score`.
fn winner_loser_and_score([_, home, away, home_goals, away_goals]: Game) -> String {
    if home_goals.is_empty() {
        format!("{home},{away},postponed")
    } else if home_goals < away_goals {
        format!("{away},{home},{away_goals}-{home_goals}")
    } else {
        format!("{home},{away},{home_goals}-{away_goals}")
    }
}

#[test]
fn every_form_gives_the_same_chain_and_counts_the_unplayed_game() {
    let with_tabs = list("Team 1\tFT\tTeam 2", |[_, home, away, scored, conceded]| {
        format!("{home}\t{scored}–{conceded}\t{away}")
    });
    let with_semicolons =
        list("away_score;HOME_TEAM;Away Team;home_score", |[_, home, away, scored, conceded]| {
            format!("{conceded};{home};{away};{scored}")
        });
    let with_quotes =
        list("\"Home\",\"Score\",\"Away\",Note", |[_, home, away, scored, conceded]| {
            format!("\"{home}\",{scored} : {conceded}, \"{away}\",\"a,\nb\"")
        });
    let with_empty_rows = plain().replace('\n', "\r\n,,,,\r\n");
    let marked = format!("\u{FEFF}{}", plain());

    let mut forms = vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        windows_1252(&with_tabs),
    ];
    let texts = [
        plain(),
        with_tabs,
        with_semicolons,
        with_quotes,
        list("Note,Loser,Winner", loser_and_winner),
        list("Winner,Loser,Score", winner_loser_and_score),
        format!("\u{FEFF}The \"Cup, 2020; all games\n\n{with_empty_rows}"),
        plain().replace('\n', "\r"),
        plain().replace("HomeTeam", "\"Home\nTeam\"").replace("3 May", "Round 2,,,,\n3 May"),
    ];
    forms.extend(texts.map(String::into_bytes));

    for form in forms {
        let output = run(form);
        output.assert_answer(CHAIN);
        // The first line says which columns were used.
        let warnings: Vec<&str> = output.stderr.lines().skip(1).collect();
        assert_eq!(warnings, ["warning: skipped 1 unplayed game"], "{output:?}");
    }
}

#[test]
fn western_names_keep_their_letters() {
    for name in ["Bodø/Glimt", "Forlì", "Guimarães", "Liège", "Þór"] {
        let list = windows_1252(&format!("Winner,Loser\nAjax,{name}\n{name},Ajax"));
        run(list).assert_answer(&format!("Ajax\n{name}\n"));
    }
}

#[test]
fn a_list_may_be_joined_from_files_in_two_encodings() {
    let mut list = "\u{FEFF}Winner,Loser\nAjax,Zürich\n\u{FEFF}".as_bytes().to_vec();
    list.extend(windows_1252("Zürich,Ajax\n"));
    run(list).assert_answer("Ajax\nZürich\n");
}

#[test]
fn bytes_that_would_garble_a_name_are_refused() {
    run(b"PK\x03\x04\x14\0\x06\0").assert_refused("a workbook");
    run(utf16(&plain(), u16::to_le_bytes)).assert_refused("no byte-order mark");

    let mut with_half_a_unit = utf16(&format!("\u{FEFF}{}", plain()), u16::to_le_bytes);
    with_half_a_unit.push(b'a');
    run(with_half_a_unit).assert_refused("cut off or damaged");
}

#[test]
fn a_long_quoted_name_is_read_whole() {
    let name = "Bern, \"BSC\" ".repeat(100) + "II";
    let quoted = name.replace('"', "\"\"");
    let list = format!("Winner,Loser\nAjax,\"{quoted}\"\n\"{quoted}\",Ajax");
    run(list).assert_answer(&format!("Ajax\n{name}\n"));
}

#[test]
fn columns_are_named_by_heading_or_number() {
    let foreign = list("Tag,Heim,Gast,Tore,Gegentore", |game| game.join(","));
    let (_, without_headings) = foreign.split_once('\n').unwrap();
    let winners = "Liga, 2024\nSieger,Verlierer\nbern,Ajax\nAjax,Zürich\nZürich,bern";
    for (columns, list) in [
        ("heim,Gast,Tore,Gegentore", foreign.as_str()),
        ("2,3,4,5", &foreign),
        ("2,3,4,5", without_headings),
        ("1,2", winners),
    ] {
        food_chain(&["--games", "--columns", columns], list).assert_answer(CHAIN);
    }
}

#[test]
fn a_refusal_names_its_line_or_the_headings() {
    for (old, new, message) in [
        ("3,0", "3,x", "line 5: expected two scores"),
        ("Ajax,Bern", "Ajax,ajax", "line 4: Ajax plays itself"),
        ("Ajax,Bern", "Ajax,", "line 4: expected two teams"),
        ("Ajax,Bern", "Ajax,Bern, BSC", "line 4: expected 5 cells"),
        ("FTAG", "Gegentore", "\"FTHG\", \"Gegentore\"]; name the columns"),
        ("4 May, ZÜRICH,Bern,3,0", "4 May;ZÜRICH;Bern;3;0", "line 5: expected ','"),
    ] {
        run(plain().replace(old, new)).assert_refused(message);
    }

    let with_empty_lines = plain().replace("3,0", "3,").replace('\n', "\n\n");
    run(with_empty_lines).assert_refused("line 9: expected two scores");

    for (list, message) in [
        ("Winner,Loser,Note\na,b,\"oops\nb,a,\n", "line 2: a quote is never closed"),
        ("Winner,Loser,Note\na,b,\"oops\nb,a,\nc,a,\"wet\"", "line 2: a quote is never closed"),
        ("Home,Away,Score\na,b,2-1-0", "line 2: expected a score such as 2-1"),
        ("Home,Away,Score\n", "no game that was played"),
        (",Heim,Gast,Stand\n0,a,b,1:0", "found [\"\", \"Heim\""),
    ] {
        run(list).assert_refused(message);
    }

    food_chain(&["--games", "--columns", "1,2,3"], "a,b,l-0\nb,a,1-0")
        .assert_refused("line 1: expected a score");
    food_chain(&["--games", "--columns", "a"], plain()).assert_refused("--columns takes");
    food_chain(&[], plain()).assert_refused("use --games");
}

#[test]
fn names_that_look_the_same_are_one_team() {
    for twin in ["FC\u{A0}Bern", "FC  Bern", "FC \u{200B}Bern\u{200E}", "FC\u{2009}Be\u{AD}rn"] {
        run(format!("Winner,Loser\nAjax,FC Bern\n{twin},Ajax")).assert_answer("Ajax\nFC Bern\n");
    }
}

#[test]
fn composed_and_decomposed_accents_are_the_same() {
    let composed = "Z\u{FC}rich";
    let decomposed = "Zu\u{308}rich";
    let chain = format!("Ajax\n{composed}\n");
    run(format!("Winner,Loser\nAjax,{composed}\n{decomposed},Ajax")).assert_answer(&chain);
    run(format!("Winner,Loser\nAjax,{decomposed}\n{composed},Ajax")).assert_answer(&chain);
    run(format!("Home,Away,Winner\nAjax,{composed},Ajax\nAjax,{composed},{decomposed}"))
        .assert_answer(&chain);
    run(format!("Winner,Loser\n{composed},{decomposed}")).assert_refused("plays itself");

    let columns = "Gagne\u{301},Perdu";
    food_chain(&["--games", "--columns", columns], format!("{columns}\na,b\nb,a"))
        .assert_answer("a\nb\n");
}

#[test]
fn with_no_chain_similar_names_get_a_warning() {
    for (name, twin, is_similar) in [
        ("Zürich", "Zurich", true),
        ("Bern", "FC Bern", true),
        ("St. Gallen", "St Galen", true),
        ("Ash (ENG)", "(ENG) Ash", true),
        ("Team 1", "Team 2", false),
        ("Bern", "Basel", false),
    ] {
        let output = run(format!("Winner,Loser\nAjax,{name}\n{twin},Ajax"));
        output.assert_answer("No Solution\n");
        let names_both = output.stderr.contains(name) && output.stderr.contains(twin);
        assert_eq!(names_both, is_similar, "{output:?}");
    }
}

#[test]
fn explanations_use_the_names() {
    food_chain(&["--games", "--explain"], plain()).assert_stderr_has(
        "Ajax beat Zürich 10-0 on 2 May (line 3 has 0-10)\n\
         Zürich beat bern 3-0 on 4 May (line 5)\n",
    );

    let output = food_chain(&["--games", "--explain"], plain().replace("0,10", "0,0"));
    output.assert_answer("No Solution\n");
    assert!(output.stderr.ends_with("no chain: Zürich is unbeaten\n"), "{output:?}");
}

#[test]
fn a_graph_escapes_the_names() {
    let a_in_csv = r"a\";
    let b_in_csv = r#""""b"" -> c;&lt;""#;
    let list = format!("Winner;Loser\n{a_in_csv};{b_in_csv}\n{b_in_csv};{a_in_csv}");

    let a = r#""a\\""#;
    let b = r#""\"b\" -> c;&amp;lt;""#;
    let graph = format!("digraph chain {{\n    {b} -> {a};\n    {a} -> {b};\n}}\n");
    food_chain(&["--games", "--dot"], list).assert_answer(&graph);
}

#[test]
fn a_list_past_a_limit_is_refused_in_a_short_message() {
    for (list, message) in [
        ("a".repeat(65 << 20), "over 64 MiB"),
        (plain() + &"a,b,1,0,".repeat(9000), "line 8 is over 64 KiB"),
        (plain() + &"\n".repeat(2_000_000), "over 2000000 lines"),
        ("heading,".repeat(5000), "name the columns with --columns"),
    ] {
        let output = run(list);
        output.assert_refused(message);
        assert!(output.stderr.len() < 1000, "{output:?}");
    }
}
