//! Maps a table's file into memory, which saves the kernel a copy of every byte.

use std::fs::File;
use std::io::{self, Seek};
use std::ops::RangeInclusive;
use std::os::fd::AsFd;

use memmap2::{Mmap, MmapOptions};

/// A smaller file takes one read. A larger one is streamed, since a memory limit counts its pages.
const MAPPED_SIZES: RangeInclusive<u64> = 64 << 10..=32 << 20;

/// Maps what is left to read of `file`, or of standard input if there is no file.
///
/// Returns `None` unless the input is a regular file that is worth mapping.
pub(crate) fn map_input(file: Option<&File>) -> Option<Mmap> {
    match file {
        Some(file) => map(file),
        None => {
            let stdin = io::stdin().as_fd().try_clone_to_owned().ok()?;
            map(&File::from(stdin))
        }
    }
}

fn map(mut file: &File) -> Option<Mmap> {
    let metadata = file.metadata().ok()?;
    if !metadata.is_file() || !MAPPED_SIZES.contains(&metadata.len()) {
        return None;
    }
    let offset = file.stream_position().ok()?;
    // One call for all pages is quicker than a fault for every few.
    let mut options = MmapOptions::new();
    options.offset(offset).populate();
    // SAFETY: the map is only read, for a few milliseconds, and no byte of it is trusted for a bound.
    // If another process rewrites the file in that time, cells are misread, as they would be by
    // `read`. If it cuts the file short, this process gets SIGBUS and prints no answer.
    unsafe { options.map(file) }.ok()
}
