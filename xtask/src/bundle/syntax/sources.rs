//! The files that went into a bundle, so that a message can point into them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::text::{Origin, Text};
use crate::bundle::crates::CrateId;
use crate::output;

struct File {
    path: PathBuf,
    content: String,
    /// The origin of its first byte.
    start: u32,
    owner: CrateId,
}

#[derive(Default)]
pub struct Sources {
    files: Vec<File>,
    /// Code that cannot be bundled faithfully, which matters only if it is reached.
    hazards: Vec<(Origin, String)>,
}

impl Sources {
    /// Reads a file as rustc does: with LF line ends, and no byte-order mark or shebang.
    pub fn load(&mut self, path: &Path, owner: CrateId) -> Result<Text> {
        let content = String::from_utf8(output::read_file(path)?);
        let content = content.with_context(|| format!("{} is not UTF-8", output::short(path)))?;
        let mut content = content.trim_start_matches('\u{FEFF}').replace("\r\n", "\n") + "\n";
        if content.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            content.drain(..content.find('\n').unwrap_or_default());
        }
        content.truncate(content.trim_end().len() + 1);

        let start = self.files.last().map_or(1, |file| file.start + file.content.len() as u32);
        let mut text = Text::from(content.as_str());
        text.origins = (start..).take(content.len()).map(Origin::new).collect();
        self.files.push(File { path: path.to_owned(), content, start, owner });
        Ok(text)
    }

    fn file(&self, origin: Origin) -> &File {
        &self.files[self.files.partition_point(|file| file.start <= origin.get()) - 1]
    }

    pub fn owner(&self, origin: Option<Origin>) -> Option<CrateId> {
        Some(self.file(origin?).owner)
    }

    /// `message`, after the file, line and column of `origin` and before that line.
    pub fn point_at(&self, origin: Option<Origin>, message: &str) -> String {
        let Some(origin) = origin else { return message.to_owned() };
        let file = self.file(origin);
        let before = &file.content.as_bytes()[..(origin.get() - file.start) as usize];
        let before = String::from_utf8_lossy(before);
        let line = before.matches('\n').count();
        let column = before.chars().rev().take_while(|&found| found != '\n').count();
        let code = output::excerpt(
            file.content.lines().nth(line).unwrap_or_default().trim().as_bytes(),
            1,
        );
        format!("{}:{}:{}: {message}\n    {code}", output::short(&file.path), line + 1, column + 1)
    }

    pub fn add_hazard(&mut self, origin: Option<Origin>, message: String) {
        self.hazards.extend(origin.map(|origin| (origin, message)));
    }

    /// The first hazard that is still in `text`.
    pub fn hazard_in(&self, text: &Text) -> Option<String> {
        let hazards: HashSet<Origin> = self.hazards.iter().map(|hazard| hazard.0).collect();
        let origin = text.origins.iter().flatten().find(|origin| hazards.contains(origin))?;
        let (_, message) = self.hazards.iter().find(|hazard| hazard.0 == *origin)?;
        Some(self.point_at(Some(*origin), message))
    }
}
