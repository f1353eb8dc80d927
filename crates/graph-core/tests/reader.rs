//! The checking reader, on seeded tables in every form and on damaged ones.

use std::io::{self, Read};

use fastrand::Rng;
use graph_core::{Digraph, Format, Input, League, ReadError, Semicomplete, Tournament};

const FORMAT: Format = Format::new(b'W', b'L').with_tie(b'D');

/// The arcs and the line of trailing text, or the message.
fn read<'a>(input: impl Into<Input<'a>>) -> Result<(Digraph, Option<usize>), String> {
    let parsed = Semicomplete::read(input, FORMAT).map_err(|error| error.to_string())?;
    Ok((parsed.value.as_digraph().clone(), parsed.trailing_text_line))
}

fn random_table(n: usize, outcomes: usize, random: &mut Rng) -> Vec<Vec<char>> {
    let mut table = vec![vec!['-'; n]; n];
    for (a, b) in (0..n).flat_map(|a| (0..a).map(move |b| (a, b))) {
        (table[a][b], table[b][a]) = [('W', 'L'), ('L', 'W'), ('D', 'D')][random.usize(..outcomes)];
    }
    table
}

fn text(table: &[Vec<char>], between_cells: &str, between_rows: &str) -> String {
    let row =
        |row: &Vec<char>| row.iter().map(char::to_string).collect::<Vec<_>>().join(between_cells);
    let rows: Vec<String> = table.iter().map(row).collect();
    format!("{}{between_rows}{}{between_rows}", table.len(), rows.join(between_rows))
}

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
        texts.extend(
            ["", " ", "\t", ",", "; "]
                .map(|between_cells| text(table, between_cells, between_rows)),
        );
    }
    let marked = format!("\u{FEFF}{}", text(table, "", "\u{A0}\r\n"));
    let wide = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| marked.encode_utf16().flat_map(bytes).collect());
    let wide = wide.into_iter().filter(|_| cfg!(feature = "utf16"));
    texts.into_iter().map(String::into_bytes).chain(wide).collect()
}

/// Hands over its bytes in pieces of random size, and is interrupted now and then.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = [0, 1, 2, 3, 64, 5000][self.1.usize(..6)].min(buffer.len());
        if most == 0 {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            self.0.read(&mut buffer[..most])
        }
    }
}

#[test]
fn every_form_in_any_pieces_gives_the_table() {
    let mut random = Rng::with_seed(1);
    for n in [1, 2, 3, 63, 64, 65, 129, 300] {
        let table = random_table(n, 3, &mut random);
        let expected = Ok((Digraph::from_fn(n, |a, b| table[a][b] != 'L').unwrap(), None));
        for form in forms(&table) {
            assert_eq!(read(&form[..]), expected);
            assert_eq!(read(Trickle(&form, random.fork())), expected);
        }
    }
}

#[test]
fn one_pass_answers_match_the_stored_graph_and_leagues_match_their_cells() {
    let mut random = Rng::with_seed(2);
    for n in [1, 2, 63, 64, 65, 200] {
        let table = random_table(n, 2, &mut random);
        let input = text(&table, "", "\n");
        let tournament = Tournament::from_fn(n, |a, b| table[a][b] == 'W').unwrap();
        assert_eq!(Tournament::read(input.as_bytes(), FORMAT).unwrap().value, tournament);
        assert_eq!(
            Tournament::read_king(input.as_bytes(), FORMAT).unwrap().value,
            tournament.king()
        );
        let path = Semicomplete::read_hamiltonian_path(input.as_bytes(), FORMAT).unwrap().value;
        assert_eq!(path, tournament.hamiltonian_path());

        let mut cell = |a, b| if a == b { '-' } else { ['W', 'L', 'D'][random.usize(..3)] };
        let table: Vec<Vec<char>> = (0..n).map(|a| (0..n).map(|b| cell(a, b)).collect()).collect();
        let league = League::read(text(&table, "", "\n").as_bytes(), FORMAT).unwrap().value;
        assert_eq!(
            Ok(league.wins()),
            Digraph::from_fn(n, |a, b| table[a][b] == 'W' || table[b][a] == 'L')
        );
    }
}

