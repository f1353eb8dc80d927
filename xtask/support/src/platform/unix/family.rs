//! A process and its descendants, as the system's table of processes shows them.

use std::collections::HashSet;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, kill_process};

use super::table;
use crate::platform::state::{Activity, Usage};

/// One row of the table.
#[derive(Debug)]
pub struct Status {
    pub pid: Pid,
    pub parent: Option<Pid>,
    pub group: Option<Pid>,
    /// Its CPU time, including that of the children that it has waited for.
    pub cpu: Option<Duration>,
    /// When it started, in the system's own unit.
    pub birth: u64,
    #[cfg(not(target_os = "macos"))]
    pub virtual_bytes: u64,
    pub resident_bytes: u64,
}

#[derive(Debug)]
pub struct Family {
    head: Pid,
    /// The head and its descendants, as of the last sample.
    members: Vec<Status>,
    /// Processes that are older than the head, and need no second look.
    elders: HashSet<Pid>,
}

impl Family {
    pub fn of(head: Pid) -> Self {
        Self { head, members: Vec::new(), elders: HashSet::new() }
    }

    /// Finds the family's members and adds up what they use. An orphan counts if it is in the head's
    /// process group, or if the supervisor has adopted it and it is not in that of `other_head`.
    pub fn sample(&mut self, other_head: Option<Pid>) -> Usage {
        let Some(head) = table::status(self.head) else { return Usage::default() };
        let unknown = table::processes().filter(|pid| !self.elders.contains(pid));
        let (elders, mut others): (Vec<_>, Vec<_>) =
            unknown.filter_map(table::status).partition(|it| it.birth < head.birth);
        self.elders.extend(elders.iter().map(|it| it.pid));

        let is_ours = |it: &mut Status| {
            it.group == Some(head.pid) || it.parent == Some(getpid()) && it.group != other_head
        };
        let mut members: Vec<Status> = others.extract_if(.., is_ours).collect();
        let mut visited = 0;
        while let Some(parent) = members.get(visited).map(|it| it.pid) {
            members.extend(others.extract_if(.., |it| it.parent == Some(parent)));
            visited += 1;
        }
        let cpu = members.iter().map(|it| it.cpu).sum();
        let largest = members.iter().map(|it| it.resident_bytes).max();
        let memory = largest.max(table::memory_together(&members));
        self.members = members;
        Usage { cpu, memory, ..Usage::default() }
    }

    /// What the members of the last sample are doing, if the system tells.
    pub fn activity(&self) -> Option<Activity> {
        table::activity(&self.members)
    }

    /// Ends the members of the last sample, but no later process that has taken the id of one.
    pub fn kill(&self) {
        for member in &self.members {
            if table::status(member.pid).is_some_and(|it| it.birth == member.birth) {
                let _ = kill_process(member.pid, Signal::KILL);
            }
        }
    }
}

pub fn children_of(parent: Pid) -> impl Iterator<Item = Pid> {
    let all = table::processes().filter_map(table::status);
    all.filter(move |it| it.parent == Some(parent)).map(|it| it.pid)
}
