//! The plain, obviously right solution. It may be slow, and shares no code with the solver.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut sum = 0;
    for token in input.split_whitespace().skip(1) {
        sum += token.parse::<i128>().unwrap();
    }
    println!("{sum}");
}
