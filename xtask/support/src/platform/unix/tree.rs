//! Kills a command, such as Cargo, together with all that it has started.

use std::io;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

use super::{family, spawn};

/// A process and its descendants. They share our process group, so they have to be killed one by one.
#[derive(Debug)]
pub struct Tree {
    root: Pid,
}

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        spawn::kill_with_parent(command);
        let child = command.spawn()?;
        let tree = Self { root: Pid::from_child(&child) };
        Ok((child, tree))
    }

    pub fn kill(&self) {
        kill_with_descendants(self.root);
    }
}

fn kill_with_descendants(pid: Pid) {
    // Stopping the process keeps it from starting more children while they are being found.
    let _ = kill_process(pid, Signal::STOP);
    for child in family::children_of(pid) {
        kill_with_descendants(child);
    }
    let _ = kill_process(pid, Signal::KILL);
}
