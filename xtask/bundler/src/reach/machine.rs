//! Which conditional code a machine compiles.

use std::collections::BTreeSet;

use xtask_support::judges::System;

use crate::expand::Predicate;

/// The `cfg`s of a release build, with switches that are tried both ways on top of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    cfgs: BTreeSet<String>,
    /// The `cfg`s that a judge may or may not set, such as `ONLINE_JUDGE`.
    switches: Vec<String>,
    /// The machine has the system for which Cargo has built the dependencies.
    has_own_system: bool,
}

impl Machine {
    /// The names of the `cfg` options that identify the operating system.
    pub const SYSTEM_OPTIONS: [&str; 4] = ["target_family", "target_os", "unix", "windows"];

    /// `cfgs` is what `rustc --print cfg` prints.
    pub fn new(cfgs: &str, switches: &[String]) -> Self {
        let cfgs = cfgs.lines().map(str::to_owned).collect();
        Self { cfgs, switches: switches.to_vec(), has_own_system: true }
    }

    /// The `cfg` options that identify `system`, with its family first.
    pub fn options_of(system: System) -> [String; 3] {
        let (family, name) = match system {
            System::Linux => ("unix", "linux"),
            System::Windows => ("windows", "windows"),
        };
        [family.to_owned(), format!("target_family={family:?}"), format!("target_os={name:?}")]
    }

    /// The same processor under another system.
    pub fn under(&self, system: System) -> Self {
        let mut other = self.clone();
        other.cfgs.retain(|option| !Self::SYSTEM_OPTIONS.contains(&name_of(option)));
        other.cfgs.extend(Self::options_of(system));
        other.has_own_system = self.has_own_system && other.cfgs == self.cfgs;
        other
    }

    /// Another machine with the same switches. `cfgs` is what `rustc --print cfg` prints for it.
    pub fn replaced_by(&self, cfgs: &str) -> Self {
        let mut other = Self::new(cfgs, &self.switches);
        other.has_own_system = other.cfgs == self.cfgs;
        other
    }

    /// Whether the two may answer a predicate differently under the same switches.
    pub fn disagrees_with(&self, other: &Self, predicate: &Predicate) -> bool {
        let opposite = !predicate.clone();
        self.compiles([predicate]) != other.compiles([predicate])
            || self.compiles([&opposite]) != other.compiles([&opposite])
    }

    /// The same machine with more options set, which are then no longer tried both ways.
    pub fn with(&self, options: &[String]) -> Self {
        let mut other = self.clone();
        other.cfgs.extend(options.iter().cloned());
        other.switches.retain(|switch| !options.contains(switch));
        other
    }

    pub fn without(&self, option: &str) -> Self {
        let mut other = self.clone();
        other.cfgs.remove(option);
        other
    }

    /// The same machine with all of its switches off.
    pub fn without_switches(&self) -> Self {
        Self { switches: Vec::new(), ..self.clone() }
    }

    /// The options that this machine has and `other` lacks.
    pub fn options_beyond(&self, other: &Self) -> Vec<String> {
        self.cfgs.difference(&other.cfgs).cloned().collect()
    }

    /// Whether all of these conditions hold at once for some setting of the switches.
    pub fn compiles<'a>(
        &self,
        conditions: impl IntoIterator<Item = &'a Predicate> + Clone,
    ) -> bool {
        let setting_count: u32 = 1 << self.switches.len();
        for setting in 0..setting_count {
            if conditions.clone().into_iter().all(|condition| self.satisfies(condition, setting)) {
                return true;
            }
        }
        false
    }

    /// `setting` has a bit for each switch, which says whether the switch is on.
    fn satisfies(&self, condition: &Predicate, setting: u32) -> bool {
        let is_set = |option: &str| self.is_set(option, setting);
        match condition {
            Predicate::Platform(targets, _) if !self.has_own_system => targets.holds(&is_set),
            _ => condition.holds(&is_set),
        }
    }

    fn is_set(&self, option: &str, setting: u32) -> bool {
        match self.switches.iter().position(|switch| switch == option) {
            Some(bit) => (setting >> bit) & 1 == 1,
            None => self.cfgs.contains(option),
        }
    }

    /// This machine and those that a judge may be, each with and without debug assertions.
    pub fn with_likely_judges(&self, system: Option<System>) -> Vec<Self> {
        let mut machines = vec![self.clone()];
        match system {
            Some(system) => machines.push(self.under(system)),
            None => machines.extend([self.under(System::Linux), self.under(System::Windows)]),
        }
        for machine in &mut machines {
            machine.switches.push("debug_assertions".to_owned());
        }
        machines
    }
}

/// The name of an option, such as `target_os` for `target_os="linux"`.
fn name_of(option: &str) -> &str {
    option.split_once('=').map_or(option, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINUX: &str = "target_arch=\"x86_64\"\ntarget_family=\"unix\"\ntarget_os=\"linux\"\nunix";

    fn option(name: &str) -> Predicate {
        Predicate::Option(name.to_owned())
    }

    #[test]
    fn a_switch_may_be_on_or_off_but_not_both_at_once() {
        let machine = Machine::new(LINUX, &["ONLINE_JUDGE".to_owned()]);
        let on = option("ONLINE_JUDGE");
        let off = !on.clone();
        assert!(machine.compiles([&on]));
        assert!(machine.compiles([&off]));
        assert!(!machine.compiles([&on, &off]));
    }

    #[test]
    fn another_system_keeps_the_processor() {
        let linux = Machine::new(LINUX, &[]);
        let windows = linux.under(System::Windows);
        assert_eq!(
            linux.options_beyond(&windows),
            ["target_family=\"unix\"", "target_os=\"linux\"", "unix"]
        );
        assert!(linux.disagrees_with(&windows, &option("windows")));
        assert!(!linux.disagrees_with(&windows, &option("target_arch=\"x86_64\"")));
    }
}
