//! Tells whether a cell such as `20:15` is a score, or may be the kick-off time of a game to come.

/// Two numbers around a colon, at the start of a cell.
#[derive(Debug)]
struct Pair<'a> {
    left: u32,
    right: u32,
    /// All that follows the colon.
    after_colon: &'a str,
}

impl<'a> Pair<'a> {
    fn parse(cell: &'a str) -> Option<Self> {
        let (before_colon, after_colon) = cell.split_once(':')?;
        let left = before_colon.trim_end().parse().ok()?;
        let right = leading_digits(after_colon.trim_start()).parse().ok()?;
        Some(Self { left, right, after_colon })
    }

    fn fits_a_clock(&self) -> bool {
        let has_minutes = self.right < 60 && leading_digits(self.after_colon).len() == 2;
        let has_half_time_score = self.after_colon.contains('(') && self.after_colon.contains(':');
        self.left <= 24 && has_minutes && !has_half_time_score
    }
}

fn leading_digits(text: &str) -> &str {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    &text[..count]
}

/// How a column writes its scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    /// All have a colon, and ten points or more, as in handball.
    HighWithColons,
    /// All have a colon.
    Colons,
    Other,
}

impl Notation {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut notation = Self::HighWithColons;
        for cell in cells.filter(|cell| cell.contains(char::is_numeric)) {
            let Some(pair) = Pair::parse(cell) else { return Self::Other };
            // 0:0 is no low score, since a game that was not played out is entered so.
            let is_low = (1..10).contains(&pair.left.max(pair.right));
            if is_low {
                notation = Self::Colons;
            }
        }
        notation
    }

    /// A cell that fits a clock is surely a score only if the column has such scores, and no game
    /// would start at that time.
    pub fn may_be_time(self, cell: &str) -> bool {
        let Some(pair) = Pair::parse(cell) else { return false };
        if !pair.fits_a_clock() {
            return false;
        }
        // A `p` stands for p.m., as in `7:30p`.
        let is_at_night = pair.left < 8 && !cell.contains(['p', 'P']);
        let is_round = pair.right % 5 == 0;
        // No score is written as `19:07`.
        let is_padded = pair.right < 10;
        match self {
            Self::Other => true,
            Self::Colons | Self::HighWithColons if is_at_night => is_round,
            Self::Colons => true,
            Self::HighWithColons => is_round || is_padded,
        }
    }
}
