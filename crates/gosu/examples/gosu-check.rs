//! `gosu-check INPUT OUTPUT ANSWER` accepts any Gosu, judged by real distances.
//!
//! Exit codes follow testlib: 0 accepted, 1 wrong, 3 a wrong ANSWER or a failure of the checker.

use std::error::Error;
use std::fs::{self, File};
use std::process::ExitCode;

use graph_core::{Format, Tournament};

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
    let tournament = Tournament::read(File::open(input)?, Format::new(b'W', b'L'))?.value;
    let weaknesses = tournament.as_digraph().eccentricities();

    if let Err(reason) = judge(&weaknesses, &fs::read(answer)?) {
        return Err(format!("wrong ANSWER: {reason}").into());
    }
    match judge(&weaknesses, &fs::read(output)?) {
        Ok(()) => Ok(Verdict::Accepted),
        Err(reason) => Ok(Verdict::Wrong(reason)),
    }
}

/// Fails with the reason unless `text` names a Gosu. A student who does not reach everyone has
/// `None` in `weaknesses`.
fn judge(weaknesses: &[Option<usize>], text: &[u8]) -> Result<(), String> {
    let text = String::from_utf8_lossy(text);
    let numbers: Result<Vec<usize>, _> = text.split_whitespace().map(str::parse).collect();
    let Ok(&[claimed, student]) = numbers.as_deref() else {
        return Err(format!("expected two numbers, found \"{:.40}\"", text.trim()));
    };

    if !(1..=weaknesses.len()).contains(&student) {
        return Err(format!("there is no student {student}"));
    }
    let Some(real) = weaknesses[student - 1] else {
        return Err(format!("student {student} does not reach everyone"));
    };
    if real != claimed {
        return Err(format!("student {student} has weakness {real}, not {claimed}"));
    }
    let least = weaknesses.iter().flatten().copied().min().unwrap_or(real);
    if real != least {
        return Err(format!("the least weakness is {least}, not {real}"));
    }
    Ok(())
}

#[test]
fn accepts_every_gosu_and_rejects_every_kind_of_fault() {
    let weaknesses = [Some(2), Some(3), Some(2), None];
    assert_eq!(judge(&weaknesses, b"2 1\n"), Ok(()));
    assert_eq!(judge(&weaknesses, b"2\r\n3"), Ok(()));
    for (output, fault) in [
        (&b""[..], "two numbers"),
        (b"2", "two numbers"),
        (b"2 1 1", "two numbers"),
        (b"2 -1", "two numbers"),
        (b"2 \xFF", "two numbers"),
        (b"2 0", "no student 0"),
        (b"2 5", "no student 5"),
        (b"2 4", "does not reach"),
        (b"1 1", "weakness 2, not 1"),
        (b"2 2", "weakness 3, not 2"),
        (b"3 2", "least weakness is 2"),
    ] {
        let message = judge(&weaknesses, output).unwrap_err();
        assert!(message.contains(fault), "{message}");
    }
}
