//! Tests of the rules of comparison.

use super::*;
use crate::judging::test_support::table;

#[test]
fn a_long_integer_is_exact_in_any_spelling() {
    let passes =
        |found| judge("absolute-tolerance = 1e-6", "1000000000000000001", found).verdict.passes();
    assert!(passes("1.000000000000000001e18"));
    assert!(passes("1000000000000000001.0000009"));
    assert!(!passes("1e18"));
    assert!(!passes("1000000000000000001.5"));
}

#[test]
fn a_difference_is_given_by_its_line_and_token() {
    let detail = |keys, expected, found| judge(keys, expected, found).detail;
    assert_eq!(detail("", "1\n2 3", "1\n2 4"), r#"line 2, token 2: expected "3", found "4""#);
    assert_eq!(
        detail("", "1\n2", "1"),
        r#"line 2, token 1: expected "2", found the end of the output"#
    );
    assert_eq!(
        detail("compare = 'exact'", "1\n2", "1 2"),
        r#"line 1, token 2: expected the end of the line, found " ""#
    );
}

/// The ruling under a judge table with these `keys`.
fn judge(keys: &str, expected: &str, found: &str) -> Ruling {
    let (ruling, _) = table(keys).comparison.judge(expected.as_bytes(), found.as_bytes());
    ruling
}

#[test]
fn each_rule_forgives_what_it_names_and_no_more() {
    let lines = "compare = 'lines'";
    let exact = "compare = 'exact'";
    let kattis = "compare = 'kattis'";
    let bytes = "compare = 'bytes'";
    let fcmp = "compare = 'fcmp'";
    let float = "float-tolerance = 1e-6";
    let absolute = "absolute-tolerance = 1";
    let relative = "relative-tolerance = 1e-6";
    let zeros = "0".repeat(400);
    let long = |head: &str, last: &str| format!("{head}{zeros}{last}");
    for (keys, expected, found, is_same) in [
        ("", "1 2", "1\x0B2", false),
        (kattis, "1 2", "1\x0B2\x0B", true),
        (bytes, "1\n", "1", false),
        (bytes, "1\n", "1\r\n", false),
        ("compare = 'bytes'\nfloat-tolerance = 0.1", "1\x0B2\n", "1.01\x0B2\n", true),
        (fcmp, "1\n2\n", "1\r\n2\r\n\n \n", true),
        (fcmp, "1\n", "1", true),
        (fcmp, "1\n", "1 \n", false),
        (fcmp, "1 \n", "1\n", false),
        (fcmp, "1\n", "1\n\n2", false),
        (fcmp, "1\n2", "1\n\n2", false),
        (absolute, &long("1", "0"), &long("+01", "1.00"), true),
        (absolute, &long("1", "0"), &long("1", "2"), false),
        (absolute, &long("1", "0"), &long("-1", "0"), false),
        (relative, &long("1000000", "0"), &long("1000001", "0"), true),
        (relative, &long("1000000", "0"), &long("1000001", "1"), false),
        ("float-tolerance = 0", "9007199254740992", "9007199254740993", false),
        ("", "1 2 \r\n\r\n", "1\n2", true),
        ("", "1 2", "1 2 3", false),
        ("", "1 2", "12", false),
        ("", "1", "", false),
        ("", "1", "1.0", false),
        (lines, "1  2\r\n3\n\n", " 1 2 \n3", true),
        (lines, "1 2", "1\n2", false),
        (lines, "1\n2", "1\n\n2", false),
        (exact, "1 2\r\n3\r\n", "1 2\n3", true),
        (exact, "1 2\n", "1 2 \n", false),
        (exact, "1 2\n", "1 2\n\n", false),
        (exact, "1 2", "1\t2", false),
        (exact, "1\r2", "12", false),
        (float, "0.5", "0.500001", true),
        (float, "0.5", "0.500002", false),
        (float, "2000000", "2000001.5", true),
        (float, "0.5", "NaN", false),
        (float, "inf", "1", false),
        (float, "YES", "yes", false),
        ("absolute-tolerance = 1e-6", "2000000", "2000001.5", false),
        ("relative-tolerance = 1e-6", "0.001", "0.0010001", false),
        ("ignore-case = true", "YES É", "yes É", true),
        ("ignore-case = true", "É", "é", false),
        ("judge = 'kattis'", "YES", "yes", true),
        ("judge = 'kattis'\nignore-case = false", "YES", "yes", false),
    ] {
        let passes = judge(keys, expected, found).verdict.passes();
        assert_eq!(passes, is_same, "{keys}: {expected:?} and {found:?}");
    }
}

#[test]
fn a_key_is_named_only_if_it_would_cure_the_whole_output() {
    for (expected, found, last_words) in [
        ("YES", "Yes", "set ignore-case = true"),
        ("YES 1", "Yes 2", "found \"Yes\""),
        ("0.3333333", "0.33333", "set float-tolerance = 1e-5"),
        ("NO 2", "no 2.0", "float-tolerance = 1e-9 and ignore-case = true"),
        ("0.5 0.7", "0.50 0.9", "found \"0.50\""),
        ("1000000007", "1000000008", "found \"1000000008\""),
        ("1 2", "1\n2", "see compare = \"lines\""),
    ] {
        let detail = judge("", expected, found).detail;
        assert!(detail.ends_with(last_words), "{detail}");
    }
    assert_eq!(judge("", "1 2\r\n", "1  2 \n\n").detail, "");
}
