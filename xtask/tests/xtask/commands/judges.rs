//! `xtask judges`.

use crate::support::Scratch;

#[test]
fn every_profile_has_a_row() {
    let table = Scratch::workspace().run(&["judges"]).succeeds().stdout;
    insta::assert_snapshot!(table);
}

#[test]
fn one_profile_is_shown_whole() {
    let scratch = Scratch::empty();
    scratch
        .run(&["judges", "atcoder"])
        .succeeds()
        .prints("crates      68")
        .prints("  proconio 0.5.0, with derive");
    scratch.run(&["judges", "Codeforces"]).succeeds().prints_all(&[
        "Windows",
        "codeforc.es",
        "ONLINE_JUDGE",
    ]);
    scratch.run(&["judges", "nowhere"]).exits_with(2).prints("yukicoder");
}
