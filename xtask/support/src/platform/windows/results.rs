//! Turns what the Windows API returns into Rust's types.

use std::io;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};

/// Checks the result of a call that returns zero when it fails.
pub fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Checks a handle that a call has just returned, and takes ownership of it.
///
/// # Safety
///
/// The handle must be open unless it marks a failure, and nothing else may close it.
pub unsafe fn own_handle(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and the caller has given it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Windows counts CPU time in ticks of 100 ns.
pub fn duration_of_ticks(ticks: u64) -> Duration {
    Duration::from_nanos(100 * ticks)
}
