//! The checking reader, on seeded tables in every form and on damaged ones.

use std::collections::BTreeSet;
use std::io::{self, Read};

use fastrand::Rng;
use graph_core::{Digraph, Format, Input, League, ReadError, Semicomplete, Tournament};

const FORMAT: Format = Format::new(b'W', b'L').with_tie(b'D');

/// The pairs of cells that may mirror each other.
const WITH_TIES: &[(char, char)] = &[('W', 'L'), ('L', 'W'), ('D', 'D')];
const WITHOUT_TIES: &[(char, char)] = &[('W', 'L'), ('L', 'W')];

/// Returns the graph and the line of any trailing text, or the error's message.
fn read<'a>(input: impl Into<Input<'a>>) -> Result<(Digraph, Option<usize>), String> {
    let parsed = Semicomplete::read(input, FORMAT).map_err(|error| error.to_string())?;
    Ok((parsed.value.as_digraph().clone(), parsed.trailing_text_line))
}

/// A table in which each two mirrored cells are a random one of `games`.
fn random_table(n: usize, games: &[(char, char)], random: &mut Rng) -> Vec<Vec<char>> {
    let mut table = vec![vec!['-'; n]; n];
    for (a, b) in pairs_below_diagonal(n) {
        let (cell, mirrored) = pick(games, random);
        table[a][b] = cell;
        table[b][a] = mirrored;
    }
    table
}

fn pairs_below_diagonal(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(|a| (0..a).map(move |b| (a, b)))
}

fn pick<T: Copy>(choices: &[T], random: &mut Rng) -> T {
    choices[random.usize(..choices.len())]
}

fn text(table: &[Vec<char>], between_cells: &str, between_rows: &str) -> String {
    let mut text = format!("{}{between_rows}", table.len());
    for row in table {
        for (column, &cell) in row.iter().enumerate() {
            if column > 0 {
                text += between_cells;
            }
            text.push(cell);
        }
        text += between_rows;
    }
    text
}

/// The table in every form that the reader takes.
fn forms(table: &[Vec<char>]) -> Vec<Vec<u8>> {
    let plain = text(table, "", "\n");
    let mut texts = vec![
        plain.trim_end().to_owned(),
        plain.to_lowercase(),
        plain.replace('-', "X"),
        format!("\u{FEFF}\n{plain}\u{1A}"),
        text(table, "", " ").replacen(' ', "\n", 1),
    ];
    for between_rows in ["\n", "\r\n", "\r", "\n\n", " \t\n\u{A0}", " "] {
        for between_cells in ["", " ", "\t", ",", "; "] {
            texts.push(text(table, between_cells, between_rows));
        }
    }

    let mut forms: Vec<Vec<u8>> = texts.into_iter().map(String::into_bytes).collect();
    if cfg!(feature = "utf16") {
        let marked = format!("\u{FEFF}{}", text(table, "", "\u{A0}\r\n"));
        forms.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        forms.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    forms
}

/// Hands over its bytes in pieces of random size, and is interrupted now and then.
#[derive(Debug)]
struct Trickle<'a> {
    bytes: &'a [u8],
    random: Rng,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = pick(&[0, 1, 2, 3, 64, 5000], &mut self.random).min(buffer.len());
        if size == 0 {
            return Err(io::ErrorKind::Interrupted.into());
        }
        self.bytes.read(&mut buffer[..size])
    }
}

#[test]
fn every_form_in_any_pieces_gives_the_table() {
    let mut random = Rng::with_seed(1);
    for n in [1, 2, 3, 63, 64, 65, 129, 300] {
        let table = random_table(n, WITH_TIES, &mut random);
        let expected = Ok((Digraph::from_fn(n, |a, b| table[a][b] != 'L').unwrap(), None));
        for form in forms(&table) {
            assert_eq!(read(&form[..]), expected);
            assert_eq!(read(Trickle { bytes: &form, random: random.fork() }), expected);
        }
    }
}

#[test]
fn one_pass_answers_match_the_stored_graph() {
    let mut random = Rng::with_seed(2);
    for n in [1, 2, 63, 64, 65, 200] {
        let table = random_table(n, WITHOUT_TIES, &mut random);
        let input = text(&table, "", "\n");
        let tournament = Tournament::from_fn(n, |a, b| table[a][b] == 'W').unwrap();
        assert_eq!(Tournament::read(input.as_bytes(), FORMAT).unwrap().value, tournament);

        let king = Tournament::read_king(input.as_bytes(), FORMAT).unwrap().value;
        assert_eq!(king, tournament.king());
        let path = Semicomplete::read_hamiltonian_path(input.as_bytes(), FORMAT).unwrap().value;
        assert_eq!(path, tournament.hamiltonian_path());
    }
}

