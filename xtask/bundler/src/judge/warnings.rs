//! Warns where the user's own build would behave differently from the bundle on the judge.

use anyhow::Result;
use cargo_metadata::ArtifactProfile;
use cargo_metadata::semver::Version;

use crate::expand::Program;
use crate::project::{CargoConfig, CrateId, Project, Supply};
use crate::request::Settings;

/// Warns of the settings of the user's release build that the judge does not have.
pub fn own_build(
    program: &Program,
    config: &CargoConfig,
    settings: &Settings,
) -> Result<Vec<String>> {
    let project = program.index.project;
    let rustflags = config.rustflags(&project.host)?;
    let mut warnings = codegen_warnings(program, config, &rustflags);
    warnings.extend(cfg_warnings(program, settings, &rustflags));
    Ok(warnings)
}

fn codegen_warnings(program: &Program, config: &CargoConfig, rustflags: &[String]) -> Vec<String> {
    // A flag wins over the profiles.
    let options = values_of(rustflags, &["-C", "--codegen"]);
    let profiles = profiles_of_inlined_crates(program);
    let checks_overflow = last_boolean(&options, "overflow-checks")
        .unwrap_or_else(|| profiles.iter().any(|profile| profile.overflow_checks));
    let has_assertions = last_boolean(&options, "debug-assertions")
        .unwrap_or_else(|| profiles.iter().any(|profile| profile.debug_assertions));
    let aborts = config.release_setting("panic").as_deref() == Some("abort")
        || options.iter().any(|option| option == "panic=abort");

    let mut differences = Vec::new();
    if checks_overflow {
        differences.push("`overflow-checks`, but on the judge an overflow wraps");
    }
    if has_assertions {
        differences.push("`debug-assertions`, but on the judge they are off");
    }
    if aborts {
        differences.push("`panic = \"abort\"`, but on the judge a panic unwinds");
    }
    differences.iter().map(|difference| format!("your release build has {difference}")).collect()
}

/// A profile may differ for one package, so each crate that has been read has its own.
fn profiles_of_inlined_crates<'a>(program: &Program<'a>) -> Vec<&'a ArtifactProfile> {
    let index = &program.index;
    let project = index.project;
    project
        .ids()
        .filter(|&id| index.root(id).is_some() && project[id].can_be_inlined())
        .filter_map(|id| project[id].profile.as_ref())
        .collect()
}

/// Warns of each `--cfg` that the program asks about, and that the judge does not set.
fn cfg_warnings(program: &Program, settings: &Settings, rustflags: &[String]) -> Vec<String> {
    let project = program.index.project;
    let mut warnings = Vec::new();
    for cfg in values_of(rustflags, &["--cfg"]) {
        // If no judge is named, we cannot tell whether the judge sets a switch.
        let is_unknown = settings.judge.is_none() && project.switches.contains(&cfg);
        if is_unknown || settings.cfgs().contains(&cfg) {
            continue;
        }
        if let Some(&origin) = program.cfg_options.get(&cfg) {
            let message = format!("your rustflags have `--cfg {cfg}`, but on the judge it is off");
            warnings.push(program.sources.point_at(origin, &message));
        }
    }
    warnings
}

/// The values of a flag, whether they are written apart from it, after a `=` or right after it.
fn values_of(flags: &[String], spellings: &[&str]) -> Vec<String> {
    let mut values = Vec::new();
    for (position, flag) in flags.iter().enumerate() {
        let Some(attached) = spellings.iter().find_map(|spelling| flag.strip_prefix(spelling))
        else {
            continue;
        };
        if !attached.is_empty() {
            values.push(attached.trim_start_matches('=').to_owned());
        } else if let Some(next) = flags.get(position + 1) {
            values.push(next.clone());
        }
    }
    values
}

/// Whether the last of rustc's `-C` options with this name turns it on.
fn last_boolean(options: &[String], name: &str) -> Option<bool> {
    let value = options.iter().rev().find_map(|option| option.strip_prefix(name))?;
    Some(matches!(value, "" | "=on" | "=y" | "=yes" | "=true"))
}

/// Warns of an excluded crate that depends on an inlined one, since the program would then have two
/// copies of the latter's types. Only an exclusion by the user can cause this.
pub fn split_types(project: &Project, on_judge: &[CrateId], inlined: &[CrateId]) -> Vec<String> {
    let mut warnings = Vec::new();
    for &id in on_judge {
        if project[id].supply != Supply::Excluded {
            continue;
        }
        let dependencies = project.transitive_dependencies(id, |_| true);
        let Some(&shared) = inlined.iter().filter(|krate| dependencies.contains(krate)).min()
        else {
            continue;
        };
        warnings.push(format!(
            "the judge's {name} uses the judge's {shared}, whose types are not those of the \
             inlined one; exclude {shared} too if the judge offers it",
            name = project[id].name,
            shared = project[shared].name,
        ));
    }
    warnings
}

/// Warns of each crate that is newer here than on the judge. The bundle is checked against the
/// local copy, so it may use something that the judge's copy lacks.
pub fn newer_than_judges(project: &Project, on_judge: &[CrateId]) -> Vec<String> {
    let mut warnings = Vec::new();
    for &id in on_judge {
        let krate = &project[id];
        let Supply::Installed(judges) = &krate.supply else { continue };
        let Some(package) = &krate.package else { continue };
        if Version::parse(judges).is_ok_and(|judges| package.version > judges) {
            warnings.push(format!(
                "the judge has {name} {judges} and the bundle was checked with {own}; to check it \
                 with the judge's, run `cargo update {name}@{own} --precise {judges}`",
                name = krate.name,
                own = krate.version,
            ));
        }
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flags_value_is_found_in_each_spelling() {
        let flags =
            ["--cfg", "a", "-Cpanic=abort", "--cfg=b=\"1\"", "-C", "lto"].map(str::to_owned);
        assert_eq!(values_of(&flags, &["--cfg"]), ["a", "b=\"1\""]);
        assert_eq!(values_of(&flags, &["-C"]), ["panic=abort", "lto"]);
    }

    #[test]
    fn the_last_option_of_a_name_wins() {
        let options = ["overflow-checks", "lto", "overflow-checks=off"].map(str::to_owned);
        assert_eq!(last_boolean(&options, "overflow-checks"), Some(false));
        assert_eq!(last_boolean(&options, "lto"), Some(true));
        assert_eq!(last_boolean(&options, "debug-assertions"), None);
    }
}
