//! The statement, word for word: a breadth-first search from every student.

use std::collections::VecDeque;
use std::io;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = io::read_to_string(io::stdin())?;
    let beaten: Vec<Vec<u128>> = text.split_whitespace().skip(1).map(wins_in).collect();

    let mut candidates = Vec::new();
    for student in 0..beaten.len() {
        if let Some(weakness) = weakness(&beaten, student) {
            candidates.push((weakness, student));
        }
    }
    let (weakness, student) = candidates.iter().min().ok_or("nobody reaches everybody")?;
    println!("{weakness} {}", student + 1);
    Ok(())
}

/// A row's wins as bits, 128 to a number. Cell by cell, the largest tables would take half a minute.
fn wins_in(row: &str) -> Vec<u128> {
    let mut sets = Vec::new();
    for cells in row.as_bytes().chunks(128) {
        let mut set = 0;
        for &cell in cells.iter().rev() {
            set = 2 * set + u128::from(cell == b'W');
        }
        sets.push(set);
    }
    sets
}

/// The greatest distance from `student`, if all are reached.
fn weakness(beaten: &[Vec<u128>], student: usize) -> Option<usize> {
    let mut seen = vec![0; beaten[0].len()];
    seen[student / 128] = 1 << (student % 128);
    let mut queue = VecDeque::from([(student, 0)]);
    let mut distances = Vec::new();
    while let Some((winner, distance)) = queue.pop_front() {
        distances.push(distance);
        for (index, (losers, seen)) in beaten[winner].iter().zip(&mut seen).enumerate() {
            while losers & !*seen != 0 {
                let bit = (losers & !*seen).trailing_zeros() as usize;
                *seen |= 1 << bit;
                queue.push_back((128 * index + bit, distance + 1));
            }
        }
    }
    if distances.len() < beaten.len() {
        return None;
    }
    distances.pop()
}
