//! `xtask completions`.

use crate::support::Scratch;

#[test]
fn completions_offer_the_flags_and_no_internal_argument() {
    Scratch::empty()
        .run(&["completions", "fish"])
        .succeeds()
        .prints("no-test")
        .prints("watch")
        .does_not_print("supervisor");
}
