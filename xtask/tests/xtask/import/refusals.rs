//! Packages that are unsupported, damaged or unsafe. A failed import must leave nothing behind.

use std::fs::{self, File};

use super::packages::{POLYGON, import_zip, write_zip};
use crate::support::{Running, Scratch, wait_until};

/// Asserts that the tool refuses the `pack.zip` of a new workspace, and adds nothing to the folder.
#[track_caller]
fn assert_zip_refused(scratch: &Scratch, phrases: &[&str]) {
    scratch.run(&["new", "--from", "pack.zip"]).exits_with(2).prints_all(phrases);
    assert_eq!(scratch.count_entries(""), 2, "only Cargo.toml and pack.zip");
}

#[track_caller]
fn assert_refused(package: &str, cause: &str) {
    let scratch = Scratch::workspace();
    import_zip(&scratch, package).exits_with(2).prints(cause);
    assert_eq!(scratch.count_entries(""), 2, "only Cargo.toml and pack.zip");
}

/// A Kattis package. `rest` starts with the content of its `problem.yaml`.
fn kattis(rest: &str) -> String {
    format!("--- problem.yaml\n{rest}")
}

#[test]
fn an_unsupported_package_is_refused() {
    let two_validators =
        "validation: custom\n--- output_validators/a.py\n--- output_validators/b.py";
    assert_refused(
        &kattis("type: [submit-answer]\nproblem_format_version: 2025-09"),
        "submit-answer",
    );
    assert_refused(&kattis("problem_format_version: 2099-01"), "2099-01");
    assert_refused(
        &kattis("validator_flags: case_sensitiv\n--- data/secret/1.in"),
        "case_sensitiv",
    );
    assert_refused(&kattis(two_validators), "several");
    assert_refused(&kattis("\n--- .timelimit\nsoon"), ".timelimit is not a number");
    assert_refused(&POLYGON.replace("<judging", "<judging run-count=\"3\""), "run-count");
    assert_refused(&POLYGON.replace("--- tests/02\n", "--- other\n"), "--generate");
    assert_refused("--- a/b/problem.yaml\n--- a/b/1.in", "belongs to a package");
    assert_refused("--- readme", "no problem.yaml");
}

#[test]
fn a_path_that_leaves_the_package_is_refused() {
    let link_to_outside = "\n--- data/secret/1.in -> ../../../Cargo.toml";
    assert_refused(&kattis("\n--- ../escape"), "outside the package");
    assert_refused(&kattis(link_to_outside), "leads out of the package");
    assert_refused(&kattis("\n--- data/secret/loop -> ."), "data/secret/loop is a link");
    assert_refused(&POLYGON.replace("files/c.cc\"", "../Cargo.toml\""), "outside the package");
}

#[test]
fn two_files_of_one_name_are_refused() {
    let by_a_dot = "\n--- data/secret/1.in\n1\n--- data/secret/./1.in\n2";
    let by_a_link = "\n--- data/sample/1.in\n1\n--- data/secret/1.in\n2\n--- data/secret -> sample";
    assert_refused(&kattis(by_a_dot), "1.in is the name of two");
    assert_refused(&kattis(by_a_link), "secret/1.in is the name of two");
    assert_refused("--- in/1.txt\n1\n--- 1.in\n2", "cannot create 1.in");

    // The zip writer will not give two entries the very same name, so one is renamed afterwards.
    let scratch = Scratch::workspace();
    write_zip(&scratch, "--- one.in\n1\n--- two.in\n2");
    let mut bytes = fs::read(scratch.path("pack.zip")).unwrap();
    for offset in find_all(&bytes, b"two.in") {
        bytes[offset..offset + 3].copy_from_slice(b"one");
    }
    scratch.write("pack.zip", bytes);
    assert_zip_refused(&scratch, &["one.in", "two different files"]);
}

#[test]
fn text_that_is_too_deep_or_too_long_is_refused() {
    let deep_yaml = format!("a: {}", "[".repeat(99_999));
    assert_refused(&kattis(&deep_yaml), "cannot read problem.yaml");

    let long_flags = format!("validator_flags: {}\n--- data/secret/1.in", "a ".repeat(9999));
    assert_refused(&kattis(&long_flags), "bytes long");

    let deep_xml = "<a>".repeat(99_999) + &"</a>".repeat(99_999);
    assert_refused(&POLYGON.replace("<test/>", &deep_xml), "64 levels");

    let many_attributes = format!("<a{}/>", " b=''".repeat(999));
    assert_refused(&POLYGON.replace("<test/>", &many_attributes), "256 attributes");

    let long_path = format!("--- {}1.in", "a/".repeat(300));
    assert_refused(&long_path, "over 512 bytes");
}

#[test]
fn a_zip_that_misstates_its_sizes_is_refused() {
    /// The bytes that start each entry of a zip's directory.
    const SIGNATURE: &[u8] = b"PK\x01\x02";
    /// Where such an entry has the file's unpacked size.
    const SIZE_OFFSET: usize = 24;

    let package = kattis("\n--- data/secret/1.in\nlong\n--- data/secret/1.ans\nlong");
    for (size, cause) in [(3_u32 << 30, "over 4 GiB"), (1, "cannot take")] {
        let scratch = Scratch::workspace();
        write_zip(&scratch, &package);
        let mut bytes = fs::read(scratch.path("pack.zip")).unwrap();
        // The first entry is `problem.yaml`, which stays readable.
        for entry in find_all(&bytes, SIGNATURE).into_iter().skip(1) {
            let start = entry + SIZE_OFFSET;
            bytes[start..start + 4].copy_from_slice(&size.to_le_bytes());
        }
        scratch.write("pack.zip", bytes);
        assert_zip_refused(&scratch, &[cause]);
    }
}

/// The offsets at which `pattern` occurs.
fn find_all(bytes: &[u8], pattern: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|&offset| bytes[offset..].starts_with(pattern)).collect()
}

#[test]
#[cfg(unix)]
fn a_folder_whose_links_multiply_is_refused() {
    let package = Scratch::empty();
    // Each level has two links to the next, so the number of paths doubles with each.
    for level in 0..12 {
        package.write(&format!("{level}/1.in"), "");
        for name in ["a", "b"] {
            let link = package.path(&format!("{level}/{name}"));
            std::os::unix::fs::symlink(format!("../{}", level + 1), link).unwrap();
        }
    }

    Scratch::workspace()
        .run(&["new", "p", "--from", package.root()])
        .exits_with(2)
        .prints("links to folders");
}

#[test]
#[cfg(unix)]
fn an_interrupted_import_leaves_nothing_and_a_killed_one_is_cleared_by_the_next() {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};

    // Copying this file takes long enough for a signal to arrive.
    let package = Scratch::empty();
    File::create(package.path("1.in")).unwrap().set_len(4 << 30).unwrap();

    let scratch = Scratch::workspace();
    for (signal, leftovers) in [(Signal::INT, 0), (Signal::TERM, 0), (Signal::KILL, 1)] {
        let mut tool =
            Running::start(&mut scratch.command(&["new", "p", "--from", package.root()]));
        wait_until(|| scratch.exists(".xtask-new/fixtures/1.in"));
        kill_process(Pid::from_child(&tool.child), signal).unwrap();
        assert_eq!(tool.status().signal(), Some(signal.as_raw()));
        assert_eq!(scratch.count_entries(""), 1 + leftovers);
    }

    scratch.run(&["new", "p"]).succeeds();
    assert!(!scratch.exists(".xtask-new"));
}
