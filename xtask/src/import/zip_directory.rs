//! Two facts about a zip's directory that the zip crate does not tell.
//!
//! The crate loads the whole directory before it gives its length, so the limit on entries has to be checked
//! first. It also keeps entries in a map by name, so an entry is hidden by a later one of the same name.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

pub struct Entry {
    pub name: Vec<u8>,
    pub checksum: [u8; 4],
}

/// How many entries a ZIP64 file claims. Any other zip has at most 65,535.
pub fn claimed_length(mut file: &File) -> io::Result<Option<u64>> {
    // Only a comment of up to 64 KiB and two short records follow the one that is wanted.
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(66 << 10)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let record = tail.windows(40).rfind(|it| it.starts_with(b"PK\x06\x06"));
    Ok(record.and_then(|it| it.last_chunk().copied()).map(u64::from_le_bytes))
}

/// Every entry of the directory that lies at `start`.
pub fn entries(file: File, start: u64) -> io::Result<Vec<Entry>> {
    let (mut file, mut head, mut entries) = (BufReader::new(file), [0; 46], Vec::new());
    file.seek(SeekFrom::Start(start))?;
    while file.read_exact(&mut head).is_ok() && head.starts_with(b"PK\x01\x02") {
        let [name_length, extra_length, comment_length] =
            [28, 30, 32].map(|it| u16::from_le_bytes([head[it], head[it + 1]]));
        let mut name = vec![0; name_length.into()];
        file.read_exact(&mut name)?;
        file.seek_relative(i64::from(extra_length) + i64::from(comment_length))?;
        entries.push(Entry { name, checksum: [16, 17, 18, 19].map(|it| head[it]) });
    }
    Ok(entries)
}
