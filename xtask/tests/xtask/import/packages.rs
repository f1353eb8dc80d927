//! Builds packages for the tests of the importers, and imports them as the problem `p`.

use std::fs::File;
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{ECHO_SOLVER, Outcome, Scratch, archive};

/// A Polygon package with two tests. Its checker accepts any output that starts with 1.
pub const POLYGON: &str = r#"--- problem.xml
<problem short-name="echo"><judging input-file="" output-file="">
  <testset name="pretests"/>
  <testset name="tests">
    <time-limit>1234</time-limit><memory-limit>67108864</memory-limit><test-count>2</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test points="1"/><test/></tests>
  </testset></judging>
  <assets><checker><source path="files/c.cc"/><testset><test-count>9</test-count></testset></checker></assets>
</problem>
--- files/testlib.h
#include <cstdio>
--- files/c.cc
#include "testlib.h"
int main(int, char** files) { return fgetc(fopen(files[2], "r")) != '1'; }
--- tests/01
1
--- tests/01.a
9
--- tests/02
2.00001
--- tests/02.a
2"#;

/// Writes an [`archive`] as `pack.zip`. A line `--- PATH -> TARGET` in it makes a link.
pub fn write_zip(scratch: &Scratch, package: &str) {
    let mut zip = ZipWriter::new(File::create(scratch.path("pack.zip")).unwrap());
    let options = SimpleFileOptions::default();
    for file in archive::files(package) {
        if let Some((path, target)) = file.path.split_once(" -> ") {
            zip.add_symlink(path, target, options).unwrap();
        } else {
            zip.start_file(file.path, options).unwrap();
            zip.write_all(file.content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
}

pub fn import_zip(scratch: &Scratch, package: &str) -> Outcome {
    write_zip(scratch, package);
    scratch.run(&["new", "p", "--from", "pack.zip"])
}

/// Gives the problem a solver that prints its input, and runs `xtask test --json`.
pub fn test_with_echo(scratch: &Scratch) -> Outcome {
    scratch.write("crates/p/src/main.rs", ECHO_SOLVER);
    scratch.run(&["test", "--json"])
}
