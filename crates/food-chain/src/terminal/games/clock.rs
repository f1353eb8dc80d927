//! A cell such as `20:15`, which may be a score, or the kick-off time of a game to come.

/// Two numbers around a colon, at the start of a cell.
struct Pair<'a> {
    left: u32,
    right: u32,
    /// All that follows the colon.
    after_colon: &'a str,
}

impl<'a> Pair<'a> {
    fn parse(cell: &'a str) -> Option<Self> {
        let (left, after_colon) = cell.split_once(':')?;
        let mut numbers = after_colon.trim_start().split(|digit: char| !digit.is_ascii_digit());
        let right = numbers.next()?.parse().ok()?;
        Some(Self { left: left.trim_end().parse().ok()?, right, after_colon })
    }

    fn fits_a_clock(&self) -> bool {
        let digits = self.after_colon.bytes().take_while(u8::is_ascii_digit).count();
        let has_half_time_score = self.after_colon.contains('(') && self.after_colon.contains(':');
        self.left <= 24 && self.right < 60 && digits == 2 && !has_half_time_score
    }
}

/// How a column writes its scores.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    /// All have a colon, and ten points or more, as in handball.
    HighWithColons,
    Colons,
    Other,
}

impl Notation {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut notation = Self::HighWithColons;
        for cell in cells.filter(|cell| cell.contains(char::is_numeric)) {
            match Pair::parse(cell) {
                None => return Self::Other,
                // A game that was not played out is entered as 0:0.
                Some(pair) if (1..10).contains(&pair.left.max(pair.right)) => {
                    notation = Self::Colons
                }
                Some(_) => {}
            }
        }
        notation
    }

    /// A cell that fits a clock is surely a score only where the column has its like, and no game
    /// would start at that time.
    pub fn may_be_time(self, cell: &str) -> bool {
        let Some(pair) = Pair::parse(cell).filter(Pair::fits_a_clock) else { return false };
        let is_at_night = pair.left < 8 && !cell.contains(['p', 'P']);
        let is_round = pair.right % 5 == 0;
        // No score is written as `19:07`.
        let is_padded = pair.right < 10;
        match self {
            Self::Other => true,
            _ if is_at_night => is_round,
            Self::Colons => true,
            Self::HighWithColons => is_round || is_padded,
        }
    }
}
