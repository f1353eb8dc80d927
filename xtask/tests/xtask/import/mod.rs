//! `xtask new --from` and `xtask new --listen`: problems that come from judges and from packages.

mod companion;
mod kattis;
mod packages;
mod polygon;
mod refusals;
mod samples;
mod settings;
