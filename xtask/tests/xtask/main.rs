//! Drives the real `xtask` binary, on this workspace and on scratch ones.

#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod archive;
mod binaries;
mod bundle_cases;
mod bundle_command;
mod bundle_crates;
mod bundle_evidence;
mod bundle_judges;
mod bundle_macros;
mod bundle_notices;
mod case;
mod child;
mod contests;
mod differential;
mod failing_test;
mod fixtures;
mod freshness;
mod helpers;
mod heuristics;
mod import;
mod interactive;
mod library_checker;
mod origin;
mod other_tools;
mod own_problems;
mod packages;
mod round;
mod scored_packages;
mod scores;
mod scratch;
mod store;
mod stress;
mod submit;
mod unjudged;
mod verdicts;
mod watch;
