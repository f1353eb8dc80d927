//! Reads the lines that the driver prints. `driver.rs` describes them.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use xtask_support::line_reader::{LineReader, NextLine};

use super::batch::{Failure, Hygiene, Output, Piece};
use crate::syntax::string_value;

/// A macro that takes longer than this over one use is taken to hang.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Reads the answers to `count` requests. If a macro hangs or crashes, its failure is the last
/// output, and the requests after it have none.
pub fn read_outputs(driver: &mut LineReader, count: usize) -> Result<Vec<Output>> {
    let mut outputs = Vec::new();
    let mut pieces = Vec::new();
    // There is no deadline until the driver has started.
    let mut deadline: Option<Instant> = None;
    while outputs.len() < count {
        let time_left = match deadline {
            Some(deadline) => deadline.saturating_duration_since(Instant::now()),
            None => Duration::MAX,
        };
        let line = match driver.next_line(time_left) {
            NextLine::Line(line) if !time_left.is_zero() => line,
            // A macro that prints without end hangs as much as a silent one.
            NextLine::Line(_) | NextLine::TimedOut => {
                outputs.push(Err(Failure::Hangs));
                break;
            }
            NextLine::End if deadline.is_none() => bail!("rustc did not start it"),
            NextLine::End => {
                outputs.push(Err(Failure::Other("crashes".to_owned())));
                break;
            }
        };

        let Some(reply) = line.strip_prefix("@driver ") else { continue };
        let (keyword, fields) = reply.split_once(' ').unwrap_or((reply, ""));
        match keyword {
            "token" => pieces.push(parse_piece(fields).context("the driver's answer is garbled")?),
            "end" => outputs.push(Ok(std::mem::take(&mut pieces))),
            "panic" => {
                let message = string_value(fields).unwrap_or_default();
                outputs.push(Err(Failure::Other(format!("panics: {message}"))));
            }
            _ => {}
        }
        deadline = Some(Instant::now() + TIMEOUT);
    }
    Ok(outputs)
}

/// Parses `HYGIENE OFFSET IS_JOINT "TEXT"`.
fn parse_piece(fields: &str) -> Option<Piece> {
    let mut fields = fields.splitn(4, ' ');
    let hygiene = match fields.next()? {
        "input" => Hygiene::Input,
        "mixed" => Hygiene::Mixed,
        _ => Hygiene::CallSite,
    };
    let place = fields.next()?.parse().ok();
    let is_joint = fields.next()? == "true";
    let text = string_value(fields.next()?)?;
    Some(Piece { text, hygiene, place, is_joint })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_of_a_token_may_have_spaces() {
        let piece = parse_piece(r#"input 12 false "\"a b\"""#).unwrap();
        assert_eq!(piece.text, r#""a b""#);
        assert_eq!(piece.hygiene, Hygiene::Input);
        assert_eq!(piece.place, Some(12));
        assert!(!piece.is_joint);
    }

    #[test]
    fn a_token_needs_a_text_but_no_place() {
        assert_eq!(parse_piece(r#"call - true "+""#).unwrap().place, None);
        assert!(parse_piece("call - true").is_none());
    }
}
