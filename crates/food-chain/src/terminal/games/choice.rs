//! The columns that the user has named with `--columns`.

use super::text::composed;

/// Two teams, and then any scores or the winner.
#[derive(Debug)]
pub struct Choice {
    /// Headings, or numbers from 1.
    pub names: Vec<String>,
}

impl Choice {
    pub fn parse(value: &str) -> Result<Self, String> {
        let names: Vec<String> = value.split(',').map(|name| composed(name.trim())).collect();
        let has_repeat = (1..names.len()).any(|index| names[..index].contains(&names[index]));
        if has_repeat || !(2..=4).contains(&names.len()) {
            return Err(
                "--columns takes WINNER,LOSER or TEAM,TEAM,SCORE or TEAM,TEAM,SCORE,SCORE".into()
            );
        }
        Ok(Self { names })
    }

    /// Whether every column is given by number, so that the list needs no headings.
    pub fn is_numbered(&self) -> bool {
        self.names.iter().all(|name| name.parse::<usize>().is_ok())
    }

    /// Whether it names more than the teams.
    pub fn has_result(&self) -> bool {
        self.names.len() > 2
    }

    /// The column of each name, from 0, if each stands for exactly one of `cells`.
    pub fn locate(&self, cells: &[String]) -> Option<Vec<usize>> {
        self.names.iter().map(|name| column_named(cells, name)).collect()
    }
}

fn column_named(cells: &[String], name: &str) -> Option<usize> {
    if let Ok(number) = name.parse::<usize>() {
        let is_in_row = (1..=cells.len()).contains(&number);
        return if is_in_row { Some(number - 1) } else { None };
    }
    let name = name.to_lowercase();
    let matches: Vec<usize> =
        (0..cells.len()).filter(|&column| cells[column].to_lowercase() == name).collect();
    match matches[..] {
        [column] => Some(column),
        _ => None,
    }
}
