//! Judges an output, given the files INPUT OUTPUT ANSWER.
//!
//! Exit codes follow testlib: 0 accepted, 1 wrong, 3 a wrong ANSWER.

use std::process::exit;

fn main() {
    let input = read(1);
    let answer = read(3);
    if let Err(fault) = judge(&input, &answer, &answer) {
        eprintln!("wrong ANSWER: {fault}");
        exit(3);
    }
    if let Err(fault) = judge(&input, &read(2), &answer) {
        eprintln!("{fault}");
        exit(1);
    }
}

// A starting point: takes only the answer's own tokens.
fn judge(_input: &str, output: &str, answer: &str) -> Result<(), String> {
    // ANSWER is empty if the case has none, and then agreeing with it proves nothing.
    if answer.is_empty() {
        return Err("there is no answer to compare with".to_owned());
    }
    if output.split_whitespace().eq(answer.split_whitespace()) {
        return Ok(());
    }
    Err(format!("expected {answer:?}, found {output:?}"))
}

fn read(argument: usize) -> String {
    let path = std::env::args_os().nth(argument).unwrap();
    String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()
}
