//! `--games`, on one made-up season in many forms.

use crate::food_chain;

/// Its one chain is Ajax, Zürich, bern.
const SEASON: [[&str; 5]; 6] = [
    ["1 May", "bern", "Ajax", "2", "1"],
    ["2 May", "Zürich", "AJAX ", "0", "10"],
    ["3 May", "Ajax", "Bern", "1", "1"],
    ["4 May", " ZÜRICH", "Bern", "3", "0"],
    ["5 May", "Zürich", "Ajax", "1", "0"],
    ["6 May", "Bern", "Zürich", "", ""],
];
const CHAIN: &str = "Ajax\nZürich\nbern\n";

fn list(headings: &str, row: impl Fn([&str; 5]) -> String) -> String {
    format!("{headings}\n{}\n", SEASON.map(row).join("\n"))
}

fn plain() -> String {
    list("Date,HomeTeam,AwayTeam,FTHG,FTAG", |it| it.join(","))
}

#[test]
fn every_form_gives_the_same_chain_and_counts_the_unplayed_game() {
    let winners = |[_, home, away, a, b]: [&str; 5]| match (a, b) {
        ("", _) => "later,,".to_owned(),
        _ if a == b => String::new(),
        _ if a > b => format!("x,{away},{home}"),
        _ => format!("x,{home},{away}"),
    };
    let texts = [
        plain(),
        list("away_score;HOME_TEAM;Away Team;home_score", |[_, h, a, x, y]| {
            format!("{y};{h};{a};{x}")
        }),
        list("Team 1\tFT\tTeam 2", |[_, h, a, x, y]| format!("{h}\t{x}–{y}\t{a}")),
        list("\"Home\",\"Score\",\"Away\",Note", |[_, h, a, x, y]| {
            format!("\"{h}\",{x} : {y}, \"{a}\",\"a,\nb\"")
        }),
        list("Note,Loser,Winner", winners),
        format!("\u{FEFF}The \"Cup, 2020; all games\n\n{}", plain().replace('\n', "\r\n,,,,\r\n")),
        plain().replace('\n', "\r"),
        plain().replace("HomeTeam", "\"Home\nTeam\"").replace("3 May", "Round 2,,,,\n3 May"),
        list("Winner,Loser,Score", |[_, h, a, x, y]| match (x, y) {
            ("", _) => format!("{h},{a},postponed"),
            _ if x < y => format!("{a},{h},{y}-{x}"),
            _ => format!("{h},{a},{x}-{y}"),
        }),
    ];
    let wide = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{}", plain()).encode_utf16().flat_map(bytes).collect()
    };
    let windows = texts[2].chars().map(|it| if it == '–' { 0x96 } else { it as u8 }).collect();
    for form in texts.map(String::into_bytes).into_iter().chain([
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
        windows,
    ]) {
        let (code, stdout, stderr) = food_chain(&["--games"], &form);
        assert_eq!(
            (code, &*stdout, Vec::from_iter(stderr.lines().skip(1))),
            (Some(0), CHAIN, vec!["warning: skipped 1 unplayed game"]),
            "{}: {stderr}",
            String::from_utf8_lossy(&form)
        );
    }
}

fn windows_1252(text: &str) -> Vec<u8> {
    text.chars().map(|it| u8::try_from(it).expect("a letter of Latin-1")).collect()
}

#[test]
fn western_names_keep_their_letters() {
    for name in ["Bodø/Glimt", "Forlì", "Guimarães", "Liège", "Þór"] {
        let list = windows_1252(&format!("Winner,Loser\nAjax,{name}\n{name},Ajax"));
        assert_eq!(food_chain(&["--games"], list).1, format!("Ajax\n{name}\n"));
    }
}

#[test]
fn a_list_may_be_joined_from_files_in_two_encodings() {
    let start = "\u{FEFF}Winner,Loser\nAjax,Zürich\n\u{FEFF}".as_bytes();
    let list = [start, &windows_1252("Zürich,Ajax\n")].concat();
    assert_eq!(food_chain(&["--games"], list).1, "Ajax\nZürich\n");
}

#[test]
fn bytes_that_would_garble_a_name_are_refused() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (bytes, message) in [
        (b"PK\x03\x04\x14\0\x06\0".to_vec(), "a workbook"),
        (wide(&plain()), "no byte-order mark"),
        ([wide(&format!("\u{FEFF}{}", plain())), vec![b'a']].concat(), "cut off or damaged"),
    ] {
        let (code, stdout, stderr) = food_chain(&["--games"], bytes);
        assert!(code == Some(2) && stdout.is_empty() && stderr.contains(message), "{stderr}");
    }
}

#[test]
fn a_long_quoted_name_is_read_whole() {
    let name = "Bern, \"BSC\" ".repeat(100) + "II";
    let quoted = name.replace('"', "\"\"");
    let list = format!("Winner,Loser\nAjax,\"{quoted}\"\n\"{quoted}\",Ajax");
    assert_eq!(food_chain(&["--games"], list).1, format!("Ajax\n{name}\n"));
}

#[test]
fn columns_are_named_by_heading_or_number() {
    let foreign = list("Tag,Heim,Gast,Tore,Gegentore", |it| it.join(","));
    let bare = foreign.split_once('\n').unwrap().1;
    let winners = "Liga, 2024\nSieger,Verlierer\nbern,Ajax\nAjax,Zürich\nZürich,bern";
    for (columns, text) in [
        ("heim,Gast,Tore,Gegentore", &*foreign),
        ("2,3,4,5", &foreign),
        ("2,3,4,5", bare),
        ("1,2", winners),
    ] {
        assert_eq!(food_chain(&["--games", "--columns", columns], text).1, CHAIN, "{columns}");
    }
}

