//! Watches the process that started this one.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;

use windows_sys::Win32::System::Pipes::PeekNamedPipe;

/// The process that started this one, and that holds the other end of its standard input.
#[derive(Clone, Copy, Debug)]
pub struct Parent;

impl Parent {
    pub fn current() -> Self {
        Self
    }

    /// Always false, since Windows does not report what a process is doing.
    pub fn is_busy(self) -> bool {
        false
    }

    /// Whether it has ended, in which case the pipe of our standard input is broken.
    pub fn is_gone(self) -> bool {
        let stdin = io::stdin().as_raw_handle();
        // SAFETY: with null for each buffer, the call writes nothing.
        let result =
            unsafe { PeekNamedPipe(stdin, null_mut(), 0, null_mut(), null_mut(), null_mut()) };
        result == 0
    }
}
