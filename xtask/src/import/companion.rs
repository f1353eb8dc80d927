//! A problem as the Competitive Companion extension describes it.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use xtask_runner::problem::table::key;

use super::draft::{Draft, Sample, as_limit};

const MAX_SAMPLES: usize = 10_000;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds. Some sites' limits come out fractional.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
    tests: Vec<Sample>,
    pub batch: Option<Batch>,
}

/// Where the solver reads its input, or writes its output.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: Option<String>,
    file_name: Option<String>,
    pattern: Option<String>,
}

/// The problems that one click sends, such as all those of a contest.
#[derive(Clone, Debug, Deserialize, PartialEq)]
pub struct Batch {
    id: String,
    size: usize,
}

impl Task {
    pub fn parse(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json).context("not a problem from Competitive Companion")
    }

    pub fn batch_size(&self) -> usize {
        self.batch.as_ref().map_or(1, |batch| batch.size)
    }

    pub fn draft(&self) -> Result<Draft> {
        ensure!(self.tests.len() <= MAX_SAMPLES, "it has over {MAX_SAMPLES} samples");
        let mut draft = Draft {
            title: self.name.clone(),
            group: self.group.clone().unwrap_or_default(),
            samples: self.tests.clone(),
            ..Draft::default()
        };

        draft.table.time_limit_ms = self.time_limit.and_then(as_limit);
        draft.table.memory_limit_mib = self.memory_limit.and_then(as_limit);
        if self.time_limit.is_some() {
            draft.note_missing_time_limit("the page");
        }

        if let Some(url) = &self.url {
            draft.set_url(url);
        }
        if draft.table.judge.as_deref() == Some("kattis") {
            draft.give_stack_all_memory();
        }

        if self.interactive == Some(true) {
            draft.table.interactive = Some(true);
        }
        self.set_files(&mut draft);
        Ok(draft)
    }

    /// Names the files that the solver uses in place of its streams. If either stream is of an
    /// unsupported kind, neither file is named.
    fn set_files(&self, draft: &mut Draft) {
        let input = file_name(key::INPUT_FILE, self.input.as_ref());
        let output = file_name(key::OUTPUT_FILE, self.output.as_ref());
        match (input, output) {
            (Ok(input), Ok(output)) => {
                draft.table.input_file = input;
                draft.table.output_file = output;
            }
            (Err(remark), _) | (_, Err(remark)) => draft.remarks.push(remark.to_string()),
        }
    }
}

/// The value for `key`: the file that stands in for a stream, if there is one.
fn file_name(key: &str, stream: Option<&Stream>) -> Result<Option<String>> {
    let Some(stream) = stream else { return Ok(None) };
    match (stream.kind.as_deref(), &stream.file_name) {
        (None | Some("stdin" | "stdout"), _) => Ok(None),
        (Some("file"), Some(name)) => Ok(Some(name.clone())),
        (Some(kind), _) => bail!(
            "its {key} is given as the {kind} {:?}, which is not supported, so the solver gets \
             both streams; set input-file and output-file if it opens files",
            stream.pattern.as_deref().unwrap_or_default()
        ),
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU32;

    use serde_json::{Value, json};

    use super::*;

    /// Imports a task that has these keys beside the required ones.
    fn import(mut keys: Value) -> Draft {
        keys["name"] = json!("A. Sum");
        keys["tests"] = json!([{ "input": "1 2\n", "output": "3\n" }]);
        Task::parse(keys.to_string().as_bytes()).unwrap().draft().unwrap()
    }

    #[test]
    fn limits_are_rounded_and_samples_become_cases() {
        let mut draft = import(json!({ "timeLimit": 1999.6, "memoryLimit": 256 }));
        draft.add_samples_as_cases();
        assert_eq!(draft.title, "A. Sum");
        assert_eq!(draft.table.time_limit_ms, NonZeroU32::new(2000));
        assert_eq!(draft.table.memory_limit_mib, NonZeroU32::new(256));
        assert_eq!(draft.case_count(), 1);
    }

    #[test]
    fn a_time_limit_of_zero_is_left_to_the_user() {
        let draft = import(json!({ "timeLimit": 0 }));
        assert_eq!(draft.table.time_limit_ms, None);
        assert!(draft.unsettled.contains_key(key::TIME_LIMIT_MS));
    }

    #[test]
    fn a_kattis_problem_gets_all_its_memory_as_stack() {
        let url = "https://open.kattis.com/problems/hello";
        let draft = import(json!({ "url": url, "memoryLimit": 1024 }));
        assert_eq!(draft.table.stack_limit_mib, NonZeroU32::new(1024));
    }

    #[test]
    fn files_are_named_only_if_both_streams_are_supported() {
        let file = json!({ "type": "file", "fileName": "sum.txt" });
        let draft = import(json!({ "input": { "type": "stdin" }, "output": file }));
        assert_eq!(draft.table.output_file.as_deref(), Some("sum.txt"));

        let draft =
            import(json!({ "input": { "type": "regex", "pattern": ".*" }, "output": file }));
        assert_eq!(draft.table.output_file, None);
        assert_eq!(draft.remarks.len(), 1);
    }
}