#[test]
fn any_changed_cell_is_named() {
    let mut random = Rng::with_seed(3);
    for round in 0..1500 {
        let (n, has_ties) = ([2, 63, 64, 65, 130][round % 5], round % 2 == 0);
        let mut table = random_table(n, 2 + usize::from(has_ties), &mut random);
        let (a, b) = (random.usize(..n), random.usize(..n));
        let changed = ['W', 'L', 'D', '?', 'é', '-'][random.usize(..6)];
        if std::mem::replace(&mut table[a][b], changed) == changed {
            continue;
        }
        let rows: Vec<String> = table.iter().map(String::from_iter).collect();
        let input = format!("{n}\n{}\n", rows.join("\n"));
        let error = match has_ties {
            true => Semicomplete::read(input.as_bytes(), FORMAT).err(),
            false => Tournament::read(input.as_bytes(), FORMAT).err(),
        };
        match error.unwrap() {
            ReadError::Malformed { line, column, .. } => assert_eq!((line, column), (a + 2, b + 1)),
            ReadError::Contradiction { row, column, cell, expected, found, .. } => {
                assert_eq!((row - 1, column - 1), (a.min(b), a.max(b)));
                assert_eq!((cell, found), (table[row - 1][column - 1], table[column - 1][row - 1]));
                assert!([('W', 'L'), ('L', 'W'), ('D', 'D')].contains(&(cell, expected)));
            }
            error => panic!("{error}"),
        }
    }
}

#[test]
fn damaged_input_never_panics_and_reads_the_same_in_any_pieces() {
    let mut random = Rng::with_seed(4);
    let tables = [1, 2, 3, 5, 65].map(|n| forms(&random_table(n, 3, &mut random))).concat();
    for round in 0..6000 {
        let mut bytes = tables[random.usize(..tables.len())].clone();
        for _ in 0..=round % 3 {
            let start = random.usize(..=bytes.len());
            let end = bytes.len().min(start + [0, 1, 1, 9999][random.usize(..4)]);
            let len = [0, 1, 1, 20][random.usize(..4)];
            let byte =
                |_| if random.bool() { b"WLD-\n\r ,1"[random.usize(..9)] } else { random.u8(..) };
            bytes.splice(start..end, (0..len).map(byte).collect::<Vec<_>>());
        }
        assert_eq!(read(&bytes[..]), read(Trickle(&bytes, random.fork())), "{bytes:?}");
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
    for (input, line) in
        [("Two\n-W\nL-\n\nsee you", 5), ("2\n-W\nL- done", 3), ("2 -W L- Output:", 1)]
    {
        assert_eq!(read(input.as_bytes()).unwrap().1, Some(line));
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
    let (mut random, format) = (Rng::with_seed(9), Format::new(b'1', b'0').with_diagonal(b'0'));
    for (n, between_cells) in [1, 2, 63, 64, 65, 130].into_iter().flat_map(|n| [(n, ""), (n, " ")])
    {
        let mut table = random_table(n, 2, &mut random);
        table.iter_mut().flatten().for_each(|cell| *cell = if *cell == 'W' { '1' } else { '0' });
        let read = |table: &[Vec<char>]| {
            Tournament::read(text(table, between_cells, "\n").as_bytes(), format)
        };
        assert_eq!(
            Ok(read(&table).unwrap().value.into_digraph()),
            Digraph::from_fn(n, |a, b| table[a][b] == '1')
        );
        table[n / 2][n / 2] = '1';
        assert!(
            read(&table).unwrap_err().to_string().contains("expected '0' or 'X' on the diagonal")
        );
    }
}

#[test]
fn a_table_in_memory_gives_the_streams_graph_or_message() {
    let mut random = Rng::with_seed(11);
    for n in [1, 2, 63, 64, 65, 129] {
        for mut form in forms(&random_table(n, 3, &mut random)) {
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
fn a_diagonal_of_zeros_is_refused_with_the_cure() {
    let error = Tournament::read("2\n01\n00\n".as_bytes(), Format::new(b'1', b'0')).unwrap_err();
    assert!(error.to_string().contains("with_diagonal"), "{error}");
}

#[test]
fn the_first_fault_is_named_wherever_a_band_of_rows_ends() {
    let mut random = Rng::with_seed(10);
    for _ in 0..300 {
        let n = random.usize(2..200);
        let mut table = random_table(n, 3, &mut random);
        let mut cells: Vec<(usize, usize)> =
            (0..3).map(|_| random.usize(1..n)).map(|row| (row, row * 7 / 11)).collect();
        cells.sort_unstable();
        cells.dedup();
        for &(row, column) in &cells {
            table[row][column] = if table[row][column] == 'W' { 'D' } else { 'W' };
        }
        let (bad_row, (row, column)) = (random.usize(..n), cells[0]);
        table[bad_row][n - 1] = '?';
        let message = read(text(&table, "", "\n").as_bytes()).unwrap_err();
        let start = if bad_row <= row {
            format!("line {},", bad_row + 2)
        } else {
            format!("row {}, column {} is", column + 1, row + 1)
        };
        assert!(message.starts_with(&start), "{start}: {message}");
    }
}

#[test]
fn a_table_that_is_cut_off_near_the_end_of_a_block_is_refused() {
    let whole = text(&random_table(1000, 3, &mut Rng::with_seed(11)), "", "\n");
    for length in (64_000..67_000).step_by(91) {
        assert!(
            read(&whole.as_bytes()[..length]).unwrap_err().ends_with("found the end of the input")
        );
    }
}
