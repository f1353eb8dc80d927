//! Drives the real `xtask` binary, on this workspace and on scratch ones.

mod bundle_cases;
mod bundle_command;
mod bundle_judges;
mod bundle_macros;
mod bundle_notices;
mod differential;
mod import;
mod own_problems;
mod scratch;
mod stress;
mod verdicts;
