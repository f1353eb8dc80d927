//! Prepares a command before it is started: its path, its process group and its limits.

use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// A path that starts this very program.
pub fn own_executable() -> io::Result<PathBuf> {
    env::current_exe()
}

/// Gives the program a process group of its own, which ignores the console's Ctrl-C.
///
/// A program that is started in a job gets no group of its own, since `Job::spawn` replaces these
/// flags. It still ignores Ctrl-C if its parent does.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// Does nothing. On Windows the linker sets the size of the stack, and the supervisor polls the
/// sizes of files.
pub fn confine(_command: &mut Command, _stack_bytes: u64, _max_file_bytes: Option<u64>) {}