#[test]
fn a_league_matches_its_cells() {
    let mut random = Rng::with_seed(2);
    for n in [1, 2, 63, 64, 65, 200] {
        let mut table = vec![vec!['-'; n]; n];
        for (a, b) in pairs_below_diagonal(n) {
            table[a][b] = pick(&['W', 'L', 'D'], &mut random);
            table[b][a] = pick(&['W', 'L', 'D'], &mut random);
        }
        let league = League::read(text(&table, "", "\n").as_bytes(), FORMAT).unwrap().value;
        let expected = Digraph::from_fn(n, |a, b| table[a][b] == 'W' || table[b][a] == 'L');
        assert_eq!(league.wins(), expected.unwrap());
    }
}

#[test]
fn any_changed_cell_is_named() {
    let mut random = Rng::with_seed(3);
    for round in 0..1500 {
        let n = [2, 63, 64, 65, 130][round % 5];
        let has_ties = round % 2 == 0;
        let games = if has_ties { WITH_TIES } else { WITHOUT_TIES };
        let mut table = random_table(n, games, &mut random);

        let a = random.usize(..n);
        let b = random.usize(..n);
        let changed = pick(&['W', 'L', 'D', '?', 'é', '-'], &mut random);
        if table[a][b] == changed {
            continue;
        }
        table[a][b] = changed;

        let input = text(&table, "", "\n");
        let error = if has_ties {
            Semicomplete::read(input.as_bytes(), FORMAT).unwrap_err()
        } else {
            Tournament::read(input.as_bytes(), FORMAT).unwrap_err()
        };
        match error {
            ReadError::Malformed { line, column, .. } => assert_eq!((line, column), (a + 2, b + 1)),
            ReadError::Contradiction { row, column, cell, expected, found, .. } => {
                assert_eq!((row - 1, column - 1), (a.min(b), a.max(b)));
                assert_eq!(cell, table[row - 1][column - 1]);
                assert_eq!(found, table[column - 1][row - 1]);
                assert!(WITH_TIES.contains(&(cell, expected)));
            }
            error => panic!("{error}"),
        }
    }
}

/// Replaces a random stretch of `bytes`, which may be empty, by some random bytes or none.
fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..=bytes.len());
    let end = bytes.len().min(start + pick(&[0, 1, 1, 9999], random));
    let mut replacement = Vec::new();
    for _ in 0..pick(&[0, 1, 1, 20], random) {
        replacement.push(if random.bool() { pick(b"WLD-\n\r ,1", random) } else { random.u8(..) });
    }
    bytes.splice(start..end, replacement);
}

#[test]
fn damaged_input_never_panics_and_reads_the_same_in_any_pieces() {
    let mut random = Rng::with_seed(4);
    let mut tables = Vec::new();
    for n in [1, 2, 3, 5, 65] {
        tables.extend(forms(&random_table(n, WITH_TIES, &mut random)));
    }

    for round in 0..6000 {
        let mut bytes = tables[random.usize(..tables.len())].clone();
        for _ in 0..=round % 3 {
            damage(&mut bytes, &mut random);
        }
        let in_pieces = Trickle { bytes: &bytes, random: random.fork() };
        assert_eq!(read(&bytes[..]), read(in_pieces), "{bytes:?}");
    }
}

#[test]
fn refusals_say_where_and_what() {
    for (input, message) in [
        ("", "line 1, column 1: expected a number of rows from 1 to 50000, found the end"),
        ("\nResults\n2\n-W\nL-", "line 2, column 1: expected a number of rows"),
        ("0", "found \"0\""),
        ("-2\n-W\nL-", "found \"-2\""),
        ("50001", "found \"50001\""),
        ("50000\n", "line 2, column 1: expected row 1 of 50000, found the end of the input"),
        ("3\n-W\nL-W\nLL-", "line 2, column 3: expected cell 3 of 3 in row 1"),
        ("2\r\n-W\r\nL", "line 3, column 2: expected cell 2 of 2 in row 2"),
        ("2\n-WL\nL-", "line 2, column 3: expected the end of row 1 after 2 cells, found 'L'"),
        ("2\n- W L\nL -", "line 2, column 5: expected the end of row 1"),
        ("2\n- W\nL - W\n", "line 3, column 5: expected the end of row 2"),
        ("1\n- W\n", "line 2, column 3: expected the end of row 1"),
        ("2\n-,,W\nL,-", "line 2, column 3: expected cell 2 of 2 in row 1, found ','"),
        ("3 -WW L- WLL-", "line 1, column 9: expected cell 3 of 3 in row 2"),
        ("2 -W L- W", "line 1, column 9: expected the end of row 2"),
        ("2\nWW\nL-", "line 2, column 1: expected '-' or 'X' on the diagonal, found 'W'"),
        ("2\n-Ж\nL-", "line 2, column 2: expected 'W', 'L' or 'D', found 'Ж'"),
    ] {
        let error = read(input.as_bytes()).unwrap_err();
        assert!(error.contains(message), "{input:?}: {error}");
    }
}

