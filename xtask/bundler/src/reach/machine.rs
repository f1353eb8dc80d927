//! Which conditional code a machine compiles.

use std::collections::BTreeSet;

use xtask_support::judges::System;

use crate::expand::Predicate;
use crate::syntax::standard::is_in;

/// The `cfg`s of a release build, with switches that are tried both ways on top of them.
#[derive(Clone, PartialEq)]
pub struct Machine {
    cfgs: BTreeSet<String>,
    switches: Vec<String>,
    /// It has the system for which Cargo has built the dependencies.
    has_own_system: bool,
}

impl Machine {
    /// Takes what `rustc --print cfg` prints.
    pub fn new(cfgs: &str, switches: &[String]) -> Self {
        let cfgs = cfgs.lines().map(str::to_owned).collect();
        Self { cfgs, switches: switches.to_vec(), has_own_system: true }
    }

    /// The names of the `cfg` options that identify the operating system.
    pub const OF_SYSTEM: &str = "target_family target_os unix windows";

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
        other.cfgs.retain(|cfg| !is_in(Self::OF_SYSTEM, cfg.split('=').next().unwrap_or_default()));
        other.cfgs.extend(Self::options_of(system));
        other.has_own_system &= other.cfgs == self.cfgs;
        other
    }

    /// Another machine with the same switches. Takes what `rustc --print cfg` prints.
    pub fn replaced_by(&self, cfgs: &str) -> Self {
        let mut other = Self::new(cfgs, &self.switches);
        other.has_own_system = other.cfgs == self.cfgs;
        other
    }

    /// Whether the two may answer a predicate differently under the same switches.
    pub fn disagrees_with(&self, other: &Self, predicate: &Predicate) -> bool {
        let opposite = !predicate.clone();
        [predicate, &opposite]
            .into_iter()
            .any(|side| self.compiles([side]) != other.compiles([side]))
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

    /// The options that it has and `other` lacks.
    pub fn options_beyond(&self, other: &Self) -> Vec<String> {
        self.cfgs.difference(&other.cfgs).cloned().collect()
    }

    /// Whether some setting of the switches has it compile code under all of these conditions.
    pub fn compiles<'a>(
        &self,
        conditions: impl IntoIterator<Item = &'a Predicate> + Clone,
    ) -> bool {
        (0..1 << self.switches.len()).any(|setting: u32| {
            let is_set = |option: &str| match self.switches.iter().position(|it| it == option) {
                Some(bit) => (setting >> bit) & 1 == 1,
                None => self.cfgs.contains(option),
            };
            conditions.clone().into_iter().all(|condition| match condition {
                Predicate::Platform(targets, _) if !self.has_own_system => targets.holds(&is_set),
                _ => condition.holds(&is_set),
            })
        })
    }

    /// This machine and those that a judge may be, each with and without debug assertions.
    pub fn and_judges(&self, system: Option<System>) -> Vec<Self> {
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
