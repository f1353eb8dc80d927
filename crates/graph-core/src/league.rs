//! Double round robins, where mirrored cells are different games.

use std::io::Read;

use crate::table::{Format, Parsed, ReadError, Rows};
use crate::{Digraph, words};

/// The results of a season in which each team hosts every other once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct League {
    home_wins: Digraph,
    home_losses: Digraph,
}

impl League {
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
    pub fn read(mut input: impl Read, format: Format) -> Result<Parsed<Self>, ReadError> {
        let mut rows = Rows::open(&mut input, format)?;
        let (mut wins, mut losses) = (Vec::new(), Vec::new());
        let len = rows.len;
        for _ in 0..len {
            let row = rows.read()?;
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

    /// Who beat whom in either game, in O(n²). Two teams may have beaten each other.
    pub fn wins(&self) -> Digraph {
        let (mut wins, len) = (self.home_wins.clone(), self.home_wins.vertex_count());
        for host in 0..len {
            for guest in (0..len).filter(|&guest| self.home_losses.has_arc(host, guest)) {
                words::insert(wins.row_mut(guest), host);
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
