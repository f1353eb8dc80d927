//! `xtask init`.

use crate::support::Scratch;

#[test]
fn init_makes_a_workspace_and_overwrites_nothing() {
    let scratch = Scratch::empty();
    scratch.run(&["test"]).exits_with(2).prints("xtask init");

    scratch.write("here/.gitignore", "mine");
    scratch.run(&["init", "here"]).succeeds();
    scratch.run_in("here", &["new", "sum"]).succeeds();
    scratch.run(&["init", "here"]).exits_with(2).prints("exists already");
    assert_eq!(scratch.read("here/.gitignore"), "mine");
    assert!(scratch.read("here/Cargo.toml").contains("crates/*"));
}
