//! Backtracks with no memory of dead ends. It turns back when a team that is left, or the way home
//! to team 1, is out of reach, but that still leaves factorial time.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let table: Vec<&[u8]> = text.split_whitespace().skip(1).map(str::as_bytes).collect();
    let n = table.len();

    // Each team has a bit for each team that it beat.
    let mut beaten = vec![0; n];
    for a in 0..n {
        for b in 0..n {
            if table[a][b] == b'W' || table[b][a] == b'L' {
                beaten[a] |= 1 << b;
            }
        }
    }

    let mut chain = vec![0];
    let all_but_first = (1 << n) - 2;
    if extend(&beaten, &mut chain, all_but_first) {
        let numbers: Vec<String> = chain.iter().map(|team| (team + 1).to_string()).collect();
        println!("{}", numbers.join(" "));
    } else {
        println!("No Solution");
    }
}

/// Completes `chain` with the teams in `left`, and returns whether it could.
fn extend(beaten: &[u32], chain: &mut Vec<usize>, left: u32) -> bool {
    let last = chain[chain.len() - 1];
    if left == 0 {
        return beaten[last] & 1 != 0;
    }
    if !reaches_all(beaten, last, left) {
        return false;
    }
    let mut choices = beaten[last] & left;
    while choices != 0 {
        let next = choices.trailing_zeros() as usize;
        choices &= choices - 1;
        chain.push(next);
        if extend(beaten, chain, left ^ (1 << next)) {
            return true;
        }
        chain.pop();
    }
    false
}

/// Whether wins lead from `last` through the teams in `left` to each of them, and on to team 1.
fn reaches_all(beaten: &[u32], last: usize, left: u32) -> bool {
    let mut unseen = (left & !beaten[last]) | 1;
    let mut waiting = left & beaten[last];
    while waiting != 0 && unseen != 0 {
        let team = waiting.trailing_zeros() as usize;
        waiting &= waiting - 1;
        let found = beaten[team] & unseen;
        unseen ^= found;
        waiting |= found & left;
    }
    unseen == 0
}
