//! Tests of the search's private parts, with the subset method as the judge.

mod search;
mod support;
mod sweep;
