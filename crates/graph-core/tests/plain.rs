//! The plain reader: answers judged by the cells themselves, and tables that it must refuse.

use std::io::{self, ErrorKind, Read};

use fastrand::Rng;
use graph_core::{Digraph, Tournament, plain};

/// A table in which each two mirrored cells are a random one of `games`.
fn random_table(n: usize, games: &[[u8; 2]], random: &mut Rng) -> Vec<Vec<u8>> {
    let mut table = vec![vec![b'-'; n]; n];
    for (a, b) in pairs_below_diagonal(n) {
        let [cell, mirrored] = games[random.usize(..games.len())];
        table[a][b] = cell;
        table[b][a] = mirrored;
    }
    table
}

fn pairs_below_diagonal(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(|a| (0..a).map(move |b| (a, b)))
}

fn text(table: &[Vec<u8>], gap: &str) -> String {
    let rows: Vec<_> = table.iter().map(|row| String::from_utf8_lossy(row)).collect();
    format!("{}{gap}{}", table.len(), rows.join(gap))
}

/// Hands over its bytes in pieces of random size, as a pipe may.
#[derive(Debug)]
struct Pieces {
    bytes: io::Cursor<String>,
    random: Rng,
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let sizes = [1, 2, 64, 5000, usize::MAX];
        let size = sizes[self.random.usize(..sizes.len())].min(buffer.len());
        self.bytes.read(&mut buffer[..size])
    }
}

/// The table with each kind of white space, with and without some around it.
fn forms(table: &[Vec<u8>]) -> Vec<Pieces> {
    let mut forms = Vec::new();
    for gap in ["\n", "\r\n", " ", " \t\n\n"] {
        let bare = text(table, gap);
        let padded = format!("{gap}{bare}{gap}");
        for text in [bare, padded] {
            let seed = forms.len() as u64 + 1;
            forms.push(Pieces { bytes: io::Cursor::new(text), random: Rng::with_seed(seed) });
        }
    }
    forms
}

#[test]
fn a_graph_has_the_arcs_of_its_cells_and_no_loop() {
    let mut random = Rng::with_seed(4);
    for n in [1, 2, 63, 64, 65, 130] {
        let mut table = random_table(n, &[*b"10", *b"01"], &mut random);
        let expected = Tournament::from_fn(n, |a, b| table[a][b] == b'1').unwrap();
        table[n / 2][n / 2] = b'1';
        for form in forms(&table) {
            assert_eq!(plain::read_tournament(form, b'1').unwrap(), expected);
        }

        let table = random_table(n, &[*b"YN", *b"NY", *b"YY", *b"NN"], &mut random);
        let expected = Digraph::from_fn(n, |a, b| table[a][b] == b'Y').unwrap();
        for form in forms(&table) {
            assert_eq!(plain::read_digraph(form, b'Y').unwrap(), expected);
        }
    }
}

#[test]
fn the_king_is_the_first_with_most_wins() {
    let mut random = Rng::with_seed(1);
    // In the second kind of table the last row wins every game, so a sum in a byte would overflow.
    for games in [&[*b"WL", *b"LW"][..], &[*b"WL"]] {
        for n in [1, 2, 3, 127, 128, 129, 400] {
            let table = random_table(n, games, &mut random);
            let wins = |row: &Vec<u8>| row.iter().filter(|&&cell| cell == b'W').count();
            let most_wins = table.iter().map(wins).max().unwrap();
            let first_with_most = table.iter().position(|row| wins(row) == most_wins).unwrap();
            let eccentricity = if n == 1 {
                0
            } else if most_wins == n - 1 {
                1
            } else {
                2
            };
            for form in forms(&table) {
                let king = plain::read_king(form, b'W').unwrap();
                assert_eq!(king.vertex, first_with_most);
                assert_eq!(king.eccentricity, eccentricity);
            }
        }
    }
}

