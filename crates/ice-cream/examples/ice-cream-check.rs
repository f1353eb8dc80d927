//! `ice-cream-check INPUT OUTPUT ANSWER` accepts any order that agrees with the preferences.
//!
//! Exit codes follow testlib: 0 accepted, 1 wrong, 3 a wrong ANSWER or a failure of the checker.

use std::error::Error;
use std::fs::{self, File};
use std::process::ExitCode;

use graph_core::{Digraph, Format, Semicomplete};

const FORMAT: Format = Format::new(b'*', b'.').with_tie(b'0');

fn main() -> ExitCode {
    let (code, message) = match check() {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(fault)) => (1, fault),
        Err(error) => (3, error.to_string()),
    };
    eprintln!("{message}");
    ExitCode::from(code)
}

fn check() -> Result<Result<(), String>, Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output, answer] = &paths[..] else { Err("expected INPUT OUTPUT ANSWER")? };
    let preferences = Semicomplete::read(File::open(input)?, FORMAT)?.value;
    let graph = preferences.as_digraph();
    judge(graph, &fs::read(answer)?).map_err(|fault| format!("wrong ANSWER: {fault}"))?;
    Ok(judge(graph, &fs::read(output)?))
}

fn judge(may_precede: &Digraph, text: &[u8]) -> Result<(), String> {
    let n = may_precede.vertex_count();
    let (mut order, mut is_listed) = (Vec::new(), vec![false; n]);
    for token in String::from_utf8_lossy(text).split_whitespace() {
        let flavour = token.parse().ok().filter(|flavour| (1..=n).contains(flavour));
        let flavour =
            flavour.ok_or(format!("expected a flavour from 1 to {n}, found {token:.40}"))?;
        if std::mem::replace(&mut is_listed[flavour - 1], true) {
            return Err(format!("flavour {flavour} is listed twice"));
        }
        order.push(flavour);
    }
    if order.len() < n {
        return Err(format!("expected {n} flavours, found {}", order.len()));
    }
    match order.windows(2).find(|pair| !may_precede.has_arc(pair[0] - 1, pair[1] - 1)) {
        Some(pair) => {
            Err(format!("flavour {} follows {}, but is preferred to it", pair[1], pair[0]))
        }
        None => Ok(()),
    }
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
