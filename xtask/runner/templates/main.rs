use std::io::{self, BufWriter, Write};

// A starting point: reads N, then N numbers, and prints their sum.
fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let mut number = || tokens.next().unwrap().parse::<i64>().unwrap();
    let mut out = BufWriter::new(io::stdout().lock());

    let n = number();
    let sum: i64 = (0..n).map(|_| number()).sum();
    writeln!(out, "{sum}").unwrap();
}
