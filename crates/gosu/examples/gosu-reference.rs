//! The statement, word for word: a breadth-first search from every student.

use std::collections::VecDeque;
use std::io;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = io::read_to_string(io::stdin())?;
    // 128 results to a number, or the largest tables would take half a minute.
    let pack =
        |cells: &[u8]| cells.iter().rev().fold(0, |set, &cell| 2 * set + u128::from(cell == b'W'));
    let rows = text.split_whitespace().skip(1);
    let beaten: Vec<Vec<u128>> =
        rows.map(|row| row.as_bytes().chunks(128).map(pack).collect()).collect();

    let weaknesses =
        (0..beaten.len()).filter_map(|student| Some((weakness(&beaten, student)?, student)));
    let (weakness, student) = weaknesses.min().ok_or("nobody reaches everybody")?;
    println!("{weakness} {}", student + 1);
    Ok(())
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
    (distances.len() == beaten.len()).then(|| distances[distances.len() - 1])
}
