//! Double round robins, where mirrored cells are different games.

use std::cmp::Ordering;

use crate::table::{Format, Input, Parsed, ReadError, Rows};
use crate::{BuildError, Digraph, words};

/// The results of a season in which each team hosts every other once.
///
/// As a graph, it has an arc from each team to those that it beat, at home or away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct League {
    home_wins: Digraph,
    home_losses: Digraph,
}

impl League {
    /// The league of the teams `0..n` after these games, each as [`add_game`](Self::add_game) takes
    /// it. Takes O(n²/64 + games), and fails as [`Digraph::from_arcs`] does.
    ///
    /// ```
    /// let scores = [(0, 1, 2, 0), (0, 2, 1, 3), (1, 2, 1, 1)];
    /// let games = scores.map(|(host, guest, scored, conceded)| (host, guest, scored.cmp(&conceded)));
    /// let league = graph_core::League::from_games(3, games)?;
    /// assert_eq!(league.arcs().collect::<Vec<_>>(), [(0, 1), (2, 0)]);
    /// # Ok::<(), graph_core::BuildError>(())
    /// ```
    pub fn from_games(
        n: usize,
        games: impl IntoIterator<Item = (usize, usize, Ordering)>,
    ) -> Result<Self, BuildError> {
        let home_wins = Digraph::from_arcs(n, [])?;
        let home_losses = Digraph::from_arcs(n, [])?;
        let mut league = Self { home_wins, home_losses };
        for (host, guest, result) in games {
            league.add_game(host, guest, result)?;
        }
        Ok(league)
    }

    /// Reads a table whose cell (i, j) is the result for i of hosting j, in time linear in it.
    ///
    /// ```
    /// use graph_core::{Format, League};
    /// let format = Format::new(b'W', b'L').with_tie(b'D');
    /// let league = League::read("2\n-L\nD-\n".as_bytes(), format)?.value;
    /// assert!(league.won_away(1, 0) && !league.won_at_home(1, 0));
    /// assert!(league.wins().has_arc(1, 0));
    /// # Ok::<(), graph_core::ReadError>(())
    /// ```
    pub fn read<'a>(
        input: impl Into<Input<'a>>,
        format: Format,
    ) -> Result<Parsed<Self>, ReadError> {
        let mut rows = Rows::open(input.into(), format)?;
        let len = rows.len;
        let mut wins = Vec::new();
        let mut losses = Vec::new();
        for _ in 0..len {
            let row = rows.read()?;
            // A draw is in both of the row's sets.
            for (forward, backward) in row.forward.iter().zip(&row.backward) {
                wins.push(forward & !backward);
                losses.push(backward & !forward);
            }
        }
        rows.finish(Self {
            home_wins: Digraph::from_rows(len, wins),
            home_losses: Digraph::from_rows(len, losses),
        })
    }

    /// Records a game in O(1). `result` compares the host's score with the guest's.
    ///
    /// A game that is never added counts as a draw, and if a game is played again, every win
    /// counts. Fails as [`Digraph::add_arc`] does.
    pub fn add_game(
        &mut self,
        host: usize,
        guest: usize,
        result: Ordering,
    ) -> Result<(), BuildError> {
        match result {
            Ordering::Greater => self.home_wins.add_arc(host, guest),
            Ordering::Less => self.home_losses.add_arc(host, guest),
            Ordering::Equal => self.home_wins.check_ends(host, guest),
        }
    }

    /// Records a home win of `winner` over `loser`, as [`add_game`](Self::add_game) does.
    pub fn add_arc(&mut self, winner: usize, loser: usize) -> Result<(), BuildError> {
        self.add_game(winner, loser, Ordering::Greater)
    }

    /// The number of teams.
    pub fn vertex_count(&self) -> usize {
        self.home_wins.vertex_count()
    }

    /// Whether `team` beat `opponent` in either game, in O(1).
    pub fn has_arc(&self, team: usize, opponent: usize) -> bool {
        self.won_at_home(team, opponent) || self.won_away(team, opponent)
    }

    /// Every `(winner, loser)` once, in ascending order, in O(n²).
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let n = self.vertex_count();
        let pairs = (0..n).flat_map(move |team| (0..n).map(move |opponent| (team, opponent)));
        pairs.filter(move |&(team, opponent)| self.has_arc(team, opponent))
    }

    /// Who beat whom in either game, in O(n²). Two teams may have beaten each other.
    pub fn wins(&self) -> Digraph {
        let mut wins = self.home_wins.clone();
        let n = wins.vertex_count();
        for host in 0..n {
            for guest in 0..n {
                if self.home_losses.has_arc(host, guest) {
                    words::insert(wins.row_mut(guest), host);
                }
            }
        }
        wins
    }

    /// Whether `team` won when it hosted `opponent`.
    pub fn won_at_home(&self, team: usize, opponent: usize) -> bool {
        self.home_wins.has_arc(team, opponent)
    }

    /// Whether `team` won when it visited `opponent`.
    pub fn won_away(&self, team: usize, opponent: usize) -> bool {
        self.home_losses.has_arc(opponent, team)
    }
}
