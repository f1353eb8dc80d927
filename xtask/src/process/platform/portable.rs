//! Processes with the standard library alone: wall-clock time stands for CPU time, memory is not
//! measured, and the stack is what the linker gave.

use std::io;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::process::{Ending, Usage};

pub fn detach(_: &mut Command) {}

pub fn confine(_: &mut Command, _stack: u64, _file_size: Option<u64>) {}

pub fn adopt_orphans() {}

/// Ends a process and all below it.
pub fn kill_tree(id: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output();
}

pub struct Process(Child);

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        command.spawn().map(Self)
    }

    pub fn wait_for(
        &mut self,
        _: Duration,
        started: Instant,
    ) -> io::Result<Option<(Ending, Usage)>> {
        std::thread::sleep(Duration::from_millis(1));
        let code = self.0.try_wait()?.map(|status| status.code().unwrap_or(-1));
        Ok(code.map(|code| (Ending::Exited(code), self.usage(started))))
    }

    pub fn usage(&self, started: Instant) -> Usage {
        Usage { cpu: started.elapsed(), wall: started.elapsed(), memory: None }
    }

    pub fn kill(&mut self) {
        let _ = self.0.kill();
    }

    pub fn kill_descendants(&mut self) {}
}
