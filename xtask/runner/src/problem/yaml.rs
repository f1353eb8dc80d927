//! Reads YAML within limits, since a small file's aliases can stand for gigabytes.
//!
//! This builds values from a parser's events itself. The crate serde-saphyr would do that, but it needs a
//! newer Rust than we do, and it reads an untyped `007` as a number, where a case's text has to stay.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use granit_parser::{Event, Parser, ScalarStyle, StrInput};
use serde_json::Value;

/// A map of a YAML file.
pub type Map = serde_json::Map<String, Value>;

pub const MOST_BYTES: u64 = 64 << 20;
const MOST_VALUES: usize = 1_000_000;
const MOST_LEVELS: usize = 64;

/// The limits hold for all the files that one reader reads, together.
#[derive(Debug, Default)]
pub struct Reader {
    bytes: usize,
    values: usize,
}

impl Reader {
    /// Each scalar but null stays text, so that a case's `in: 007` is read as it was written.
    pub fn read(&mut self, text: &str) -> Result<Value> {
        self.count(text.len(), 0)?;
        let events = Parser::new_from_str(text);
        let mut file = File { reader: self, events, anchors: HashMap::new() };
        let document = file.node(0)?.unwrap_or_default();
        ensure!(file.node(0)?.is_none_or(|it| it.is_null()), "it has several documents");
        Ok(document)
    }

    fn count(&mut self, bytes: usize, level: usize) -> Result<()> {
        self.bytes += bytes;
        self.values += 1;
        ensure!(level <= MOST_LEVELS, "it is nested over {MOST_LEVELS} levels deep");
        ensure!(self.values <= MOST_VALUES, "it takes the YAML past {MOST_VALUES} values");
        ensure!(self.bytes as u64 <= MOST_BYTES, "it takes the YAML past {} MiB", MOST_BYTES >> 20);
        Ok(())
    }

    fn count_copy(&mut self, value: &Value, level: usize) -> Result<()> {
        self.count(value.as_str().map_or(0, str::len), level)?;
        match value {
            Value::Array(list) => list.iter().try_for_each(|it| self.count_copy(it, level + 1)),
            Value::Object(map) => map.iter().try_for_each(|(key, it)| {
                self.count(key.len(), level)?;
                self.count_copy(it, level + 1)
            }),
            _ => Ok(()),
        }
    }
}

struct File<'a> {
    reader: &'a mut Reader,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Value>,
}

impl File<'_> {
    /// The next value, or `None` at the end of a list, a map or the file.
    fn node(&mut self, level: usize) -> Result<Option<Value>> {
        let (value, anchor) = loop {
            let Some((event, _)) = self.events.next().transpose()? else { return Ok(None) };
            self.reader.count(0, level)?;
            match event {
                Event::Scalar { value: text, style, anchor_id, tag, .. } => {
                    let is_bare = matches!(style, ScalarStyle::Plain { .. }) && tag.is_none();
                    let is_null = is_bare && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                    break (if is_null { Value::Null } else { text.into() }, anchor_id);
                }
                Event::SequenceStart { anchor_id, .. } => {
                    let items = std::iter::from_fn(|| self.node(level + 1).transpose());
                    break (items.collect::<Result<_>>()?, anchor_id);
                }
                Event::MappingStart { anchor_id, .. } => {
                    break (self.map(level + 1)?.into(), anchor_id);
                }
                Event::Alias { anchor_id, .. } => {
                    let value = self.anchors.get(&anchor_id).context("an alias holds itself")?;
                    self.reader.count_copy(value, level)?;
                    return Ok(Some(value.clone()));
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Ok(None),
                _ => {}
            }
        };
        // The parser numbers anchors from 1.
        if anchor != 0 {
            self.reader.count_copy(&value, level)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(value))
    }

    fn map(&mut self, level: usize) -> Result<Map> {
        let mut map = Map::new();
        while let Some(key) = self.node(level)? {
            let Value::String(key) = key else { bail!("it has a key that is not text") };
            let value = self.node(level)?.unwrap_or_default();
            ensure!(map.get(&key).is_none_or(|it| *it == value), "it gives {key:.80} two values");
            map.insert(key, value);
        }
        // The key `<<` names a map, or a list of maps, to take missing keys from.
        let bases = match map.remove("<<") {
            Some(Value::Array(list)) => list,
            base => Vec::from_iter(base),
        };
        for base in bases {
            let Value::Object(base) = base else { bail!("its << is not a map") };
            base.into_iter().for_each(|(key, value)| _ = map.entry(key).or_insert(value));
        }
        Ok(map)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Reader;

    #[test]
    fn scalars_stay_text_and_aliases_are_followed() {
        let text =
            "# top\na: &a { x: 007, y: ~, z: 'null' }\nb: { <<: *a, y: 1.0 }\nc: [\n1,\n]\nd:";
        let expected = json!({
            "a": { "x": "007", "y": null, "z": "null" },
            "b": { "x": "007", "y": "1.0", "z": "null" },
            "c": ["1"],
            "d": null,
        });
        assert_eq!(Reader::default().read(text).unwrap(), expected);
        assert!(Reader::default().read("# nothing").unwrap().is_null());
    }

    #[test]
    fn what_is_too_much_or_would_lose_a_value_is_refused() {
        let chain = |copies: usize| -> String {
            let link = |it| format!("- &a{} [{}]\n", it + 1, format!("*a{it},").repeat(copies));
            ["- &a0 x\n".to_owned()].into_iter().chain((0..99).map(link)).collect()
        };
        for (text, cause) in [
            ("[".repeat(99) + &"]".repeat(99), "levels"),
            ("- ".repeat(99), "levels"),
            (chain(1), "levels"),
            (chain(9), "values"),
            (format!("[&a {}, {}]", "x".repeat(1 << 17), "*a,".repeat(999)), "MiB"),
            ("&a [*a]".to_owned(), "itself"),
            ("cases: [1]\ncases: [2]".to_owned(), "cases two values"),
            ("a: 1\n---\nb: 2".to_owned(), "several documents"),
        ] {
            let error = Reader::default().read(&text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text:.50}: {error}");
        }
    }
}
