//! The commands of the tool, apart from `bundle` and `new --from`, which have folders of their own.

mod archive;
mod bench;
mod case;
mod completions;
mod contests;
mod init;
mod judges;
mod new;
mod run;
mod score;
mod stress;
mod submit;
mod templates;
mod test;
mod watch;
