//! Insertion sort: each flavour moves forward past those that it is strictly preferred to.

use std::io;

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let table: Vec<&[u8]> = text.split_whitespace().skip(1).map(str::as_bytes).collect();
    let mut order: Vec<usize> = Vec::new();
    for (flavour, row) in table.iter().enumerate() {
        let passed = order.iter().rev().take_while(|&&other| row[other] == b'*').count();
        order.insert(order.len() - passed, flavour);
    }
    let numbers: Vec<String> = order.iter().map(|flavour| (flavour + 1).to_string()).collect();
    println!("{}", numbers.join(" "));
    Ok(())
}
