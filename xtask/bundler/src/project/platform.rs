//! Turns the key of a manifest's `[target]` table into a `cfg` predicate.

use std::path::Path;

use anyhow::Result;

use crate::oracle::Rustc;

/// The `cfg` options that tell one target from another.
const IDENTIFYING_OPTIONS: [&str; 3] = ["target_arch=", "target_env=", "target_os="];

/// `key` is either `cfg(predicate)`, or the name of a target such as `x86_64-pc-windows-gnu`.
pub fn predicate_of(key: &str) -> String {
    if let Some(rest) = key.strip_prefix("cfg(")
        && let Some(predicate) = rest.strip_suffix(')')
    {
        return predicate.to_owned();
    }
    match cfgs_of_target(key) {
        Ok(cfgs) => predicate_for_cfgs(&cfgs),
        // No judge has a target that rustc does not know, and `any()` is always false.
        Err(_) => "any()".to_owned(),
    }
}

fn cfgs_of_target(triple: &str) -> Result<String> {
    let rustc = Rustc::new("rustc".into(), Path::new("."))?;
    rustc.with_args([format!("--target={triple}")]).ask("--print=cfg")
}

/// `cfgs` is what `rustc --print cfg` prints.
fn predicate_for_cfgs(cfgs: &str) -> String {
    let options: Vec<&str> = cfgs.lines().filter(|option| identifies_target(option)).collect();
    format!("all({})", options.join(", "))
}

fn identifies_target(option: &str) -> bool {
    IDENTIFYING_OPTIONS.iter().any(|prefix| option.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cfg_key_is_its_own_predicate() {
        assert_eq!(predicate_of("cfg(not(unix))"), "not(unix)");
    }

    #[test]
    fn a_target_is_told_by_its_processor_and_system() {
        let cfgs = "panic=\"unwind\"\ntarget_arch=\"x86\"\ntarget_os=\"linux\"\nunix\n";
        assert_eq!(predicate_for_cfgs(cfgs), "all(target_arch=\"x86\", target_os=\"linux\")");
    }
}
