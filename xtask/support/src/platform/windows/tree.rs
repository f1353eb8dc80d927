//! Kills a command, such as Cargo, together with all that it has started.

use std::io;
use std::process::{Child, Command};

use super::job::Job;

/// A process and its descendants. They are killed if this process ends without dropping the tree.
#[derive(Debug)]
pub struct Tree {
    job: Job,
}

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let (child, job) = Job::spawn(command)?;
        Ok((child, Self { job }))
    }

    pub fn kill(&self) {
        self.job.kill();
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        // A compiler may have left a server running that other builds use. Without its flags, the
        // job kills nothing when its handle is closed.
        let _ = self.job.set_flags(0);
    }
}
