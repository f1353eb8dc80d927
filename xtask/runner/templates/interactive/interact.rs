//! Talks to the solver on standard input and output, given the files INPUT OUTPUT ANSWER.
//!
//! Exit codes follow testlib: 0 accepted, 1 wrong, 3 a wrong INPUT. `println!` flushes by itself.

use std::process::exit;

fn main() {
    let input = std::fs::read_to_string(std::env::args_os().nth(1).unwrap()).unwrap();
    let numbers: Vec<u64> = input.split_whitespace().flat_map(str::parse).collect();
    let [n, hidden] = numbers[..] else {
        eprintln!("wrong INPUT: expected N and the hidden number");
        exit(3);
    };
    if let Err(fault) = talk(n, hidden) {
        eprintln!("{fault}");
        exit(1);
    }
}

// A starting point: answers `? X` with whether the hidden number is higher, until `! X` names it.
fn talk(n: u64, hidden: u64) -> Result<(), String> {
    println!("{n}");
    for line in std::io::stdin().lines().map_while(Result::ok).take(65) {
        match line.trim().split_once(' ').map(|(kind, x)| (kind, x.parse::<u64>())) {
            Some(("?", Ok(x))) => println!("{}", if hidden > x { "higher" } else { "no" }),
            Some(("!", Ok(x))) if x == hidden => return Ok(()),
            Some(("!", Ok(x))) => return Err(format!("expected {hidden}, found {x}")),
            _ => return Err(format!("expected `? X` or `! X`, found {line:?}")),
        }
    }
    Err("no answer within 64 questions".to_owned())
}
