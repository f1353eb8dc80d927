//! Finds the descendants of a process in the system's table of processes.

use std::collections::HashSet;

use rustix::process::{Pid, Signal, getpid, kill_process};

use super::status::Status;
use super::table;
use crate::platform::state::{Activity, Usage};

/// A process, which is called the root, and its descendants.
#[derive(Debug)]
pub struct Family {
    root: Pid,
    /// The root and its descendants, as of the last sample.
    members: Vec<Status>,
    /// The processes that started before the root. They cannot descend from it, so later samples
    /// skip them.
    older_processes: HashSet<Pid>,
}

impl Family {
    pub fn of(root: Pid) -> Self {
        Self { root, members: Vec::new(), older_processes: HashSet::new() }
    }

    /// Finds the members and adds up what they use. `partner` is the root of the other family that
    /// this process has started, if there is one.
    pub fn sample(&mut self, partner: Option<Pid>) -> Usage {
        let Some(root) = table::status(self.root) else {
            return Usage::default();
        };
        let candidates = self.processes_since(root.start_time);
        self.members = self.members_among(candidates, partner);

        // The sum is `None` if any member's time is.
        let cpu = self.members.iter().map(|member| member.cpu).sum();
        let largest_member = self.members.iter().map(|member| member.resident_bytes).max();
        let memory = largest_member.max(table::combined_memory(&self.members));
        Usage { cpu, memory, ..Usage::default() }
    }

    /// The processes that started at or after `start_time`. The others are noted as older.
    fn processes_since(&mut self, start_time: u64) -> Vec<Status> {
        let mut newer_processes = Vec::new();
        for pid in table::processes() {
            if self.older_processes.contains(&pid) {
                continue;
            }
            let Some(status) = table::status(pid) else {
                continue;
            };
            if status.start_time < start_time {
                self.older_processes.insert(pid);
            } else {
                newer_processes.push(status);
            }
        }
        newer_processes
    }

    /// An orphan no longer shows whom it descends from. It counts as a member if it is in the root's
    /// process group, or if this process has adopted it and it is not in the partner's group.
    fn members_among(&self, mut candidates: Vec<Status>, partner: Option<Pid>) -> Vec<Status> {
        let own_pid = getpid();
        let is_direct_member = |process: &mut Status| {
            let is_in_group = process.group == Some(self.root);
            let is_our_child = process.parent == Some(own_pid);
            is_in_group || (is_our_child && process.group != partner)
        };
        let mut members: Vec<Status> = candidates.extract_if(.., is_direct_member).collect();

        // A breadth-first search adds their descendants.
        let mut next = 0;
        while next < members.len() {
            let parent = members[next].pid;
            let children = candidates.extract_if(.., |process| process.parent == Some(parent));
            members.extend(children);
            next += 1;
        }
        members
    }

    /// What the members of the last sample are doing, if the system reports it.
    pub fn activity(&self) -> Option<Activity> {
        table::activity(&self.members)
    }

    /// Kills the members of the last sample, but no later process that has been given the id of one.
    pub fn kill(&self) {
        for member in &self.members {
            if let Some(current) = table::status(member.pid)
                && current.start_time == member.start_time
            {
                let _ = kill_process(member.pid, Signal::KILL);
            }
        }
    }
}

/// The children of a process. The table is read as the iterator advances.
pub fn children_of(parent: Pid) -> impl Iterator<Item = Pid> {
    table::processes()
        .filter_map(table::status)
        .filter(move |process| process.parent == Some(parent))
        .map(|process| process.pid)
}
