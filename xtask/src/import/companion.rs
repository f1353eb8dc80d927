//! A problem as the Competitive Companion extension describes it.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Draft;

const MOST_SAMPLES: usize = 10_000;

#[derive(Deserialize)]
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: Option<String>,
    file_name: Option<String>,
    pattern: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Clone, Deserialize, PartialEq)]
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
        ensure!(self.tests.len() <= MOST_SAMPLES, "it has over {MOST_SAMPLES} samples");
        let mut draft = Draft {
            title: self.name.clone(),
            group: self.group.clone().unwrap_or_default(),
            samples: self.tests.clone(),
            ..Draft::default()
        };
        draft.set_limit("time-limit-ms", self.time_limit);
        draft.set_limit("memory-limit-mib", self.memory_limit);
        if self.time_limit.is_some() {
            draft.note_missing_time_limit("the page");
        }
        if let Some(url) = &self.url {
            draft.set_url(url);
        }
        if draft.keys.get("judge").is_some_and(|it| it == "kattis") {
            draft.give_stack_all_memory();
        }
        if self.interactive == Some(true) {
            draft.set("interactive", true);
        }
        self.set_files(&mut draft);
        Ok(draft)
    }

    /// Names the files that the solver uses in place of its streams. It gets both or neither.
    fn set_files(&self, draft: &mut Draft) {
        let mut files = Vec::new();
        for (key, stream) in [("input-file", &self.input), ("output-file", &self.output)] {
            let Some(Stream { kind, file_name, pattern }) = stream else { continue };
            match (kind.as_deref(), file_name) {
                (None | Some("stdin" | "stdout"), _) => {}
                (Some("file"), Some(name)) => files.push((key, name)),
                (Some(kind), _) => {
                    return draft.remarks.push(format!(
                        "its {key} is given as the {kind} {:?}, which is not supported, so the solver gets \
                         both streams; set input-file and output-file if it opens files",
                        pattern.as_deref().unwrap_or_default()
                    ));
                }
            }
        }
        for (key, name) in files {
            draft.set(key, name.as_str());
        }
    }
}
