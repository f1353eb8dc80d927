//! Assigns a team's home wins where it should add them, which erases its away wins in earlier rows.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let table: Vec<&[u8]> = text.split_whitespace().skip(1).map(str::as_bytes).collect();
    let n = table.len();
    let mut beaten = vec![0; n];
    for (home, row) in table.iter().enumerate() {
        let mut home_wins = 0;
        for (away, cell) in row.iter().enumerate() {
            match cell {
                b'W' => home_wins |= 1 << away,
                b'L' => beaten[away] |= 1 << home,
                _ => {}
            }
        }
        // This is the bug: it should be `|=`.
        beaten[home] = home_wins;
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
