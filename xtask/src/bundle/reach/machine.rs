//! Which conditional code rustc can be shown on this machine.

use std::collections::BTreeSet;

use crate::bundle::expand::{JUDGE_SWITCH, Predicate};

/// The `cfg`s of a release build here. The judge's switch is tried both ways on top of them.
pub struct Machine(BTreeSet<String>);

impl Machine {
    /// Takes what `rustc --print cfg` prints.
    pub fn new(cfgs: &str) -> Self {
        let cfgs = cfgs.lines().filter(|&it| it != "debug_assertions" && !it.starts_with("panic="));
        // rustc is asked without unwinding, whose paths would only mirror the others in its code.
        Self(cfgs.chain([r#"panic="abort""#]).map(str::to_owned).collect())
    }

    /// Whether rustc compiles code under all of these conditions, with the switch on or off.
    pub fn sees_all<'a>(
        &self,
        conditions: impl IntoIterator<Item = &'a Predicate> + Clone,
    ) -> bool {
        [false, true].into_iter().any(|is_judge| {
            let is_set = |option: &str| {
                if option == JUDGE_SWITCH { is_judge } else { self.0.contains(option) }
            };
            conditions.clone().into_iter().all(|condition| condition.holds(&is_set))
        })
    }
}
