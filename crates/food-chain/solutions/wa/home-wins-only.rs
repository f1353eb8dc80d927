//! Looks only at `W`, and so misses the away win that an `L` stands for.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let table: Vec<&[u8]> = text.split_whitespace().skip(1).map(str::as_bytes).collect();
    let n = table.len();
    let mut beaten = vec![0; n];
    for (home, row) in table.iter().enumerate() {
        for (away, &cell) in row.iter().enumerate() {
            if cell == b'W' {
                beaten[home] |= 1 << away;
            }
        }
    }

    let mut chain = vec![0];
    if extend(&beaten, &mut chain, 1, &mut vec![0; 1 << n]) {
        let numbers: Vec<String> = chain.iter().map(|team| (team + 1).to_string()).collect();
        println!("{}", numbers.join(" "));
    } else {
        println!("No Solution");
    }
}

/// `tried[used]` has a bit for each team that has already been tried after that set of teams.
fn extend(beaten: &[u32], chain: &mut Vec<usize>, used: u32, tried: &mut [u32]) -> bool {
    let last = chain[chain.len() - 1];
    if chain.len() == beaten.len() {
        return beaten[last] & 1 != 0;
    }
    let mut choices = beaten[last] & !used & !tried[used as usize];
    tried[used as usize] |= choices;
    while choices != 0 {
        let next = choices.trailing_zeros() as usize;
        choices &= choices - 1;
        chain.push(next);
        if extend(beaten, chain, used | (1 << next), tried) {
            return true;
        }
        chain.pop();
    }
    false
}