#[test]
fn a_refusal_names_its_line_or_the_headings() {
    for (flags, text, message) in [
        (&["--games"][..], plain().replace("3,0", "3,x"), "line 5: expected two scores"),
        (
            &["--games"],
            plain().replace("3,0", "3,").replace("\n", "\n\n"),
            "line 9: expected two scores",
        ),
        (&["--games"], plain().replace("Ajax,Bern", "Ajax,ajax"), "line 4: Ajax plays itself"),
        (&["--games"], plain().replace("Ajax,Bern", "Ajax,"), "line 4: expected two teams"),
        (&["--games"], plain().replace("Ajax,Bern", "Ajax,Bern, BSC"), "line 4: expected 5 cells"),
        (
            &["--games"],
            "Winner,Loser,Note\na,b,\"oops\nb,a,\n".to_owned(),
            "line 2: a quote is never closed",
        ),
        (
            &["--games"],
            plain().replace("FTAG", "Gegentore"),
            "\"FTHG\", \"Gegentore\"]; name the columns",
        ),
        (
            &["--games"],
            "Home,Away,Score\na,b,2-1-0".to_owned(),
            "line 2: expected a score such as 2-1",
        ),
        (&["--games"], "Home,Away,Score\n".to_owned(), "no game that was played"),
        (
            &["--games"],
            "Winner,Loser,Note\na,b,\"oops\nb,a,\nc,a,\"wet\"".to_owned(),
            "line 2: a quote is never closed",
        ),
        (
            &["--games"],
            plain().replace("4 May, ZÜRICH,Bern,3,0", "4 May;ZÜRICH;Bern;3;0"),
            "line 5: expected ','",
        ),
        (&["--games"], ",Heim,Gast,Stand\n0,a,b,1:0".to_owned(), "found [\"\", \"Heim\""),
        (
            &["--games", "--columns", "1,2,3"],
            "a,b,l-0\nb,a,1-0".to_owned(),
            "line 1: expected a score",
        ),
        (&["--games", "--columns", "a"], plain(), "--columns takes"),
        (&[], plain(), "use --games"),
    ] {
        let (code, stdout, stderr) = food_chain(flags, &text);
        assert!(
            code == Some(2) && stdout.is_empty() && stderr.contains(message),
            "{text}: {stderr}"
        );
    }
}

#[test]
fn names_that_look_the_same_are_one_team() {
    for twin in ["FC\u{A0}Bern", "FC  Bern", "FC \u{200B}Bern\u{200E}", "FC\u{2009}Be\u{AD}rn"] {
        let list = format!("Winner,Loser\nAjax,FC Bern\n{twin},Ajax");
        assert_eq!(food_chain(&["--games"], list).1, "Ajax\nFC Bern\n", "{twin:?}");
    }
}

#[test]
fn with_no_chain_names_that_are_nearly_alike_are_told() {
    for (name, twin, is_alike) in [
        ("Zürich", "Zurich", true),
        ("Bern", "FC Bern", true),
        ("St. Gallen", "St Galen", true),
        ("Ash (ENG)", "(ENG) Ash", true),
        ("Team 1", "Team 2", false),
        ("Bern", "Basel", false),
    ] {
        let (_, answer, said) =
            food_chain(&["--games"], format!("Winner,Loser\nAjax,{name}\n{twin},Ajax"));
        assert_eq!(answer, "No Solution\n");
        assert_eq!(said.contains(name) && said.contains(twin), is_alike, "{said}");
    }
}

#[test]
fn reasons_and_graphs_use_the_names() {
    let reasons = food_chain(&["--games", "--explain"], plain()).2;
    assert!(reasons.contains("Ajax beat Zürich 10-0 on 2 May (line 3 has 0-10)\nZürich beat bern 3-0 on 4 May (line 5)\n"), "{reasons}");
    let (_, answer, reason) = food_chain(&["--games", "--explain"], plain().replace("0,10", "0,0"));
    assert!(
        answer == "No Solution\n" && reason.ends_with("no chain: Zürich is unbeaten\n"),
        "{reason}"
    );

    let graph = food_chain(
        &["--games", "--dot"],
        "Winner;Loser\na\\;\"\"\"b\"\" -> c;&lt;\"\n\"\"\"b\"\" -> c;&lt;\";a\\",
    )
    .1;
    let [b, a] = [r#""\"b\" -> c;&amp;lt;""#, r#""a\\""#];
    assert_eq!(graph, format!("digraph chain {{\n    {b} -> {a};\n    {a} -> {b};\n}}\n"));
}

#[test]
fn a_list_past_a_limit_is_refused_in_a_short_message() {
    for (text, message) in [
        ("a".repeat(65 << 20), "over 64 MiB"),
        (plain() + &"a,b,1,0,".repeat(9000), "line 8 is over 64 KiB"),
        (plain() + &"\n".repeat(2_000_000), "over 2000000 lines"),
        ("heading,".repeat(5000), "name the columns with --columns"),
    ] {
        let (code, _, stderr) = food_chain(&["--games"], text);
        assert!(code == Some(2) && stderr.contains(message) && stderr.len() < 1000, "{stderr}");
    }
}