#[test]
fn the_path_has_every_vertex_once_and_no_loss() {
    let mut random = Rng::with_seed(2);
    for n in [1, 2, 3, 4, 64, 400] {
        let table = random_table(n, &[*b"WL", *b"LW", *b"DD"], &mut random);
        for form in forms(&table) {
            let mut path = plain::read_hamiltonian_path(form, b'L').unwrap();
            assert!(path.windows(2).all(|arc| table[arc[0]][arc[1]] != b'L'));
            path.sort_unstable();
            assert!(path.into_iter().eq(0..n));
        }
    }
}

/// The smallest cycle of wins that starts with `path`.
fn first_cycle_by_permutations(table: &[Vec<u8>], path: Vec<usize>) -> Option<Vec<usize>> {
    let last = path[path.len() - 1];
    let is_beaten = |team: usize| table[last][team] == b'W' || table[team][last] == b'L';
    if path.len() == table.len() && is_beaten(0) {
        return Some(path);
    }
    for team in 0..table.len() {
        if is_beaten(team) && !path.contains(&team) {
            let mut longer = path.clone();
            longer.push(team);
            if let Some(cycle) = first_cycle_by_permutations(table, longer) {
                return Some(cycle);
            }
        }
    }
    None
}

#[test]
fn the_cycle_matches_permutations() {
    let mut random = Rng::with_seed(3);
    for n in (1..=9).cycle().take(180) {
        let table = random_table(n, &[*b"WW", *b"LD", *b"DL", *b"WD", *b"DD"], &mut random);
        let expected = first_cycle_by_permutations(&table, vec![0]);
        for form in forms(&table) {
            assert_eq!(plain::read_smallest_hamiltonian_cycle(form, b'W', b'L').unwrap(), expected);
        }
    }
}

/// Asserts that `input` is refused, and returns the message.
fn refusal(input: &str) -> String {
    let error = plain::read_king(input.as_bytes(), b'W').expect_err(input);
    assert_eq!(error.kind(), ErrorKind::InvalidData);
    error.to_string()
}

#[test]
fn a_table_that_is_cut_off_anywhere_is_refused() {
    let table = random_table(12, &[*b"WL", *b"LW"], &mut Rng::with_seed(4));
    for whole in ["\n", "\r\n", " "].map(|gap| text(&table, gap)) {
        for len in 0..whole.len() {
            refusal(&whole[..len]);
            refusal(&format!("{}{}", &whole[..len], "\r\n".repeat(100)));
        }
    }
}

#[test]
fn a_refusal_names_the_count_or_the_row() {
    for count in ["", "0", "-2", "50001", "2.0", "many", "99999999999999999999"] {
        assert!(refusal(count).ends_with(&format!("from 1 to 50000, found {count:?}")));
    }
    assert_eq!(refusal("Two -W L-W"), "expected 2 cells in row 2");
    assert_eq!(refusal("3\n- W W\nL - W\nL L -\n"), "expected 3 cells in row 1");
    assert_eq!(refusal("50000\n-"), "expected 50000 cells in row 1");
    let league = plain::read_smallest_hamiltonian_cycle("21".as_bytes(), b'W', b'L');
    assert!(league.unwrap_err().to_string().contains("from 1 to 20"));
}

#[test]
fn damaged_input_never_panics() {
    let mut random = Rng::with_seed(5);
    for n in (1..=6).cycle().take(3000) {
        let table = random_table(n, &[*b"WL", *b"LW"], &mut random);
        let mut bytes = text(&table, "\n").into_bytes();
        for _ in 0..3 {
            let place = random.usize(..bytes.len());
            let choices = [b'W', b'L', b'\n', b'1', random.u8(..)];
            bytes[place] = choices[random.usize(..choices.len())];
        }
        let _ = plain::read_king(&bytes[..], b'W');
        let _ = plain::read_hamiltonian_path(&bytes[..], b'L');
        let _ = plain::read_smallest_hamiltonian_cycle(&bytes[..], b'W', b'L');
    }
}
