//! `ice-cream-check INPUT OUTPUT ANSWER` accepts any order that agrees with the preferences.
//!
//! Exit codes follow testlib: 0 accepted, 1 wrong, 3 a wrong ANSWER or a failure of the checker.

use std::error::Error;
use std::fs::{self, File};
use std::process::ExitCode;

use graph_core::{Digraph, Format, Semicomplete};

const FORMAT: Format = Format::new(b'*', b'.').with_tie(b'0');

#[derive(Debug)]
enum Verdict {
    Accepted,
    Wrong(String),
}

fn main() -> ExitCode {
    match check() {
        Ok(Verdict::Accepted) => ExitCode::SUCCESS,
        Ok(Verdict::Wrong(reason)) => {
            eprintln!("{reason}");
            ExitCode::from(1)
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(3)
        }
    }
}

fn check() -> Result<Verdict, Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output, answer] = &paths[..] else {
        return Err("expected INPUT OUTPUT ANSWER".into());
    };
    let preferences = Semicomplete::read(File::open(input)?, FORMAT)?.value;
    let graph = preferences.as_digraph();

    if let Err(reason) = judge(graph, &fs::read(answer)?) {
        return Err(format!("wrong ANSWER: {reason}").into());
    }
    match judge(graph, &fs::read(output)?) {
        Ok(()) => Ok(Verdict::Accepted),
        Err(reason) => Ok(Verdict::Wrong(reason)),
    }
}

/// Fails with the reason unless `text` lists every flavour once, each with an arc to the next.
fn judge(may_precede: &Digraph, text: &[u8]) -> Result<(), String> {
    let n = may_precede.vertex_count();
    let mut order = Vec::new();
    let mut is_listed = vec![false; n];
    for token in String::from_utf8_lossy(text).split_whitespace() {
        let flavour = match token.parse::<usize>() {
            Ok(flavour) if (1..=n).contains(&flavour) => flavour,
            _ => return Err(format!("expected a flavour from 1 to {n}, found {token:.40}")),
        };
        if is_listed[flavour - 1] {
            return Err(format!("flavour {flavour} is listed twice"));
        }
        is_listed[flavour - 1] = true;
        order.push(flavour);
    }
    if order.len() < n {
        return Err(format!("expected {n} flavours, found {}", order.len()));
    }

    for (earlier, later) in order.iter().zip(order.iter().skip(1)) {
        if !may_precede.has_arc(earlier - 1, later - 1) {
            return Err(format!("flavour {later} follows {earlier}, but is preferred to it"));
        }
    }
    Ok(())
}

#[test]
fn accepts_every_order_and_rejects_every_kind_of_fault() {
    let sample = Semicomplete::read(&b"4 X*.* .X*. *.X0 .*0X"[..], FORMAT).unwrap().value;
    assert_eq!(judge(sample.as_digraph(), b"1 2 3 4\n"), Ok(()));
    assert_eq!(judge(sample.as_digraph(), b"4\n3\n1\n2"), Ok(()));
    for (output, fault) in [
        (&b""[..], "found 0"),
        (b"1 2 3", "found 3"),
        (b"impossible", "found impossible"),
        (b"0 1 2 3", "found 0"),
        (b"1 2 3 5", "found 5"),
        (b"1 2 3 1", "twice"),
        (b"1 2 3 4 3", "twice"),
        (b"2 1 4 3", "1 follows 2"),
        (b"3 1 2 4", "4 follows 2"),
    ] {
        let message = judge(sample.as_digraph(), output).unwrap_err();
        assert!(message.contains(fault), "{message}");
    }
}
