//! Drives the real `xtask` binary, on this workspace and on scratch ones.
//!
//! A test that takes many seconds of CPU time is marked `#[ignore]`, with the reason. `.ci/run` runs
//! those too.

#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod building;
mod bundle;
mod commands;
mod import;
mod judging;
mod manual;
mod solvers;
#[path = "../support/mod.rs"]
mod support;
