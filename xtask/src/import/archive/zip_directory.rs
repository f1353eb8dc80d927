//! Two facts about a zip's directory that the zip crate does not tell.
//!
//! The crate loads the whole directory before it gives its length, so the limit on entries has to be checked
//! first. It also keeps entries in a map by name, so an entry is hidden by a later one of the same name.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

/// The "ZIP64 end of central directory" record starts with this signature.
const ZIP64_END_SIGNATURE: &[u8] = b"PK\x06\x06";
/// The first 40 bytes of that record end with the number of entries.
const ZIP64_END_PREFIX_BYTES: usize = 40;
/// Only a comment of up to 64 KiB and two short records follow that record.
const TAIL_BYTES: u64 = 66 << 10;

// The layout of the fixed part of a file's header in the directory.
const HEADER_SIGNATURE: &[u8] = b"PK\x01\x02";
const HEADER_BYTES: usize = 46;
const CHECKSUM_OFFSET: usize = 16;
const NAME_LENGTH_OFFSET: usize = 28;
const EXTRA_LENGTH_OFFSET: usize = 30;
const COMMENT_LENGTH_OFFSET: usize = 32;

/// What the directory says about one file.
#[derive(Debug)]
pub struct FileHeader {
    pub name: Vec<u8>,
    pub checksum: [u8; 4],
}

/// How many entries a ZIP64 file claims to have. Any other zip has at most 65,535.
pub fn claimed_entry_count(mut file: &File) -> io::Result<Option<u64>> {
    let tail_start = file.metadata()?.len().saturating_sub(TAIL_BYTES);
    file.seek(SeekFrom::Start(tail_start))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;

    let mut windows = tail.windows(ZIP64_END_PREFIX_BYTES);
    let Some(record) = windows.rfind(|window| window.starts_with(ZIP64_END_SIGNATURE)) else {
        return Ok(None);
    };
    Ok(record.last_chunk().copied().map(u64::from_le_bytes))
}

/// Every header of the directory that begins at the offset `start`.
pub fn file_headers(file: File, start: u64) -> io::Result<Vec<FileHeader>> {
    let mut file = BufReader::new(file);
    file.seek(SeekFrom::Start(start))?;

    let mut headers = Vec::new();
    let mut header = [0; HEADER_BYTES];
    while file.read_exact(&mut header).is_ok() && header.starts_with(HEADER_SIGNATURE) {
        let name_length = u16::from_le_bytes(field(&header, NAME_LENGTH_OFFSET));
        let extra_length = u16::from_le_bytes(field(&header, EXTRA_LENGTH_OFFSET));
        let comment_length = u16::from_le_bytes(field(&header, COMMENT_LENGTH_OFFSET));

        let mut name = vec![0; name_length.into()];
        file.read_exact(&mut name)?;
        file.seek_relative(i64::from(extra_length) + i64::from(comment_length))?;
        headers.push(FileHeader { name, checksum: field(&header, CHECKSUM_OFFSET) });
    }
    Ok(headers)
}

fn field<const LENGTH: usize>(header: &[u8; HEADER_BYTES], offset: usize) -> [u8; LENGTH] {
    std::array::from_fn(|index| header[offset + index])
}
