//! Adding and listing arcs on every graph type, against a plain set of pairs.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use fastrand::Rng;
use graph_core::{BuildError, Digraph, Format, League, Semicomplete, Tournament};

const SIZES: [usize; 5] = [1, 2, 5, 64, 65];

/// Asserts that a graph has `n` vertices and exactly these arcs. It is a macro because the four
/// types share these methods by name, and no trait.
macro_rules! assert_arcs {
    ($graph:expr, $n:expr, $arcs:expr) => {
        assert_eq!($graph.vertex_count(), $n);
        assert!($graph.arcs().eq($arcs.iter().copied()));
        assert!(pairs($n + 1).all(|(a, b)| $graph.has_arc(a, b) == $arcs.contains(&(a, b))));
    };
}

fn pairs(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(move |a| (0..n).map(move |b| (a, b)))
}

/// What adding the arc `a → b` to a graph of `n` vertices must return.
fn expected_result(n: usize, a: usize, b: usize) -> Result<(), BuildError> {
    if a >= n || b >= n {
        Err(BuildError::OutOfRange(a, b))
    } else if a == b {
        Err(BuildError::Loop(a))
    } else {
        Ok(())
    }
}

#[test]
fn an_added_arc_is_there_and_each_type_keeps_its_invariant() {
    let mut random = Rng::with_seed(1);
    for n in SIZES {
        let mut tournament = Tournament::from_fn(n, |a, b| a < b).unwrap();
        let mut tied = Semicomplete::from(tournament.clone());
        let mut digraph = Digraph::from_arcs(n, []).unwrap();
        let mut league = League::from_games(n, []).unwrap();
        let ranked: BTreeSet<_> = pairs(n).filter(|(a, b)| a < b).collect();
        let mut added = BTreeSet::new();
        let mut latest = ranked.clone();

        for _ in 0..n * n + 9 {
            let a = random.usize(..=n);
            let b = random.usize(..=n);
            let expected = expected_result(n, a, b);
            assert_eq!(digraph.add_arc(a, b), expected);
            assert_eq!(league.add_arc(a, b), expected);
            assert_eq!(tournament.add_arc(a, b), expected);
            assert_eq!(tied.add_arc(a, b), expected);
            if expected.is_ok() {
                added.insert((a, b));
                latest.insert((a, b));
                latest.remove(&(b, a));
            }
        }

        let both = &ranked | &added;
        assert_arcs!(digraph, n, added);
        assert_arcs!(league, n, added);
        assert_arcs!(tied, n, both);
        assert_arcs!(tournament, n, latest);
    }
}

#[test]
fn a_league_built_from_games_equals_its_table() {
    let mut random = Rng::with_seed(2);
    for n in SIZES {
        let mut table = vec![vec!['-'; n]; n];
        let mut games = Vec::new();
        let mut wins = BTreeSet::new();
        for (host, guest) in pairs(n).filter(|(a, b)| a != b) {
            let result = random.u8(..3).cmp(&1);
            games.push((host, guest, result));
            match result {
                Ordering::Greater => {
                    table[host][guest] = 'W';
                    wins.insert((host, guest));
                }
                Ordering::Less => {
                    table[host][guest] = 'L';
                    wins.insert((guest, host));
                }
                Ordering::Equal => table[host][guest] = 'D',
            }
        }

        let league = League::from_games(n, games).unwrap();
        assert_arcs!(league, n, wins);
        assert_arcs!(league.wins(), n, wins);

        let rows: Vec<String> = table.iter().map(|row| row.iter().collect()).collect();
        let text = format!("{n}\n{}", rows.join("\n"));
        let format = Format::new(b'W', b'L').with_tie(b'D');
        assert_eq!(league, League::read(text.as_bytes(), format).unwrap().value);
    }
}

#[test]
fn a_replayed_game_keeps_every_win_and_a_game_needs_two_teams_of_the_league() {
    let results = [Ordering::Greater, Ordering::Less, Ordering::Equal];
    let league = League::from_games(2, results.map(|result| (0, 1, result))).unwrap();
    assert!(league.won_at_home(0, 1));
    assert!(league.won_away(1, 0));
    assert!(!league.won_at_home(1, 0));

    for result in results {
        assert_eq!(League::from_games(2, [(1, 1, result)]), Err(BuildError::Loop(1)));
        assert_eq!(League::from_games(2, [(0, 2, result)]), Err(BuildError::OutOfRange(0, 2)));
    }
}