#[test]
fn trailing_text_is_reported_by_line() {
    let cases = [("Two\n-W\nL-\n\nsee you", 5), ("2\n-W\nL- done", 3), ("2 -W L- Output:", 1)];
    for (input, line) in cases {
        let (_, trailing_text_line) = read(input.as_bytes()).unwrap();
        assert_eq!(trailing_text_line, Some(line));
    }
}

#[test]
fn a_failing_input_is_not_taken_for_a_short_one() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    let table = b"2\n-W\nL-\n";
    for len in 0..=table.len() {
        assert_eq!(read(table[..len].chain(Broken)), Err("unplugged".to_owned()));
    }
}

#[test]
fn a_matrix_of_zeros_and_ones_is_read_with_its_own_diagonal() {
    let mut random = Rng::with_seed(9);
    let format = Format::new(b'1', b'0').with_diagonal(b'0');
    for n in [1, 2, 63, 64, 65, 130] {
        for between_cells in ["", " "] {
            let mut table = random_table(n, WITHOUT_TIES, &mut random);
            for cell in table.iter_mut().flatten() {
                *cell = if *cell == 'W' { '1' } else { '0' };
            }
            let input = text(&table, between_cells, "\n");
            let tournament = Tournament::read(input.as_bytes(), format).unwrap().value;
            let expected = Digraph::from_fn(n, |a, b| table[a][b] == '1').unwrap();
            assert_eq!(tournament.into_digraph(), expected);

            table[n / 2][n / 2] = '1';
            let input = text(&table, between_cells, "\n");
            let error = Tournament::read(input.as_bytes(), format).unwrap_err();
            assert!(error.to_string().contains("expected '0' or 'X' on the diagonal"), "{error}");
        }
    }
}

#[test]
fn a_table_in_memory_gives_the_streams_graph_or_message() {
    let mut random = Rng::with_seed(11);
    for n in [1, 2, 63, 64, 65, 129] {
        for mut form in forms(&random_table(n, WITH_TIES, &mut random)) {
            for _ in 0..3 {
                assert_eq!(read(Input::in_memory(&form)), read(&form[..]));
                let place = random.usize(..form.len());
                form[place] = *random.choice(b"WLD-?\n").unwrap();
            }
            let cut = &form[..random.usize(..form.len())];
            assert_eq!(read(Input::in_memory(cut)), read(cut));
        }
    }
}

#[test]
fn a_diagonal_of_zeros_is_refused_with_a_hint() {
    let error = Tournament::read("2\n01\n00\n".as_bytes(), Format::new(b'1', b'0')).unwrap_err();
    assert!(error.to_string().contains("with_diagonal"), "{error}");
}

#[test]
fn the_first_fault_is_named_wherever_a_band_of_rows_ends() {
    let mut random = Rng::with_seed(10);
    for _ in 0..300 {
        let n = random.usize(2..200);
        let mut table = random_table(n, WITH_TIES, &mut random);

        // Up to three rows get a contradiction left of the diagonal, and one gets a wrong symbol.
        let contradicting_rows: BTreeSet<usize> = (0..3).map(|_| random.usize(1..n)).collect();
        let column_in = |row: usize| row * 7 / 11;
        for &row in &contradicting_rows {
            let cell = &mut table[row][column_in(row)];
            *cell = if *cell == 'W' { 'D' } else { 'W' };
        }
        let malformed_row = random.usize(..n);
        table[malformed_row][n - 1] = '?';

        let row = *contradicting_rows.first().unwrap();
        let expected_start = if malformed_row <= row {
            format!("line {},", malformed_row + 2)
        } else {
            format!("row {}, column {} is", column_in(row) + 1, row + 1)
        };
        let message = read(text(&table, "", "\n").as_bytes()).unwrap_err();
        assert!(message.starts_with(&expected_start), "{expected_start}: {message}");
    }
}

#[test]
fn a_table_that_is_cut_off_near_the_end_of_a_block_is_refused() {
    let whole = text(&random_table(1000, WITH_TIES, &mut Rng::with_seed(11)), "", "\n");
    for length in (64_000..67_000).step_by(91) {
        let message = read(&whole.as_bytes()[..length]).unwrap_err();
        assert!(message.ends_with("found the end of the input"), "{message}");
    }
}
