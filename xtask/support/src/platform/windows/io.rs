//! Pipes and locks on Windows.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::Duration;
use std::{env, thread};

use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
use windows_sys::Win32::System::Pipes::CreatePipe;

use super::results::{check, own_handle};
use crate::files;

/// As much as a pipe holds on Linux. The usual size on Windows would block a solver that asks many
/// questions at once.
const PIPE_BYTES: u32 = 64 << 10;

const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(20);

pub fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let mut reader = null_mut();
    let mut writer = null_mut();
    // SAFETY: the first two pointers are to live locals, and the attributes may be null.
    check(unsafe { CreatePipe(&mut reader, &mut writer, null_mut(), PIPE_BYTES) })?;

    // SAFETY: the handle is new, so nothing else closes it.
    let reader = unsafe { own_handle(reader) }?;
    // SAFETY: the handle is new, so nothing else closes it.
    let writer = unsafe { own_handle(writer) }?;
    Ok((reader.into(), writer.into()))
}

/// Does nothing. On Windows, a pipe is read by a blocking call alone, with no spinning before it.
pub fn expect_soon(_pipe: &PipeReader) {}

/// Locks a folder against other copies of the tool, and waits if one of them has it. Closing the
/// returned file releases the lock.
pub fn lock(folder: &Path) -> io::Result<File> {
    // The lock is a file that is named after the folder, and that is opened without sharing.
    let name = format!("xtask-{:x}.lock", files::digest(&folder.canonicalize()?));
    let locks = folder_of_locks();
    fs::create_dir_all(&locks)?;
    let path = locks.join(name);

    loop {
        match File::options().create(true).append(true).share_mode(0).open(&path) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32) => {
                thread::sleep(LOCK_RETRY_INTERVAL);
            }
            result => return result,
        }
    }
}

/// A folder that all copies of the tool agree on. `TMP` would not do, since `--watch` gives each
/// run its own.
fn folder_of_locks() -> PathBuf {
    match env::var_os("LOCALAPPDATA") {
        Some(local_data) => Path::new(&local_data).join("Temp"),
        None => env::temp_dir(),
    }
}
