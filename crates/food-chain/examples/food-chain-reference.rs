//! Backtracking in ascending order that remembers its dead ends. Takes up to 24 teams.

use std::io;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = io::read_to_string(io::stdin())?;
    let table: Vec<&[u8]> = text.split_whitespace().skip(1).map(str::as_bytes).collect();
    if table.len() > 24 {
        return Err("the reference takes at most 24 teams".into());
    }

    let mut chain = vec![0];
    let mut failed = vec![0; 1 << table.len()];
    if extend(&table, &mut chain, 1, &mut failed) {
        let numbers: Vec<String> = chain.iter().map(|team| (team + 1).to_string()).collect();
        println!("{}", numbers.join(" "));
    } else {
        println!("No Solution");
    }
    Ok(())
}

/// Completes `chain`, whose teams are the bits of `used`, and returns whether it could.
///
/// `failed[used]` has a bit for each last team from which that set of teams led nowhere.
fn extend(table: &[&[u8]], chain: &mut Vec<usize>, used: usize, failed: &mut [u32]) -> bool {
    let beat = |a: usize, b: usize| table[a][b] == b'W' || table[b][a] == b'L';
    let last = chain[chain.len() - 1];
    if chain.len() == table.len() {
        return beat(last, 0);
    }
    if failed[used] & (1 << last) != 0 {
        return false;
    }

    for next in 0..table.len() {
        let is_used = used & (1 << next) != 0;
        if is_used || !beat(last, next) {
            continue;
        }
        chain.push(next);
        if extend(table, chain, used | (1 << next), failed) {
            return true;
        }
        chain.pop();
    }
    failed[used] |= 1 << last;
    false
}
