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

pub const MAX_BYTES: u64 = 64 << 20;
const MAX_VALUES: usize = 1_000_000;
const MAX_DEPTH: usize = 64;

/// The parser numbers anchors from 1, and gives this id to a value that has none.
const NO_ANCHOR: usize = 0;

/// Reads YAML files. The limits hold for all the files that one reader reads, together.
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
        let mut builder = ValueBuilder { reader: self, events, anchors: HashMap::new() };

        let document = builder.next_value(0)?.unwrap_or_default();
        let second_document = builder.next_value(0)?.unwrap_or_default();
        ensure!(second_document.is_null(), "it has several documents");
        Ok(document)
    }

    /// Counts one more value of this size and depth against the limits.
    fn count(&mut self, bytes: usize, depth: usize) -> Result<()> {
        self.bytes += bytes;
        self.values += 1;
        ensure!(depth <= MAX_DEPTH, "it is nested over {MAX_DEPTH} levels deep");
        ensure!(self.values <= MAX_VALUES, "it takes the YAML past {MAX_VALUES} values");
        ensure!(self.bytes as u64 <= MAX_BYTES, "it takes the YAML past {} MiB", MAX_BYTES >> 20);
        Ok(())
    }

    /// Counts all that is in `value`. This is called before a copy of it is made.
    fn count_copy(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.count(value.as_str().map_or(0, str::len), depth)?;
        match value {
            Value::Array(items) => {
                for item in items {
                    self.count_copy(item, depth + 1)?;
                }
            }
            Value::Object(map) => {
                for (key, item) in map {
                    self.count(key.len(), depth)?;
                    self.count_copy(item, depth + 1)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Builds the values of one file from the parser's events.
struct ValueBuilder<'a> {
    reader: &'a mut Reader,
    events: Parser<'a, StrInput<'a>>,
    /// The values that an alias can refer to, by the ids of their anchors.
    anchors: HashMap<usize, Value>,
}

impl ValueBuilder<'_> {
    /// The next value, or `None` at the end of a list, a map or the file.
    fn next_value(&mut self, depth: usize) -> Result<Option<Value>> {
        while let Some((event, _)) = self.events.next().transpose()? {
            self.reader.count(0, depth)?;
            let (value, anchor_id) = match event {
                Event::Scalar { value: text, style, anchor_id, tag, .. } => {
                    let is_bare = matches!(style, ScalarStyle::Plain { .. }) && tag.is_none();
                    let is_null = is_bare && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                    let value = if is_null { Value::Null } else { text.into() };
                    (value, anchor_id)
                }
                Event::SequenceStart { anchor_id, .. } => (self.list(depth + 1)?.into(), anchor_id),
                Event::MappingStart { anchor_id, .. } => (self.map(depth + 1)?.into(), anchor_id),
                Event::Alias { anchor_id, .. } => {
                    // An anchor is stored only once its value has ended.
                    let value = self.anchors.get(&anchor_id).context("an alias holds itself")?;
                    self.reader.count_copy(value, depth)?;
                    return Ok(Some(value.clone()));
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Ok(None),
                _ => continue,
            };

            if anchor_id != NO_ANCHOR {
                self.reader.count_copy(&value, depth)?;
                self.anchors.insert(anchor_id, value.clone());
            }
            return Ok(Some(value));
        }
        Ok(None)
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        while let Some(item) = self.next_value(depth)? {
            items.push(item);
        }
        Ok(items)
    }

    fn map(&mut self, depth: usize) -> Result<Map> {
        let mut map = Map::new();
        while let Some(key) = self.next_value(depth)? {
            let Value::String(key) = key else { bail!("it has a key that is not text") };
            let value = self.next_value(depth)?.unwrap_or_default();
            if let Some(earlier) = map.get(&key) {
                ensure!(*earlier == value, "it gives {key:.80} two values");
            }
            map.insert(key, value);
        }
        apply_merge_key(&mut map)?;
        Ok(map)
    }
}

/// The key `<<` names a map, or a list of maps, to take missing keys from.
fn apply_merge_key(map: &mut Map) -> Result<()> {
    let bases = match map.remove("<<") {
        None => return Ok(()),
        Some(Value::Array(bases)) => bases,
        Some(base) => vec![base],
    };
    for base in bases {
        let Value::Object(base) = base else { bail!("its << is not a map") };
        for (key, value) in base {
            map.entry(key).or_insert(value);
        }
    }
    Ok(())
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

    /// A list of 100 anchors, each of which has `copies` aliases of the one before it.
    fn chain(copies: usize) -> String {
        let mut text = "- &a0 x\n".to_owned();
        for index in 0..99 {
            let aliases = format!("*a{index},").repeat(copies);
            text.push_str(&format!("- &a{} [{aliases}]\n", index + 1));
        }
        text
    }

    #[test]
    fn the_limits_hold_for_all_files_together() {
        let text = format!("[&a {}, {}]", "x".repeat(1 << 16), "*a,".repeat(600));
        let mut reader = Reader::default();
        assert!(reader.read(&text).is_ok());
        assert!(reader.read(&text).unwrap_err().to_string().contains("MiB"));
    }

    #[test]
    fn what_is_too_much_or_would_lose_a_value_is_refused() {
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
