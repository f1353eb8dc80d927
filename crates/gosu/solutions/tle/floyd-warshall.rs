//! Finds every distance in O(N³), which is quick enough only for the subtask with N ≤ 100.

/// This is longer than any chain of wins.
const UNREACHABLE: usize = 9000;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let table: Vec<&[u8]> = text.split_whitespace().skip(1).map(str::as_bytes).collect();
    let n = table.len();
    let length = |cell: &u8| match cell {
        b'-' => 0,
        b'W' => 1,
        _ => UNREACHABLE,
    };
    let mut distance: Vec<Vec<usize>> =
        table.iter().map(|row| row.iter().map(length).collect()).collect();
    for via in 0..n {
        for from in 0..n {
            for to in 0..n {
                distance[from][to] =
                    distance[from][to].min(distance[from][via] + distance[via][to]);
            }
        }
    }
    let weaknesses = distance.iter().map(|row| row.iter().max().unwrap());
    let (weakness, student) = weaknesses.zip(1..).min().unwrap();
    println!("{weakness} {student}");
}
