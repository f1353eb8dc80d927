//! Strings that live until the process ends, so that tokens can be plain `Copy` values.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Returns a copy of `text` that is never freed. Equal texts share one copy.
pub fn intern(text: &str) -> &'static str {
    static INTERNED: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());

    let mut interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&existing) = interned.get(text) {
        return existing;
    }
    let copy: &'static str = text.to_owned().leak();
    interned.insert(copy);
    copy
}
