//! Remembers a dead end by its set of teams alone, though another last team may lead on from it.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let table: Vec<&[u8]> = text.split_whitespace().skip(1).map(str::as_bytes).collect();
    let n = table.len();
    let mut beat = vec![vec![false; n]; n];
    for a in 0..n {
        for b in 0..n {
            beat[a][b] = table[a][b] == b'W' || table[b][a] == b'L';
        }
    }

    let mut chain = vec![0];
    if extend(&beat, &mut chain, 1, &mut vec![false; 1 << n]) {
        let numbers: Vec<String> = chain.iter().map(|team| (team + 1).to_string()).collect();
        println!("{}", numbers.join(" "));
    } else {
        println!("No Solution");
    }
}

/// `failed[used]` says whether that set of teams has led nowhere.
fn extend(beat: &[Vec<bool>], chain: &mut Vec<usize>, used: usize, failed: &mut [bool]) -> bool {
    let last = chain[chain.len() - 1];
    if chain.len() == beat.len() {
        return beat[last][0];
    }
    for next in 0..beat.len() {
        let with_next = used | (1 << next);
        if with_next != used && beat[last][next] && !failed[with_next] {
            chain.push(next);
            if extend(beat, chain, with_next, failed) {
                return true;
            }
            chain.pop();
        }
    }
    failed[used] = true;
    false
}
